package schemas

import (
	"crypto/sha256"
	"encoding/binary"
)

// Check is the twelve decimal digits in the seal of a conversation's text. The
// zero value stands before the first text.
type Check [12]byte

// linkDigits is how many digits a check takes over from the one before.
const linkDigits = 2

// Next returns the check of the text that follows c and has a view with this
// digest. Quoted says that the view is words and not JSON.
func (c Check) Next(digest Digest, quoted bool) Check {
	input := append(make([]byte, 0, 64), "pith.seal.v2\x00"...)
	if quoted {
		input[len(input)-1] = 1
	}
	sum := sha256.Sum256(append(append(input, c[:]...), digest[:]...))
	number := binary.BigEndian.Uint64(sum[:])
	var next Check
	for i := len(next) - 1; i >= 0; i-- {
		next[i] = '0' + byte(number%10)
		number /= 10
	}
	if c != (Check{}) {
		copy(next[:], c[len(c)-linkDigits:])
	}
	return next
}

// Follows reports whether c starts as a check after before must. That tells most
// texts of another conversation from texts that were changed.
func (c Check) Follows(before Check) bool {
	return before == Check{} || string(c[:linkDigits]) == string(before[len(before)-linkDigits:])
}
