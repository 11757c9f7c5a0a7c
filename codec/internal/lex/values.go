package lex

// Decimal reads a JSON number of at most 18 characters after its sign as an integer and the
// number of digits after the point: -1.50 is -150 and 2. It refuses an exponent and a negative zero.
func Decimal(text []byte) (value int64, scale int, ok bool) {
	digits := text
	if text[0] == '-' {
		digits = text[1:]
	}
	if len(digits) > 18 {
		return 0, 0, false
	}
	for i, digit := range digits {
		switch {
		case IsDigit(digit):
			value = value*10 + int64(digit-'0')
		case digit == '.':
			scale = len(digits) - i - 1
		default:
			return 0, 0, false
		}
	}
	if text[0] == '-' {
		return -value, scale, value != 0
	}
	return value, scale, true
}

// IsHex reports whether c is a lower-case hex digit.
// It looks c up, since no branch could foresee the digits of a hash.
func IsHex(c byte) bool { return isHex[c] }

var isHex = func() (is [256]bool) {
	for _, c := range []byte("0123456789abcdef") {
		is[c] = true
	}
	return is
}()

// IsUUID reports whether content is a UUID in lower case.
func IsUUID(content []byte) bool {
	if len(content) != 36 {
		return false
	}
	for i, c := range content {
		if isDash := i == 8 || i == 13 || i == 18 || i == 23; isDash && c != '-' || !isDash && !IsHex(c) {
			return false
		}
	}
	return true
}
