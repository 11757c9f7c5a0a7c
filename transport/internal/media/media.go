// Package media holds what Pith's HTTP ends agree on: the media types, their
// negotiation and the Pith-* headers. Every refusal is a *schemas.Error.
package media

import (
	"mime"
	"strconv"
	"strings"

	"github.com/pith/pith/schemas"
)

// Type is a form of a view, spelled as the value of Content-Type.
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
		if version, given := params["version"]; given && !isOurVersion(version) {
			return "", schemas.Errorf(schemas.CodeUnknownVersion, "%s has version %.40q, and this release knows only %d", name, version, schemas.Version)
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

func isOurVersion(version string) bool { return version == strconv.Itoa(schemas.Version) }

func isUTF8(charset string) bool {
	return strings.EqualFold(charset, "utf-8") || strings.EqualFold(charset, "utf8")
}

func list(types []Type) string {
	names := make([]string, len(types))
	for i, t := range types {
		names[i] = string(t)
	}
	return strings.Join(names, ", ")
}
