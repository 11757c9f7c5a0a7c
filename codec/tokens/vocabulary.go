package tokens

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"hash/maphash"
	"math/bits"

	"github.com/pkoukk/tiktoken-go-loader/assets"
)

const (
	rankBits = 18
	// noRank is above every rank.
	noRank = 1<<rankBits - 1
)

// vocabulary maps a token's bytes to its rank. It is a flat hash table since
// that fills several times faster than a map and holds no pointers.
type vocabulary struct {
	file string
	seed maphash.Seed
	// A slot is 0, or hash bits above rankBits and the rank plus one below.
	slots []uint32
	// The token of rank r is text[starts[r]:starts[r+1]].
	text   []byte
	starts []uint32
}

// readVocabulary parses lines of "base64 rank". They are sorted by rank, and
// merging needs only the order, so a token's line number serves as its rank.
func readVocabulary(name string) (*vocabulary, error) {
	file, err := assets.Assets.ReadFile(name + ".tiktoken")
	if err != nil {
		return nil, fmt.Errorf("vocabulary %s: %w", name, err)
	}
	size := bytes.Count(file, []byte("\n")) + 1
	if size >= noRank {
		return nil, fmt.Errorf("vocabulary %s: %d tokens are too many", name, size)
	}
	v := &vocabulary{
		file:   name + ".tiktoken",
		seed:   maphash.MakeSeed(),
		slots:  make([]uint32, 2<<bits.Len(uint(size))),
		text:   make([]byte, 0, len(file)/2),
		starts: make([]uint32, 1, size+1),
	}
	for line := range bytes.Lines(file) {
		encoded, _, _ := bytes.Cut(line, []byte(" "))
		if v.text, err = base64.StdEncoding.AppendDecode(v.text, encoded); err != nil {
			return nil, fmt.Errorf("vocabulary %s: %w", name, err)
		}
		v.starts = append(v.starts, uint32(len(v.text)))
	}
	for rank := range uint32(len(v.starts) - 1) {
		at, tag := v.hash(v.token(rank))
		for v.slots[at] != 0 {
			at = (at + 1) & (len(v.slots) - 1)
		}
		v.slots[at] = tag | (rank + 1)
	}
	return v, nil
}

// fingerprint reads the file again, since few runs ask for it.
func (v *vocabulary) fingerprint() string {
	file, _ := assets.Assets.ReadFile(v.file) // It is embedded, and was read before.
	return fmt.Sprintf("%x", sha256.Sum256(file))
}

func (v *vocabulary) token(rank uint32) []byte { return v.text[v.starts[rank]:v.starts[rank+1]] }

func (v *vocabulary) hash(token []byte) (slot int, tag uint32) {
	sum := maphash.Bytes(v.seed, token)
	return int(sum>>33) & (len(v.slots) - 1), uint32(sum) &^ noRank
}

// rank returns noRank for bytes that are not a token.
func (v *vocabulary) rank(token []byte) uint32 {
	at, tag := v.hash(token)
	for ; v.slots[at] != 0; at = (at + 1) & (len(v.slots) - 1) {
		if slot := v.slots[at]; slot&^noRank == tag && bytes.Equal(v.token(slot&noRank-1), token) {
			return slot&noRank - 1
		}
	}
	return noRank
}
