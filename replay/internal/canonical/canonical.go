// Package canonical checks strings and numbers, so that no frame replays to anything but JSON.
package canonical

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"strconv"
	"unicode/utf8"
)

// The lowest and the highest bit of each byte of a word.
const ones, highs = 0x0101010101010101, 0x8080808080808080

// Special is 0 if all eight bytes are ASCII that stands for itself in a string.
// Otherwise its lowest bit lies in the first byte that is not.
func Special(word uint64) uint64 {
	return (word | (word - ones*' ') | ((word ^ ones*'"') - ones) | ((word ^ ones*'\\') - ones)) & highs
}

// IsContent reports whether the canonical form can hold some bytes between quotes.
func IsContent(content []byte) bool {
	for at := 0; at < len(content); {
		if at+8 <= len(content) {
			found := Special(binary.LittleEndian.Uint64(content[at:]))
			if found == 0 {
				at += 8
				continue
			}
			at += bits.TrailingZeros64(found) / 8
		}
		size := 1
		switch c := content[at]; {
		case c == '\\':
			size = escapeLen(content[at:])
		case c < ' ' || c == '"':
			size = 0
		case c >= utf8.RuneSelf:
			if _, size = utf8.DecodeRune(content[at:]); size == 1 {
				size = 0
			}
		}
		if at += size; size == 0 {
			return false
		}
	}
	return true
}

// escapeLen returns the length of the canonical escape that text starts with, or 0.
func escapeLen(text []byte) int {
	if len(text) < 2 {
		return 0
	}
	switch text[1] {
	case '"', '\\', 'b', 'f', 'n', 'r', 't':
		return 2
	}
	switch unit := escapedUnit(text); {
	case unit == '\b', unit == '\f', unit == '\n', unit == '\r', unit == '\t':
		return 0
	case unit >= 0 && unit < ' ', isLowSurrogate(unit), isHighSurrogate(unit) && !isLowSurrogate(escapedUnit(text[6:])):
		return 6
	}
	return 0
}

func isHighSurrogate(unit int) bool { return unit >= 0xd800 && unit < 0xdc00 }

func isLowSurrogate(unit int) bool { return unit >= 0xdc00 && unit < 0xe000 }

// escapedUnit returns the value of the lower-case \u escape that text starts with, or -1.
func escapedUnit(text []byte) int {
	if len(text) < 6 || text[0] != '\\' || text[1] != 'u' || bytes.ContainsAny(text[2:6], "ABCDEF") {
		return -1
	}
	unit, err := strconv.ParseUint(string(text[2:6]), 16, 16)
	if err != nil {
		return -1
	}
	return int(unit)
}

// IsNumber reports whether a text is a number of JSON.
func IsNumber(text []byte) bool {
	digits := func() bool {
		rest := bytes.TrimLeft(text, "0123456789")
		found := len(rest) < len(text)
		text = rest
		return found
	}
	skip := func(set string) bool {
		if len(text) == 0 || !bytes.ContainsAny(text[:1], set) {
			return false
		}
		text = text[1:]
		return true
	}
	skip("-")
	if !skip("0") && !digits() || skip(".") && !digits() {
		return false
	}
	if skip("eE") {
		if skip("+-"); !digits() {
			return false
		}
	}
	return len(text) == 0
}
