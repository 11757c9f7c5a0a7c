package graph

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Text is a file of code as it was read, with LF line ends.
type Text struct {
	// Name is relative to the project's root, with forward slashes.
	Name string `json:"name"`
	Text string `json:"text"`
	// Digest is the SHA-256 of a file in a language that cannot be read, which then has no text.
	Digest string `json:"digest,omitempty"`
	// Unbuilt files give no nodes, as a file for another platform does not.
	Unbuilt bool `json:"unbuilt,omitempty"`
}

// Skip names something in a source that was not read.
type Skip struct {
	// Path is relative to the project's root. It is the first of Count files or folders.
	Path   string `json:"path"`
	Reason string `json:"reason"`
	// Count is 0 where Path is the only one.
	Count int `json:"count,omitempty"`
}

// String says on one line what was skipped and why.
func (s Skip) String() string {
	if s.Count > 1 {
		return fmt.Sprintf("%q and %d more: %s", s.Path, s.Count-1, s.Reason)
	}
	return fmt.Sprintf("%q: %s", s.Path, s.Reason)
}

func compareTexts(a, b Text) int {
	if order := strings.Compare(a.Name, b.Name); order != 0 {
		return order
	}
	return cmp.Or(strings.Compare(a.Text, b.Text), strings.Compare(a.Digest, b.Digest))
}

func compareSkips(a, b Skip) int {
	return cmp.Or(strings.Compare(a.Path, b.Path), strings.Compare(a.Reason, b.Reason), cmp.Compare(a.Count, b.Count))
}

// sortedBy returns items in order and without repeats. It leaves the given slice as it is.
func sortedBy[T any](items []T, compare func(a, b T) int) []T {
	for i := 1; i < len(items); i++ {
		if compare(items[i-1], items[i]) >= 0 {
			sorted := slices.SortedStableFunc(slices.Values(items), compare)
			return slices.CompactFunc(sorted, func(a, b T) bool { return compare(a, b) == 0 })
		}
	}
	return items
}

// Files returns the files of all origins, in order of their names. Do not change the result.
func (g *Graph) Files() []Text {
	var files []Text
	for _, origin := range g.Origins {
		files = append(files, origin.Files...)
	}
	return sortedBy(files, compareTexts)
}

// File returns the file with a name, or nil.
func (g *Graph) File(name string) *Text {
	for _, origin := range g.Origins {
		at, found := slices.BinarySearchFunc(origin.Files, name, func(file Text, name string) int {
			return strings.Compare(file.Name, name)
		})
		if found {
			return &origin.Files[at]
		}
	}
	return nil
}

// Skipped returns what the sources hold that was not read, in order of the paths.
func (g *Graph) Skipped() []Skip {
	var skipped []Skip
	for _, origin := range g.Origins {
		skipped = append(skipped, origin.Skipped...)
	}
	return sortedBy(skipped, compareSkips)
}

// Lines returns the lines of a file from first to last, counted from 1, without the last line end.
// It returns those that exist, which are none if the graph lacks the file.
func (g *Graph) Lines(file string, first, last int) string {
	found := g.File(file)
	if found == nil {
		return ""
	}
	first = max(first, 1)
	text := found.Text[afterLines(found.Text, first-1):]
	return strings.TrimSuffix(text[:afterLines(text, last-first+1)], "\n")
}

// afterLines returns the offset that follows the first count lines of text.
func afterLines(text string, count int) (offset int) {
	for range count {
		end := strings.IndexByte(text[offset:], '\n')
		if end < 0 {
			return len(text)
		}
		offset += end + 1
	}
	return offset
}

// Code returns the whole lines that declare a node at its main place, as they are in the file,
// and the number of the first. Where the graph lacks the file, it returns the node's body.
func (g *Graph) Code(n *Node) (text string, firstLine int) {
	if len(n.Sources) == 0 {
		return n.Body, 0
	}
	at := n.Sources[0]
	if at.Start == 0 || g.File(at.File) == nil {
		return n.Body, at.Line
	}
	return g.Lines(at.File, at.Start, at.End), at.Start
}
