package link

import (
	"encoding/binary"
	"slices"
	"strconv"
	"strings"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/graph/spec/internal/english"
)

type unit struct {
	dimension string
	size      float64
}

var (
	units = map[string]unit{
		"ms": {"time", 1}, "millisecond": {"time", 1}, "s": {"time", 1e3}, "sec": {"time", 1e3}, "second": {"time", 1e3}, "minute": {"time", 6e4}, "min": {"time", 6e4},
		"h": {"time", 36e5}, "hour": {"time", 36e5}, "day": {"time", 864e5}, "week": {"time", 7 * 864e5}, "month": {"time", 30 * 864e5}, "year": {"time", 360 * 864e5},
		"byte": {"size", 1}, "kb": {"size", 1e3}, "mb": {"size", 1e6}, "gb": {"size", 1e9}, "kib": {"size", 1 << 10}, "mib": {"size", 1 << 20}, "gib": {"size", 1 << 30},
	}
	smallNumbers = strings.Fields("zero one two three four five six seven eight nine ten eleven twelve")
	// One thing can do these to several values at once.
	additive = strings.Fields("support accept allow include contain provide offer handle implement expose define emit reject list show display")
)

// claim is what a rule says of its subject.
type claim struct {
	statement int
	negated   bool
	side      english.Side
	amount    float64
	// literal is the value if that is no amount.
	literal string
}

// amount reads the number at a token with its unit, and returns how many tokens they take.
func amount(s *Statement, at int) (value float64, dimension string, size int) {
	word := strings.ReplaceAll(s.Tokens[at].Lower, ",", "")
	digits := strings.TrimRight(word, "abcdefghijklmnopqrstuvwxyz-")
	value, err := strconv.ParseFloat(digits, 64)
	if small := slices.Index(smallNumbers, word); small >= 0 {
		value, digits = float64(small), word
	} else if err != nil {
		return 0, "", 0
	}
	if suffix := strings.TrimPrefix(word[len(digits):], "-"); suffix != "" {
		if u, ok := units[suffix]; ok {
			return value * u.size, u.dimension, 1
		}
		return value, suffix, 1
	}
	if u, ok := units[s.At(at+1).Single]; ok {
		return value * u.size, u.dimension, 2
	}
	return value, "", 1
}

// frame returns a rule without its obligation, and, if it sets a value, without that value too.
func frame(key []byte, s *Statement, withoutValue bool) (_ []byte, c claim, ok bool) {
	c.negated = s.Negated
	inCondition, isMeasured := false, false
	for i := 0; i < len(s.Tokens); i++ {
		t := s.Tokens[i]
		inCondition = inCondition || i > s.Verb && t.Is(english.Relative|english.Subordinator) && s.At(i+1).Class&english.Number == 0
		isOpen := withoutValue && i >= s.Predicate && !inCondition && !t.Aside
		switch {
		case i >= s.Verb && i < s.Predicate, t.Is(english.Article), t.Is(english.Mark) && strings.ContainsAny(t.Lower, ".,;:"):
			continue
		case i >= s.Verb-1 && i <= s.Predicate+1 && (t.Lower == "not" || t.Lower == "never" || t.Lower == "always" || t.Lower == "be" || t.Lower == "do" || t.Lower == "does" || t.Is(english.Copula)):
			continue
		case isOpen && !ok && s.Bound(i) != english.Exactly:
			c.side = s.Bound(i)
			continue
		case isOpen && !ok && (t.Lower == "at" || t.Lower == "than" || t.Lower == "no" || t.Lower == "exactly"):
			continue
		case isOpen && !ok && t.Class&english.Number != 0:
			if value, dimension, size := amount(s, i); size > 0 {
				isMeasured = dimension != "" || s.At(i+1).IsTopic() && s.At(i+1).Single != s.At(i+1).Lower && !t.Code
				c.amount, ok, i, key = value, true, i+size-1, append(append(key, "#"...), dimension...)
				continue
			}
		case isOpen && !ok && (t.Code || t.Quoted || t.IsUpper) && i >= len(s.Tokens)-2 && s.At(i+1).IsTopic() == (i+1 == len(s.Tokens)) &&
			(s.At(i-1).Lower == "be" || s.At(i-1).Lower == "to" && (s.At(i-2).Single == "default" || s.At(i-2).Lower == "set")):
			c.literal, ok = t.Lower, true
			continue
		}
		key = binary.AppendUvarint(append(key, 0), uint64(t.Stem))
	}
	// A bare value, such as a status code, tends to hold only for the case that its section is about.
	if withoutValue && !isMeasured && (c.literal != "" || c.amount >= 100 && c.amount < 600) {
		key = binary.AppendUvarint(append(key, 1), uint64(s.Section))
	}
	if withoutValue && c.negated {
		// "Must not exceed" is "at most", while "must not be 3" sets no value.
		ok = ok && (c.side == english.AtLeast || c.side == english.AtMost)
		c.negated, c.side = false, english.AtLeast+english.AtMost-c.side
	}
	return key, c, ok || !withoutValue
}

func (a claim) excludes(b claim) bool {
	if a.side > b.side {
		a, b = b, a
	}
	switch {
	case a.side == b.side:
		return a.amount != b.amount || a.literal != b.literal
	case b.side == english.Between:
		return false
	case b.side == english.AtMost:
		return a.amount > b.amount
	}
	return a.amount < b.amount
}

// Conflicts finds rules that ask for and forbid one thing, or give it incompatible values.
// Each rule is held against the first few of its frame, never against all. Rules that are apart hold in different places.
func Conflicts(all []Statement, areApart func(one, other int) bool) (edges []Edge) {
	const compared = 4
	frames := make(map[string][]claim, len(all))
	var key []byte
	for i := range all {
		s := &all[i]
		if s.Strength == "" || s.Verb < 0 || s.IsLocal {
			continue
		}
		for _, byValue := range [...]bool{false, true} {
			var c claim
			var ok bool
			if key, c, ok = frame(strconv.AppendBool(key[:0], byValue), s, byValue); !ok {
				continue
			}
			if byValue && c.side == english.Exactly && (s.Strength == english.May || slices.Contains(additive, s.At(s.Predicate).Single)) {
				continue
			}
			c.statement = i
			earlier := frames[string(key)]
			for _, other := range earlier {
				o := &all[other.statement]
				// What should not be done still may be, and a wish may be stricter than a duty.
				isSoft := s.Strength != o.Strength && s.Strength != english.Must && o.Strength != english.Must || byValue && s.Strength != o.Strength && c.side == other.side && c.side != english.Exactly
				isApart := s.Condition != o.Condition && s.Condition != 0 && o.Condition != 0
				isOpposed := byValue && c.excludes(other) && (s.List == 0 || s.List != o.List) ||
					!byValue && c.negated != other.negated
				if isOpposed && !isSoft && !isApart && !areApart(i, other.statement) {
					edges = append(edges, Edge{i, other.statement, graph.Conflicts})
				}
			}
			if len(earlier) < compared {
				frames[string(key)] = append(earlier, c)
			}
		}
	}
	return edges
}
