package binary

import (
	"math"
	"math/bits"
)

// In [[61.21,35.6],[62.2,35.27]] each number is close to the one two before it, though it may have fewer digits.
// So a column can take all its numbers at one scale, here hundredths, as differences from a few places back.

const (
	opStrided               = 192
	longestStride           = 4
	mostStridedScale        = 15
	leastStridedSavingBytes = 48
)

var powersOfTen = func() (powers [mostDigits + 1]int64) {
	powers[0] = 1
	for i := 1; i < len(powers); i++ {
		powers[i] = 10 * powers[i-1]
	}
	return powers
}()

// strideSurvey is what the rehearsal learns of the numbers of a column that could be strided.
type strideSurvey struct {
	earlier [longestStride]float64
	// exponents sums, for each stride, the binary exponents of the differences.
	exponents             [longestStride]int
	count, finest, widest int
	// plainBits is what the same numbers take otherwise.
	plainBits int
}

// mayStride is false for a fraction that ends in 0, which the scale would not give back.
func mayStride(value int64, scale int) bool {
	return scale == 0 || scale <= mostStridedScale && value%10 != 0
}

func (s *strideSurvey) add(value int64, scale, plainBits int) {
	unit := 1 / float64(powersOfTen[max(scale, s.finest)])
	number := float64(value) / float64(powersOfTen[scale])
	for i, earlier := range s.earlier {
		s.exponents[i] += int(math.Float64bits(math.Abs(number-earlier)+unit)>>52) - 1023
	}
	s.earlier = [longestStride]float64{number, s.earlier[0], s.earlier[1], s.earlier[2]}
	s.count, s.finest, s.plainBits = s.count+1, max(s.finest, scale), s.plainBits+plainBits
	s.widest = max(s.widest, bits.Len64(uint64(math.Abs(number))))
}

// best returns the stride that pays, or 0.
func (s *strideSurvey) best() (stride int) {
	// The bits of a whole part and of the scale's digits must stay under those of 18 digits.
	scaleBits := s.finest * 10 / 3
	if s.widest+scaleBits >= 58 {
		return 0
	}
	least := min(s.plainBits*7/8, s.plainBits-8*leastStridedSavingBytes)
	for i, exponents := range s.exponents {
		// A difference takes two bits more than its exponent, with its sign.
		if cost := exponents + s.count*(scaleBits+2); cost < least {
			stride, least = i+1, cost
		}
	}
	return stride
}

// strided reports false for a number that the column's scale cannot hold, which the rehearsal did not see.
func (w *walker) strided(value int64, scale int, c *column) bool {
	shift := c.survey.finest - scale
	if shift < 0 || max(value, -value) >= powersOfTen[mostDigits-shift] {
		return false
	}
	value *= powersOfTen[shift]
	w.op(c, opStrided+byte(16*(c.stride-1)+c.survey.finest))
	w.varint(c, numbers, zigzag(value-c.earlier[c.stride-1]))
	c.earlier = [longestStride]int64{value, c.earlier[0], c.earlier[1], c.earlier[2]}
	w.needsVersion2 = true
	return true
}
