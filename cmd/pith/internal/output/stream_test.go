//go:build unix

package output

import (
	"io"
	"os"
	"os/exec"
	"syscall"
	"testing"
	"time"

	"github.com/pith/pith/internal/input"
	"github.com/pith/pith/schemas"
)

func openWith(t *testing.T, path, text string) *Stream {
	t.Helper()
	stream, err := Open(path)
	must(t, err)
	_, err = io.WriteString(stream, text)
	must(t, err)
	return stream
}

func TestAStreamReplacesItsFileOnlyAtTheEnd(t *testing.T) {
	oldFile(t)
	openWith(t, "out", "half").Discard()
	wantUntouched(t)

	stream := openWith(t, "out", "new")
	defer stream.Discard()
	wantContent(t, "out", "old")
	must(t, stream.Commit())
	wantContent(t, "out", "new")
}

func TestAStreamMindsInputsThatAreReadLater(t *testing.T) {
	oldFile(t)
	input.Track()
	t.Cleanup(input.Track)
	onto, beside := openWith(t, "out", "new"), openWith(t, "beside", "new")
	defer onto.Discard()
	defer beside.Discard()
	input.Note("out")
	if err := onto.Commit(); schemas.CodeOf(err) != schemas.CodeWouldOverwrite {
		t.Errorf("replacing an input gave %v", err)
	}
	if _, err := Open("out"); schemas.CodeOf(err) != schemas.CodeWouldOverwrite {
		t.Errorf("opening an input gave %v", err)
	}
	must(t, beside.Commit())
	if mode := input.Stat("beside").Mode(); mode != 0o600 {
		t.Errorf("the mode is %v", mode)
	}
}

func TestASignalRemovesTheDraftOfAWaitingStream(t *testing.T) {
	const childVariable = "PITH_TEST_STREAM"
	if os.Getenv(childVariable) != "" {
		openWith(t, "out", "half")
		must(t, syscall.Kill(os.Getpid(), syscall.SIGTERM))
		time.Sleep(time.Minute)
	}
	self, err := os.Executable()
	must(t, err)
	oldFile(t)
	child := exec.CommandContext(t.Context(), self, "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), childVariable+"=1")
	if err := child.Run(); child.ProcessState.Sys().(syscall.WaitStatus).Signal() != syscall.SIGTERM {
		t.Errorf("the child ended with %v", err)
	}
	wantUntouched(t)
}
