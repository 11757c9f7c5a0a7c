package tokens

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/pith/pith/schemas"
)

const tinyFile = "testdata/tiny.json"

func register(tb testing.TB, path string) *Counter {
	tb.Helper()
	name, err := Register(path)
	if err != nil {
		tb.Fatal(err)
	}
	return load(tb, name)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestARegisteredFileIsNamedByItsHash(t *testing.T) {
	counter := register(t, tinyFile)
	hash := fmt.Sprintf("%x", sha256.Sum256(must(os.ReadFile(tinyFile))))
	if counter.Fingerprint() != hash || counter.Name() != "hf:"+hash[:12] || Check(counter.Name()) != nil {
		t.Errorf("got %s and %s for the hash %s", counter.Name(), counter.Fingerprint(), hash)
	}
	var group sync.WaitGroup
	for range 4 {
		// The stray byte becomes the three bytes of U+FFFD, each unknown.
		group.Go(func() {
			if got := counter.Count([]byte("ab abe\u0301\xff")); got != 6 {
				t.Errorf("got %d tokens, want 6", got)
			}
		})
	}
	group.Wait()
}

func TestLoadTakesNoPath(t *testing.T) {
	register(t, tinyFile)
	for _, name := range []string{tinyFile, must(filepath.Abs(tinyFile)), "hf:" + tinyFile, "hf:", "hf:000000000000"} {
		if _, err := Load(name); schemas.CodeOf(err) != schemas.CodeUnknownTokenizer || Check(name) == nil {
			t.Errorf("Load(%q): %v", name, err)
		}
	}
}

func TestRegisterReadsFoldersAndByteOrderMarks(t *testing.T) {
	plain := must(os.ReadFile(tinyFile))
	wide := must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(plain))
	for _, data := range [][]byte{plain, append([]byte("\ufeff"), plain...), wide} {
		folder := t.TempDir()
		if _, err := Register(folder); schemas.CodeOf(err) != schemas.CodeIO {
			t.Errorf("an empty folder: %v", err)
		}
		if err := os.WriteFile(filepath.Join(folder, "tokenizer.json"), data, 0o600); err != nil {
			t.Fatal(err)
		}
		if got := register(t, folder).Count([]byte("ab abé")); got != 3 {
			t.Errorf("a file that starts with %q: %d tokens, want 3", data[:3], got)
		}
	}
}

func TestOnlyAFileRefusesAVeryLongWord(t *testing.T) {
	file, word := register(t, tinyFile), bytes.Repeat([]byte("a"), maxFileWord+1)
	if err := file.Admit(append([]byte("one two "), word...)); schemas.CodeOf(err) != schemas.CodeWordTooLong {
		t.Errorf("got %v", err)
	}
	prose := bytes.Repeat([]byte("a word "), maxFileWord/4)
	if err := errors.Join(load(t, Default).Admit(word), file.Admit(prose)); err != nil {
		t.Error(err)
	}
}
