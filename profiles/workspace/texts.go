package workspace

import (
	"container/list"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/pith/pith/replay"
	"github.com/pith/pith/schemas"
)

// TextIDDigits is the length of the shortest ID of a text.
const TextIDDigits = 32

const textRoom = 32 << 20

// SharedTexts is where several processes keep their texts. Package transport/cache has one.
type SharedTexts interface {
	// PutText keeps a text that replays to a view with this header.
	PutText(ctx context.Context, text []byte, header schemas.Header) error
	// Text returns the text with an ID, or refuses with [schemas.CodeUnknownText].
	// view is the digest of its view in hex, or empty if the caller does not know it.
	Text(ctx context.Context, id, view string, limits schemas.Limits) ([]byte, error)
}

// Texts remembers the texts that were shown, since a handle means something only
// in the very text that showed it. It is safe for concurrent use.
//
// A text's ID is the SHA-256 of its bytes in hex, or the first [TextIDDigits] of
// that. The digest in its header would not do: it does not cover the choice of handles.
type Texts struct {
	shared SharedTexts

	mu   sync.Mutex
	room int
	// order has the most recently used text in front.
	order list.List
	byID  map[string]*list.Element
}

type keptText struct {
	id   string
	text []byte
	view schemas.Digest
}

// NewTexts returns a store that keeps texts in shared. If that is nil, or cannot take a
// text, the text is kept in memory, among the 32 MiB that were used last.
func NewTexts(shared SharedTexts) *Texts {
	return &Texts{shared: shared, room: textRoom, byID: map[string]*list.Element{}}
}

// Keep remembers a text, which the caller must not change afterwards, and returns its whole ID.
func (t *Texts) Keep(ctx context.Context, text []byte, header schemas.Header) (id string) {
	hash := sha256.Sum256(text)
	id = hex.EncodeToString(hash[:])
	if t.shared != nil && t.shared.PutText(ctx, text, header) == nil {
		return id
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if kept := t.byID[id[:TextIDDigits]]; kept != nil {
		t.order.MoveToFront(kept)
		return id
	}
	t.byID[id[:TextIDDigits]] = t.order.PushFront(keptText{id, text, header.Digest})
	t.room -= cap(text)
	for t.room < 0 {
		t.drop(t.order.Back())
	}
	return id
}

// Forget drops the texts of a view that are kept in memory. It takes the digest in hex, or its start.
func (t *Texts) Forget(digits string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, element := range t.byID {
		if strings.HasPrefix(element.Value.(keptText).view.String(), digits) {
			t.drop(element)
		}
	}
}

func (t *Texts) drop(element *list.Element) {
	kept := t.order.Remove(element).(keptText)
	delete(t.byID, kept.id[:TextIDDigits])
	t.room += cap(kept.text)
}

// Find is [SharedTexts.Text] for all that was kept.
func (t *Texts) Find(ctx context.Context, id, view string, limits schemas.Limits) ([]byte, error) {
	if text := t.recall(id); text != nil {
		return text, nil
	}
	if t.shared == nil {
		return nil, schemas.Errorf(schemas.CodeUnknownText, "no text %.80q is kept", id)
	}
	return t.shared.Text(ctx, id, view, limits)
}

func (t *Texts) recall(id string) []byte {
	t.mu.Lock()
	defer t.mu.Unlock()
	element := t.byID[id[:min(len(id), TextIDDigits)]]
	if element == nil || !strings.HasPrefix(element.Value.(keptText).id, id) {
		return nil
	}
	t.order.MoveToFront(element)
	return element.Value.(keptText).text
}

// Resolve is [replay.Resolve] for a reader who wants the value itself: it gives a
// string without its quotes, and anything else as JSON.
func Resolve(text []byte, handle string, opts replay.Options) ([]byte, error) {
	value, err := replay.Resolve(text, handle, opts)
	if err != nil {
		return nil, err
	}
	// A string with a lone surrogate fails too, as UTF-8 cannot hold it.
	if plain, notPlain := jsontext.AppendUnquote(nil, value); notPlain == nil {
		return plain, nil
	}
	return value, nil
}
