package bench

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/pith/pith"
	"github.com/pith/pith/codec/tokens"
	"github.com/pith/pith/internal/input"
	"github.com/pith/pith/internal/table"
	"github.com/pith/pith/schemas"
)

// ToolResults returns the results of tools in a request to a model, less those that always stay as
// they are. In place of a request, data may be the results themselves, one JSON string a line.
func ToolResults(data []byte) (results [][]byte, err error) {
	if data, err = input.Text(data); err != nil {
		return nil, err
	}
	if !bytes.HasPrefix(bytes.TrimSpace(data), []byte(`"`)) {
		request, err := pith.DecodeMessages(data, pith.MessagesOptions{})
		for _, result := range request.Results {
			if !result.IsVerbatim {
				results = append(results, result.Plain)
			}
		}
		return results, err
	}
	for lines := json.NewDecoder(bytes.NewReader(data)); ; {
		var result string
		switch err := lines.Decode(&result); {
		case errors.Is(err, io.EOF):
			return results, nil
		case err != nil:
			return nil, schemas.Errorf(schemas.CodeNotMessages, "result %d is no JSON string", len(results)+1)
		}
		results = append(results, []byte(result))
	}
}

// conversationTokens counts the results of one conversation in three forms.
type conversationTokens struct {
	Name    string `json:"name"`
	Results int    `json:"results"`
	// Minified is the plain thing, Alone what the proxy sends, and Together what 'pith messages' does.
	Minified int `json:"minified"`
	Alone    int `json:"alone"`
	Together int `json:"together"`
}

// Conversations measures files that [ToolResults] reads, and the .json and .jsonl files of folders.
// Of opts it takes Limits, the first tokenizer, and a Format of "table" or "json".
func Conversations(paths []string, opts Options) ([]byte, error) {
	tokenizer := cmp.Or(append(slices.Clip(opts.Tokenizers), tokens.Default)...)
	counter, err := tokens.Load(tokenizer)
	if err != nil {
		return nil, err
	}
	var rows []conversationTokens
	all := conversationTokens{Name: "all"}
	for _, root := range paths {
		err := filepath.WalkDir(root, func(path string, item fs.DirEntry, _ error) error {
			if kind := filepath.Ext(path); item != nil && item.IsDir() || path != root && kind != ".json" && kind != ".jsonl" {
				return nil
			}
			row, err := measureConversation(path, counter, opts.Limits)
			if err != nil {
				return fmt.Errorf("%s: %w", table.Name(path), err)
			}
			rows = append(rows, row)
			all = conversationTokens{all.Name, all.Results + row.Results, all.Minified + row.Minified, all.Alone + row.Alone, all.Together + row.Together}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	if opts.Format == "json" {
		report, err := json.MarshalIndent(append(rows, all), "", "  ")
		return append(report, '\n'), err
	}
	cells := [][]string{{"", "results", "minified", "alone", "together"}}
	for _, row := range append(rows, all) {
		share := func(count int) string { return fmt.Sprintf("%.3f", float64(count)/float64(max(row.Minified, 1))) }
		cells = append(cells, []string{table.Name(row.Name), table.Count(row.Results), table.Count(row.Minified), share(row.Alone), share(row.Together)})
	}
	return fmt.Appendf(nil, "%sTokens of minified JSON (%s), and against these: each result alone, as 'pith proxy'\n"+
		"sends it, and all together, as 'pith messages' does. Seals and legends count.\n", table.Format(cells), table.Name(tokenizer)), nil
}

func measureConversation(path string, counter pith.Counter, limits schemas.Limits) (row conversationTokens, err error) {
	data, err := input.View(path, limits)
	if err != nil {
		return row, err
	}
	results, err := ToolResults(data)
	if err != nil {
		return row, err
	}
	conversation, err := pith.NewConversation(pith.ConversationOptions{Limits: limits})
	if err != nil {
		return row, err
	}
	row = conversationTokens{Name: filepath.Base(path), Results: len(results)}
	for _, result := range results {
		shown, err := conversation.Add(result)
		if err != nil {
			return row, err
		}
		row.Minified += counter.Count(shown.Plain)
		row.Together += counter.Count(shown.Text)
		_, alone, notJSON := pith.Cheapest(shown.Plain, counter, limits)
		if notJSON != nil {
			alone = counter.Count(shown.Plain)
		}
		row.Alone += alone
	}
	return row, nil
}
