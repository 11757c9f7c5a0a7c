package mcp

import (
	"bytes"
	"context"

	"github.com/pith/pith/profiles/workspace"
	"github.com/pith/pith/replay"
	"github.com/pith/pith/transport/internal/paging"
)

// firstPage cuts a view that no selection can fit into a budget.
func (s *Server) firstPage(ctx context.Context, view []byte, budget int) ([]string, error) {
	counter, err := s.counter()
	if err != nil {
		return nil, err
	}
	view = bytes.TrimSpace(view)
	pages, err := s.pages.Paginate(
		paging.Result{Items: []paging.Item{{Text: view, IsJSON: true}}, Original: [][]byte{view}},
		paging.Options{Counter: counter, MaxTokens: max(budget-noteTokens, paging.LeastTokens), Limits: s.opts.Limits},
	)
	if err != nil {
		return nil, err
	}
	return s.blocksOf(ctx, pages[0]), nil
}

func (s *Server) more(ctx context.Context, request paging.Request) ([]string, error) {
	page, err := s.pages.More(request)
	if err != nil {
		return nil, err
	}
	return s.blocksOf(ctx, page), nil
}

// blocksOf gives each projection of a page its text_id, so that its handles resolve.
func (s *Server) blocksOf(ctx context.Context, page paging.Page) (blocks []string) {
	for _, item := range page.Items {
		blocks = append(blocks, string(item.Text))
		if _, header, err := replay.Decode(item.Text, replay.Options{Limits: s.opts.Limits}); err == nil {
			blocks = append(blocks, "text_id="+s.opts.Texts.Keep(ctx, item.Text, header)[:workspace.TextIDDigits])
		}
	}
	if page.Note != "" {
		blocks = append(blocks, page.Note)
	}
	return blocks
}
