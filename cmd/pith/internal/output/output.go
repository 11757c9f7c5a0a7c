// Package output writes a result to a file whole or not at all, and safely: it
// replaces no file that the command has read, and makes none that is more readable
// than one of those. Package input keeps the record of them.
package output

import (
	"errors"
	"io/fs"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"
	"time"

	"github.com/pith/pith/internal/atomicfile"
	"github.com/pith/pith/internal/input"
)

// Stdout is the path that stands for standard output.
const Stdout = "-"

// chunkBytes is how much is written between two looks for a signal.
const chunkBytes = 4 << 20

// newFileMode is narrowed by the umask and by the inputs.
const newFileMode = 0o666

// File is data and where it goes.
type File struct {
	Path string
	Data []byte
	// GivesBack is an input that Data may replace, since it can be made again from Data.
	GivesBack fs.FileInfo
	// IsKey marks the key of a detached text, which replaces only the same key.
	IsKey bool
	// Force lets Data replace a key, and a key replace any file that is not an input.
	Force bool
}

// Write replaces files, and none until all are on the disk. It follows symbolic
// links and keeps the mode of an existing file. A device, pipe or open descriptor
// cannot be replaced, so it is written to: last, so that the reader of a pipe
// finds the other files there. With an error comes the path that failed.
func Write(files ...File) (failed string, err error) {
	var replaced, streams []destination
	for _, file := range files {
		to, err := locate(file)
		if err == nil {
			err = to.check()
		}
		switch {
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
	if x.old != nil && y.old != nil && x.old.Mode().IsRegular() {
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
	// target is the file to replace, if it can be.
	target string
	// old is what is there now, or nil.
	old fs.FileInfo
	// stream is set for standard output and standard error.
	stream *os.File
}

func locate(file File) (destination, error) {
	if file.Path == Stdout {
		old, _ := os.Stdout.Stat() // If it is closed, the write says so.
		return destination{File: file, old: old, stream: os.Stdout}, nil
	}
	old, err := os.Stat(file.Path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return destination{}, err
	}
	target, isDescriptor, err := atomicfile.Follow(file.Path)
	switch {
	case err != nil:
		return destination{}, err
	case isDescriptor && filepath.Base(target) == "1":
		return destination{File: file, old: old, stream: os.Stdout}, nil
	case isDescriptor && filepath.Base(target) == "2":
		return destination{File: file, old: old, stream: os.Stderr}, nil
	case old != nil && (old.IsDir() || old.Mode().IsRegular() && !isDescriptor):
		// A rename would get past the file's own permissions. A folder fails here too.
		err = writeInPlace(file.Path, nil)
	case isDescriptor, old != nil:
		return destination{File: file, old: old}, nil
	}
	return destination{File: file, target: target, old: old}, err
}

// catchSignals diverts the signals that would end the process.
func catchSignals() chan os.Signal {
	signals := make(chan os.Signal, 1)
	for _, stop := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP} {
		if !signal.Ignored(stop) {
			signal.Notify(signals, stop)
		}
	}
	return signals
}

// holdingSignals lets work clean up before a signal ends the process.
func holdingSignals(work func(interrupted func() bool)) {
	signals := catchSignals()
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
	drafts := make([]*atomicfile.Draft, len(files))
	for i, to := range files {
		if drafts[i], err = atomicfile.Beside(to.target, to.old, newFileMode, input.Seen()); err != nil {
			return to.Path, err
		}
		defer drafts[i].Discard()
		if err := fill(drafts[i], to.Data, interrupted); err != nil {
			return to.Path, err
		}
	}
	for i, to := range files {
		if err := drafts[i].Commit(to.target); err != nil {
			return to.Path, err
		}
	}
	return "", nil
}

func fill(draft *atomicfile.Draft, data []byte, interrupted func() bool) error {
	for len(data) > 0 && !interrupted() {
		n, err := draft.Write(data[:min(len(data), chunkBytes)])
		if err != nil {
			return err
		}
		data = data[n:]
	}
	if err := draft.Flush(); err != nil {
		return err
	}
	if interrupted() {
		return errInterrupted
	}
	return nil
}
