package media

import (
	"cmp"
	"iter"
	"mime"
	"slices"
	"strconv"
	"strings"

	"github.com/pith/pith/schemas"
	"github.com/pith/pith/transport"
)

// Negotiate chooses among offers by the lines of an Accept header, as in
// r.Header.Values("Accept"). The highest q-value wins, then a type that is named
// over one that a wildcard admits. Among named types [transport.Negotiate] chooses;
// among the rest the first offer wins, which is also the choice if there is no header.
//
// A version after the first is chosen only if Accept names it: whoever names none
// may be a program that was written before there was another.
//
// A refusal lists the offers. Its code is [schemas.CodeUnknownVersion] if an
// offer was asked for in another version, and else [schemas.CodeNoCommonOffer].
func Negotiate(accept []string, offers ...Type) (Choice, error) {
	ours := Writable(offers...)
	var liked []Choice
	var best match
	for _, choice := range ours {
		m := matchOfChoice(accept, choice)
		m.precision = min(m.precision, named)
		switch order := m.compare(best); {
		case m.quality == 0 || order < 0:
		case order > 0:
			liked, best = append(liked[:0], choice), m
		default:
			liked = append(liked, choice)
		}
	}
	if len(liked) > 1 && best.precision == named {
		offer, err := transport.Negotiate(asOffers(ours), asOffers(liked))
		return liked[max(slices.Index(asOffers(liked), offer), 0)], err
	}
	if len(liked) > 0 {
		return liked[0], nil
	}
	for r := range ranges(accept) {
		if slices.ContainsFunc(offers, r.wantsOtherVersionOf) {
			return Choice{}, schemas.Errorf(schemas.CodeUnknownVersion, "Accept asks for %s in version %.40q; on offer: %s", r.name, r.params["version"], list(offers))
		}
	}
	return Choice{}, schemas.Errorf(schemas.CodeNoCommonOffer, "Accept admits nothing that is on offer: %s", list(offers))
}

// asOffers gives JSON an offer without an encoding, which is never preferred.
func asOffers(choices []Choice) []transport.Offer {
	offers := make([]transport.Offer, len(choices))
	for i, choice := range choices {
		offers[i] = transport.Offer{Version: choice.MaxVersion, Encoding: choice.Type.Encoding()}
	}
	return offers
}

// Asks reports whether Accept allows t by name, not just by a wildcard.
func Asks(accept []string, t Type) bool {
	m := matchOf(accept, t)
	return m.precision >= named && m.quality > 0
}

// Prefers reports whether Accept asks for t and ranks it no lower than other,
// which is any value of Content-Type.
func Prefers(accept []string, t, other Type) bool {
	return Asks(accept, t) && matchOf(accept, t).quality >= matchOf(accept, other).quality
}

// Admits reports whether Accept allows t, by name or by a wildcard.
func Admits(accept []string, t Type) bool { return matchOf(accept, t).quality > 0 }

// Names reports whether Accept mentions t at all, in any version and with any q-value.
func Names(accept []string, t Type) bool {
	for r := range ranges(accept) {
		if r.name == t.Name() {
			return true
		}
	}
	return false
}

// WantsJSON reports whether Accept is absent or gives q=1 to some type of JSON.
func WantsJSON(accept []string) bool {
	for r := range ranges(accept) {
		if r.quality == fullQuality && isJSON(r.name) {
			return true
		}
	}
	return matchOf(accept, JSON).quality == fullQuality
}

// Without returns the elements of Accept that do not mention t.
func Without(accept []string, t Type) []string {
	return slices.DeleteFunc(slices.Collect(Elements(accept)), func(element string) bool {
		r, _ := parseRange(element)
		return r.name == t.Name()
	})
}

// How precisely a range describes a type. Each parameter adds one to named.
const (
	unmatched = iota
	anyType
	anySubtype
	named
)

// fullQuality is q=1, in thousandths.
const fullQuality = 1000

type match struct{ precision, quality int }

func (m match) compare(other match) int {
	return cmp.Or(cmp.Compare(m.quality, other.quality), cmp.Compare(m.precision, other.precision))
}

// matchOf returns the match of the version of t that Accept likes best.
func matchOf(accept []string, t Type) match {
	var best match
	for _, choice := range Writable(t) {
		if m := matchOfChoice(accept, choice); m.compare(best) > 0 {
			best = m
		}
	}
	return best
}

// matchOfChoice applies the most precise range that describes a choice (RFC 9110, 12.5.1).
func matchOfChoice(accept []string, choice Choice) match {
	if !slices.ContainsFunc(accept, func(line string) bool { return strings.Trim(line, " \t,") != "" }) {
		return match{anyType, fullQuality}
	}
	var best match
	for r := range ranges(accept) {
		if precision := r.precisionFor(choice); precision > best.precision {
			best = match{precision, r.quality}
		}
	}
	return best
}

type mediaRange struct {
	name    string
	params  map[string]string // without q
	quality int
}

func (r mediaRange) precisionFor(choice Choice) int {
	t := choice.Type
	name := strings.ToLower(strings.TrimSpace(t.Name()))
	precision := named + len(r.params)
	switch {
	case r.name == name:
	case r.name == "*/*":
		precision = anyType
	case strings.HasSuffix(r.name, "/*") && strings.HasPrefix(name, strings.TrimSuffix(r.name, "*")):
		precision = anySubtype
	default:
		return unmatched
	}
	// JSON has no parameters, though clients often send a charset.
	if t.Encoding() == "" {
		return min(precision, named)
	}
	if _, given := r.params["version"]; !given && choice.MaxVersion > schemas.FirstVersion {
		return unmatched
	}
	for key, value := range r.params {
		known := key == "version" && value == strconv.Itoa(choice.MaxVersion) || key == "charset" && isUTF8(value) ||
			key == dictionaryParameter && choice.MaxVersion > schemas.FirstVersion && r.quality > 0
		if !known {
			return unmatched
		}
	}
	return precision
}

func (r mediaRange) wantsOtherVersionOf(t Type) bool {
	version, given := r.params["version"]
	isOurs := isVersionUpTo(t.Encoding().NewestWritten(), version)
	return given && !isOurs && r.quality > 0 && t.Encoding() != "" && r.name == t.Name()
}

// mostRanges bounds the work that one header can cause.
const mostRanges = 128

// ranges yields the well-formed elements of Accept.
func ranges(accept []string) iter.Seq[mediaRange] {
	return func(yield func(mediaRange) bool) {
		count := 0
		for element := range Elements(accept) {
			if count++; count > mostRanges {
				return
			}
			if r, ok := parseRange(element); ok && !yield(r) {
				return
			}
		}
	}
}

func parseRange(element string) (mediaRange, bool) {
	// The usual cases, without allocating.
	switch element {
	case "*/*", string(JSON):
		return mediaRange{name: element, quality: fullQuality}, true
	case string(Binary):
		return mediaRange{Binary.Name(), onlyFirstVersion, fullQuality}, true
	}
	name, params, err := mime.ParseMediaType(element)
	if err != nil {
		return mediaRange{}, false
	}
	r := mediaRange{name, params, fullQuality}
	q, given := params["q"]
	if !given {
		return r, true
	}
	delete(params, "q")
	// Wider than the grammar, because Java sends q=.2.
	quality, err := strconv.ParseFloat(q, 64)
	r.quality = int(quality*fullQuality + 0.5)
	return r, err == nil && quality <= 1 && strings.Trim(q, "0123456789.") == ""
}

var onlyFirstVersion = map[string]string{"version": strconv.Itoa(schemas.FirstVersion)}

// Elements yields the trimmed, non-empty members of a header that is a list.
// A comma within quotes separates nothing.
func Elements(lines []string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, line := range lines {
			for line != "" {
				end := elementEnd(line)
				if element := strings.Trim(line[:end], " \t"); element != "" && !yield(element) {
					return
				}
				line = line[min(end+1, len(line)):]
			}
		}
	}
}

// Lists reports whether a header's lines have an element, in any case.
func Lists(lines []string, word string) bool {
	for element := range Elements(lines) {
		if strings.EqualFold(element, word) {
			return true
		}
	}
	return false
}

func elementEnd(line string) int {
	quoted := false
	for i := 0; i < len(line); i++ {
		switch c := line[i]; {
		case c == '"':
			quoted = !quoted
		case c == '\\' && quoted:
			i++
		case c == ',' && !quoted:
			return i
		}
	}
	return len(line)
}
