package cache

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/pith/pith/schemas"
)

// Form tells the projections of one view apart by how they were written.
type Form struct {
	Encoding schemas.Encoding
	// MaxVersion is the newest version that the projection may have.
	MaxVersion int
	NoLegend   bool
	// Base is the digest of the view that a delta needs.
	Base *schemas.Digest
	// Dictionary is the name of the one that a frame may need.
	Dictionary string
}

// String returns the value for [Key.Form].
func (f Form) String() string {
	name := string(f.Encoding)
	switch {
	case f.Encoding == schemas.Text && f.NoLegend:
		name = "text without legend"
	case f.Encoding == schemas.Binary && f.Base != nil:
		name = fmt.Sprint("delta from ", f.Base)
	}
	if f.Dictionary != "" {
		name += " with " + f.Dictionary
	}
	// Caches hold projections of the first version under names without one.
	if version := f.Encoding.Cap(f.MaxVersion); version > schemas.FirstVersion {
		name += fmt.Sprint(" up to version ", version)
	}
	return name
}

// A text is a projection whose form is its ID, the SHA-256 of its bytes in hex.
// For a reader who has only the ID, a pointer named by the ID's first half holds
// the view's digest and the whole ID.
const pointerBytes = 2 * sha256.Size

func pointerName(id string) string {
	return Key{Digest: sha256.Sum256([]byte(id[:halfDigits])), Form: "text pointer"}.name()
}

// PutText keeps a text that was shown, under its ID.
func (c *Cache) PutText(ctx context.Context, text []byte, header schemas.Header) error {
	hash := sha256.Sum256(text)
	id := hex.EncodeToString(hash[:])
	if err := c.Put(ctx, Key{Digest: header.Digest, Form: id}, header.Binding, text); err != nil {
		return err
	}
	return explain(c.store.put(ctx, pointerName(id), append(header.Digest[:], hash[:]...), time.Time{}))
}

// Text returns the text whose SHA-256 in hex is id, or starts with its 32 digits. It never
// encodes: only those very bytes will do. view is the digest of the text's view, as for
// [Cache.Complete], or empty. A miss is [schemas.CodeUnknownText].
func (c *Cache) Text(ctx context.Context, id, view string, limits schemas.Limits) ([]byte, error) {
	unknown := schemas.Errorf(schemas.CodeUnknownText, "the cache has no text %.80q", id)
	if _, err := hex.DecodeString(id); err != nil || len(id) != halfDigits && len(id) != 2*halfDigits {
		return nil, unknown
	}
	keys, err := c.textKeys(ctx, id, view)
	if err != nil {
		return nil, err
	}
	// Layout can make a projection larger than its view.
	opts := GetOptions{Limits: limits, Alloc: allocUpTo(2*int64(limits.Effective().ViewBytes) + 128<<10)}
	for _, key := range keys {
		entry, err := c.Get(ctx, key, opts)
		if err == nil && strings.HasPrefix(hex.EncodeToString(entry.Hash[:]), id) {
			return entry.Body, nil
		}
		if err != nil && schemas.CodeOf(err) != schemas.CodeUnknownView {
			return nil, err
		}
	}
	if text := c.wrappedText(ctx, id, opts); text != nil {
		return text, nil
	}
	return nil, unknown
}

// textKeys lists the entries that may hold a text.
func (c *Cache) textKeys(ctx context.Context, id, view string) (keys []Key, err error) {
	pointer, err := c.store.get(ctx, pointerName(id), allocUpTo(pointerBytes))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, explain(err)
	}
	if len(pointer) == pointerBytes {
		keys = append(keys, Key{Digest: schemas.Digest(pointer), Form: hex.EncodeToString(pointer[sha256.Size:])})
	}
	if view == "" {
		return keys, nil
	}
	digest, err := c.Complete(ctx, view)
	if schemas.CodeOf(err) == schemas.CodeUnknownView {
		return keys, nil
	}
	if err != nil {
		return nil, err
	}
	keys = append(keys, Key{Digest: digest, Form: id})
	for version := schemas.FirstVersion; version <= schemas.Text.NewestWritten(); version++ {
		for _, noLegend := range []bool{false, true} {
			form := Form{Encoding: schemas.Text, MaxVersion: version, NoLegend: noLegend}
			keys = append(keys, Key{Digest: digest, Form: form.String()})
		}
	}
	return keys, nil
}

// wrappedText reads a text as the first release stored those of the MCP tools:
// a view of one JSON string, whose digest is the text's ID.
func (c *Cache) wrappedText(ctx context.Context, id string, opts GetOptions) []byte {
	digest, err := c.Complete(ctx, id)
	if err != nil {
		return nil
	}
	entry, err := c.Get(ctx, Key{Digest: digest}, opts)
	if err != nil || entry.Binding != (schemas.Binding{Profile: "mcp-text"}) {
		return nil
	}
	text, err := jsontext.AppendUnquote(nil, entry.Body)
	if err != nil {
		return nil
	}
	return text
}

// allocUpTo takes a larger entry for a miss.
func allocUpTo(most int64) func(int) ([]byte, error) {
	return func(size int) ([]byte, error) {
		if int64(size) > most {
			return nil, fs.ErrNotExist
		}
		return make([]byte, size), nil
	}
}
