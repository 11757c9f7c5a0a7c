package corpus

import (
	"os"
	"path/filepath"
	"testing"
)

// verdict records how a test would have ended.
type verdict struct {
	testing.TB
	outcome string
}

func (v *verdict) Fatalf(string, ...any) { v.outcome = "fail" }
func (v *verdict) Skipf(string, ...any)  { v.outcome = "skip" }

func TestAMissingFileFailsOnlyInCIBesideShared(t *testing.T) {
	for _, c := range []struct{ ci, made, want string }{
		{"true", "shared/file", ""},
		{"true", "shared/other", "fail"},
		{"true", "elsewhere/file", "skip"},
		{"", "shared/other", "skip"},
	} {
		dir := t.TempDir()
		for _, name := range []string{"checkout/go.mod", c.made} {
			if err := os.MkdirAll(filepath.Join(dir, name), 0o700); err != nil {
				t.Fatal(err)
			}
		}
		t.Chdir(filepath.Join(dir, "checkout"))
		t.Setenv("CI", c.ci)
		got := &verdict{TB: t}
		if Path(got, "file"); got.outcome != c.want {
			t.Errorf("CI=%q with %s: got %q, want %q", c.ci, c.made, got.outcome, c.want)
		}
	}
}
