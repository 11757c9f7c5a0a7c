package hf

import (
	"cmp"
	"encoding/json"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A sink takes pieces. first says that a piece starts the whole text, and is
// kept up only as far as the first step.
type sink func(piece string, first bool)

// A step cuts or rewrites a piece that is not empty. No token spans two pieces.
type step func(piece string, first bool, emit sink)

func (t *Tokenizer) addStep(s step) {
	// The last step may leave the spelling of bytes to the model, which remembers pieces.
	if t.model.byteLevel {
		t.model.byteLevel = false
		t.steps = append(t.steps, func(piece string, _ bool, emit sink) { emit(spellBytes(piece), false) })
	}
	t.steps = append(t.steps, s)
}

func (t *Tokenizer) addPreTokenizer(raw json.RawMessage, depth int) error {
	if absent(raw) {
		return nil
	}
	kind, err := typeOf("pre-tokenizer", raw)
	if err != nil {
		return err
	}
	part := "the pre-tokenizer " + kind
	switch kind {
	case "ByteLevel":
		return t.addByteLevel(part, raw)
	case "Metaspace":
		return t.addMetaspace(part, raw)
	case "Split":
		var f struct {
			typed
			Pattern  pattern  `json:"pattern"`
			Behavior behavior `json:"behavior"`
			Invert   bool     `json:"invert"`
		}
		if err := decode(part, raw, &f); err != nil {
			return err
		}
		find, err := f.Pattern.compile()
		t.addStep(split(find, f.Behavior, f.Invert))
		return cmp.Or(err, f.Behavior.check())
	case "Digits":
		var f struct {
			typed
			Individual bool `json:"individual_digits"`
		}
		how := contiguous
		if err = decode(part, raw, &f); f.Individual {
			how = isolated
		}
		t.addStep(split(findRunes(unicode.IsNumber), how, false))
	case "Punctuation":
		f := struct {
			typed
			Behavior behavior `json:"behavior"`
		}{Behavior: isolated}
		err = decode(part, raw, &f)
		t.addStep(split(findRunes(isPunctuation), f.Behavior, false))
		return cmp.Or(err, f.Behavior.check())
	case "WhitespaceSplit":
		err = decode(part, raw, &typed{})
		t.addStep(split(findRunes(unicode.IsSpace), removed, false))
	case "Sequence":
		if depth == maxNesting {
			return unsupported("a Sequence nested %d deep", depth)
		}
		var f struct {
			typed
			Steps []json.RawMessage `json:"pretokenizers"`
		}
		err = decode(part, raw, &f)
		for i := 0; err == nil && i < len(f.Steps); i++ {
			err = t.addPreTokenizer(f.Steps[i], depth+1)
		}
	default:
		return unsupported("the pre-tokenizer %.80q", kind)
	}
	return err
}

func isPunctuation(r rune) bool {
	return unicode.IsPunct(r) || r < utf8.RuneSelf && unicode.IsSymbol(r)
}

const gpt2Pattern = `'s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+`

func (t *Tokenizer) addByteLevel(part string, raw json.RawMessage) error {
	f := struct {
		typed
		PrefixSpace bool `json:"add_prefix_space"`
		TrimOffsets bool `json:"trim_offsets"`
		UseRegex    bool `json:"use_regex"`
	}{UseRegex: true}
	if err := decode(part, raw, &f); err != nil {
		return err
	}
	t.addStep(func(piece string, _ bool, emit sink) {
		if f.PrefixSpace && piece[0] != ' ' {
			piece = " " + piece
		}
		emit(piece, false)
	})
	if f.UseRegex {
		find, err := findRegex(gpt2Pattern)
		if err != nil {
			return err
		}
		t.addStep(split(find, isolated, false))
	}
	t.model.byteLevel = true
	return nil
}

// byteLetters has the visible character that a byte-level vocabulary writes for each byte.
var byteLetters = func() (letters [256]rune) {
	spare := rune(len(letters))
	for b := range rune(len(letters)) {
		if letters[b] = b; b <= ' ' || b >= 0x7f && b <= 0xa0 || b == 0xad {
			letters[b] = spare
			spare++
		}
	}
	return letters
}()

func spellBytes(piece string) string {
	spelled := make([]byte, 0, 2*len(piece))
	for _, b := range []byte(piece) {
		spelled = utf8.AppendRune(spelled, byteLetters[b])
	}
	return string(spelled)
}

func (t *Tokenizer) addMetaspace(part string, raw json.RawMessage) error {
	f := struct {
		typed
		Replacement string `json:"replacement"`
		Scheme      string `json:"prepend_scheme"`
		Split       bool   `json:"split"`
		// Early files have these.
		PrefixSpace bool   `json:"add_prefix_space"`
		Repeated    string `json:"str_rep"`
	}{Scheme: "always", Split: true, PrefixSpace: true}
	switch err := decode(part, raw, &f); {
	case err != nil:
		return err
	case utf8.RuneCountInString(f.Replacement) != 1:
		return malformed("the replacement of %s is not one character", part)
	case f.Scheme != "always" && f.Scheme != "first" && f.Scheme != "never":
		return unsupported("the prepend_scheme %.80q", f.Scheme)
	case !f.PrefixSpace && f.Scheme != "never":
		return malformed("%s has add_prefix_space false, so its prepend_scheme must be never", part)
	case f.Scheme == "first" && len(t.normalizers)+len(t.steps) > 0:
		// It would depend on where each character stood in the original text.
		return unsupported(`the prepend_scheme "first" after a normalizer or another pre-tokenizer`)
	}
	t.addStep(func(piece string, first bool, emit sink) {
		piece = strings.ReplaceAll(piece, " ", f.Replacement)
		if (f.Scheme == "always" || f.Scheme == "first" && first) && !strings.HasPrefix(piece, f.Replacement) {
			piece = f.Replacement + piece
		}
		emit(piece, false)
	})
	if f.Split {
		t.addStep(split(findString(f.Replacement), mergedWithNext, false))
	}
	return nil
}

// behavior says what becomes of the matches at which a piece is cut.
type behavior string

const (
	isolated           behavior = "Isolated"
	removed            behavior = "Removed"
	contiguous         behavior = "Contiguous"
	mergedWithPrevious behavior = "MergedWithPrevious"
	mergedWithNext     behavior = "MergedWithNext"
)

func (b behavior) check() error {
	switch b {
	case isolated, removed, contiguous, mergedWithPrevious, mergedWithNext:
		return nil
	}
	return unsupported("the behavior %.80q", b)
}

// joins says whether two neighbouring segments stay in one piece, given which of them match.
func (b behavior) joins(left, right bool) bool {
	return b == contiguous && left == right || b == mergedWithPrevious && !left && right || b == mergedWithNext && left && !right
}

func split(find finder, how behavior, invert bool) step {
	return func(piece string, _ bool, emit sink) {
		from, previous := 0, false
		segments(piece, find, func(start, end int, matches bool) {
			matches = matches != invert
			if !how.joins(previous, matches) {
				emit(piece[from:start], false)
				from = start
			}
			if how == removed && matches {
				from = end
			}
			previous = matches
		})
		emit(piece[from:], false)
	}
}
