// Package store keeps values in files that any number of processes may share.
// It has no errors: what cannot be written is not kept, and what cannot be trusted is a miss.
package store

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/pith/pith/internal/atomicfile"
)

// An entry is magic, the key, the value's CRC-32C in big-endian order, and the value.
const magic = "pith cache 1\n"

const (
	entrySuffix   = ".entry"
	partialSuffix = ".partial"
	// abandoned is the age at which a partial file's writer is taken for dead.
	abandoned = time.Hour
	// leastSize is what an entry counts for, which bounds their number too.
	leastSize = 256 << 10
)

// Key names a value.
type Key [32]byte

// Store is a folder of entries. Those used longest ago go when it exceeds MaxBytes.
type Store struct {
	Dir      string
	MaxBytes int64
}

func (s Store) path(key Key) string {
	return filepath.Join(s.Dir, hex.EncodeToString(key[:16])+entrySuffix)
}

func header(key Key, value []byte) []byte {
	return binary.BigEndian.AppendUint32(append([]byte(magic), key[:]...), crc32.Checksum(value, crc32.MakeTable(crc32.Castagnoli)))
}

// Get returns the value that was put under a key, if it is there and whole.
func (s Store) Get(key Key) (value []byte, ok bool) {
	const headerSize = len(magic) + len(key) + crc32.Size
	data, err := os.ReadFile(s.path(key))
	if err != nil || len(data) < headerSize || !bytes.Equal(data[:headerSize], header(key, data[headerSize:])) {
		return nil, false
	}
	_ = os.Chtimes(s.path(key), time.Time{}, time.Now())
	return data[headerSize:], true
}

// Put replaces the value under a key in one step.
func (s Store) Put(key Key, value []byte) {
	if int64(len(value)) > s.MaxBytes || os.MkdirAll(s.Dir, 0o700) != nil {
		return
	}
	draft, err := atomicfile.Create(s.Dir, "*"+partialSuffix, 0o600)
	if err != nil {
		return
	}
	if _, err = draft.Write(header(key, value)); err == nil {
		_, err = draft.Write(value)
	}
	if err != nil || draft.Commit(s.path(key)) != nil {
		draft.Discard()
	}
	s.trim()
}

func (s Store) trim() {
	var kept []fs.FileInfo
	listed, _ := os.ReadDir(s.Dir)
	for _, item := range listed {
		switch info, err := item.Info(); {
		case err != nil:
		case strings.HasSuffix(info.Name(), entrySuffix):
			kept = append(kept, info)
		case strings.HasSuffix(info.Name(), partialSuffix) && time.Since(info.ModTime()) > abandoned:
			_ = os.Remove(filepath.Join(s.Dir, info.Name()))
		}
	}
	slices.SortFunc(kept, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	var total int64
	for _, info := range kept {
		if total += max(info.Size(), leastSize); total > s.MaxBytes {
			_ = os.Remove(filepath.Join(s.Dir, info.Name()))
		}
	}
}
