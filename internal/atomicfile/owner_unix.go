//go:build unix

package atomicfile

import (
	"io/fs"
	"os"
	"syscall"
)

// keepOwner gives file the owner and group of old, as far as the user may.
func keepOwner(file *os.File, old fs.FileInfo) {
	if stat, ok := old.Sys().(*syscall.Stat_t); ok && file.Chown(int(stat.Uid), int(stat.Gid)) != nil {
		_ = file.Chown(-1, int(stat.Gid))
	}
}

func sameGroup(a, b fs.FileInfo) bool {
	x, xKnown := a.Sys().(*syscall.Stat_t)
	y, yKnown := b.Sys().(*syscall.Stat_t)
	return xKnown && yKnown && x.Gid == y.Gid
}
