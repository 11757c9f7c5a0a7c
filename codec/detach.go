package codec

import "github.com/pith/pith/schemas"

// Detach is [Encode] for a text that shows handles such as $A in place of opaque
// IDs: long hex hashes, UUIDs and the like. The IDs go into key, a small text
// file. The text is not lossless: it replays only together with that key.
//
// A view with no such ID gives an ordinary text, and a key with no entries.
func Detach(view []byte, opts Options) (text, key []byte, err error) {
	if opts.Encoding != "" && opts.Encoding != schemas.Text || opts.Base != nil {
		return nil, nil, schemas.Errorf(schemas.CodeUnknownEncoding, "only the text encoding can be detached, and it has no deltas")
	}
	w := workspaces.Get().(*workspace)
	defer w.release(view)
	src, err := w.read(view, opts)
	if err != nil {
		return nil, nil, err
	}
	text, key = w.text.Detach(src, opts.forText())
	return text, key, nil
}
