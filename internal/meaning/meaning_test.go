package meaning

import (
	"fmt"
	"strings"
	"testing"
)

func TestCompare(t *testing.T) {
	const rule = "The gate must not accept valid `codes` for over 5 seconds, as \"the plan\" says."
	for _, c := range [][3]string{
		{"The gate", "Gate", ""},
		{"must not", "shall not", ""},
		{"must not", "mustn’t", ""},
		{"5 seconds, as", "five seconds, as", ""},
		{"says.", "says", ""},
		{"must", "MUST", "wording"},
		{"must", "should", "strength"},
		{"5", "50", "number"},
		{"5", "-5", "number"},
		{"seconds", "minutes", "number"},
		{"over", "under", "number"},
		{" not", "", "negation"},
		{"valid", "invalid", "negation"},
		{"The gate must not", "Not the gate must", "negation"},
		{"accept valid", "accept only valid", "scope"},
		{"`codes`", "`Codes`", "code"},
		{"accept", "reject", "wording"},
		{"the plan", "plan", "wording"},
		{"gate", "gate ✅", "wording"},
		{"must not accept", "may accept", "strength negation"},
	} {
		changed := strings.Replace(rule, c[0], c[1], 1)
		for _, got := range [][]Aspect{Compare(rule, changed), Compare(changed, rule)} {
			if fmt.Sprint(got) != "["+c[2]+"]" {
				t.Errorf("%s: got %v, want %q", changed, got, c[2])
			}
		}
	}
}
