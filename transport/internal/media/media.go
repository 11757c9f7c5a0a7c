// Package media holds what Pith's HTTP ends agree on: the media types, their
// negotiation and the Pith-* headers. Every refusal is a *schemas.Error.
package media

import (
	"mime"
	"strconv"
	"strings"

	"github.com/pith/pith/schemas"
	"github.com/pith/pith/transport"
)

// Type is a form of a view, spelled as the value of Content-Type for its first version.
type Type string

// The forms in which a view travels.
const (
	JSON   Type = "application/json"
	Text   Type = "text/vnd.pith; version=1; charset=utf-8"
	Binary Type = "application/vnd.pith; version=1"
)

// Problem is the Content-Type of an error.
const Problem = "application/problem+json"

// Name returns the type without its parameters.
func (t Type) Name() string {
	name, _, _ := strings.Cut(string(t), ";")
	return name
}

// Encoding returns the encoding of a projection's type, and "" for JSON.
func (t Type) Encoding() schemas.Encoding {
	switch t {
	case Text:
		return schemas.Text
	case Binary:
		return schemas.Binary
	default:
		return ""
	}
}

// Choice is a type, and the newest version of it that a body may have. Each version
// extends the one before, so a body may well be of an earlier one.
type Choice struct {
	Type Type
	// MaxVersion is 0 for JSON.
	MaxVersion int
}

// String returns the value of Content-Type.
func (c Choice) String() string {
	if c.MaxVersion <= schemas.FirstVersion {
		return string(c.Type)
	}
	return strings.Replace(string(c.Type), "version=1", "version="+strconv.Itoa(c.MaxVersion), 1)
}

// Readable returns the elements of Accept that ask for t in any version that this release
// reads. Each is named, since a peer of an earlier release skips those that it does not know.
func (t Type) Readable() string {
	var elements []string
	for _, offer := range transport.Offers(t.Encoding(), t.Encoding().NewestRead()) {
		elements = append(elements, Choice{t, offer.Version}.String())
	}
	return strings.Join(elements, ", ")
}

// Writable lists the choices that this release has for types, the earliest version of each first.
func Writable(types ...Type) []Choice {
	var choices []Choice
	for _, t := range types {
		if t.Encoding() == "" {
			choices = append(choices, Choice{Type: t})
		}
		for version := schemas.FirstVersion; version <= t.Encoding().NewestWritten(); version++ {
			choices = append(choices, Choice{t, version})
		}
	}
	return choices
}

// ParseContentType reads the value of Content-Type. Any application/*+json is
// JSON. The version of a projection may be left out, since its bytes state it.
//
// The refusals are [schemas.CodeUnknownVersion] and [schemas.CodeUnknownMediaType].
func ParseContentType(value string) (Type, error) {
	name, params, err := mime.ParseMediaType(value)
	if err == nil && isJSON(name) {
		return JSON, nil
	}
	for _, t := range []Type{Text, Binary} {
		if err != nil || name != t.Name() {
			continue
		}
		newest := t.Encoding().NewestRead()
		if version, given := params["version"]; given && !isVersionUpTo(newest, version) {
			return "", schemas.Errorf(schemas.CodeUnknownVersion,
				"%s has version %.40q, and this release knows none after %d", name, version, newest)
		}
		if charset, given := params["charset"]; !given || isUTF8(charset) {
			return t, nil
		}
	}
	return "", schemas.Errorf(schemas.CodeUnknownMediaType, "the Content-Type %.120q is none of %s", value, list([]Type{JSON, Text, Binary}))
}

func isJSON(name string) bool {
	return name == string(JSON) || strings.HasPrefix(name, "application/") && strings.HasSuffix(name, "+json")
}

func isVersionUpTo(newest int, text string) bool {
	version, _ := strconv.Atoi(text)
	return schemas.FirstVersion <= version && version <= newest && strconv.Itoa(version) == text
}

func isUTF8(charset string) bool {
	return strings.EqualFold(charset, "utf-8") || strings.EqualFold(charset, "utf8")
}

func list(types []Type) string {
	var names []string
	for _, choice := range Writable(types...) {
		names = append(names, choice.String())
	}
	return strings.Join(names, ", ")
}
