package cache

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/pith/pith/schemas"
)

// The parts of a cache's folder.
const (
	viewsDir       = "views"
	projectionsDir = "projections"
	draftsDir      = "drafts"
	boundsDir      = "bounds"
	ledgerFile     = "pith-usage"
)

// shardDigits of a name choose its subfolder, so that finding names by their start lists few others.
const shardDigits = 2

// useGrain is how exactly an entry's modification time tracks its last use.
const useGrain = time.Minute

// folder keeps an entry in a file. Readers take no lock: a file is complete before it gets its name.
//
// A file's modification time is its last use, or the time until which it was promised, whichever is later.
// So every process sees the promises of the others, and evicts in one order.
type folder struct {
	dir      string
	maxBytes int64
	log      *slog.Logger
	claim    *boundClaim

	evictedViews, evictedOthers atomic.Int64

	mu sync.Mutex // held with the ledger, so that only one thread waits in the kernel
	// forViews and forOthers are what the last survey found that such an entry may not displace.
	forViews, forOthers fixedBytes
}

func openFolder(dir string, maxBytes int64, log *slog.Logger) (*folder, error) {
	if dir == "" {
		return nil, errors.New("no folder is named")
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	f := &folder{dir: dir, maxBytes: maxBytes, log: log}
	if err := f.create(); err != nil {
		return nil, err
	}
	err = f.withLedger(func(used int64) (int64, error) {
		if err := f.shardLooseEntries(); err != nil {
			return used, err
		}
		// A power cut may have lost the ledger's last count.
		_, used, err := f.survey()
		return used, err
	})
	// On a full disk, what is stored can still be served.
	if err != nil && !isDiskFull(err) {
		return nil, err
	}
	f.claim = claimBound(filepath.Join(dir, boundsDir), maxBytes)
	return f, nil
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

// shardLooseEntries migrates a folder of the first release, which had no subfolders.
func (f *folder) shardLooseEntries() error {
	for _, part := range []string{viewsDir, projectionsDir} {
		names, err := namesIn(filepath.Join(f.dir, part), "")
		if err != nil {
			return err
		}
		for _, name := range names {
			if err := f.makeShard(name); err != nil {
				return err
			}
			if err := os.Rename(filepath.Join(f.dir, part, name), f.path(name)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (f *folder) path(name string) string {
	const slash = string(filepath.Separator)
	part := projectionsDir
	if isStored(name) {
		part = viewsDir
	}
	return f.dir + slash + part + slash + name[:shardDigits] + slash + name
}

func (f *folder) makeShard(name string) error {
	shard := filepath.Dir(f.path(name))
	switch err := os.Mkdir(shard, 0o700); {
	case errors.Is(err, fs.ErrExist):
		return nil
	case err != nil:
		return err
	}
	return syncDir(filepath.Dir(shard))
}

// namesIn lists the entries of one folder that start with prefix.
func namesIn(path, prefix string) ([]string, error) {
	dir, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	names, err := dir.Readdirnames(0)
	return slices.DeleteFunc(names, func(name string) bool {
		return !strings.HasPrefix(name, prefix) || !ourName().MatchString(name)
	}), err
}

// namesWith lists the entries whose digests start with some digits, stored views first.
func (f *folder) namesWith(digits string) ([]string, error) {
	stored, err := namesIn(filepath.Join(f.dir, viewsDir, digits[:shardDigits]), digits)
	if err != nil {
		return nil, err
	}
	others, err := namesIn(filepath.Join(f.dir, projectionsDir, digits[:shardDigits]), digits)
	return append(stored, others...), err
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
		_ = f.postpone(name, now) // only the order of eviction is at stake
	}
	return data, nil
}

const maxEntry = 1<<31 - 1

// postpone moves an entry's time forward, never back. Under the lock, no eviction is at work from an older time.
func (f *folder) postpone(name string, until time.Time) error {
	return f.withLedger(func(used int64) (int64, error) {
		info, err := os.Stat(f.path(name))
		if err != nil || info.ModTime().After(until) {
			return used, err
		}
		return used, os.Chtimes(f.path(name), time.Time{}, until)
	})
}

// holds reports whether an entry is there with these very bytes.
func (f *folder) holds(ctx context.Context, name string, data []byte) bool {
	old, err := f.get(ctx, name, func(size int) ([]byte, error) {
		if size != len(data) {
			return nil, fs.ErrNotExist
		}
		return make([]byte, size), nil
	})
	return err == nil && bytes.Equal(old, data)
}

func (f *folder) put(ctx context.Context, name string, data []byte, until time.Time) error {
	if f.holds(ctx, name, data) {
		if !isStored(name) {
			return nil
		}
		if f.postpone(name, until) == nil {
			// Its writer may have died between the rename and this step.
			return syncDir(filepath.Dir(f.path(name)))
		}
	}
	if charge(int64(len(data))) > f.maxBytes {
		return schemas.Errorf(schemas.CodeCacheFull, "an entry of %d bytes cannot fit in a cache of %d", len(data), f.maxBytes)
	}
	err := f.write(name, data, until)
	if errors.Is(err, fs.ErrNotExist) { // someone has cleared the cache
		if err = f.create(); err == nil {
			err = f.write(name, data, until)
		}
	}
	if isDiskFull(err) && isStored(name) && f.dropProjections() {
		err = f.write(name, data, until)
	}
	return err
}

func (f *folder) write(name string, data []byte, until time.Time) error {
	if err := f.makeShard(name); err != nil {
		return err
	}
	draft, err := f.reserve(name, int64(len(data)))
	if err != nil {
		return err
	}
	defer draft.Discard()
	if _, err := draft.Write(data); err != nil {
		return err
	}
	if !isStored(name) {
		return draft.Commit(f.path(name))
	}
	if err := os.Chtimes(draft.Name(), time.Time{}, until); err != nil {
		return err
	}
	if err := draft.Flush(); err != nil {
		return err
	}
	// Under the lock, an eviction cannot take the new file for a damaged one that it surveyed.
	err = f.withLedger(func(used int64) (int64, error) { return used, draft.Commit(f.path(name)) })
	if err != nil {
		return err
	}
	return syncDir(filepath.Dir(f.path(name)))
}

func (*folder) keepsPromises(context.Context) bool { return true }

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

func (f *folder) digests(_ context.Context, half string) ([]string, error) {
	names, err := f.namesWith(half)
	var found []string
	for _, name := range names {
		digest := strings.TrimSuffix(name, copySuffix)
		if isView(name) && !slices.Contains(found, digest) {
			found = append(found, digest)
		}
	}
	return found, err
}

func (f *folder) remove(_ context.Context, digest string) (found bool, err error) {
	err = f.withLedger(func(used int64) (int64, error) {
		names, err := f.namesWith(digest)
		if err != nil {
			return used, err
		}
		for _, name := range names {
			info, err := os.Stat(f.path(name))
			if err == nil {
				err = os.Remove(f.path(name))
			}
			if err != nil {
				return used, err
			}
			found = true
			used -= charge(info.Size())
			if err := syncDir(filepath.Dir(f.path(name))); err != nil {
				return used, err
			}
		}
		return used, nil
	})
	return found, err
}

func (f *folder) evictions() Evictions {
	return Evictions{Views: f.evictedViews.Load(), Others: f.evictedOthers.Load()}
}

func (f *folder) ping(context.Context) error {
	if _, err := os.Stat(filepath.Join(f.dir, viewsDir)); errors.Is(err, fs.ErrNotExist) {
		return f.create()
	}
	ledger, err := os.OpenFile(filepath.Join(f.dir, ledgerFile), os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	return ledger.Close()
}

func (f *folder) close() error {
	f.claim.release()
	return nil
}

func isDiskFull(err error) bool {
	if runtime.GOOS == "windows" {
		const handleDiskFull, diskFull = syscall.Errno(39), syscall.Errno(112)
		return errors.Is(err, handleDiskFull) || errors.Is(err, diskFull)
	}
	return errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) || errors.Is(err, syscall.EFBIG)
}
