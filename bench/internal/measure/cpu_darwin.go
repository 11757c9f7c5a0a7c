package measure

import "syscall"

func cpuName() string {
	name, _ := syscall.Sysctl("machdep.cpu.brand_string") // The name is empty on failure.
	return name
}
