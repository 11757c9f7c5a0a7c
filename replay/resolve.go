package replay

import (
	"github.com/pith/pith/replay/internal/text"
	"github.com/pith/pith/schemas"
)

// Resolve returns, as canonical JSON, what a handle stands for in a text. The
// handle may have a suffix, spelled as in a text: $a.Take, $a"two words", $a/$B.
//
// A handle is no identity. Another encoding of the same view may use it for
// another value, so projection must be the very text that showed it. Resolve
// replays that text first, and opts must give its Digest and its Revision.
//
// A string that is not written as a handle is refused with
// [schemas.CodeBadHandle], and a handle that the text does not have with
// [schemas.CodeUnknownHandle].
func Resolve(projection []byte, handle string, opts Options) (json []byte, err error) {
	switch encoding, ok := Recognize(projection); {
	case opts.Digest == "":
		return nil, schemas.Errorf(schemas.CodeBadDigest, "a handle is resolved only with the digest of the text that showed it")
	case opts.Revision == nil:
		return nil, schemas.Errorf(schemas.CodeBadBinding, "a handle is resolved only with the revision of the text that showed it, even if that is empty")
	case ok && encoding != schemas.Text:
		return nil, schemas.Errorf(schemas.CodeNoHandles, "the encoding is %s, but a handle is resolved only in the Pith text that showed it", encoding)
	}
	if _, err := replay(projection, opts); err != nil {
		return nil, err
	}
	return text.Resolve(projection, opts.Key, handle, opts.Limits.Effective())
}
