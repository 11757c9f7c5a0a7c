package mcp

import (
	"container/list"
	"context"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/pith/pith/schemas"
	"github.com/pith/pith/transport/cache"
)

const (
	keptBytes    = 32 << 20
	maxTextBytes = 4 << 20
	textIDDigits = 32
)

var textBinding = schemas.Binding{Profile: "mcp-text"}

// wrap makes a view of a text, as one JSON string. That view's digest is a hash of the text's
// bytes, which the text's own digest is not: it does not cover the choice of handles.
func wrap(text []byte) (view []byte, digest schemas.Digest, id string) {
	// A projection that has been replayed is UTF-8.
	view, _ = jsontext.AppendQuote(nil, text)
	digest = schemas.Sum(textBinding, view)
	return view, digest, digest.String()[:textIDDigits]
}

// texts remembers the projections that were shown, and forgets the least recently used.
type texts struct {
	shared *cache.Cache

	mu    sync.Mutex
	room  int
	order list.List
	byID  map[string]*list.Element
}

type keptText struct {
	id   string
	text []byte
}

func newTexts(shared *cache.Cache, room int) *texts {
	return &texts{shared: shared, room: room, byID: map[string]*list.Element{}}
}

func (t *texts) put(ctx context.Context, text []byte) (id string) {
	view, digest, id := wrap(text)
	if t.shared != nil {
		// Projecting goes on without the cache; this server can still resolve.
		_ = t.shared.Put(ctx, cache.Key{Digest: digest}, textBinding, view)
	}
	if t.recall(id) != nil {
		return id
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.byID[id] == nil {
		t.byID[id], t.room = t.order.PushFront(keptText{id, text}), t.room-cap(text)
	}
	for t.room < 0 {
		oldest := t.order.Remove(t.order.Back()).(keptText)
		delete(t.byID, oldest.id)
		t.room += cap(oldest.text)
	}
	return id
}

func (t *texts) recall(id string) []byte {
	t.mu.Lock()
	defer t.mu.Unlock()
	kept := t.byID[id]
	if kept == nil {
		return nil
	}
	t.order.MoveToFront(kept)
	return kept.Value.(keptText).text
}

// get returns nil unless it has the very bytes that id names.
func (t *texts) get(ctx context.Context, id string) []byte {
	if text := t.recall(id); text != nil || t.shared == nil {
		return text
	}
	digest, err := t.shared.Complete(ctx, id)
	if err != nil {
		return nil
	}
	// Any stored view can be named, so its size is checked before it is read.
	entry, err := t.shared.Get(ctx, cache.Key{Digest: digest}, cache.GetOptions{Alloc: func(size int) ([]byte, error) {
		if size > maxTextBytes {
			return nil, schemas.Errorf(schemas.CodeViewTooLarge, "no result is that long")
		}
		return make([]byte, size), nil
	}})
	if err != nil || entry.Binding != textBinding {
		return nil
	}
	text, err := jsontext.AppendUnquote(nil, entry.Body)
	if err != nil {
		return nil
	}
	return text
}
