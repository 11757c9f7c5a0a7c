package bench

import (
	"bytes"

	"github.com/pith/pith/codec"
	"github.com/pith/pith/internal/checked"
	"github.com/pith/pith/internal/tokens"
	"github.com/pith/pith/schemas"
)

// form is one way to write a file down.
type form struct {
	name   string
	encode func(data []byte, opts Options) ([]byte, error)
}

func forms() []form {
	return []form{{"JSON", minifiedJSON}, {"Pith", textProjection}}
}

// minifiedJSON takes a sequence as one array, since most formats have no sequences.
func minifiedJSON(data []byte, opts Options) ([]byte, error) {
	minified, err := codec.Minify(data, opts.Limits)
	if err != nil {
		return nil, err
	}
	lines, isSequence := bytes.CutSuffix(minified, []byte("\n"))
	if !isSequence {
		return minified, nil
	}
	return bytes.Join([][]byte{[]byte("["), bytes.ReplaceAll(lines, []byte("\n"), []byte(",")), []byte("]")}, nil), nil
}

func textProjection(data []byte, opts Options) ([]byte, error) {
	result, err := checked.Encode(data, codec.Options{Limits: opts.Limits, Minify: !opts.KeepLayout})
	return result.Projection, err
}

var semapraxWires = [...]schemas.Encoding{schemas.SpxText, schemas.SpxModelText}

// countWires gives 0 for a wire that cannot hold the view.
func countWires(view []byte, counter *tokens.Counter, limits schemas.Limits) ([]int, error) {
	counts := make([]int, len(semapraxWires))
	for i, encoding := range semapraxWires {
		result, err := checked.Encode(view, codec.Options{Encoding: encoding, Limits: limits})
		if schemas.CodeOf(err) == schemas.CodeSelfCheck {
			return nil, err
		}
		counts[i] = counter.Count(result.Projection)
	}
	return counts, nil
}
