package atomicfile

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
)

const maxLinks = 40

// Follow resolves links up to a file that need not exist, or up to the name of
// one of this process's descriptors, which is where /dev/stdout leads.
func Follow(path string) (target string, isDescriptor bool, err error) {
	ownDescriptors, _ := filepath.EvalSymlinks("/dev/fd")
	for range maxLinks {
		// Cleaning "link/.." before resolving it would name another folder.
		dir, name := filepath.Split(path)
		if dir, err = filepath.EvalSymlinks(dir + "."); err != nil {
			return "", false, err
		}
		path = filepath.Join(dir, name)
		if dir == ownDescriptors {
			return path, true, nil
		}
		link, err := os.Readlink(path)
		if err != nil {
			return path, false, nil //nolint:nilerr // It is not a link.
		}
		if path = link; !filepath.IsAbs(link) {
			path = strings.TrimSuffix(dir, string(filepath.Separator)) + string(filepath.Separator) + link
		}
	}
	return "", false, errors.New("too many levels of symbolic links")
}
