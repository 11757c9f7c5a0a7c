package graph

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"math"
	"slices"
)

// digest hashes the graph as docs/graph.md says. The form is that of released
// graphs: a new field may be added only so that an empty one changes nothing.
func (g *Graph) digest() string {
	hash := sha256.New()
	buffer := binary.AppendUvarint(framed(nil, Schema), uint64(len(g.Origins)))
	for _, origin := range g.Origins {
		buffer = origin.appendFramed(buffer)
	}
	for i := range g.Nodes {
		if buffer = g.Nodes[i].appendFramed(buffer); len(buffer) > 32<<10 {
			hash.Write(buffer)
			buffer = buffer[:0]
		}
	}
	for _, origin := range g.Origins {
		if len(origin.Files) == 0 && len(origin.Skipped) == 0 {
			continue
		}
		buffer = counted(framed(buffer, "", origin.Producer), len(origin.Files))
		for _, file := range origin.Files {
			hash.Write(counted(framed(buffer, file.Name, file.Text+file.Digest), bits(file.Unbuilt)))
			buffer = buffer[:0]
		}
		buffer = counted(buffer, len(origin.Skipped))
		for _, skip := range origin.Skipped {
			buffer = counted(framed(buffer, skip.Path, skip.Reason), skip.Count)
		}
	}
	hash.Write(buffer)
	return hex.EncodeToString(hash.Sum(nil)[:16])
}

func framed(out []byte, texts ...string) []byte {
	for _, text := range texts {
		out = append(binary.AppendUvarint(out, uint64(len(text))), text...)
	}
	return out
}

func counted(out []byte, n int) []byte { return binary.AppendUvarint(out, uint64(n)) }

// bits adds 1 for the first flag, 2 for the second, and so on.
func bits(flags ...bool) (sum int) {
	for place, isSet := range flags {
		if isSet {
			sum |= 1 << place
		}
	}
	return sum
}

func (o Origin) appendFramed(out []byte) []byte {
	return framed(out, o.Producer, o.Revision, o.Build.GOOS, o.Build.GOARCH, o.Build.Tags, o.Build.Go, string(o.Extra))
}

func (n *Node) appendFramed(out []byte) []byte {
	out = framed(out, n.ID, string(n.Kind), n.Name, n.Parent, n.Signature, n.Doc, n.Statement, n.Strength, n.Body, n.Fingerprint, n.Anchor, string(n.Extra))
	hasSpans := slices.ContainsFunc(n.Sources, func(p Position) bool { return p.Top != 0 || p.Start != 0 || p.End != 0 })
	hasPlace := n.Status != "" || len(n.Lines) > 0
	flags := bits(n.Exported, n.External, n.TestOnly, hasSpans, hasPlace)
	out = binary.AppendUvarint(counted(out, flags), math.Float64bits(math.Abs(n.Confidence)))
	for _, set := range [...][]string{n.Aliases, n.Tags, n.Effects} {
		out = framed(counted(out, len(set)), set...)
	}
	out = counted(out, len(n.Contracts))
	for _, c := range n.Contracts {
		out = framed(out, c.Kind, c.Text, c.Key)
	}
	out = counted(out, len(n.Ownership))
	for _, o := range n.Ownership {
		out = framed(out, o.Name, o.Mode)
	}
	out = counted(out, len(n.Diagnostics))
	for _, d := range n.Diagnostics {
		out = counted(framed(out, d.Code, d.Message, d.File), d.Line)
	}
	out = counted(out, len(n.Sources))
	for _, p := range n.Sources {
		out = counted(framed(out, p.File), p.Line)
		if hasSpans {
			out = counted(counted(counted(out, p.Top), p.Start), p.End)
		}
	}
	relations := make([]Relation, 0, 16)
	for relation := range n.Edges {
		relations = append(relations, relation)
	}
	slices.Sort(relations)
	out = counted(out, len(relations))
	for _, relation := range relations {
		out = framed(counted(framed(out, string(relation)), len(n.Edges[relation])), n.Edges[relation]...)
	}
	if hasPlace {
		out = counted(framed(out, n.Status), len(n.Lines))
		for _, l := range n.Lines {
			out = framed(counted(counted(out, l.Number), l.Depth), l.Mark, l.Text, l.Label)
			out = framed(counted(out, len(l.Nodes)), l.Nodes...)
		}
	}
	return out
}
