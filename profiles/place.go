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

// placePatterns take what compilers, stack traces and grep print. The last is for a.go:12, a.go:12:7, a.go:12 +0x1d and a.go:12:text.
var placePatterns = []*regexp.Regexp{
	regexp.MustCompile(`^File "(.+)", line (\d{1,9})\b`),
	regexp.MustCompile(`^[^():]*\((?:file://)?([^()]+?):(\d{1,9})(?::\d+)?\)$`),
	regexp.MustCompile(`^(?:at |--> )?(?:file://)?(.+?):(\d{1,9})(?:$|[:\s])`),
}

func splitPlace(text string) (file string, line int, ok bool) {
	for _, pattern := range placePatterns {
		if parts := pattern.FindStringSubmatch(strings.TrimSpace(text)); parts != nil {
			line, err := strconv.Atoi(parts[2])
			return parts[1], line, err == nil
		}
	}
	return "", 0, false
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
	if text := codes.File(file); text != nil && text.Digest != "" {
		return "", "", schemas.Errorf(schemas.CodeUnknownRoot, "%.200q was not read%s", file, skipHint(codes.Graph))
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
		if _, rest, more = strings.Cut(rest, "/"); more && names[rest] && (strings.Contains(rest, "/") || mayBeRoot(g, path.Dir(given))) {
			files = append(files, rest)
		}
	}
	return files
}

var (
	absolute     = regexp.MustCompile(`^(/|[A-Za-z]:/)`)
	ofDependency = regexp.MustCompile(`/(go|libexec)/src/[^./]+(/|$)|@v\d|/node_modules/|-packages/|/lib/python\d|/\.cargo/|^/rustc/|/vendor/`)
)

// mayBeRoot reports whether a folder may be the project's root. A file's name alone says little: many packages have a server.go.
func mayBeRoot(g *graph.Graph, folder string) bool {
	if absolute.MatchString(folder) {
		return !ofDependency.MatchString(folder)
	}
	own := g.Node(folder)
	return !strings.Contains(folder, "/") || own != nil && !own.External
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
