// Package report words what the commands tell the user about their work.
package report

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/pith/pith"
	"github.com/pith/pith/codec"
	"github.com/pith/pith/codec/tokens"
	"github.com/pith/pith/internal/input"
	"github.com/pith/pith/internal/table"
	"github.com/pith/pith/replay"
	"github.com/pith/pith/schemas"
)

// IsBinary tells whether an encoding is not text, so that it has no tokens.
func IsBinary(encoding schemas.Encoding) bool {
	return encoding == schemas.Binary || encoding == schemas.SpxBinary
}

// BindingWarning returns a warning if a projection's binding was protected
// neither by its digest nor by the caller's expectations, and otherwise "".
func BindingWarning(encoding schemas.Encoding, expected replay.Options) string {
	if encoding == schemas.Text || encoding == schemas.Binary {
		return ""
	}
	var missing []string
	for i, value := range [...]*string{expected.Profile, expected.Root, expected.Revision} {
		if value == nil {
			missing = append(missing, [...]string{"--profile", "--root", "--revision"}[i])
		}
	}
	if missing == nil {
		return ""
	}
	return "pith: warning: a Semaprax digest does not cover the binding, so it is unchecked; " +
		"to check it, give the values you expect with " + strings.Join(missing, ", ") + "\n"
}

// Stats compares a projection with its input and with that input minified.
func Stats(original []byte, result pith.Result, limits schemas.Limits, tokenizer string) (string, error) {
	minified, err := codec.Minify(original, limits)
	if err != nil {
		return "", err
	}
	if IsBinary(result.Header.Encoding) {
		return byteStats(len(original), len(minified), result), nil
	}
	return tokenStats(original, minified, result, tokenizer)
}

func byteStats(before, plain int, result pith.Result) string {
	name, after := "projection", len(result.Projection)
	if result.Header.Base != nil {
		name = "delta"
	}
	stats := table.Format([][]string{{"", "bytes"}, {"input", table.Count(before)}, {"minified", table.Count(plain)}, {name, table.Count(after)}})
	stats += fmt.Sprintf("The %s takes %s of the input's bytes and %s of minified JSON's.\n", name, percent(after, before), percent(after, plain))
	if after > before {
		stats += "This input grew: it is too small, or repeats too little, to pay for the framing.\n"
	}
	return stats
}

func tokenStats(original, minified []byte, result pith.Result, tokenizer string) (string, error) {
	projection := result.Projection
	counter, err := tokens.Load(tokenizer)
	if err != nil {
		return "", err
	}
	text, err := input.Text(original)
	if err != nil {
		return "", err
	}
	before, plain, after := counter.Count(text), counter.Count(minified), counter.Count(projection)
	name := "projection"
	if result.Header.Detached > 0 {
		name = "detached text"
	}
	rows := [][]string{
		{"", "bytes", "tokens"},
		{"input", table.Count(len(original)), table.Count(before)},
		{"minified", table.Count(len(minified)), table.Count(plain)},
		{name, table.Count(len(projection)), table.Count(after)},
	}
	if result.Header.Detached > 0 {
		rows = append(rows, []string{"key", table.Count(len(result.Key)), table.Count(counter.Count(result.Key))})
	}
	stats := table.Format(rows) + fmt.Sprintf("The %s costs %s of the input's tokens and %s of minified JSON's (%s).\n",
		name, percent(after, before), percent(after, plain), tokenizer)
	if result.Header.Detached > 0 {
		stats += "That leaves out the key, and the text cannot be replayed without it.\n"
	} else if result.Key != nil {
		stats += "The input has no opaque ID, so the key is empty and the text needs none.\n"
	}
	advice := "it is too small, or repeats too little, to pay for the header and legend."
	if result.Header.Encoding != schemas.Text {
		advice = "Semaprax's wires save tokens only on long strings that repeat."
	}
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
func LayoutNote(result pith.Result, limits schemas.Limits) (string, error) {
	costly := func(part []byte) bool { return len(part) > len(result.Projection)/50 }

	// Inspecting means a second replay, which a look at the last line mostly saves.
	text := bytes.TrimRight(result.Projection, "\n")
	last := result.Projection[bytes.LastIndexByte(text, '\n')+1:]
	if result.Header.Encoding != schemas.Text || !bytes.HasPrefix(last, []byte("layout ")) || !costly(last) {
		return "", nil
	}
	_, parts, err := replay.Inspect(result.Projection, replay.Options{Limits: limits, Key: result.Key})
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
