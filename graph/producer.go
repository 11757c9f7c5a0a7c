package graph

import (
	"context"
	"path"
	"strings"

	"github.com/pith/pith/internal/input"
	"github.com/pith/pith/schemas"
)

// Producer turns one kind of file into a graph. Package load walks each source once, offers
// every file to its producers in turn, and merges what they make of the files that they claim.
//
// Names given to Claims and Enters are relative to the source, with forward slashes.
type Producer interface {
	// Claims reports whether the producer reads a file.
	Claims(name string) bool
	// Enters reports whether a folder may hold files for the producer. See [IsOrdinaryFolder].
	Enters(folder string) bool
	// Load returns the graph of the claimed files, or nil if they give none. It is called again
	// when they change, never twice at once, so a producer may keep what it has worked out.
	Load(ctx context.Context, in Input) (*Graph, error)
}

// Pruner is a [Producer] that knows build output or installed packages by what lies beside them.
type Pruner interface {
	// Prunes is asked about each folder that the producer enters, with the names in the folder above.
	// If it reports true, the producer stays out, and so do those that come after it.
	Prunes(folder string, siblings []string) bool
}

// Input is what a [Producer] is given.
type Input struct {
	// Root is the absolute path of the project's folder.
	Root string
	// Sources are those, as they were given, in which the producer claimed files. For Go they include import paths.
	Sources []string
	// Files are in order of their paths.
	Files []File
	// IsIgnored reports whether a .gitignore lists an absolute path, for a producer that reads more than it claims.
	IsIgnored func(path string, isFolder bool) bool
	// CacheDir is where results may be kept between processes; "" means nowhere.
	CacheDir string
	// Limits bounds each file.
	Limits schemas.Limits
}

// File is a file that a producer has claimed.
type File struct {
	// Path is absolute. It depends on the machine, so it never goes into a graph.
	Path string
	// Name is relative to the project's root, and Within to the widest source that holds the file.
	// Both use forward slashes.
	Name, Within string
	// IsNamed is set if the file itself was given as a source.
	IsNamed bool
}

// Read returns a file's content, or refuses one that exceeds the limits.
func (in Input) Read(f File) ([]byte, error) { return input.View(f.Path, in.Limits) }

// IsOrdinaryFolder reports whether a folder is neither hidden nor a home of installed packages.
func IsOrdinaryFolder(folder string) bool {
	name := path.Base(folder)
	return !strings.HasPrefix(name, ".") && name != "node_modules" && name != "vendor"
}

// Tags that any producer of code may give to a node.
const (
	// TagGenerated marks code that a program wrote.
	TagGenerated = "generated"
	// TagExample marks code that only shows how to use other code.
	TagExample = "example"
)

// InExamples reports whether a file, named from the project's root, lies in a folder of examples.
// A plain "example" counts only at the top, since com/example is a usual name for a package.
func InExamples(name string) bool {
	for depth, folder := range strings.Split(path.Dir(name), "/") {
		folder = strings.TrimPrefix(folder, "_")
		if folder == "examples" || depth == 0 && folder == "example" {
			return true
		}
	}
	return false
}
