package languages

import (
	"fmt"
	"testing"

	"github.com/pith/pith/graph"
)

func TestABuildWithoutGrammarsSaysWhatItLacks(t *testing.T) {
	readable, _, skipped := sortOut([]graph.File{{Name: "a.py"}, {Name: "b.py"}}, false)
	if got := fmt.Sprint(readable, skipped); got != `[] ["a.py" and 1 more: this build of Pith was made without cgo, and cannot read Python]` {
		t.Errorf("got %s", got)
	}
}
