package proxy

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/pith/pith"
	"github.com/pith/pith/internal/splice"
	"github.com/pith/pith/schemas"
	"github.com/pith/pith/transport/internal/paging"
)

// firstPage cuts a result into pages, and returns the first with the tokens of all.
func (s *session) firstPage(blocks []block, counter pith.Counter) (first paging.Page, total int, ok bool) {
	var result paging.Result
	var forUser []paging.Item
	for _, run := range runs(blocks) {
		// The user must not depend on the model to fetch a later page.
		if !isForModel(splice.Object(run[0].raw)) {
			forUser = append(forUser, s.itemsOf(run)...)
			continue
		}
		result.Items = append(result.Items, s.itemsOf(run)...)
	}
	for _, b := range blocks {
		if b.frame != nil {
			result.Original = append(result.Original, b.text)
		}
	}
	pages, err := s.pages.Paginate(result, paging.Options{Counter: counter, MaxTokens: s.opts.MaxTokens, Limits: s.opts.Limits})
	if err != nil {
		return paging.Page{}, 0, false
	}
	for _, page := range pages {
		total += page.Tokens
	}
	first = pages[0]
	first.Items = slices.Concat(first.Items, forUser)
	return first, total, true
}

// itemsOf gives several values in a row as one array, so that a pointer can name each.
func (s *session) itemsOf(run []block) (items []paging.Item) {
	first := run[0]
	if first.frame == nil {
		// The clone lets the rest of the line go.
		return []paging.Item{{Block: bytes.Clone(first.raw)}}
	}
	if len(run) > 1 {
		var records [][]byte
		for _, b := range run {
			records = append(records, b.segments[0].Minified(s.opts.Limits))
		}
		return []paging.Item{{Text: splice.ArrayOf(records...), IsJSON: true, Block: first.frame}}
	}
	for _, segment := range first.segments {
		text := segment.Minified(s.opts.Limits)
		if segment.Values > 1 {
			text = splice.ArrayOf(bytes.Split(text, []byte("\n"))...)
		}
		items = append(items, paging.Item{Text: text, IsJSON: segment.Values > 0, Block: first.frame})
	}
	return items
}

// show returns a page as the content of a result.
func (s *session) show(page paging.Page) []byte {
	var blocks [][]byte
	for _, item := range page.Items {
		if item.IsJSON && isProjection(item.Text) {
			s.guard.noteShown(item.Text, s.opts.Limits)
		}
		switch {
		case item.Block == nil:
			blocks = append(blocks, textBlock(item.Text))
		case item.Text == nil:
			blocks = append(blocks, item.Block)
		default:
			blocks = append(blocks, fill(item.Block, item.Text))
		}
	}
	if page.Note != "" {
		blocks = append(blocks, textBlock([]byte(page.Note)))
	}
	return splice.ArrayOf(blocks...)
}

// more answers a call of pith_more, or returns nil if the cursor may be the server's own.
func (s *session) more(id, arguments []byte) []byte {
	var request paging.Request
	if json.Unmarshal(arguments, &request) != nil || request.Cursor == "" {
		return toolError(id, schemas.Errorf(schemas.CodeBadQuery, "give cursor, a string; pointer is a string too, and original true or false"))
	}
	page, err := s.pages.More(request)
	if err == nil {
		return toolAnswer(id, s.show(page), "")
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.serverPages && schemas.CodeOf(err) == schemas.CodeUnknownCursor {
		return nil
	}
	return toolError(id, err)
}

func toolError(id []byte, err error) []byte {
	return toolAnswer(id, splice.ArrayOf(textBlock([]byte(err.Error()))), `"isError":true,`)
}

func toolAnswer(id, content []byte, members string) []byte {
	// Protocols from 2026-07-28 on want resultType, and earlier ones allow it.
	return fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%s,"result":{"content":%s,%s"resultType":"complete"}}`, id, content, members)
}
