package table

import "testing"

func TestFormat(t *testing.T) {
	got := Format([][]string{{"", "n", "m"}, {"café", Count(1234567), Count(999)}, nil, {Name("a\x1b"), Count(0), ""}, {Name("")}})
	const want = "" +
		"                 n    m\n" +
		"café     1,234,567  999\n" +
		"\n" +
		"\"a\\x1b\"          0\n" +
		"\"\"\n"
	if got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}
