package directive

import (
	"slices"
	"testing"
)

func TestClaimsKeepLabelsWhole(t *testing.T) {
	for list, want := range map[string][]string{
		"REQ-1 REQ-2,REQ-3": {"REQ-1", "REQ-2", "REQ-3"},
		"auth/spec:Requirement: 2 Factors, Session Expiry, a.b c.d": {"auth/spec:Requirement: 2 Factors", "Session Expiry", "a.b", "c.d"},
		"Requirement 1.2.3":                      {"Requirement 1.2.3"},
		"Conditional Requirement 1.3.2.1, REQ-4": {"Conditional Requirement 1.3.2.1", "REQ-4"},
		"v2:Requirement 1 Requirement 2":         {"v2:Requirement 1", "Requirement 2"},
	} {
		if got := ClaimedIDs(list); !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", list, got, want)
		}
	}
}
