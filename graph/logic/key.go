package logic

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/pith/pith/schemas"
)

func (d *diagram) key() string {
	if d.root < 0 {
		return string(appendBranch(nil, d.root))
	}
	key := make([]byte, 0, 20*len(d.entries))
	for i, e := range d.entries {
		key = append(strconv.AppendInt(key, int64(i), 10), ':')
		key = append(appendAtom(key, d.atoms[e.level]), '?')
		key = append(appendBranch(key, e.high), ':')
		key = append(appendBranch(key, e.low), ';')
	}
	return string(key[:len(key)-1])
}

func appendBranch(key []byte, b branch) []byte {
	switch b {
	case branchTrue:
		return append(key, 'T')
	case branchFalse:
		return append(key, 'F')
	default:
		return strconv.AppendInt(append(key, '@'), int64(b), 10)
	}
}

func isWord(atom string) bool { return atom != "" && wordLength(atom) == len(atom) }

func isASCII(atom string) bool {
	return !strings.ContainsFunc(atom, func(r rune) bool { return r >= utf8.RuneSelf })
}

func appendAtom(key []byte, atom string) []byte {
	if isWord(atom) {
		return append(key, atom...)
	}
	return appendQuoted(key, atom)
}

// appendQuoted stands in for strconv.Quote, whose escapes change with each
// version of Unicode.
func appendQuoted(key []byte, atom string) []byte {
	key = append(key, '"')
	for atom != "" {
		r, size := utf8.DecodeRuneInString(atom)
		switch {
		case r == '"' || r == '\\':
			key = append(key, '\\', atom[0])
		case r < ' ' || r == 0x7f || r == utf8.RuneError && size == 1:
			key = fmt.Appendf(key, `\x%02x`, atom[0])
		default:
			key = append(key, atom[:size]...)
		}
		atom = atom[size:]
	}
	return append(key, '"')
}

// ParseKey returns a formula that has the given key. It refuses any text that
// is not a canonical key, with the code [schemas.CodeLogicKey].
func ParseKey(key string) (Formula, error) {
	if key == "T" || key == "F" {
		return Const(key == "T"), nil
	}
	r := keyReader{key: key, seen: map[keyEntry]bool{}}
	for {
		if err := r.readEntry(); err != nil {
			return Formula{}, err
		}
		if r.at == len(key) {
			break
		}
		if !r.skip(";") {
			return Formula{}, r.refuse(r.at, `expected ";" or the end of the key`)
		}
	}
	if !r.inPostOrder() {
		return Formula{}, r.refuse(0, "the entries are not those below the last one, in post-order with the low branch first")
	}
	return r.formulas[len(r.formulas)-1], nil
}

type keyEntry struct {
	atom      string
	high, low branch
}

type keyReader struct {
	key      string
	at       int
	entries  []keyEntry
	formulas []Formula
	seen     map[keyEntry]bool
}

func (r *keyReader) refuse(at int, cause string) error {
	return refusalAt(r.key, at, schemas.CodeLogicKey, cause)
}

func (r *keyReader) skip(text string) bool {
	found := strings.HasPrefix(r.key[r.at:], text)
	if found {
		r.at += len(text)
	}
	return found
}

func (r *keyReader) readEntry() error {
	start := r.at
	if index := strconv.Itoa(len(r.entries)) + ":"; !r.skip(index) {
		return r.refuse(start, "expected "+strconv.Quote(index))
	}
	var e keyEntry
	var err error
	if e.atom, err = r.readAtom(); err != nil {
		return err
	}
	if e.high, err = r.readBranch("?", e.atom); err != nil {
		return err
	}
	if e.low, err = r.readBranch(":", e.atom); err != nil {
		return err
	}
	if e.high == e.low || r.seen[e] {
		return r.refuse(start, "the entry is redundant")
	}
	r.seen[e] = true
	r.entries = append(r.entries, e)
	r.formulas = append(r.formulas, Formula{term: &term{opBranch, e.atom, []Formula{r.formula(e.high), r.formula(e.low)}}})
	return nil
}

func (r *keyReader) formula(b branch) Formula {
	if b < 0 {
		return Const(b == branchTrue)
	}
	return r.formulas[b]
}

func (r *keyReader) readAtom() (string, error) {
	rest := r.key[r.at:]
	if n := wordLength(rest); n > 0 {
		r.at += n
		return rest[:n], nil
	}
	quoted, err := strconv.QuotedPrefix(rest)
	if err != nil {
		return "", r.refuse(r.at, "expected an atom")
	}
	atom, err := strconv.Unquote(quoted)
	// An ASCII word is never quoted. Another may have been, by a release whose
	// version of Unicode lacked one of its letters.
	if err != nil || isWord(atom) && isASCII(atom) || string(appendQuoted(nil, atom)) != quoted {
		return "", r.refuse(r.at, "the atom is not spelled as keys spell it")
	}
	r.at += len(quoted)
	return atom, nil
}

func (r *keyReader) readBranch(mark, parent string) (branch, error) {
	if !r.skip(mark) {
		return 0, r.refuse(r.at, "expected "+strconv.Quote(mark))
	}
	start := r.at
	switch {
	case r.skip("T"):
		return branchTrue, nil
	case r.skip("F"):
		return branchFalse, nil
	case r.skip("@"):
		rest := r.key[r.at:]
		digits := rest[:len(rest)-len(strings.TrimLeft(rest, "0123456789"))]
		index, err := strconv.Atoi(digits)
		if err != nil || index >= len(r.entries) || strconv.Itoa(index) != digits {
			break
		}
		if r.entries[index].atom <= parent {
			return 0, r.refuse(start, "the branch leads to an atom that does not sort after this entry's")
		}
		r.at += len(digits)
		return branch(index), nil
	}
	return 0, r.refuse(start, "expected T, F, or @ and the index of an earlier entry")
}

// inPostOrder reports whether a walk from the last entry finishes every entry
// in the order of their indices.
func (r *keyReader) inPostOrder() bool {
	finished := branch(0)
	for path := []branch{branch(len(r.entries) - 1)}; len(path) > 0; {
		switch e := r.entries[path[len(path)-1]]; {
		case e.low >= finished:
			path = append(path, e.low)
		case e.high >= finished:
			path = append(path, e.high)
		case pop(&path) != finished:
			return false
		default:
			finished++
		}
	}
	return true
}
