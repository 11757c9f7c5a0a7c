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

// File is data and where it goes.
type File struct {
	Path string
	Data []byte
}

// Write replaces files, and none until all are on the disk. It follows symbolic
// links and keeps the mode of an existing file. A device, pipe or open descriptor
// cannot be replaced, so it is written to: last, so that the reader of a pipe
// finds the other files there. With an error comes the path that failed.
func Write(files ...File) (failed string, err error) {
	var replaced, streams []destination
	for _, file := range files {
		switch to, err := locate(file); {
		case err != nil:
			return file.Path, err
		case to.target == "":
			streams = append(streams, to)
		default:
			replaced = append(replaced, to)
		}
	}
	if len(replaced) > 0 {
		holdingSignals(func(interrupted func() bool) { failed, err = replace(replaced, interrupted) })
	}
	for i := 0; i < len(streams) && err == nil; i++ {
		if to := streams[i]; to.stream != nil {
			_, err = to.stream.Write(to.Data)
		} else {
			err = writeInPlace(to.Path, to.Data)
		}
		if err != nil {
			failed = streams[i].Path
		}
	}
	return failed, err
}

// Same reports whether writing to one path would replace or join what went to the other.
func Same(a, b string) bool {
	x, _ := locate(File{Path: a})
	y, _ := locate(File{Path: b})
	if x.old != nil && y.old != nil {
		return os.SameFile(x.old, y.old)
	}
	if x.target == "" || y.target == "" {
		return x.stream != nil && x.stream == y.stream
	}
	xDir, _ := os.Stat(filepath.Dir(x.target))
	yDir, _ := os.Stat(filepath.Dir(y.target))
	return filepath.Base(x.target) == filepath.Base(y.target) && os.SameFile(xDir, yDir)
}

// destination is a file whose way of writing is known.
type destination struct {
	File
	// target is the file to replace, if it can be, and old is nil if that is new.
	target string
	old    fs.FileInfo
	// stream is set for standard output and standard error.
	stream *os.File
}

func locate(file File) (destination, error) {
	if file.Path == Stdout {
		return destination{File: file, stream: os.Stdout}, nil
	}
	old, err := os.Stat(file.Path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return destination{}, err
	}
	target, isDescriptor, err := follow(file.Path)
	switch {
	case err != nil:
		return destination{}, err
	case isDescriptor && filepath.Base(target) == "1":
		return destination{File: file, stream: os.Stdout}, nil
	case isDescriptor && filepath.Base(target) == "2":
		return destination{File: file, stream: os.Stderr}, nil
	case old != nil && (old.IsDir() || old.Mode().IsRegular() && !isDescriptor):
		// A rename would get past the file's own permissions. A folder fails here too.
		err = writeInPlace(file.Path, nil)
	case isDescriptor, old != nil:
		return destination{File: file}, nil
	}
	return destination{File: file, target: target, old: old}, err
}

// holdingSignals lets work clean up before a signal ends the process.
func holdingSignals(work func(interrupted func() bool)) {
	signals := make(chan os.Signal, 1)
	for _, stop := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP} {
		if !signal.Ignored(stop) {
			signal.Notify(signals, stop)
		}
	}
	work(func() bool { return len(signals) > 0 })
	signal.Stop(signals)
	if len(signals) > 0 {
		raise(<-signals)
	}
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

// replace writes a draft beside each target, and then renames them all.
func replace(files []destination, interrupted func() bool) (failed string, err error) {
	drafts := make([]string, len(files))
	for i, to := range files {
		drafts[i] = filepath.Join(filepath.Dir(to.target), ".pith-"+rand.Text())
		// After the rename there is nothing to remove.
		defer os.Remove(drafts[i])
		if err := writeDraft(drafts[i], to.old, to.Data, interrupted); err != nil {
			return to.Path, err
		}
	}
	for i, to := range files {
		if err := os.Rename(drafts[i], to.target); err != nil {
			return to.Path, err
		}
	}
	return "", nil
}

func writeDraft(draft string, old fs.FileInfo, data []byte, interrupted func() bool) error {
	mode := fs.FileMode(0o666)
	if old != nil {
		mode = 0o600
	}
	file, err := os.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	defer file.Close()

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
	return nil
}
