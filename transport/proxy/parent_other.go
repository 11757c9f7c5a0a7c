//go:build !linux

package proxy

import "syscall"

func endWithParent() *syscall.SysProcAttr { return nil }
