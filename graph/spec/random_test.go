package spec_test

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/pith/pith/graph/spec"
)

// Bytes that a fuzzer draws seldom form the words that the rules look for.
func TestAnyOrderOfWordsAndMarkup(t *testing.T) {
	pieces := strings.Split("the |a |hub |Hubs |must |MUST |may |not |never |only |is |are |and |, |or |; |. |: |:\n|if |it |that |one of |send |means |at most |5 |days |REQ-1|Requirement 2|"+
		"\n|\n\n|\n- |\n  - |\n# |\n## Glossary\n|\n> |\n: |**|`|\"|(|)|[|](#a)|~~|<b>|<div>|<!--|-->|<sup>[|&amp;|\\|é| — |OPTIONAL|called |1) ", "|")
	pieces = append(pieces, "|", "\n\n|Term|b|\n|-|-|\n|", "\n\n|a|b|\n|-|-|\n|")
	rapid.Check(t, func(t *rapid.T) {
		data := []byte("The hub must:\n- , and\n\nR-8\n\nR-9: Hubs must go.\n\n" + strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 20, 200).Draw(t, "pieces"), ""))
		g, coverage, err := spec.Build(t.Context(), []spec.File{{Name: "doc.md", Data: data}}, spec.Options{})
		if err == nil {
			err = checkWhole(g, coverage, len(data))
		}
		if err != nil {
			t.Fatalf("%q: %v", data, err)
		}
	})
}
