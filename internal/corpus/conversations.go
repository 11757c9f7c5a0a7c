package corpus

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"
)

// Conversations returns the tool results of each recorded exchange of a set: airline, retail or github.
func Conversations(tb testing.TB, set string) (all [][][]byte) {
	tb.Helper()
	for _, file := range Files(tb, "conversations") {
		if !strings.HasPrefix(file.Name, "conversations/"+set+"-") {
			continue
		}
		var results [][]byte
		for line := range bytes.Lines(file.Data) {
			var result string
			if err := json.Unmarshal(line, &result); err != nil {
				tb.Fatalf("%s: %v", file.Name, err)
			}
			results = append(results, []byte(result))
		}
		all = append(all, results)
	}
	return all
}
