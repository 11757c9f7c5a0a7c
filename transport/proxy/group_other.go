//go:build !unix && !windows

package proxy

import (
	"os"
	"os/exec"
)

func passedSignals() []os.Signal { return []os.Signal{os.Interrupt} }

// group is the server alone, on a system that has no groups of processes.
type group struct{ server *exec.Cmd }

func startGroup(server *exec.Cmd) (*group, error) { return &group{server}, server.Start() }

func (g *group) signal(received os.Signal) { _ = g.server.Process.Signal(received) }

func (g *group) end() {}
