package output

import (
	"io/fs"
	"os"
	"syscall"

	"golang.org/x/term"
)

// IsTerminal tells whether [Write] to path would reach a terminal.
func IsTerminal(path string) bool {
	if path == Stdout {
		return term.IsTerminal(int(os.Stdout.Fd()))
	}
	if info, err := os.Stat(path); err != nil || info.Mode()&fs.ModeCharDevice == 0 {
		return false
	}
	device, err := os.OpenFile(path, os.O_WRONLY|syscall.O_NOCTTY, 0)
	if err != nil {
		return false
	}
	defer device.Close()
	return term.IsTerminal(int(device.Fd()))
}
