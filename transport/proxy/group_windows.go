package proxy

import (
	"os"
	"os/exec"
	"unsafe"

	"golang.org/x/sys/windows"
)

// The console sends Ctrl-C to the server too; catching it lets the proxy wait for the server's status.
func passedSignals() []os.Signal { return []os.Signal{os.Interrupt} }

// group is a job that holds a server and all that it starts. The system ends
// them when the job's handle closes, as it does however the proxy ends.
type group struct{ job windows.Handle }

func startGroup(server *exec.Cmd) (*group, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	g := &group{job}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		g.end()
		return nil, err
	}
	// This fails for a server that has ended already.
	_ = server.Process.WithHandle(func(process uintptr) { _ = windows.AssignProcessToJobObject(job, windows.Handle(process)) })
	return g, nil
}

func (*group) signal(os.Signal) {}

func (g *group) end() { _ = windows.CloseHandle(g.job) }
