package cache

import (
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/pith/pith/schemas"
)

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func age(t *testing.T, path string, by time.Duration) {
	t.Helper()
	must(t, os.Chtimes(path, time.Time{}, time.Now().Add(-by)))
}

func TestEvictionTakesProjectionsAndThenTheViewsUsedLongestAgo(t *testing.T) {
	c := open(t, t.TempDir(), 10*blockBytes)
	f := c.store.(*folder)
	path := func(n int, form string) string {
		key, _ := sample(n, 0)
		return f.path(Key{key.Digest, form}.name())
	}
	put := func(n int, form string) error {
		key, view := sample(n, 0)
		return c.Put(t.Context(), Key{key.Digest, form}, binding, view)
	}
	wantViews := func(want string) {
		t.Helper()
		for n, mark := range want {
			if exists(path(n, "")) != (mark == 'y') {
				t.Errorf("view %d: want %s", n, want)
			}
		}
	}
	for n := range 8 {
		must(t, put(n, ""))
		age(t, path(n, ""), time.Duration(20-n)*time.Hour)
	}
	must(t, put(0, "a"))
	must(t, put(0, "b"))
	must(t, put(8, ""))
	wantViews("yyyyyyyyy")
	if exists(path(0, "a")) || exists(path(0, "b")) {
		t.Error("a projection outlived the need for room")
	}
	must(t, put(9, ""))
	wantCode(t, put(0, "a"), schemas.CodeCacheFull)
	wantViews("yyyyyyyyyy")

	read, _ := sample(0, 0)
	_, err := c.Get(t.Context(), read, GetOptions{})
	must(t, err)
	must(t, put(2, ""))
	must(t, put(10, ""))
	wantViews("y-y-yyyyyyy")

	key, view := sample(11, 10*blockBytes)
	wantCode(t, c.Put(t.Context(), key, binding, view), schemas.CodeCacheFull)
	wantViews("y-y-yyyyyyy-")
	if got := c.Evictions(); got != (Evictions{Views: 2, Others: 2}) {
		t.Errorf("counted %+v", got)
	}
}

func wantStored(t *testing.T, c *Cache, count int) {
	t.Helper()
	for n := range count {
		key, _ := sample(n, 0)
		_, err := c.Get(t.Context(), key, GetOptions{})
		must(t, err)
	}
}

func TestAPromisedViewStays(t *testing.T) {
	var log strings.Builder
	c, err := Open(t.TempDir(), Options{MaxBytes: 4 * blockBytes, Logger: slog.New(slog.NewTextHandler(&log, nil))})
	must(t, err)
	defer c.Close()
	for n := range 4 {
		key, view := sample(n, 0)
		until, err := c.Store(t.Context(), key.Digest, binding, view)
		if left := time.Until(until); err != nil || left < DefaultKeep-time.Minute || left > DefaultKeep+time.Second {
			t.Fatalf("kept until %v, %v", until, err)
		}
	}
	wantStored(t, c, 4) // a read must not shorten the promise
	key, view := sample(4, 0)
	wantCode(t, c.Put(t.Context(), key, binding, view), schemas.CodeCacheFull)

	first, _ := sample(0, 0)
	age(t, c.store.(*folder).path(first.name()), time.Second)
	wantCode(t, c.PutCopy(t.Context(), key.Digest, binding, view), schemas.CodeCacheFull)
	wantStored(t, c, 4)

	c.store.(*folder).forViews = fixedBytes{}
	must(t, c.Put(t.Context(), key, binding, view))
	if !strings.Contains(log.String(), first.Digest.String()) {
		t.Errorf("the eviction left no trace: %s", &log)
	}
	must(t, c.Delete(t.Context(), key.Digest.String()))
	key, view = sample(5, 0)
	must(t, c.Put(t.Context(), key, binding, view))
}

func TestASmallerBoundLeavesALargerOnesViews(t *testing.T) {
	dir := t.TempDir()
	large, small := open(t, dir, 100*blockBytes), open(t, dir, 4*blockBytes)
	for n := range 10 {
		key, view := sample(n, 0)
		must(t, large.Put(t.Context(), key, binding, view))
		age(t, large.store.(*folder).path(key.name()), time.Second)
	}
	key, view := sample(10, 0)
	wantCode(t, small.Put(t.Context(), key, binding, view), schemas.CodeCacheFull)
	wantStored(t, large, 10)
	must(t, large.Close())
	must(t, open(t, dir, 4*blockBytes).Put(t.Context(), key, binding, view))
}

func TestWritersThatShareAFolderShareItsBound(t *testing.T) {
	const bound = 40 * blockBytes
	dir := t.TempDir()
	var writers sync.WaitGroup
	for w := range 4 {
		c := open(t, dir, bound)
		c.keep = -time.Second
		writers.Go(func() {
			for n := range 30 {
				key, view := sample(w*100+n, 200*n)
				if err := c.Put(t.Context(), key, binding, view); err != nil {
					t.Error(err)
				}
				_ = c.store.(*folder).withLedger(func(counted int64) (int64, error) {
					if used := usage(dir); used > bound {
						t.Errorf("%d bytes are in use", used)
					}
					return counted, nil
				})
			}
		})
	}
	writers.Wait()
	if used := usage(dir); used < bound*3/4 {
		t.Errorf("only %d bytes were kept", used)
	}
}

// usage counts a draft that is renamed meanwhile once.
func usage(dir string) (total int64) {
	sizes := map[string]int64{}
	_ = filepath.WalkDir(dir, func(_ string, item fs.DirEntry, _ error) error {
		if info, err := item.Info(); err == nil && len(item.Name()) >= 64 {
			sizes[item.Name()[:64]] = charge(info.Size())
		}
		return nil
	})
	for _, size := range sizes {
		total += size
	}
	return total
}

func TestOpenSweepsOnlyOurDeadDrafts(t *testing.T) {
	dir := t.TempDir()
	must(t, open(t, dir, 0).Close())
	name := strings.Repeat("a", 64)
	dead, live := filepath.Join(dir, draftsDir, name+"-1"), filepath.Join(dir, draftsDir, name+"-2")
	notes, page := filepath.Join(dir, draftsDir, "notes.txt"), filepath.Join(dir, viewsDir, "index.html")
	for _, path := range []string{dead, live, notes, page} {
		if must(t, os.WriteFile(path, []byte("x"), 0o600)); path != live {
			age(t, path, time.Hour)
		}
	}
	c := open(t, dir, 2*blockBytes)
	c.keep = -time.Second
	for n := range 3 {
		key, view := sample(n, 0)
		must(t, c.Put(t.Context(), key, binding, view))
	}
	if exists(dead) || !exists(live) || !exists(notes) || !exists(page) {
		t.Error(exists(dead), exists(live), exists(notes), exists(page))
	}
}

func TestAFolderMayBeClearedWhileInUse(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "cache")
	c := open(t, dir, 0)
	must(t, os.RemoveAll(dir))
	key, view := sample(0, 0)
	must(t, c.Put(t.Context(), key, binding, view))
	_, err := c.Get(t.Context(), key, GetOptions{})
	must(t, err)
}

func TestHalfADigestMustFitOneView(t *testing.T) {
	c := open(t, t.TempDir(), 0)
	half := strings.Repeat("a", 32)
	must(t, c.store.(*folder).makeShard(half))
	for _, digit := range []string{"0", "1"} {
		must(t, os.WriteFile(c.store.(*folder).path(half+strings.Repeat(digit, 32)), nil, 0o600))
	}
	_, err := c.Complete(t.Context(), half)
	wantCode(t, err, schemas.CodeBadDigest)
}
