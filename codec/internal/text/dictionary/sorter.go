package dictionary

import (
	"cmp"
	"encoding/binary"
	"math/bits"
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

// sorted returns the phrases, which are distinct, in byte order.
func (s *sorter) sorted(view []byte, phrases []phrase) []sortKey {
	s.keys = slices.Grow(s.keys[:0], len(phrases))
	for r := ref(1); int(r) < len(phrases); r++ {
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
		sortWords(keys, 3*bits.Len(uint(len(keys))))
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

// sortWords is a quicksort that keeps equal words together. It is here because
// slices.SortFunc spends more on calling the comparison than on sorting.
func sortWords(keys []sortKey, budget int) {
	for ; len(keys) > 12; budget-- {
		if budget == 0 {
			slices.SortFunc(keys, func(a, b sortKey) int { return cmp.Compare(a.word, b.word) })
			return
		}
		a, b, c := keys[0].word, keys[len(keys)/2].word, keys[len(keys)-1].word
		pivot := max(min(a, b), min(max(a, b), c))
		less := partition(keys, pivot)
		if less == 0 {
			// No word is all ones, since its last byte is a length.
			keys = keys[partition(keys, pivot+1):]
			continue
		}
		sortWords(keys[:less], budget-1)
		keys = keys[less:]
	}
	for i := 1; i < len(keys); i++ {
		key, j := keys[i], i
		for ; j > 0 && keys[j-1].word > key.word; j-- {
			keys[j] = keys[j-1]
		}
		keys[j] = key
	}
}

// partition moves the words under a bound to the front, without branching, and counts them.
func partition(keys []sortKey, bound uint64) (less int) {
	for i, key := range keys {
		keys[i], keys[less] = keys[less], key
		_, borrow := bits.Sub64(key.word, bound, 0)
		less += int(borrow)
	}
	return less
}
