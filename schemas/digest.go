package schemas

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"hash"
)

const digestDomain = "pith.projection.v1\x00"

// Digest identifies a view together with its binding. It is the same in every
// encoding. It shows integrity, not origin: anyone can compute one.
type Digest [sha256.Size]byte

// Sum returns the digest of view under binding.
func Sum(binding Binding, view []byte) Digest {
	hash := NewHash(binding)
	hash.Write(view)
	var digest Digest
	hash.Sum(digest[:0])
	return digest
}

// NewHash returns a hash that gives the digest, under binding, of what is written to it.
func NewHash(binding Binding) hash.Hash {
	head := append(make([]byte, 0, 256), digestDomain...)
	for _, field := range [...]string{binding.Profile, binding.Root, binding.Revision} {
		head = binary.BigEndian.AppendUint64(head, uint64(len(field)))
		head = append(head, field...)
	}
	h := sha256.New()
	h.Write(head)
	return h
}

// String returns the digest as 64 lower-case hex digits.
func (d Digest) String() string { return hex.EncodeToString(d[:]) }

// MarshalText returns the digest as 64 lower-case hex digits.
func (d Digest) MarshalText() ([]byte, error) { return hex.AppendEncode(nil, d[:]), nil }

// UnmarshalText reads exactly 64 hex digits.
func (d *Digest) UnmarshalText(text []byte) error {
	raw, err := hex.AppendDecode(nil, text)
	if err != nil || len(raw) != len(d) {
		return &Error{Code: CodeBadDigest, Cause: fmt.Sprintf("%.80q is not a digest of 64 hex digits", text), Offset: NoOffset}
	}
	copy(d[:], raw)
	return nil
}
