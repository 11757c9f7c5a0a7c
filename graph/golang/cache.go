package golang

import (
	"context"

	"github.com/pith/pith/graph"
)

func (q *query) load(ctx context.Context, _ string) (*graph.Graph, error) {
	if len(q.patterns) == 0 {
		return &graph.Graph{}, nil
	}
	l, err := q.list(ctx)
	if err != nil {
		return nil, err
	}
	return q.parse(ctx, l).graph(ctx)
}
