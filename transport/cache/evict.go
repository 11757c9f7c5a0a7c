package cache

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/rogpeppe/go-internal/lockedfile"

	"github.com/pith/pith/internal/atomicfile"
	"github.com/pith/pith/schemas"
)

const (
	blockBytes = 4096
	// A draft this old was left by a process that died.
	draftLife = time.Minute
	// crowdedPause keeps a cache that is full of views from being surveyed for every projection.
	crowdedPause = 5 * time.Second
	unknownUsage = 1 << 62
)

// ourName tells our files from any that a user keeps in the same folder.
var ourName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[0-9a-f]{64}(\.[0-9a-f]{32})?(-[0-9A-Z]+)?$`)
})

// charge counts whole blocks, so that the bound also holds for many tiny files.
func charge(size int64) int64 { return (size + blockBytes - 1) / blockBytes * blockBytes }

// withLedger changes the count of bytes in use, under a lock that all processes
// respect and that ends with its holder. The count may be too high, which only brings the next survey forward.
func (f *folder) withLedger(change func(used int64) (int64, error)) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	ledger, err := lockedfile.OpenFile(filepath.Join(f.dir, ledgerFile), os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	defer ledger.Close()
	var digits [19]byte
	_, _ = ledger.ReadAt(digits[:], 0) // a short read does not parse
	before, err := strconv.ParseInt(string(digits[:]), 10, 64)
	if err != nil || before < 0 || before > unknownUsage {
		before = unknownUsage
	}
	after, err := change(before)
	if after != before {
		_, unwritten := ledger.WriteAt(fmt.Appendf(nil, "%019d\n", after), 0)
		err = errors.Join(err, unwritten)
	}
	return err
}

// reserve makes room, and returns a draft that already has its size, so that others' surveys count it.
func (f *folder) reserve(name string, size int64) (draft *atomicfile.Draft, err error) {
	err = f.withLedger(func(used int64) (_ int64, err error) {
		if used+charge(size) > f.maxBytes {
			if used, err = f.makeRoom(used, charge(size), isView(name)); err != nil {
				return used, err
			}
		}
		if draft, err = atomicfile.Create(filepath.Join(f.dir, draftsDir), name+"-*", 0o600); err != nil {
			return used, err
		}
		return used + charge(size), draft.Truncate(size)
	})
	if err != nil && draft != nil {
		draft.Discard()
	}
	return draft, err
}

// makeRoom evicts down to nine tenths of the bound, so that surveys are rare. Only a view displaces views.
func (f *folder) makeRoom(counted, need int64, forView bool) (int64, error) {
	noRoom := schemas.Errorf(schemas.CodeCacheFull, "the cache of %d bytes has no room for %d more just now", f.maxBytes, need)
	if !forView && time.Now().Before(f.crowdedUntil) {
		return counted, noRoom
	}
	files, used, err := f.survey()
	if err != nil || used+need <= f.maxBytes {
		return used, err
	}
	for _, file := range files {
		if used+need <= f.maxBytes-f.maxBytes/10 {
			break
		}
		if file.isView && !forView {
			f.crowdedUntil = time.Now().Add(crowdedPause)
			break
		}
		if os.Remove(file.path) == nil {
			used -= file.charge
		}
	}
	if used+need > f.maxBytes {
		return used, noRoom
	}
	return used, nil
}

// dropProjections gives a full disk's space to views, and reports whether it freed any.
func (f *folder) dropProjections() (freed bool) {
	_ = f.withLedger(func(int64) (int64, error) {
		files, used, err := f.survey()
		for _, file := range files {
			if !file.isView && os.Remove(file.path) == nil {
				used, freed = used-file.charge, true
			}
		}
		return used, err
	})
	return freed
}

type entryFile struct {
	path    string
	isView  bool
	charge  int64
	lastUse time.Time
}

// survey lists the entries in the order of their eviction, and sweeps up dead drafts.
func (f *folder) survey() (files []entryFile, used int64, err error) {
	// Drafts come first: one that is renamed meanwhile counts twice rather than not at all.
	for _, part := range []string{draftsDir, projectionsDir, viewsDir} {
		listed, err := os.ReadDir(filepath.Join(f.dir, part))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, unknownUsage, err
		}
		start := len(files)
		for _, item := range listed {
			info, err := item.Info()
			if err != nil || !ourName().MatchString(item.Name()) {
				continue
			}
			file := entryFile{filepath.Join(f.dir, part, item.Name()), part == viewsDir, charge(info.Size()), info.ModTime()}
			if part != draftsDir {
				files = append(files, file)
			} else if time.Since(file.lastUse) > draftLife && os.Remove(file.path) == nil {
				continue
			}
			used += file.charge
		}
		slices.SortFunc(files[start:], func(a, b entryFile) int { return a.lastUse.Compare(b.lastUse) })
	}
	return files, used, nil
}
