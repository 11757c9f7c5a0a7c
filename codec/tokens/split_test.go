package tokens

import (
	"reflect"
	"strings"
	"testing"

	"github.com/dlclark/regexp2"
	"pgregory.net/rapid"
)

// A wrong cut often leaves the count as it was, so the pieces are compared too.
func TestPiecesAgreeWithTiktoken(t *testing.T) {
	oneOfEach := []string{"", "a", "A", "中", "\u0301", "1", "\n", " ", "\t", "/", "'s"}
	for _, name := range Names() {
		t.Run(name, func(t *testing.T) {
			// The library does not export its patterns.
			source := reflect.ValueOf(reference(t, name)).Elem().FieldByName("pbeEncoding").Elem().FieldByName("PatStr").String()
			pattern, split := regexp2.MustCompile(source, regexp2.None), load(t, name).split
			check := func(t rapid.TB, text string) {
				rest := replaceInvalid([]byte(text))
				match, err := pattern.FindStringMatch(string(rest))
				for ; err == nil && match != nil; match, err = pattern.FindNextMatch(match) {
					size := split(rest)
					if got := string(rest[:size]); got != match.String() {
						t.Fatalf("%q has the piece %q, want %q", text, got, match)
					}
					rest = rest[size:]
				}
				if err != nil || len(rest) > 0 {
					t.Fatalf("%q: %q is left; %v", text, rest, err)
				}
			}
			for _, a := range oneOfEach {
				for _, b := range oneOfEach {
					for _, c := range oneOfEach {
						for _, d := range oneOfEach {
							check(t, a+b+c+d)
						}
					}
				}
			}
			part := rapid.OneOf(rapid.SampledFrom(fragments), rapid.StringN(1, 3, -1))
			rapid.Check(t, func(t *rapid.T) {
				check(t, strings.Join(rapid.SliceOfN(part, 20, 200).Draw(t, "parts"), ""))
			})
		})
	}
}
