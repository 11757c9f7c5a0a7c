package diff

import (
	"slices"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/internal/meaning"
)

// changeOfMeaning names what a rewording changed, of strength, numbers and negation.
func changeOfMeaning(old, now *graph.Node) (what []string) {
	changed := meaning.Compare(old.Statement, now.Statement)
	if old.Strength != now.Strength {
		changed = append(changed, meaning.Strength)
	}
	for _, aspect := range []meaning.Aspect{meaning.Strength, meaning.Number, meaning.Negation} {
		if slices.Contains(changed, aspect) {
			what = append(what, string(aspect))
		}
	}
	return what
}
