//go:build unix

package listen

import "syscall"

// connectionLimit leaves each connection a file to read, and the process some of its own.
func connectionLimit() int {
	const reserved = 32
	var files syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_NOFILE, &files) != nil {
		return mostConnections
	}
	return max(int(min(files.Cur, 2*mostConnections+reserved))-reserved, 2) / 2
}
