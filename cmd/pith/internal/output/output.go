// Package output writes a result to a file whole or not at all.
package output

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

// Stdout is the path that stands for standard output.
const Stdout = "-"

const (
	maxLinks = 40
	// chunkBytes is how much is written between two looks for a signal.
	chunkBytes = 4 << 20
)

// Write replaces the file at path with data. It follows symbolic links and
// keeps the mode of an existing file. A device, pipe or open descriptor cannot
// be replaced, so it is written to.
func Write(path string, data []byte) error {
	if path == Stdout {
		_, err := os.Stdout.Write(data)
		return err
	}
	old, err := os.Stat(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	target, isDescriptor, err := follow(path)
	switch {
	case err != nil:
		return err
	case isDescriptor && filepath.Base(target) == "1":
		return Write(Stdout, data)
	case isDescriptor && filepath.Base(target) == "2":
		_, err := os.Stderr.Write(data)
		return err
	case isDescriptor, old != nil && !old.Mode().IsRegular():
		return writeInPlace(path, data)
	case old != nil:
		// A rename would get past the file's own permissions.
		if err := writeInPlace(path, nil); err != nil {
			return err
		}
	}

	signals := make(chan os.Signal, 1)
	for _, stop := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP} {
		if !signal.Ignored(stop) {
			signal.Notify(signals, stop)
		}
	}
	err = replace(target, old, data, func() bool { return len(signals) > 0 })
	signal.Stop(signals)
	if len(signals) > 0 {
		raise(<-signals)
	}
	return err
}

// raise ends the process by a signal that was held back, so that a calling
// shell stops too. On Windows it does nothing.
func raise(held os.Signal) {
	if self, err := os.FindProcess(os.Getpid()); err == nil && self.Signal(held) == nil {
		// Delivery may come a moment later, on another thread.
		time.Sleep(time.Second)
	}
}

// follow resolves links up to a file that need not exist, or up to the name of
// one of this process's descriptors, which is where /dev/stdout leads.
func follow(path string) (target string, isDescriptor bool, err error) {
	ownDescriptors, _ := filepath.EvalSymlinks("/dev/fd")
	for range maxLinks {
		// Cleaning "link/.." before resolving it would name another folder.
		dir, name := filepath.Split(path)
		if dir, err = filepath.EvalSymlinks(dir + "."); err != nil {
			return "", false, err
		}
		path = filepath.Join(dir, name)
		if dir == ownDescriptors {
			return path, true, nil
		}
		link, err := os.Readlink(path)
		if err != nil {
			return path, false, nil //nolint:nilerr // It is not a link.
		}
		if path = link; !filepath.IsAbs(link) {
			path = strings.TrimSuffix(dir, string(filepath.Separator)) + string(filepath.Separator) + link
		}
	}
	return "", false, errors.New("too many levels of symbolic links")
}

func writeInPlace(path string, data []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	if len(data) > 0 {
		_, err = file.Write(data)
	}
	return errors.Join(err, file.Close())
}

var errInterrupted = errors.New("interrupted")

// replace writes beside target and renames. old is nil for a new file.
func replace(target string, old fs.FileInfo, data []byte, interrupted func() bool) (err error) {
	mode := fs.FileMode(0o666)
	if old != nil {
		mode = 0o600
	}
	draft := filepath.Join(filepath.Dir(target), ".pith-"+rand.Text())
	file, err := os.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	defer func() {
		if err != nil {
			file.Close()
			os.Remove(draft)
		}
	}()

	for len(data) > 0 && !interrupted() {
		n, err := file.Write(data[:min(len(data), chunkBytes)])
		if err != nil {
			return err
		}
		data = data[n:]
	}
	if old != nil {
		keepOwner(file, old)
		// Some file systems have no modes. The draft then stays private.
		_ = file.Chmod(old.Mode().Perm())
	}
	// Some file systems report a full disk only here.
	if err := errors.Join(file.Sync(), file.Close()); err != nil {
		return err
	}
	if interrupted() {
		return errInterrupted
	}
	return os.Rename(draft, target)
}
