package measure

import (
	"bytes"
	"testing"

	"github.com/pith/pith/bench/internal/result"
	"github.com/pith/pith/schemas"
)

func TestAnExactFormThatLosesBytesFailsTheRun(t *testing.T) {
	trim := func(data []byte) ([]byte, error) { return bytes.TrimSpace(data), nil }
	opts := Options{Forms: append(Core(), packer("trim", result.Exact, trim, trim))}
	if _, err := Run(t.Context(), nil, opts); schemas.CodeOf(err) != schemas.CodeSelfCheck {
		t.Errorf("got %v", err)
	}
}
