//go:build !darwin

package measure

import (
	"os"
	"strings"
)

func cpuName() string {
	info, _ := os.ReadFile("/proc/cpuinfo") // Only Linux has it.
	for line := range strings.Lines(string(info)) {
		if key, name, _ := strings.Cut(line, ":"); strings.TrimSpace(key) == "model name" {
			return name
		}
	}
	// Windows sets this.
	return os.Getenv("PROCESSOR_IDENTIFIER")
}
