package profiles

import (
	"fmt"
	"maps"
	"math"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/profiles/internal/code"
	"github.com/pith/pith/profiles/internal/prose"
	"github.com/pith/pith/schemas"
)

// placePattern takes what compilers, stack traces and grep print: a.go:12, a.go:12:7, a.go:12 +0x1d, a.go:12:text.
var placePattern = regexp.MustCompile(`^(.+?):(\d{1,9})(?:$|[:\s])`)

func splitPlace(text string) (file string, line int, ok bool) {
	parts := placePattern.FindStringSubmatch(strings.TrimSpace(text))
	if parts == nil {
		return "", 0, false
	}
	line, err := strconv.Atoi(parts[2])
	return parts[1], line, err == nil
}

// resolvePlace returns the node at a line of a file, and the place with the file's name as the graph has it.
func resolvePlace(codes *code.Map, given string, line int) (id, found string, err error) {
	files := filesNamed(codes.Graph, given)
	if len(files) > 1 {
		for i, file := range files {
			files[i] = place(file, line)
		}
		return "", "", ambiguous(fmt.Sprintf("%.200q names %d files; give one of these", given, len(files)), files)
	}
	if len(files) == 0 {
		return "", "", schemas.Errorf(schemas.CodeUnknownRoot, "the sources have no file %.200q%s", given, skipHint(codes.Graph))
	}
	file := files[0]
	if line == 0 {
		return "", "", schemas.Errorf(schemas.CodeUnknownRoot, "%.200q has no line 0; lines count from 1", file)
	}
	if lines := codes.FileLines(file); lines != nil && line > lines.All().Last {
		return "", "", schemas.Errorf(schemas.CodeUnknownRoot, "%.200q has no line %d; its last is %d",
			file, line, lines.All().Last)
	}
	node := nodeAt(codes, file, line)
	if node < 0 {
		return "", "", schemas.Errorf(schemas.CodeUnknownRoot,
			"%.200q declares nothing in this graph; it may be built only for another platform or with other tags", file)
	}
	return codes.Nodes[node].ID, place(file, line), nil
}

// filesNamed returns the file that a path ends in, as an absolute path from another machine
// does, or else the files that end in the path, as one typed in a subfolder does.
func filesNamed(g *graph.Graph, given string) (files []string) {
	names := map[string]bool{}
	for _, file := range g.Files() {
		names[file.Name] = true
	}
	for i := range g.Nodes {
		for _, at := range g.Nodes[i].Sources {
			names[at.File] = true
		}
	}
	given = path.Clean(strings.ReplaceAll(given, `\`, "/"))
	if names[given] {
		return []string{given}
	}
	for strings.HasPrefix(given, "../") {
		given = given[len("../"):]
	}
	for _, name := range slices.Sorted(maps.Keys(names)) {
		if strings.HasSuffix("/"+name, "/"+given) {
			files = append(files, name)
		}
	}
	for rest, more := given, true; more && len(files) == 0; {
		if _, rest, more = strings.Cut(rest, "/"); more && names[rest] {
			files = append(files, rest)
		}
	}
	return files
}

// nodeAt returns the innermost unit that holds a line, or else the nearest, or -1 if the file has no node.
func nodeAt(codes *code.Map, file string, line int) int32 {
	best, bestDistance, bestSize := int32(-1), math.MaxInt, 0
	for i := range codes.Nodes {
		node, n := int32(i), &codes.Nodes[i]
		if len(n.Sources) == 0 || n.Sources[0].File != file || codes.Unit(node) != node {
			continue
		}
		c := codes.Of(node)
		span := code.Span{First: c.Top, Last: max(c.Span.Last, c.Top)}
		distance := max(span.First-line, line-span.Last, 0)
		if prose.Is(n) && span.First > line {
			// A statement's lines are not recorded: it runs on until the next.
			distance += math.MaxInt32 / 2
		}
		if distance < bestDistance || distance == bestDistance && span.Len() < bestSize {
			best, bestDistance, bestSize = node, distance, span.Len()
		}
	}
	return best
}
