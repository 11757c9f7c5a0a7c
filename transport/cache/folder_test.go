package cache

import (
	"io/fs"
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
}

func TestWritersThatShareAFolderShareItsBound(t *testing.T) {
	const bound = 40 * blockBytes
	dir := t.TempDir()
	var writers sync.WaitGroup
	for w := range 4 {
		c := open(t, dir, bound)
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
	open(t, dir, 0)
	name := strings.Repeat("a", 64)
	dead, live := filepath.Join(dir, draftsDir, name+"-1"), filepath.Join(dir, draftsDir, name+"-2")
	notes, page := filepath.Join(dir, draftsDir, "notes.txt"), filepath.Join(dir, viewsDir, "index.html")
	for _, path := range []string{dead, live, notes, page} {
		if must(t, os.WriteFile(path, []byte("x"), 0o600)); path != live {
			age(t, path, time.Hour)
		}
	}
	c := open(t, dir, 2*blockBytes)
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
	for _, digit := range []string{"0", "1"} {
		must(t, os.WriteFile(c.store.(*folder).path(half+strings.Repeat(digit, 32)), nil, 0o600))
	}
	_, err := c.Complete(t.Context(), half)
	wantCode(t, err, schemas.CodeBadDigest)
}
