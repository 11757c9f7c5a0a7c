package packed

import (
	"slices"

	"github.com/pith/pith/codec/internal/lex"
)

// piece stands for some bytes of a string, and saves gain bits against spelling them.
type piece struct {
	symbol, length int
	// argument is a copy's distance, or how much of the last string a prefix leaves out.
	argument int
	gain     int
}

// speller holds what the search for one string's pieces needs.
type speller struct {
	*Encoder
	content, guide []byte
	// start is the offset of content in the view.
	start int
	// suffix is where content starts to agree with the end of guide.
	suffix int
	// runEnds is where the run of each alphabet ends that was last looked at.
	runEnds [len(alphabets)]int
}

// string writes the bytes of the view from start on, taking at each place the piece that saves most.
func (e *Encoder) string(start, size int, at spot, code int) {
	s := speller{Encoder: e, content: e.tree.Text[start : start+size], guide: e.contentOf(at.guide), start: start}
	s.suffix = size - commonSuffixLen(s.content, s.guide)
	s.weigh(code)
	column, indexed := at.column, 0
	for i := 0; i < size; column = noColumn {
		for ; indexed < i && indexed+shortestCopy <= size; indexed++ {
			e.strings.add(start + indexed)
		}
		best := s.best(i, code)
		if best.gain > 0 && i > 0 && best.length < 24 && s.best(i+1, codeAfter(code, s.content[i])).gain > best.gain {
			best.gain = 0
		}
		if best.gain <= 0 {
			e.piece(column, code, int(s.content[i]))
			code = codeAfter(code, s.content[i])
			i++
			continue
		}
		code = s.write(best, column, code, i)
		i += best.length
		if best.symbol == pieceGuideSuffix {
			e.strings.index(start+indexed, start+size)
			return
		}
	}
	e.strings.index(start+indexed, start+size)
	e.piece(column, code, pieceEnd)
}

func (e *Encoder) piece(column uint32, code, symbol int) {
	if column == noColumn {
		e.general(code, symbol)
	} else {
		e.symbol(column, ownPieces, code, symbol)
	}
}

// contentOf returns an entry without its quotes, or nothing if it is no string.
func (e *Encoder) contentOf(number uint32) []byte {
	en := e.entry(number)
	switch base := uint32(len(e.model.text)); {
	case en.code/births != kindString:
		return nil
	case e.isInFrame(number):
		return e.tree.Text[en.start-base+1 : en.end-base-1]
	}
	return e.model.text[en.start+1 : en.end-1]
}

func commonSuffixLen(a, b []byte) (n int) {
	for n < len(a) && n < len(b) && a[len(a)-1-n] == b[len(b)-1-n] {
		n++
	}
	return n
}

// weigh sets costs[i] to the bits that the first i bytes take if each is spelled.
func (s *speller) weigh(code int) {
	costs := slices.Grow(s.costs[:0], len(s.content)+1)[:len(s.content)+1]
	sum := int32(0)
	for i, c := range s.content {
		costs[i] = sum
		sum += int32(s.model.costs[code][c])
		code = codeAfter(code, c)
	}
	costs[len(s.content)] = sum
	s.costs = costs
}

// offer keeps a piece at i if it is the best so far. Cost is what follows its symbol.
func (s *speller) offer(best *piece, p piece, i, code, cost int) {
	p.gain = int(s.costs[i+p.length]-s.costs[i]) - int(s.model.costs[code][p.symbol]) - cost
	if p.gain > best.gain {
		*best = p
	}
}

func (s *speller) best(i, code int) (best piece) {
	m, rest := s.model, s.content[i:]
	if i >= s.suffix && len(rest) > 1 {
		const savedEnd = 2
		s.offer(&best, piece{symbol: pieceGuideSuffix, length: len(rest)}, i, code, m.integerCost(codeSuffix, len(rest))-savedEnd)
	}
	if i == 0 {
		if n := lex.CommonPrefixLen(rest, s.guide); n > 1 {
			s.offer(&best, piece{symbol: pieceGuidePrefix, length: n}, i, code, m.integerCost(codePrefix, n))
		}
		last := s.contentOf(s.lastString)
		if n := lex.CommonPrefixLen(rest, last); n > 1 {
			s.offer(&best, piece{pieceLastPrefix, n, len(last) - n, 0}, i, code, m.integerCost(codeTrim, len(last)-n))
		}
	}
	if len(rest) < shortestCopy {
		return best
	}
	s.offerCopies(&best, i, code)
	if !isLower(rest[0]) || !isLower(rest[1]) && inAlphabets[rest[1]]&alphanumeric != 0 {
		s.offerRuns(&best, i, code)
	}
	return best
}

func (s *speller) offerCopies(best *piece, i, code int) {
	m, rest, here := s.model, s.content[i:], s.start+i
	offer := func(length, distance int) {
		cost := m.integerCost(codeCopyLength, length-shortestCopy) + m.integerCost(codeDistance, distance-1)
		s.offer(best, piece{pieceCopy, length, distance, 0}, i, code, cost)
	}
	at, length := s.strings.longest(rest, shortestCopy-1, here)
	if length > 0 {
		offer(length, here-at)
	}
	before := len(m.text)
	if s.visible < uint32(len(m.entries)) {
		before = int(m.entries[s.visible].start)
	}
	if at, length = m.strings.longest(rest, max(length, shortestCopy-1), before+1); length > 0 {
		offer(length, len(m.text)-at+here)
	}
}

func isLower(c byte) bool { return c-'a' < 26 }

// inAlphabets has a bit for each alphabet that holds a byte, and placeInAlphabet says where.
var inAlphabets, placeInAlphabet = func() (in [256]uint8, places [len(alphabets)][256]uint8) {
	for i, alphabet := range alphabets {
		for place, c := range []byte(alphabet) {
			in[c] |= 1 << i
			places[i][c] = uint8(place)
		}
	}
	return in, places
}()

// alphanumeric is the alphabet of digits and capitals.
const alphanumeric = 1 << 3

// tenthsOfBits is what a character of each alphabet takes on average.
var tenthsOfBits = [len(alphabets)]int{34, 40, 40, 53, 60, 60}

func (s *speller) offerRuns(best *piece, i, code int) {
	const uuidSize = 36
	for alphabet := range alphabets {
		if inAlphabets[s.content[i]]>>alphabet&1 == 0 {
			continue
		}
		end := max(s.runEnds[alphabet], i)
		for end < len(s.content) && inAlphabets[s.content[end]]>>alphabet&1 != 0 {
			end++
		}
		s.runEnds[alphabet] = end
		n := end - i
		// The run that is remembered may start one byte on, where the search has looked ahead.
		if n >= shortestCopy {
			cost := s.model.integerCost(codeRunLength, n-1) + n*tenthsOfBits[alphabet]/10
			s.offer(best, piece{symbol: pieceRun + alphabet, length: n}, i, code, cost)
		}
		if alphabet == hexAlphabet && n == 8 && lex.IsUUID(s.content[i:min(i+uuidSize, len(s.content))]) {
			s.offer(best, piece{symbol: pieceUUID, length: uuidSize}, i, code, 128)
		}
	}
}

// write writes the piece at i, and returns the code for the next.
func (s *speller) write(p piece, column uint32, code, i int) int {
	s.piece(column, code, p.symbol)
	alphabet := hexAlphabet
	switch p.symbol {
	case pieceCopy:
		s.integer(noColumn, codeCopyLength, uint64(p.length-shortestCopy))
		s.integer(noColumn, codeDistance, uint64(p.argument-1))
		return codeAfterCopy
	case pieceGuidePrefix:
		s.integer(column, codePrefix, uint64(p.length))
		return codeAfterCopy
	case pieceLastPrefix:
		s.integer(column, codeTrim, uint64(p.argument))
		return codeAfterCopy
	case pieceGuideSuffix:
		s.integer(column, codeSuffix, uint64(p.length))
		return codeAfterCopy
	case pieceUUID:
	default:
		alphabet = p.symbol - pieceRun
		s.integer(column, codeRunLength, uint64(p.length-1))
	}
	for _, c := range s.content[i : i+p.length] {
		if c != '-' || p.symbol != pieceUUID {
			s.bits.below(int(placeInAlphabet[alphabet][c]), len(alphabets[alphabet]))
		}
	}
	return codeAfterRun
}
