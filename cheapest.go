package pith

import "github.com/pith/pith/schemas"

// Counter counts the tokens of a text. Package codec/tokens has the usual ones.
type Counter interface {
	Count(text []byte) int
}

// Cheapest returns the self-contained text that gives a model a view for the
// fewest tokens, and their number. That is the view itself unless a projection is cheaper.
func Cheapest(view []byte, counter Counter, limits schemas.Limits) (text []byte, tokens int, err error) {
	result, err := Encode(view, Options{Limits: limits})
	if err != nil {
		return nil, 0, err
	}
	plain, projected := counter.Count(view), counter.Count(result.Projection)
	if projected < plain {
		return result.Projection, projected, nil
	}
	return view, plain, nil
}
