package cache

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/pith/pith/schemas"
)

// The parts of a cache's folder.
const (
	viewsDir       = "views"
	projectionsDir = "projections"
	draftsDir      = "drafts"
	ledgerFile     = "pith-usage"
)

// useGrain is how exactly an entry's modification time tracks its last use.
const useGrain = time.Minute

// folder keeps an entry in a file. Readers take no lock: a file is complete before it gets its name.
type folder struct {
	dir      string
	maxBytes int64

	mu sync.Mutex // held with the ledger, so that only one thread waits in the kernel
	// crowdedUntil is when it is next worth looking for room for a projection.
	crowdedUntil time.Time
}

func openFolder(dir string, maxBytes int64) (*folder, error) {
	if dir == "" {
		return nil, errors.New("no folder is named")
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	f := &folder{dir: dir, maxBytes: maxBytes}
	if err := f.create(); err != nil {
		return nil, err
	}
	// A power cut may have lost the ledger's last count.
	err = f.withLedger(func(int64) (int64, error) {
		_, used, err := f.survey()
		return used, err
	})
	if isDiskFull(err) {
		err = nil // what is stored can still be served
	}
	return f, err
}

func (f *folder) create() error {
	for _, part := range []string{viewsDir, projectionsDir, draftsDir} {
		if err := os.MkdirAll(filepath.Join(f.dir, part), 0o700); err != nil {
			return err
		}
	}
	_ = syncDir(filepath.Dir(f.dir)) // the parent need not be readable
	return syncDir(f.dir)
}

func (f *folder) path(name string) string {
	const slash = string(filepath.Separator)
	if isView(name) {
		return f.dir + slash + viewsDir + slash + name
	}
	return f.dir + slash + projectionsDir + slash + name
}

func (f *folder) get(_ context.Context, name string, alloc func(int) ([]byte, error)) ([]byte, error) {
	// With O_NONBLOCK, a pipe in an entry's place cannot hang us, and os.OpenFile makes fewer system calls.
	file, err := os.OpenFile(f.path(name), os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() || info.Size() > maxEntry {
		return nil, fs.ErrNotExist
	}
	data, err := alloc(int(info.Size()))
	if err != nil {
		return nil, err
	}
	if _, err := io.ReadFull(file, data); err != nil {
		return nil, fs.ErrNotExist // cut short, or on a bad sector
	}
	if now := time.Now(); now.Sub(info.ModTime()) > useGrain {
		_ = os.Chtimes(file.Name(), now, now) // only the order of eviction is at stake
	}
	return data, nil
}

const maxEntry = 1<<31 - 1

func (f *folder) renew(ctx context.Context, name string, data []byte) error {
	old, err := f.get(ctx, name, func(size int) ([]byte, error) {
		if size != len(data) {
			return nil, fs.ErrNotExist
		}
		return make([]byte, size), nil
	})
	if err != nil || !bytes.Equal(old, data) {
		return fs.ErrNotExist
	}
	if !isView(name) {
		return nil
	}
	// Under the lock, no eviction is at work from an older time.
	err = f.withLedger(func(used int64) (int64, error) { return used, os.Chtimes(f.path(name), time.Time{}, time.Now()) })
	if err != nil {
		return err
	}
	// Its writer may have died between the rename and this step.
	return syncDir(filepath.Join(f.dir, viewsDir))
}

func (f *folder) put(_ context.Context, name string, data []byte) error {
	if charge(int64(len(data))) > f.maxBytes {
		return schemas.Errorf(schemas.CodeCacheFull, "an entry of %d bytes cannot fit in a cache of %d", len(data), f.maxBytes)
	}
	err := f.write(name, data)
	if errors.Is(err, fs.ErrNotExist) { // someone has cleared the cache
		if err = f.create(); err == nil {
			err = f.write(name, data)
		}
	}
	if isDiskFull(err) && isView(name) && f.dropProjections() {
		err = f.write(name, data)
	}
	return err
}

func (f *folder) write(name string, data []byte) error {
	draft, err := f.reserve(name, int64(len(data)))
	if err != nil {
		return err
	}
	if _, err = draft.Write(data); err == nil && isView(name) {
		err = draft.Flush()
	}
	if err == nil {
		err = draft.Commit(f.path(name))
	}
	if err != nil {
		draft.Discard()
		return err
	}
	if !isView(name) {
		return nil
	}
	return syncDir(filepath.Join(f.dir, viewsDir))
}

func syncDir(path string) error {
	if runtime.GOOS == "windows" {
		return nil // it has no such call
	}
	dir, err := os.Open(path)
	if err != nil {
		return err
	}
	defer dir.Close()
	return dir.Sync()
}

func (f *folder) views(_ context.Context, half string) ([]string, error) {
	dir, err := os.Open(filepath.Join(f.dir, viewsDir))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	var found []string
	for {
		names, err := dir.Readdirnames(1024)
		for _, name := range names {
			if strings.HasPrefix(name, half) && isView(name) && !slices.Contains(found, name) {
				found = append(found, name)
			}
		}
		if errors.Is(err, io.EOF) {
			return found, nil
		}
		if err != nil {
			return nil, err
		}
	}
}

func (f *folder) ping(context.Context) error {
	_, err := os.Stat(filepath.Join(f.dir, viewsDir))
	if errors.Is(err, fs.ErrNotExist) {
		return f.create()
	}
	return err
}

func (f *folder) close() error { return nil }

func isDiskFull(err error) bool {
	if runtime.GOOS == "windows" {
		const handleDiskFull, diskFull = syscall.Errno(39), syscall.Errno(112)
		return errors.Is(err, handleDiskFull) || errors.Is(err, diskFull)
	}
	return errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) || errors.Is(err, syscall.EFBIG)
}
