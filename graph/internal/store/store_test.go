package store

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestDamageIsAMiss(t *testing.T) {
	s, key := Store{t.TempDir(), 1 << 20}, Key{1}
	s.Put(key, []byte("value"))
	if got, ok := s.Get(key); !ok || string(got) != "value" {
		t.Fatalf("got %q, %t", got, ok)
	}
	whole, err := os.ReadFile(s.path(key))
	if err != nil {
		t.Fatal(err)
	}
	for i := range whole {
		flipped := bytes.Clone(whole)
		flipped[i] ^= 1
		for _, damaged := range [][]byte{flipped, whole[:i]} {
			if err := os.WriteFile(s.path(key), damaged, 0o600); err != nil {
				t.Fatal(err)
			}
			if _, ok := s.Get(key); ok {
				t.Errorf("%q is accepted", damaged)
			}
		}
	}
}

func TestTrimDropsWhatWasUsedLongestAgo(t *testing.T) {
	s := Store{t.TempDir(), 2 * leastSize}
	partial, foreign := filepath.Join(s.Dir, "1"+partialSuffix), filepath.Join(s.Dir, "notes")
	s.Put(Key{1}, nil)
	s.Put(Key{2}, nil)
	for _, path := range []string{partial, foreign} {
		if err := os.WriteFile(path, nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	kept := map[string]bool{s.path(Key{1}): true, s.path(Key{2}): false, partial: false, foreign: true}
	for path := range kept {
		if err := os.Chtimes(path, time.Time{}, time.Now().Add(-2*abandoned)); err != nil {
			t.Fatal(err)
		}
	}
	s.Get(Key{1})
	s.Put(Key{3}, nil)
	kept[s.path(Key{3})] = true
	for path, want := range kept {
		if _, err := os.Stat(path); (err == nil) != want {
			t.Errorf("%s: kept should be %t", filepath.Base(path), want)
		}
	}
}
