package pith

import (
	"bytes"

	"github.com/pith/pith/codec"
	"github.com/pith/pith/schemas"
)

// Counter counts the tokens of a text. Package codec/tokens has the usual ones.
type Counter interface {
	Count(text []byte) int
}

// Cheapest returns the self-contained text that gives a model some JSON for the fewest tokens, and
// their number. That is the minified JSON, or else a conversation of one text, which [Decode] reads.
func Cheapest(json []byte, counter Counter, limits schemas.Limits) (text []byte, tokens int, err error) {
	turn, err := codec.Seal(json, ConversationOptions{Limits: limits})
	if err != nil {
		return nil, 0, err
	}
	minified := bytes.TrimSuffix(turn.View, []byte("\n"))
	plain := counter.Count(minified)
	if turn.Text == nil {
		return minified, plain, nil
	}
	sealed := counter.Count(turn.Text)
	if sealed >= plain {
		return minified, plain, nil
	}
	if _, err := check(turn.Text, nil, turn.View, Options{Limits: limits}); err != nil {
		return nil, 0, err
	}
	return turn.Text, sealed, nil
}
