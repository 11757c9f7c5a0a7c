// Package atomicfile writes a file whole or not at all: the bytes go to a draft,
// which then takes the file's name in one step.
package atomicfile

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

const draftPattern = ".pith-*"

// Draft is a file that has not got its name yet. Write to it, then call
// [Draft.Commit]; call [Draft.Discard] in any case.
type Draft struct {
	*os.File
	closed bool
}

// Create starts a draft in dir, which must be on the file system of its target.
// The first "*" of the pattern becomes a random word. The umask applies to mode.
func Create(dir, pattern string, mode fs.FileMode) (*Draft, error) {
	name := filepath.Join(dir, strings.Replace(pattern, "*", rand.Text(), 1))
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return nil, err
	}
	return &Draft{File: file}, nil
}

// Beside starts a draft for target. It takes the owner and mode of old, the file
// that is there now. If old is nil, it has the given mode less the umask. Either
// way it is at no time more readable than one of sources, the files that it is made from.
func Beside(target string, old fs.FileInfo, mode fs.FileMode, sources []fs.FileInfo) (*Draft, error) {
	if old != nil {
		mode = 0o600
	}
	draft, err := Create(filepath.Dir(target), draftPattern, mode)
	if err != nil {
		return nil, err
	}
	if old != nil {
		keepOwner(draft.File, old)
	}
	made, err := draft.Stat()
	if err != nil {
		draft.Discard()
		return nil, err
	}
	if old != nil {
		// Some file systems have no modes. The draft then stays private.
		_ = draft.Chmod(narrow(old.Mode(), made, sources))
		return draft, nil
	}
	if narrower := narrow(made.Mode(), made, sources); narrower != made.Mode().Perm() {
		// Only a file shows the umask and the folder's group. Someone may have opened
		// this one already, and would keep it open through a change of mode.
		draft.Discard()
		return Create(filepath.Dir(target), draftPattern, narrower)
	}
	return draft, nil
}

// Flush puts the draft's bytes on the disk and ends the writing. Some file
// systems report a full disk only here. What can be made again may do without.
func (d *Draft) Flush() error {
	d.closed = true
	return errors.Join(d.Sync(), d.Close())
}

// Commit gives the draft its name, in place of any file that had it.
func (d *Draft) Commit(target string) error {
	if !d.closed {
		d.closed = true
		if err := d.Close(); err != nil {
			return err
		}
	}
	return os.Rename(d.Name(), target)
}

// Discard removes the draft, unless it has been committed.
func (d *Draft) Discard() {
	_ = d.Close()
	_ = os.Remove(d.Name())
}

// Write replaces the file at path, or the one that it links to, and keeps that
// file's owner and mode. A new file gets mode less the umask. The result is no
// more readable than any of sources.
func Write(path string, data []byte, mode fs.FileMode, sources ...fs.FileInfo) error {
	target, _, err := Follow(path)
	if err != nil {
		return err
	}
	old, err := os.Stat(target)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if old != nil {
		if err := checkReplaceable(target, old); err != nil {
			return err
		}
	}
	draft, err := Beside(target, old, mode, sources)
	if err != nil {
		return err
	}
	defer draft.Discard()
	if _, err := draft.Write(data); err != nil {
		return err
	}
	if err := draft.Flush(); err != nil {
		return err
	}
	return draft.Commit(target)
}

// checkReplaceable refuses what a rename would get past: a device, or a file's own permissions.
func checkReplaceable(path string, old fs.FileInfo) error {
	if !old.Mode().IsRegular() {
		return &fs.PathError{Op: "replace", Path: path, Err: errors.New("not a regular file")}
	}
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return file.Close()
}
