// Package packed writes the packed body of a small frame, and trains the
// dictionaries for it. docs/small-frames.md specifies both.
//
// A small view is too short to learn from, so all that is learnt sits in the
// dictionary: sample values, and a prefix code for each kind of place. Every value
// has a guide, which is an earlier value that it probably resembles. After
// {"id":7,"state":"paid"}, the record {"id":9,"state":"paid"} is "the guide's keys",
// "the integer 9" and "the guide again", which may take a byte in all.
package packed

// MostViewBytes is the size of the largest view that may be packed.
const MostViewBytes = 1<<16 - 1

const (
	opNull = iota
	opFalse
	opTrue
	opEmptyString
	opEmptyArray
	opEmptyObject
	opString
	opNumberText
	// opDecimal is followed by seven more: twice the scale, up to wideScale, plus one if negative.
	opDecimal
)

const (
	opArray = 16 + iota
	opMap
	opRecord
	// Copying an entry, and making a record like one, have an op for each kind of address.
	opCopy
	opLike = opCopy + addresses
)

const (
	atGuide = iota
	atRecent
	atBack
	atFar
	addresses
)

// A scale from wideScale on is written in four bits.
const wideScale = 3

const (
	// escape passes from a column's code to the general one, and from that to plain bits.
	escape     = 511
	escapeBits = 9
	// From here on, the symbols of a column's ops copy an entry (even) or make a record like it (odd).
	firstEntrySymbol = 512
)

// The pieces of a string, besides the bytes.
const (
	pieceEnd = 256 + iota
	pieceCopy
	pieceGuidePrefix
	pieceLastPrefix
	pieceGuideSuffix
	pieceUUID
	pieceRun
)

var alphabets = [...]string{
	"0123456789",
	"0123456789abcdef",
	"0123456789ABCDEF",
	"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ",
	"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/",
	"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_",
}

const hexAlphabet = 1

const (
	keyEnd = iota
	keyNew
	keyKnown
	keyNext
)

// The general codes. Those before codeNoGuide are for ops, by the guide's kind and birth.
const (
	codeNoGuide = 32 + iota
	codeKey
	codeCount
	codeInteger
	codeFraction
	codeCopyLength
	codeDistance
	codePrefix
	codeTrim
	codeSuffix
	codeRunLength
	codeRecent
	codeBack
	// The rest are for the pieces of strings, by what came before.
	codeValueStart
	codeKeyStart
	codeAfterCopy
	codeAfterRun
	codeUpper
	codeCapitals
	codeDigit
	codeSecondDigit
	codeThirdDigit
	codeLetter
	codeMark      = codeLetter + 26
	codeOtherMark = codeMark + len(marks)
	codeShortLead = codeOtherMark + 1
	codeLongLead  = codeOtherMark + 2
	codeTrail     = codeOtherMark + 3
	generalCodes  = codeOtherMark + 4
)

const marks = ` _-./:\,`

// The codes that a column may have of its own.
const (
	ownOps = iota
	ownIntegers
	ownPieces
	ownCodes
)

// How an entry came to be.
const (
	bornSpelled = iota
	bornOfGuide
	bornCopied
	bornInDictionary
	births
)

const (
	kindNull = iota
	kindFalse
	kindTrue
	kindInteger
	kindFraction
	kindString
	kindArray
	kindObject
)

func kindOf(text []byte) uint8 {
	switch text[0] {
	case '"':
		return kindString
	case '{':
		return kindObject
	case '[':
		return kindArray
	case 'n':
		return kindNull
	case 'f':
		return kindFalse
	case 't':
		return kindTrue
	}
	for _, c := range text {
		if c == '.' {
			return kindFraction
		}
	}
	return kindInteger
}

var codeAfterByte = func() (codes [256]uint8) {
	for c := range codes {
		switch {
		case c >= 'a' && c <= 'z':
			codes[c] = uint8(codeLetter + c - 'a')
		case c >= 'A' && c <= 'Z':
			codes[c] = codeUpper
		case c >= '0' && c <= '9':
			codes[c] = codeDigit
		case c >= 0xe0:
			codes[c] = uint8(codeLongLead)
		case c >= 0xc0:
			codes[c] = uint8(codeShortLead)
		case c >= 0x80:
			codes[c] = uint8(codeTrail)
		default:
			codes[c] = uint8(codeOtherMark)
		}
	}
	for i, c := range []byte(marks) {
		codes[c] = uint8(codeMark + i)
	}
	return codes
}()

// codeAfter returns the code for the piece after a byte that was written in the given code.
func codeAfter(code int, c byte) int {
	next := int(codeAfterByte[c])
	switch {
	case next == codeUpper && (code == codeUpper || code == codeCapitals):
		return codeCapitals
	case next == codeDigit && code >= codeDigit && code <= codeThirdDigit:
		return min(code+1, codeThirdDigit)
	}
	return next
}
