//go:build !linux && !darwin

package sums

import "io/fs"

func stampOf(fs.FileInfo) (stamp, bool) { return stamp{}, false }
