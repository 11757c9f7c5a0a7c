package commits

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pith/pith/schemas"
)

// history makes a repository with a commit for each message and text of a.go.
func history(t *testing.T, messagesAndTexts ...string) string {
	t.Helper()
	dir := t.TempDir()
	git := func(args ...string) {
		settings := []string{"-C", dir, "-c", "user.name=t", "-c", "user.email=t@example.com", "-c", "commit.gpgsign=false"}
		if out, err := exec.CommandContext(t.Context(), "git", append(settings, args...)...).CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
	}
	git("init")
	for pair := range slices.Chunk(messagesAndTexts, 2) {
		for name, text := range map[string]string{"go.mod": "module m\n\ngo 1.26\n", "a.go": pair[1]} {
			if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		git("add", ".")
		git("commit", "-m", pair[0])
	}
	return dir
}

func shop(refund, ship, comment string) string {
	return "package a\n\n// " + comment + "\nfunc Refunds(paid int) int {\n\tpaid -= " + refund + "\n\treturn paid * paid\n}\n\n" +
		"func Ship(weight int) int {\n\tweight += " + ship + "\n\treturn weight * weight\n}\n"
}

func TestRun(t *testing.T) {
	dir := history(t,
		"Start the little shop", shop("1", "1", "Old."),
		"Lower every refund slightly (#12)\n\nSigned-off-by: Ship <s@example.com>", shop("2", "1", "Old."),
		"Reword only a comment here", shop("2", "1", "New."),
		"Oops", shop("3", "1", "New."),
		"Ship dearer from today", shop("3", "2", "New."),
		"Xylophones sound rather nice", shop("3", "3", "New."),
	)
	report, err := Run(t.Context(), dir, Options{Budgets: []int{1000}})
	if err != nil {
		t.Fatal(err)
	}
	var goals []string
	var shares []Share
	for _, c := range report.Cases {
		goals, shares = append(goals, c.Goal), append(shares, c.Shown...)
	}
	if want := []string{"Xylophones sound rather nice", "Ship dearer from today", "Lower every refund slightly"}; !slices.Equal(goals, want) {
		t.Errorf("the goals are %q, want %q", goals, want)
	}
	// The baseline knows no stems.
	if want := []Share{{1000, 0, 0}, {1000, 1, 1}, {1000, 1, 0}}; !slices.Equal(shares, want) {
		t.Errorf("the shares are %v, want %v", shares, want)
	}
	if text := report.String(); !strings.Contains(text, "0.67") || !strings.Contains(text, "0.33") || report.Diff.Git == 0 {
		t.Errorf("got %s", text)
	}
}

func TestNothingToMeasure(t *testing.T) {
	for says, dir := range map[string]string{"git rev-parse": t.TempDir(), "none of the last": history(t, "Start", shop("1", "1", ""))} {
		if _, err := Run(t.Context(), dir, Options{}); schemas.CodeOf(err) != schemas.CodeBadSource || !strings.Contains(err.Error(), says) {
			t.Errorf("got %v, want %q", err, says)
		}
	}
}
