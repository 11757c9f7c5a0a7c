package proxy

import "syscall"

// endWithParent passes on SIGKILL, which the proxy cannot catch.
func endWithParent() *syscall.SysProcAttr { return &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL} }
