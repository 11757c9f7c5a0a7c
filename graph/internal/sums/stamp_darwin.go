package sums

import (
	"io/fs"
	"syscall"
)

func stampOf(info fs.FileInfo) (stamp, bool) {
	system := info.Sys().(*syscall.Stat_t)
	return stamp{info.Size(), info.ModTime().UnixNano(), system.Ctimespec.Nano(), system.Ino}, true
}
