package modelpass

import (
	"slices"
	"testing"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/graph/spec"
)

// The sentences are given as the rules once read them, so better rules do not change this test.
func TestFrozenLock(t *testing.T) {
	var asked []spec.Sentence
	for _, statement := range []string{"Closed orders are archived.", "Receipts are printed at the till.", "Old baskets are discarded overnight."} {
		asked = append(asked, spec.Sentence{Statement: statement, Heading: "Orders", Kind: graph.Requirement, Strength: "must"})
	}
	var warnings []string
	warn := func(line string) { warnings = append(warnings, line) }
	pass, err := New(Options{LockPath: "../../../testdata/format1/sources/model.lock", Warn: warn})
	if err != nil {
		t.Fatal(err)
	}
	got, err := pass.Revise(t.Context(), asked)
	want := []spec.Revision{
		{Kind: graph.Requirement, Strength: "must", Statement: "The closed orders are archived."},
		{Kind: graph.Invariant, Strength: "must", Statement: asked[1].Statement},
		{}, // the model's answer was rejected
	}
	if err != nil || !slices.Equal(got, want) || len(warnings) != 1 {
		t.Errorf("got %+v, %v and the warnings %q, want %+v", got, err, warnings, want)
	}
}
