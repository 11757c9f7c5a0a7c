package diff

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func numbered(texts []string) (lines []Line) {
	for i, text := range texts {
		lines = append(lines, Line{i + 1, text})
	}
	return lines
}

func TestHunksTurnTheOldLinesIntoTheNew(t *testing.T) {
	texts := rapid.SliceOfN(rapid.SampledFrom([]string{"a", "b", "c", "-d", "+e", " f"}), 0, 300)
	rapid.Check(t, func(t *rapid.T) {
		old, now := texts.Draw(t, "old"), texts.Draw(t, "now")
		var patched []string
		rest := old
		for _, h := range Hunks(numbered(old), numbered(now)) {
			kept := h.Line - 1 - len(patched)
			patched, rest = append(patched, rest[:kept]...), rest[kept:]
			for line := range strings.Lines(h.Text) {
				mark, text := line[0], strings.TrimSuffix(line[1:], "\n")
				if mark != '+' && rest[0] != text {
					t.Fatalf("the hunk has %q where the file has %q", text, rest[0])
				}
				if mark != '+' {
					rest = rest[1:]
				}
				if mark != '-' {
					patched = append(patched, text)
				}
			}
		}
		if patched = append(patched, rest...); !slices.Equal(patched, now) {
			t.Fatalf("got %q", patched)
		}
	})
}

func TestManyScatteredChangesStayApart(t *testing.T) {
	var old []string
	for i := range 3000 {
		old = append(old, strconv.Itoa(i))
	}
	now := slices.Clone(old)
	for i := 0; i < len(now); i += 10 {
		now[i] = "edited"
	}
	if got := len(Hunks(numbered(old), numbered(now))); got != 300 {
		t.Errorf("got %d hunks, want 300", got)
	}
}

func TestNoHunkSpansAGap(t *testing.T) {
	got := Hunks([]Line{{1, "a"}, {2, ""}, {9, "b"}}, []Line{{1, "x"}, {2, ""}, {7, ""}, {12, "b"}, {13, "y"}})
	if want := []Hunk{{1, "-a\n+x\n"}, {12, " b\n+y\n"}}; !slices.Equal(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
