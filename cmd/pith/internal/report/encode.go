// Package report words what the commands tell the user about their work.
package report

import (
	"bytes"
	"fmt"

	"github.com/pith/pith/codec"
	"github.com/pith/pith/internal/checked"
	"github.com/pith/pith/internal/input"
	"github.com/pith/pith/internal/table"
	"github.com/pith/pith/internal/tokens"
	"github.com/pith/pith/replay"
	"github.com/pith/pith/schemas"
)

// Stats compares a projection with its input and with that input minified.
func Stats(original, projection []byte, limits schemas.Limits, tokenizer string) (string, error) {
	counter, err := tokens.Load(tokenizer)
	if err != nil {
		return "", err
	}
	text, err := input.Text(original)
	if err != nil {
		return "", err
	}
	minified, err := codec.Minify(original, limits)
	if err != nil {
		return "", err
	}
	before, plain, after := counter.Count(text), counter.Count(minified), counter.Count(projection)
	stats := table.Format([][]string{
		{"", "bytes", "tokens"},
		{"input", table.Count(len(original)), table.Count(before)},
		{"minified", table.Count(len(minified)), table.Count(plain)},
		{"projection", table.Count(len(projection)), table.Count(after)},
	})
	stats += fmt.Sprintf("The projection costs %s of the input's tokens and %s of minified JSON's (%s).\n",
		percent(after, before), percent(after, plain), tokenizer)
	const advice = "it is too small, or repeats too little, to pay for the header and legend."
	if after > before {
		stats += "This input grew: " + advice + " Send the JSON instead.\n"
	} else if after > plain {
		stats += "Minified JSON is cheaper for this input: " + advice + "\n"
	}
	return stats, nil
}

func percent(part, whole int) string {
	return fmt.Sprintf("%.1f%%", 100*float64(part)/float64(whole))
}

// LayoutNote returns advice if the layout exceptions take more than 2% of a
// text projection, and otherwise "".
func LayoutNote(result checked.Result, limits schemas.Limits) (string, error) {
	costly := func(part []byte) bool { return len(part) > len(result.Projection)/50 }

	// Inspecting means a second replay, which a look at the last line mostly saves.
	text := bytes.TrimRight(result.Projection, "\n")
	last := result.Projection[bytes.LastIndexByte(text, '\n')+1:]
	if result.Header.Encoding != schemas.Text || !bytes.HasPrefix(last, []byte("layout ")) || !costly(last) {
		return "", nil
	}
	_, parts, err := replay.Inspect(result.Projection, replay.Options{Limits: limits})
	if err != nil {
		return "", err
	}
	for _, part := range parts {
		if part.Name == "layout" && costly(part.Data) {
			return fmt.Sprintf("pith: note: irregular whitespace or escapes take %s of this text; --minify drops them, and decode then gives minified JSON\n",
				percent(len(part.Data), len(result.Projection))), nil
		}
	}
	return "", nil
}
