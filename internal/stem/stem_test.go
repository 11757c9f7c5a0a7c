package stem_test

import (
	"strings"
	"testing"

	"github.com/pith/pith/internal/stem"
)

func TestFormsOfAWordShareTheirRoot(t *testing.T) {
	for root, forms := range map[string]string{
		"retr":   "retry retries retried retrying",
		"stop":   "stop stops stopped stopping",
		"call":   "call calls called",
		"valid":  "valid validate validates validated validation",
		"status": "status statuses",
		"cach":   "cache caches cached",
	} {
		for form := range strings.FieldsSeq(forms) {
			if got := stem.Root(stem.Singular(form)); got != root {
				t.Errorf("%s: got %s, want %s", form, got, root)
			}
		}
	}
}
