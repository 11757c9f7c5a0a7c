package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/pith/pith/codec/tokens"
	"github.com/pith/pith/internal/input"
	"github.com/pith/pith/internal/table"
	"github.com/pith/pith/replay"
	"github.com/pith/pith/schemas"
)

// Inspection is a projection's header and where its bytes and tokens go. Its
// JSON form is the output of "pith inspect --json".
type Inspection struct {
	schemas.Header
	IsStream  bool   `json:"stream,omitempty"`
	Tokenizer string `json:"tokenizer,omitempty"`
	cost
	Parts []part `json:"parts"`
}

type cost struct {
	Bytes int `json:"bytes"`
	// Tokens is nil for binary.
	Tokens *int `json:"tokens,omitempty"`
}

type part struct {
	Name string `json:"name"`
	cost
}

// Inspect replays a projection and measures its parts.
func Inspect(projection []byte, opts replay.Options, tokenizer string) (*Inspection, error) {
	header, parts, err := replay.Inspect(projection, opts)
	if err != nil {
		return nil, err
	}
	found := &Inspection{Header: header, cost: cost{Bytes: len(projection)}}
	for _, p := range parts {
		found.Parts = append(found.Parts, part{p.Name, cost{Bytes: len(p.Data)}})
	}
	if IsBinary(header.Encoding) {
		return found, nil
	}
	counter, err := tokens.Load(tokenizer)
	if err != nil {
		return nil, err
	}
	text, err := input.Text(projection)
	if err != nil {
		return nil, err
	}
	found.Tokenizer, found.Tokens = tokenizer, new(counter.Count(text))
	for i, p := range parts {
		found.Parts[i].Tokens = new(counter.Count(p.Data))
	}
	return found, nil
}

// InspectStream replays a stream in bounded memory.
func InspectStream(stream io.Reader, opts replay.Options) (*Inspection, error) {
	counted := &io.LimitedReader{R: stream, N: math.MaxInt64}
	reader, err := replay.NewStreamReader(counted, opts)
	if err != nil {
		return nil, err
	}
	reader.WantDigest()
	if _, err := reader.WriteTo(io.Discard); err != nil {
		return nil, err
	}
	whole := cost{Bytes: int(math.MaxInt64 - counted.N)}
	return &Inspection{Header: reader.Header(), IsStream: true, cost: whole, Parts: []part{{"pieces", whole}}}, nil
}

// JSON returns the inspection for a program.
func (i *Inspection) JSON() ([]byte, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(i)
	return text.Bytes(), err
}

// Table returns the inspection for a person.
func (i *Inspection) Table() string {
	var text strings.Builder
	fields := [][2]string{
		{"encoding", fmt.Sprintf("%s, version %d", i.Encoding, i.Version)},
		{"digest", i.Digest.String()},
		{"size", table.Count(i.Size) + " bytes"},
		{"profile", table.Name(i.Profile)},
		{"root", table.Name(i.Root)},
		{"revision", table.Name(i.Revision)},
	}
	if i.IsStream {
		fields[0][1] += ", as a stream"
	}
	if i.Base != nil {
		fields = append(fields, [2]string{"base", i.Base.String()})
	}
	if i.Dictionary != "" {
		fields = append(fields, [2]string{"dictionary", i.Dictionary})
	}
	if i.Detached > 0 {
		fields = append(fields, [2]string{"detached", table.Count(i.Detached) + " in the key, which is needed to replay and is not counted below"})
	}
	if i.Tokens != nil {
		fields = append(fields, [2]string{"tokenizer", i.Tokenizer})
	}
	for _, field := range fields {
		fmt.Fprintf(&text, "%-10s %s\n", field[0], field[1])
	}
	return text.String() + table.Format(i.partRows())
}

func (i *Inspection) partRows() [][]string {
	if i.Tokens == nil {
		rows := [][]string{nil, {"part", "bytes", "share"}}
		for _, p := range i.Parts {
			rows = append(rows, []string{p.Name, table.Count(p.Bytes), percent(p.Bytes, i.Bytes)})
		}
		return append(rows, []string{"whole", table.Count(i.Bytes)})
	}
	rows := [][]string{nil, {"part", "bytes", "tokens", "share"}}
	for _, p := range i.Parts {
		rows = append(rows, []string{p.Name, table.Count(p.Bytes), table.Count(*p.Tokens), percent(*p.Tokens, *i.Tokens)})
	}
	return append(rows, []string{"whole", table.Count(i.Bytes), table.Count(*i.Tokens)})
}
