package text

import (
	"bytes"
	"cmp"

	"github.com/pith/pith/schemas"
)

const (
	separator = "--\n"
	maxChain  = 64
	// maxOverlap bounds the entries' total length as a multiple of the canonical
	// form's. Entries nest, so checking their order would otherwise be quadratic.
	maxOverlap = 64
	// declaredSlack lets a small text that declares too much be read on, to a more exact refusal.
	declaredSlack = 4096
)

type progress uint8

const (
	unused progress = iota
	expanding
	expanded
)

// lazy is a value that is expanded at its first use and copied after that.
type lazy struct {
	text   span   // in src
	out    span   // in out, once expanded
	height uint32 // how deep it nests
	state  progress
}

type entryKind uint8

const (
	otherEntry entryKind = iota
	// A string's span holds its content only, since its first use may be as a
	// piece, and its height is its longest chain of entries.
	stringEntry
	// An alias is a lone handle. It always repeats another entry.
	aliasEntry
	// An opaque ID is a string whose text is in the key.
	detachedEntry
)

type entry struct {
	lazy
	kind entryKind
}

// skimEntries finds the entries, and returns the start of the body.
func (d *decoder) skimEntries(p int) int {
	p = d.entryLines(p)
	if !d.atSeparator(p) {
		d.unexpected(p, "an entry or a line of --")
	}
	return p + len(separator)
}

// entryLines finds the entries from p on, and returns the start of the first line that is none.
func (d *decoder) entryLines(p int) int {
	for d.src[p] == '$' {
		index, end := d.handleIndex(p)
		if index != len(d.entries) {
			d.failUnlessCut(schemas.CodeBadHandle, end, "the next entry must be %s", handleName(len(d.entries)))
		}
		if d.src[end] != ' ' {
			d.unexpected(end, "a space after the handle")
		}
		start := end + 1
		if p = d.skim(start); d.src[p] != '\n' {
			d.unexpected(p, "a line end after the entry")
		}
		// Entries differ and all are used, so nearly each has a byte of the view to itself.
		if len(d.entries)-declaredSlack > d.maxBytes {
			d.fail(schemas.CodeExpansion, start, "there are more entries than a view of the declared size can use")
		}
		d.entries = append(d.entries, entry{lazy{text: spanOf(start, p)}, d.kindOf(start, p)})
		p++
	}
	return p
}

func (d *decoder) atSeparator(p int) bool {
	if d.src[p] != '-' {
		return false
	}
	if rest := d.src[p:d.end]; len(rest) < len(separator) && separator[:len(rest)] == string(rest) {
		d.unexpected(d.end, "a line end")
	}
	return d.has(p, separator)
}

func (d *decoder) kindOf(start, end int) entryKind {
	switch bareEnd := d.skipBare(start); {
	case bareEnd == start && d.src[start] == '$':
		if _, after := d.handleIndex(start); after == end {
			return aliasEntry
		}
		return stringEntry
	case d.src[bareEnd] == '$' || d.src[bareEnd] == '"':
		return stringEntry
	case bareEnd == end && end > start && !isLiteral(d.src[start:end]) && string(d.src[start:end]) != "-":
		return stringEntry
	default:
		return otherEntry
	}
}

// handleIndex reads the handle at p. The index is negative if no entry can have it.
func (d *decoder) handleIndex(p int) (index, end int) {
	const maxLetters = 6
	src := d.src
	for end = p + 1; src[end]-'a' < 26; end++ {
		index = index*26 + int(src[end]-'a') + 1
	}
	if isLetter(src[end]) || end-p > 1+maxLetters {
		index = 0
		for isLetter(src[end]) {
			end++
		}
	}
	return index - 1, end
}

func handleName(index int) string { return handleFrom('a', index) }

func handleFrom(first rune, index int) string {
	var letters string
	for n := index + 1; n > 0; n = (n - 1) / 26 {
		letters = string(first+rune((n-1)%26)) + letters
	}
	return "$" + letters
}

func (d *decoder) handle(p int) (*entry, int) {
	index, end := d.handleIndex(p)
	if uint(index) >= uint(len(d.entries)) {
		return d.detachedHandle(p, end), end
	}
	return &d.entries[index], end
}

// entryValue writes e as the whole of the value at p.
func (d *decoder) entryValue(e *entry, p, depth int) {
	if e.kind == otherEntry {
		d.lazyValue(&e.lazy, p, depth)
		return
	}
	d.out = append(d.out, '"')
	d.entryContent(e, p)
	d.out = append(d.out, '"')
}

// entryPiece writes the entry that the handle at p names as a piece of a string.
func (d *decoder) entryPiece(p int) int {
	e, end := d.handle(p)
	if e.kind == otherEntry {
		d.fail(schemas.CodeBadHandle, p, "%s is not a string, so it cannot be a key or part of a string", d.src[p:end])
	}
	d.entryContent(e, p)
	return end
}

func (d *decoder) entryContent(e *entry, p int) {
	if e.state == expanded {
		d.put(p, d.out, e.out)
	} else {
		d.expandString(e, p)
	}
	d.longest = max(d.longest, int(e.height))
}

func (d *decoder) expandString(e *entry, p int) {
	if e.kind == detachedEntry {
		d.expandID(e, p)
		return
	}
	if e.kind == aliasEntry {
		d.refuseAlias(e)
	}
	d.begin(&e.lazy, p)
	outer := d.longest
	d.longest = 0
	if d.chain++; d.chain <= maxChain {
		d.finish(&e.lazy, d.pieces(int(e.text.start)))
	}
	if d.chain+d.longest > maxChain {
		d.fail(schemas.CodeTooDeep, p, "a string is built through a chain of more than %d entries", maxChain)
	}
	e.height = uint32(d.longest + 1)
	d.chain, d.longest = d.chain-1, outer
}

// refuseAlias follows aliases in a loop, since nothing would bound a recursion.
func (d *decoder) refuseAlias(e *entry) {
	at := int(e.text.start)
	for e.kind == aliasEntry {
		d.begin(&e.lazy, at)
		e, _ = d.handle(int(e.text.start))
	}
	if e.state == expanding {
		d.begin(&e.lazy, at)
	}
	d.fail(schemas.CodeDuplicateEntry, at, "an entry that is a lone handle repeats another entry")
}

// lazyValue writes v, which is used at p.
func (d *decoder) lazyValue(v *lazy, p, depth int) {
	if v.state == expanded {
		d.reach(p, depth+int(v.height))
		d.put(p, d.out, v.out)
		return
	}
	d.begin(v, p)
	outer := d.deepest
	d.deepest = depth
	d.finish(v, d.value(int(v.text.start), depth))
	v.height = uint32(d.deepest - depth)
	d.deepest = max(d.deepest, outer)
}

func (d *decoder) begin(v *lazy, p int) {
	if v.state == expanding {
		d.fail(schemas.CodeCyclicEntry, p, "an entry or a default needs itself to be expanded")
	}
	v.state, v.out.start = expanding, uint32(len(d.out))
}

func (d *decoder) finish(v *lazy, end int) {
	if end != int(v.text.end) {
		d.unexpected(end, "the end of the value")
	}
	d.room(end, 0)
	v.state, v.out.end = expanded, uint32(len(d.out))
}

// checkEntries runs after the body, when every entry in use has its span.
func (d *decoder) checkEntries(first int) {
	budget := maxOverlap * int64(len(d.out))
	for i := first; i < len(d.entries); i++ {
		e := &d.entries[i]
		if e.state != expanded {
			d.fail(schemas.CodeUnusedEntry, e.lineStart(i), "%s is never used", handleName(i))
		}
		if budget -= int64(e.out.len()); e.kind == stringEntry {
			budget -= int64(len(`""`))
		}
		if budget < 0 {
			d.fail(schemas.CodeExpansion, e.lineStart(i), "the entries are together more than %d times as long as the view", maxOverlap)
		}
	}
}

func (d *decoder) checkEntryOrder() {
	for i := 1; i < len(d.entries); i++ {
		switch e := &d.entries[i]; d.compare(&d.entries[i-1], e) {
		case 0:
			d.fail(schemas.CodeDuplicateEntry, e.lineStart(i), "%s repeats %s", handleName(i), handleName(i-1))
		case 1:
			d.fail(schemas.CodeEntryOrder, e.lineStart(i), "the value of %s sorts before that of %s", handleName(i), handleName(i-1))
		}
	}
}

func (e *entry) lineStart(index int) int { return int(e.text.start) - len(handleName(index)+" ") }

// compare orders entries by canonical form, supplying the quotes of strings.
func (d *decoder) compare(a, b *entry) int {
	x, y := a.out.of(d.out), b.out.of(d.out)
	switch {
	case a.kind != b.kind && a.kind == stringEntry:
		return -1 // a quote sorts before the first byte of any other value
	case a.kind != b.kind:
		return 1
	case a.kind == otherEntry || len(x) == len(y):
		return bytes.Compare(x, y)
	}
	shared := min(len(x), len(y))
	if order := bytes.Compare(x[:shared], y[:shared]); order != 0 {
		return order
	}
	if len(x) == shared {
		return cmp.Compare('"', y[shared])
	}
	return cmp.Compare(x[shared], '"')
}
