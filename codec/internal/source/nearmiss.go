package source

import (
	"bytes"
	"fmt"
	"unicode/utf8"

	"github.com/pith/pith/codec/internal/lex"
	"github.com/pith/pith/schemas"
)

const isProjection = "this is a projection, not JSON; decode it first"

// wrongFile recognises by their first bytes files that are not JSON text at all.
func wrongFile(view []byte) (schemas.Code, string) {
	starts := func(magic string) bool { return bytes.HasPrefix(view, []byte(magic)) }
	switch {
	case starts("\x89PTH"), starts(schemas.StreamMagic):
		return schemas.CodeIsProjection, isProjection
	case starts(schemas.DictionaryMagic):
		return schemas.CodeNotUnicode, "this is a dictionary, not JSON"
	case starts("SPXCPJ"), starts("SEMAPRAX-MODEL-TEXT "):
		return schemas.CodeIsProjection, "this is a Semaprax projection, not JSON; decode it first"
	case starts("\x1f\x8b"):
		return schemas.CodeCompressed, "this is gzip data, not JSON; decompress it first"
	case starts("\x28\xb5\x2f\xfd"):
		return schemas.CodeCompressed, "this is zstd data, not JSON; decompress it first"
	case starts("\xff\xfe\x00\x00"), starts("\x00\x00\xfe\xff"):
		return schemas.CodeNotUnicode, "this is UTF-32; save the file as UTF-8"
	case len(view) >= 4 && (view[0] == 0) != (view[1] == 0) && (view[0]|view[2] == 0 || view[1]|view[3] == 0):
		return schemas.CodeNotUnicode, "this looks like UTF-16 without a byte order mark; save the file as UTF-8"
	}
	return "", ""
}

// unexpected explains why rest, which is not empty, is not what was wanted.
func unexpected(rest []byte, wanted string, first bool) (schemas.Code, string) {
	starts := func(words ...string) bool {
		for _, word := range words {
			if bytes.HasPrefix(rest, []byte(word)) {
				return true
			}
		}
		return false
	}
	switch {
	case first && starts("pith") && len(rest) > 4 && lex.IsDigit(rest[4]):
		return schemas.CodeIsProjection, isProjection
	case starts("```", "~~~"):
		return schemas.CodeMarkdownFence, "this is a Markdown code fence; remove it"
	case starts("//", "/*", "#"):
		return schemas.CodeJSONComment, "JSON has no comments; remove this one"
	case starts("'"):
		return schemas.CodeJSONSingleQuote, "JSON strings take double quotes, not single ones"
	case starts("NaN", "-NaN", "nan", "Inf", "-Inf", "+Inf"):
		return schemas.CodeJSONNotFinite, "JSON has no NaN or Infinity; write null or a string"
	case starts("True", "False", "None"):
		return schemas.CodeJSONSyntax, "JSON spells its literals true, false and null"
	}
	r, _ := utf8.DecodeRune(rest)
	return schemas.CodeJSONSyntax, fmt.Sprintf("expected %s, found %q", wanted, r)
}
