//go:build unix

package proxy

import (
	"io"
	"os"
	"os/exec"
	"syscall"
)

func passedSignals() []os.Signal {
	return []os.Signal{syscall.SIGHUP, syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM, syscall.SIGUSR1, syscall.SIGUSR2}
}

// group is the process group of a server and of all that it starts, as npx starts node.
type group struct {
	id       int
	watchdog *exec.Cmd
	leash    io.Closer
}

// watchdogScript kills its own group when its stdin ends. That happens however the
// proxy ends, also by SIGKILL, which the proxy cannot pass on.
const watchdogScript = `trap '' HUP INT QUIT TERM USR1 USR2 TTIN TTOU; echo; read line; kill -s KILL 0`

func startGroup(server *exec.Cmd) (*group, error) {
	g := new(group)
	// Without a shell the server leads the group, and only end stops it.
	_ = g.startWatchdog()
	if server.SysProcAttr == nil {
		server.SysProcAttr = new(syscall.SysProcAttr)
	}
	server.SysProcAttr.Setpgid, server.SysProcAttr.Pgid = true, g.id
	if err := server.Start(); err != nil {
		g.end()
		return nil, err
	}
	if g.id == 0 {
		g.id = server.Process.Pid
	}
	return g, nil
}

func (g *group) startWatchdog() error {
	watchdog := exec.Command("/bin/sh", "-c", watchdogScript)
	watchdog.Env, watchdog.SysProcAttr = []string{}, &syscall.SysProcAttr{Setpgid: true}
	leash, err := watchdog.StdinPipe()
	if err != nil {
		return err
	}
	ready, err := watchdog.StdoutPipe()
	if err != nil {
		return err
	}
	if err := watchdog.Start(); err != nil {
		return err
	}
	g.id, g.watchdog, g.leash = watchdog.Process.Pid, watchdog, leash
	_, err = ready.Read(make([]byte, 1))
	return err
}

func (g *group) signal(received os.Signal) {
	if number, ok := received.(syscall.Signal); ok && g.id != 0 {
		_ = syscall.Kill(-g.id, number)
	}
}

func (g *group) end() {
	g.signal(syscall.SIGKILL)
	if g.watchdog != nil {
		_ = g.leash.Close()
		_ = g.watchdog.Wait()
	}
}
