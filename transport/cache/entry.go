package cache

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"hash/maphash"
	"runtime"
	"sync"

	"github.com/pith/pith/replay"
	"github.com/pith/pith/schemas"
)

// An entry is the magic; the profile, the root and the revision, each after its
// length in four big-endian bytes; for a projection, its seal; and the body.
const magic = "pith-cache1\n"

// seal ties a projection's exact bytes to its name, which a replay alone would not.
func seal(name string, hash [sha256.Size]byte) []byte {
	sum := sha256.Sum256(append([]byte(name), hash[:]...))
	return sum[:]
}

func pack(name string, binding schemas.Binding, body []byte) []byte {
	head := []byte(magic)
	for _, field := range [...]string{binding.Profile, binding.Root, binding.Revision} {
		head = append(binary.BigEndian.AppendUint32(head, uint32(len(field))), field...)
	}
	if !isView(name) {
		head = append(head, seal(name, sha256.Sum256(body))...)
	}
	return append(head, body...)
}

func unpack(name string, data []byte) (entry Entry, sealed []byte, ok bool) {
	if data, ok = bytes.CutPrefix(data, []byte(magic)); !ok {
		return entry, nil, false
	}
	for _, field := range [...]*string{&entry.Binding.Profile, &entry.Binding.Root, &entry.Binding.Revision} {
		if len(data) < 4 || uint64(binary.BigEndian.Uint32(data)) > uint64(len(data)-4) {
			return entry, nil, false
		}
		end := 4 + int(binary.BigEndian.Uint32(data))
		*field, data = string(data[4:end]), data[end:]
	}
	if !isView(name) {
		if len(data) < sha256.Size {
			return entry, nil, false
		}
		sealed, data = data[:sha256.Size], data[sha256.Size:]
	}
	entry.Body = data
	return entry, sealed, true
}

const maxProofs = 1 << 15

// checker proves an entry by its digest when it first meets it. That is slower
// than sending the entry, so later reads check that the bytes are still those
// that were proved, by a hash whose key never leaves the process.
type checker struct {
	seed    maphash.Seed
	proving chan struct{} // bounds the memory of replays

	mu     sync.RWMutex
	proofs map[string]proof
}

type proof struct {
	fingerprint uint64
	hash        [sha256.Size]byte
}

func newChecker() *checker {
	return &checker{seed: maphash.MakeSeed(), proving: make(chan struct{}, runtime.GOMAXPROCS(0)), proofs: map[string]proof{}}
}

func (c *checker) check(digest schemas.Digest, name string, data []byte, opts GetOptions) (Entry, bool) {
	entry, sealed, ok := unpack(name, data)
	if !ok {
		return entry, false
	}
	fingerprint := maphash.Bytes(c.seed, data)
	c.mu.RLock()
	known, ok := c.proofs[name]
	c.mu.RUnlock()
	if ok && known.fingerprint == fingerprint {
		entry.Hash = known.hash
		return entry, true
	}
	if isView(name) {
		ok = schemas.Sum(entry.Binding, entry.Body) == digest
	} else {
		entry.Hash = sha256.Sum256(entry.Body)
		ok = bytes.Equal(sealed, seal(name, entry.Hash)) && c.replays(digest, entry, opts)
	}
	if ok {
		c.remember(name, proof{fingerprint, entry.Hash})
	}
	return entry, ok
}

func (c *checker) replays(digest schemas.Digest, entry Entry, opts GetOptions) bool {
	c.proving <- struct{}{}
	defer func() { <-c.proving }()
	_, header, err := replay.Decode(entry.Body, replay.Options{Limits: opts.Limits, Base: opts.Base, Dictionaries: opts.Dictionaries})
	return err == nil && header.Digest == digest && header.Binding == entry.Binding
}

func (c *checker) remember(name string, p proof) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for other := range c.proofs {
		if len(c.proofs) < maxProofs {
			break
		}
		delete(c.proofs, other)
	}
	c.proofs[name] = p
}
