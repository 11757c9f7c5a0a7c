// Package sums tells whether files have changed, without reading those that cannot have.
//
// A file's digest is kept with its stamp: its size, its identity, and the time at which the
// system last changed it, which no program can set back. Clocks are coarse, so a second write
// can leave the stamp as it was. A stamp is therefore trusted only if it was already old when
// the file was read. Where the system has no such time, every file is read every time.
package sums

import (
	"crypto/sha256"
	"io"
	"os"
	"sync"
	"time"

	"github.com/pith/pith/internal/input"
)

// Sum is the SHA-256 of a file's content, or zeros for a file that cannot be read.
type Sum = [sha256.Size]byte

// settling exceeds the tick of the coarsest file system's clock.
const settling = 3 * time.Second

type stamp struct {
	size, modified, changed int64
	inode                   uint64
}

type entry struct {
	stamp stamp
	sum   Sum
}

// Memory remembers digests. Its zero value is ready, and safe for concurrent use.
type Memory struct {
	known sync.Map
}

// Of returns the digest of a regular file.
func (m *Memory) Of(path string) Sum {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		m.known.Delete(path)
		return Sum{}
	}
	// A file counts as read even where a cache spares the reading.
	input.NoteFile(path, info)
	now, hasStamp := stampOf(info)
	if known, ok := m.known.Load(path); ok && known.(entry).stamp == now {
		return known.(entry).sum
	}
	isSettled := hasStamp && time.Since(time.Unix(0, now.changed)) > settling
	sum := read(path)
	if isSettled && sum != (Sum{}) {
		m.known.Store(path, entry{now, sum})
	}
	return sum
}

var buffers = sync.Pool{New: func() any { return new([64 << 10]byte) }}

func read(path string) Sum {
	file, err := os.Open(path)
	if err != nil {
		return Sum{}
	}
	defer file.Close()
	buffer := buffers.Get().(*[64 << 10]byte)
	defer buffers.Put(buffer)
	hash := sha256.New()
	// The wrapper hides WriteTo, which would allocate a buffer of its own.
	if _, err := io.CopyBuffer(hash, struct{ io.Reader }{file}, buffer[:]); err != nil {
		return Sum{}
	}
	return Sum(hash.Sum(nil))
}
