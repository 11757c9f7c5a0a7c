package text

import (
	"cmp"
	"encoding/binary"
	"slices"
)

type sortKey struct {
	// word holds seven bytes of the text and how many of them there are.
	word   uint64
	phrase ref
}

// sorter orders phrases seven bytes at a time, so that long shared prefixes are
// read once a phrase and not once a comparison.
type sorter struct{ keys []sortKey }

// sorted returns the phrases from first on in byte order, equal ones in their own order.
func (s *sorter) sorted(view []byte, phrases []phrase, first ref) []sortKey {
	s.keys = slices.Grow(s.keys[:0], len(phrases)-int(first))
	for r := first; int(r) < len(phrases); r++ {
		s.keys = append(s.keys, sortKey{phrase: r})
	}
	sortFrom(view, phrases, s.keys, 0)
	return s.keys
}

func sortFrom(view []byte, phrases []phrase, keys []sortKey, depth uint32) {
	for ; len(keys) > 1; depth += 7 {
		allEqual := true
		for i := range keys {
			ph := &phrases[keys[i].phrase]
			keys[i].word = leadingWord(view[ph.start+depth : ph.end])
			allEqual = allEqual && keys[i].word == keys[0].word
		}
		if allEqual && uint8(keys[0].word) > 7 {
			continue
		}
		slices.SortFunc(keys, func(a, b sortKey) int {
			if a.word != b.word {
				return cmp.Compare(a.word, b.word)
			}
			return cmp.Compare(a.phrase, b.phrase)
		})
		for len(keys) > 0 {
			n := 1
			for n < len(keys) && keys[n].word == keys[0].word {
				n++
			}
			if n > 1 && uint8(keys[0].word) > 7 {
				sortFrom(view, phrases, keys[:n], depth+7)
			}
			keys = keys[n:]
		}
	}
}

func leadingWord(text []byte) uint64 {
	if len(text) >= 8 {
		return binary.BigEndian.Uint64(text)&^0xff | 8
	}
	word := uint64(len(text))
	for i, c := range text {
		word |= uint64(c) << (56 - 8*i)
	}
	return word
}
