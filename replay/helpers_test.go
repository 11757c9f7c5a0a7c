package replay_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/pith/pith/schemas"
)

// seal puts the header for view, with an empty binding, before the rest of a text.
func seal(view, fields, rest string) []byte {
	digest := schemas.Sum(schemas.Binding{}, []byte(view))
	return fmt.Appendf(nil, "pith1 %x %d%s\n%s", digest[:16], len(view), fields, rest)
}

// claim puts a header with the given size and a wrong digest before the rest of a text.
func claim(size int, fields, rest string) []byte {
	return fmt.Appendf(nil, "pith1 %032x %d%s\n%s", 0, size, fields, rest)
}

func handle(index int) string {
	letter := string(rune('a' + index%26))
	if index < 26 {
		return "$" + letter
	}
	return handle(index/26-1) + letter
}

// each joins the texts for 0 to count-1.
func each(count int, text func(i int) string) string {
	var all strings.Builder
	for i := range count {
		all.WriteString(text(i))
	}
	return all.String()
}

// checkRefusal checks what holds of every refusal.
func checkRefusal(t testing.TB, text, view []byte, err error) {
	refusal, ok := errors.AsType[*schemas.Error](err)
	if !ok || view != nil || refusal.Code == "" || refusal.Cause == "" || refusal.Offset > len(text) ||
		len(refusal.Cause) > 4096 || strings.Contains(refusal.Cause, "\n") {
		t.Fatalf("%q gives the view %q and the error %#v", text, view, err)
	}
}
