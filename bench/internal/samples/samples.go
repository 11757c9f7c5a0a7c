// Package samples holds the views that a benchmark measures when it is given
// none. generate.sh makes them from Pith's own code and docs.
package samples

import (
	"embed"
	"io/fs"
)

//go:embed data
var files embed.FS

// Files returns the samples by name.
func Files() fs.FS {
	data, _ := fs.Sub(files, "data") // Only a malformed name fails.
	return data
}
