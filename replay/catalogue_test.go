package replay_test

import (
	"os"
	"regexp"
	"slices"
	"testing"
)

// matches returns the first group of each match in a file, sorted.
func matches(t *testing.T, path, pattern string) (found []string) {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for _, match := range regexp.MustCompile(pattern).FindAllSubmatch(text, -1) {
		found = append(found, string(match[1]))
	}
	if len(found) == 0 {
		t.Fatalf("%s has no match for %s", path, pattern)
	}
	slices.Sort(found)
	return found
}

func TestCatalogueListsEveryCodeOnce(t *testing.T) {
	declared := matches(t, "../schemas/codes.go", `Code = "(.*)"`)
	listed := matches(t, "../docs/errors.md", "(?m)^\\| `([^`]*)` \\|")
	if !slices.Equal(declared, listed) || len(slices.Compact(slices.Clone(declared))) != len(declared) {
		t.Errorf("schemas/codes.go declares %q\ndocs/errors.md lists %q", declared, listed)
	}
}

func TestVectorsCoverTheCodesOfTheSpecification(t *testing.T) {
	declared := matches(t, "../schemas/codes.go", `Code = "(.*)"`)
	covered := matches(t, "../schemas/vectors/text.json", `"code": "([^"]*)"`)
	for _, page := range []string{"../docs/text-format.md", "../docs/layout.md"} {
		for _, word := range matches(t, page, "`([a-z-]+)`") {
			if slices.Contains(declared, word) && !slices.Contains(covered, word) {
				t.Errorf("no vector is refused with %s", word)
			}
		}
	}
}
