package workspace

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/pith/pith/graph/load"
)

// CheckPaths refuses a source that can only be a path, and is not there. It is for a
// server that should report a typing error at its start, but not wait for a slow source.
func CheckPaths(ctx context.Context, sources []string, opts Options) error {
	for _, source := range sources {
		if !isMissingPath(opts.Load.Dir, source) {
			continue
		}
		if _, err := load.Load(ctx, []string{source}, opts.Load); err != nil {
			return err
		}
	}
	return nil
}

// isMissingPath spots a mistyped source without the go command, which may be slow.
func isMissingPath(dir, source string) bool {
	path := source
	if !filepath.IsAbs(source) {
		path = filepath.Join(dir, source)
	}
	if _, err := os.Stat(path); err == nil || strings.Contains(source, "...") || strings.HasPrefix(source, "git:") {
		return false
	}
	first, _, nested := strings.Cut(filepath.ToSlash(source), "/")
	isImportPath := nested && strings.Contains(first, ".") || filepath.Ext(source) == ""
	return filepath.IsAbs(source) || strings.HasPrefix(source, ".") || !isImportPath
}
