package indent

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"
)

func FuzzJSON(f *testing.F) {
	f.Add(`{"a":[1,{},[],{"b":"[\"\\,:{"}],"":null}`)
	f.Add(`"x"`)
	f.Add(strings.Repeat("[", maxDepth) + "1,2" + strings.Repeat("]", maxDepth))
	f.Add(strings.Repeat(`{"a":`, 100) + "[1,2]" + strings.Repeat("}", 100))
	f.Fuzz(func(t *testing.T, text string) {
		var compact, again, want bytes.Buffer
		if json.Compact(&compact, []byte(text)) != nil {
			return
		}
		got := JSON(compact.Bytes())
		if err := json.Compact(&again, got); err != nil || again.String() != compact.String() {
			t.Fatalf("%s became %s: %v", text, got, err)
		}
		if strings.Count(text, "[")+strings.Count(text, "{") > maxDepth {
			return
		}
		if err := json.Indent(&want, compact.Bytes(), "", "  "); err != nil || string(got) != want.String()+"\n" {
			t.Fatalf("got %s, want %s: %v", got, &want, err)
		}
	})
}

func TestDeepValuesGrowByAConstant(t *testing.T) {
	text := strings.Repeat(`{"a":1,"b":`, 5000) + "0" + strings.Repeat("}", 5000)
	if added := len(JSON([]byte(text))) - len(text); added > 4000 {
		t.Errorf("%d bytes were added", added)
	}
}
