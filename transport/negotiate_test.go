package transport

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/pith/pith/schemas"
)

func TestPreference(t *testing.T) {
	best := []Offer{{1, "binary", "a"}, {1, "binary", "b"}, {1, "text", ""}, {1, "spx-binary", ""}, {1, "spx-text", ""}, {2, "spx-model-text", ""}}
	all := append([]Offer{{9, "binary", ""}, {1, "aaa", ""}}, best...)
	for i, want := range best {
		if got, err := Negotiate(all, append(all[:2:2], best[i:]...)); got != want || err != nil {
			t.Errorf("got %v, %v, want %v", got, err, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct {
		ours, theirs []Offer
		want         string
	}{
		{nil, nil, "ours: none; theirs: none [no-common-offer]"},
		{[]Offer{{1, "text", ""}, {1, "binary", ""}}, []Offer{{9, "text", ""}}, "ours: binary v1, text v1; theirs: text v9 [no-common-offer]"},
		{[]Offer{{1, "text", ""}}, []Offer{{1, "text", "a\n"}}, `ours: text v1; theirs: text v1 "a\n" [no-common-offer]`},
		{[]Offer{{9, "text", ""}}, []Offer{{9, "text", ""}}, "ours: text v9; theirs: text v9 [unknown-version]"},
		{[]Offer{{1, "x\n", ""}}, []Offer{{1, "x\n", ""}}, `theirs: "x\n" v1 [unknown-encoding]`},
	} {
		if got, err := Negotiate(c.ours, c.theirs); got != (Offer{}) || !strings.HasSuffix(fmt.Sprint(err), c.want) {
			t.Errorf("got %v, %v, want %s", got, err, c.want)
		}
	}
}

func TestOrderAndSideDoNotMatter(t *testing.T) {
	offers := rapid.SliceOf(rapid.Custom(func(t *rapid.T) Offer {
		return Offer{
			rapid.IntRange(1, 2).Draw(t, "version"),
			rapid.SampledFrom([]schemas.Encoding{"text", "binary", "spx-model-text", "yaml"}).Draw(t, "encoding"),
			rapid.SampledFrom([]string{"", "a"}).Draw(t, "profile"),
		}
	}))
	rapid.Check(t, func(t *rapid.T) {
		ours, theirs := offers.Draw(t, "ours"), offers.Draw(t, "theirs")
		before := slices.Clone(ours)
		choice, err := Negotiate(ours, theirs)
		shuffled, shuffledErr := Negotiate(rapid.Permutation(ours).Draw(t, "order"), rapid.Permutation(theirs).Draw(t, "order"))
		swapped, swappedErr := Negotiate(theirs, ours)
		switch {
		case !slices.Equal(ours, before):
			t.Fatal("the list was changed")
		case shuffled != choice, swapped != choice, fmt.Sprint(shuffledErr) != fmt.Sprint(err), schemas.CodeOf(swappedErr) != schemas.CodeOf(err):
			t.Fatalf("%v, %v; shuffled %v, %v; swapped %v, %v", choice, err, shuffled, shuffledErr, swapped, swappedErr)
		case err == nil && !(slices.Contains(ours, choice) && slices.Contains(theirs, choice)):
			t.Fatalf("%v is not in both lists", choice)
		}
	})
}
