package replay

import (
	"bytes"

	"github.com/pith/pith/replay/internal/text"
	"github.com/pith/pith/schemas"
)

// nearMiss says what data is, given that it is not a projection.
func nearMiss(data []byte) error {
	for _, format := range [...]struct{ name, magic string }{{"gzip", "\x1f\x8b"}, {"zstd", "\x28\xb5\x2f\xfd"}} {
		if bytes.HasPrefix(data, []byte(format.magic)) {
			return &schemas.Error{Code: schemas.CodeCompressed, Cause: "the input is compressed with " + format.name + "; decompress it first"}
		}
	}
	if bytes.HasPrefix(data, []byte(schemas.DictionaryMagic)) {
		return schemas.Errorf(schemas.CodeNotProjection, "the input is a dictionary, not a projection; its SHA-256 starts with its ID")
	}
	plain, err := text.ToUTF8(data)
	if err != nil {
		return err
	}
	start := bytes.TrimLeft(bytes.TrimPrefix(plain, []byte("\ufeff")), " \t\r\n")
	code, cause := schemas.CodeNotProjection, `the input is not a projection, which starts with "pith" and a version`
	switch {
	case len(start) == 0:
		code, cause = schemas.CodeEmptyInput, "the input is empty"
	case bytes.HasPrefix(start, []byte("```")), bytes.HasPrefix(start, []byte("~~~")):
		code, cause = schemas.CodeMarkdownFence, "the input starts with a Markdown fence; remove the fence lines"
	case text.Recognize(start):
		cause = "whitespace stands before the projection's header; remove it"
	case text.RecognizeKey(start):
		cause = "the input is the key of a detached text, not the text itself"
	case text.FindSeal(start[:min(len(start), 32)]) == 0:
		code, cause = schemas.CodeMissingText, "the input is a later text of a conversation, which replays only after the earlier ones"
	case looksLikeJSON(start):
		cause = "the input looks like JSON, not a projection; it needs no decoding"
	}
	return &schemas.Error{Code: code, Cause: cause, Line: 1, Column: 1}
}

func looksLikeJSON(start []byte) bool {
	switch string(bytes.TrimSpace(start)) {
	case "true", "false", "null":
		return true
	}
	return bytes.ContainsAny(start[:1], `{["`) || len(bytes.TrimLeft(start, "0123456789+-.eE \t\r\n")) == 0
}
