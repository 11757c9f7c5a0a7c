//go:build unix

package output

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantContent(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("%s holds %.40q, want %q; %v", path, got, want, err)
	}
}

// oldFile enters a new folder whose only file is "out".
func oldFile(t *testing.T) {
	t.Helper()
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("out", []byte("old"), 0o600))
}

func wantUntouched(t *testing.T) {
	t.Helper()
	wantContent(t, "out", "old")
	if entries, err := os.ReadDir("."); err != nil || len(entries) != 1 {
		t.Errorf("the folder holds %v; %v", entries, err)
	}
}

func TestModes(t *testing.T) {
	oldFile(t)
	must(t, os.Chmod("out", 0o764))
	defer syscall.Umask(syscall.Umask(0o027))
	for path, want := range map[string]fs.FileMode{"out": 0o764, "new": 0o640} {
		must(t, write(path, []byte("x")))
		wantContent(t, path, "x")
		info, err := os.Stat(path)
		must(t, err)
		if info.Mode() != want {
			t.Errorf("%s has mode %v, want %v", path, info.Mode(), want)
		}
	}
}

func TestLinksAreFollowed(t *testing.T) {
	oldFile(t)
	must(t, os.MkdirAll("a/b", 0o700))
	for link, target := range map[string]string{"first": "second", "second": "out", "deep": "a/b", "a/b/dangling": "../made", "loop": "loop"} {
		must(t, os.Symlink(target, link))
	}
	for path, target := range map[string]string{"first": "out", "deep/dangling": "a/made", "deep/../other": "a/other"} {
		must(t, write(path, []byte(path)))
		wantContent(t, target, path)
	}
	if write("loop", nil) == nil {
		t.Error("a loop of links was written to")
	}
}

func TestWhatIsNotAFileIsRefused(t *testing.T) {
	oldFile(t)
	for _, path := range []string{".", "missing/out", "missing/", "out/", "out/x"} {
		if write(path, []byte("new")) == nil {
			t.Errorf("%q was written", path)
		}
	}
	wantUntouched(t)
}

func TestDescriptorsAreAppendedTo(t *testing.T) {
	oldFile(t)
	file, err := os.OpenFile("out", os.O_WRONLY|os.O_APPEND, 0)
	must(t, err)
	defer file.Close()
	must(t, write(fmt.Sprintf("/dev/fd/%d", file.Fd()), []byte(" and new")))
	wantContent(t, "out", "old and new")
}

func TestNamedPipe(t *testing.T) {
	path := filepath.Join(t.TempDir(), "pipe")
	must(t, syscall.Mkfifo(path, 0o600))
	reader, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	must(t, err)
	defer reader.Close()
	must(t, write(path, []byte("new")))
	got := make([]byte, 8)
	if n, err := reader.Read(got); err != nil || string(got[:n]) != "new" {
		t.Errorf("the pipe gave %q, %v", got[:n], err)
	}
}

func TestInterruptLeavesTheOldFile(t *testing.T) {
	oldFile(t)
	for quietLooks := range 3 {
		looks := 0
		_, err := replace([]destination{{File: File{Data: make([]byte, chunkBytes+1)}, target: "out"}}, func() bool { looks++; return looks > quietLooks })
		if !errors.Is(err, errInterrupted) {
			t.Errorf("after %d looks: %v", quietLooks, err)
		}
		wantUntouched(t)
	}
}

// A limit on file sizes fails a write half way, as a full disk does.
func TestFailedWriteLeavesTheOldFile(t *testing.T) {
	oldFile(t)
	var usual syscall.Rlimit
	must(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual))
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1 << 20, Max: usual.Max}))
	err := write("out", make([]byte, 2<<20))
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &usual))
	if !errors.Is(err, syscall.EFBIG) {
		t.Errorf("got %v", err)
	}
	wantUntouched(t)
}

func write(path string, data []byte) error {
	_, err := Write(File{Path: path, Data: data})
	return err
}

func TestInterruptInTheSecondFileLeavesTheFirst(t *testing.T) {
	oldFile(t)
	looks := 0
	failed, err := replace([]destination{{File: File{Path: "out"}, target: "out"}, {File: File{Path: "second"}, target: "second"}},
		func() bool { looks++; return looks > 1 })
	if failed != "second" || !errors.Is(err, errInterrupted) {
		t.Errorf("got %q, %v", failed, err)
	}
	wantUntouched(t)
}
