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
	// crowdedPause keeps a cache that is full of views from being surveyed for every write.
	crowdedPause = 5 * time.Second
	unknownUsage = 1 << 62
)

// ourName tells our files from any that a user keeps in the same folder.
var ourName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[0-9a-f]{64}(\.[0-9a-f]{32}|\.view)?(-[0-9A-Z]+)?$`)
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
			if used, err = f.makeRoom(used, charge(size), isStored(name)); err != nil {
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

// fixedBytes is how much of a folder cannot be evicted, and for how long that is taken as known.
type fixedBytes struct {
	bytes int64
	until time.Time
}

// makeRoom evicts down to nine tenths of the bound, so that surveys are rare.
//
// What can be made again goes first. A stored view goes only for another, only once its
// time has passed, and not at all while another process gives the folder a larger bound.
func (f *folder) makeRoom(counted, need int64, forView bool) (int64, error) {
	now, fixed := time.Now(), &f.forOthers
	if forView {
		fixed = &f.forViews
	}
	if now.Before(fixed.until) && min(fixed.bytes, counted)+need > f.maxBytes {
		return counted, f.noRoom(need)
	}
	files, used, err := f.survey()
	if err != nil || used+need <= f.maxBytes {
		return used, err
	}
	mayEvictViews := forView && f.claim.largest() <= f.maxBytes
	*fixed = fixedBytes{bytes: used, until: now.Add(crowdedPause)}
	var candidates []entryFile
	for _, file := range files {
		isPromised := file.isStored && file.time.After(now)
		switch {
		case !file.isStored || mayEvictViews && !isPromised:
			candidates = append(candidates, file)
			fixed.bytes -= file.charge
		case isPromised && file.time.Before(fixed.until):
			fixed.until = file.time
		}
	}
	if fixed.bytes+need <= f.maxBytes {
		used -= f.evict(candidates, used+need-(f.maxBytes-f.maxBytes/10))
	}
	if used+need > f.maxBytes {
		return used, f.noRoom(need)
	}
	return used, nil
}

func (f *folder) noRoom(need int64) error {
	reason := "the views in it are still promised; delete some, wait, or raise the bound"
	if largest := f.claim.largest(); largest > f.maxBytes {
		reason = fmt.Sprintf("another server gives the same folder %d bytes, so its views stay", largest)
	}
	return schemas.Errorf(schemas.CodeCacheFull, "the cache of %d bytes has no room for %d more: %s", f.maxBytes, need, reason)
}

// evict removes files in order until it has freed enough, and returns how much that was.
func (f *folder) evict(files []entryFile, enough int64) (freed int64) {
	var count Evictions
	for _, file := range files {
		if freed >= enough {
			break
		}
		if os.Remove(file.path) != nil {
			continue
		}
		freed += file.charge
		if file.isStored {
			count.Views++
			f.log.Info("evicted a view", "digest", filepath.Base(file.path), "unused_since", file.time)
		} else {
			count.Others++
		}
	}
	f.evictedViews.Add(count.Views)
	f.evictedOthers.Add(count.Others)
	if freed > 0 {
		f.log.Info("made room in the cache", "views", count.Views, "others", count.Others, "bytes", freed)
	}
	return freed
}

// dropProjections gives a full disk's space to views, and reports whether it freed any.
func (f *folder) dropProjections() bool {
	var freed int64
	_ = f.withLedger(func(int64) (int64, error) {
		files, used, err := f.survey()
		freed = f.evict(slices.DeleteFunc(files, func(file entryFile) bool { return file.isStored }), used)
		return used - freed, err
	})
	return freed > 0
}

type entryFile struct {
	path     string
	isStored bool
	charge   int64
	time     time.Time
}

// survey lists the entries in the order of their eviction, and sweeps up dead drafts.
func (f *folder) survey() (files []entryFile, used int64, err error) {
	// Drafts come first: one that is renamed meanwhile counts twice rather than not at all.
	for _, part := range []string{draftsDir, projectionsDir, viewsDir} {
		start := len(files)
		err := filepath.WalkDir(filepath.Join(f.dir, part), func(path string, item fs.DirEntry, err error) error {
			if err != nil || item.IsDir() || !ourName().MatchString(item.Name()) {
				return err
			}
			info, err := item.Info()
			if errors.Is(err, fs.ErrNotExist) {
				return nil
			}
			if err != nil {
				return err
			}
			file := entryFile{path, part == viewsDir, charge(info.Size()), info.ModTime()}
			if part != draftsDir {
				files = append(files, file)
			} else if time.Since(file.time) > draftLife && os.Remove(path) == nil {
				return nil
			}
			used += file.charge
			return nil
		})
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, unknownUsage, err
		}
		slices.SortFunc(files[start:], func(a, b entryFile) int { return a.time.Compare(b.time) })
	}
	return files, used, nil
}
