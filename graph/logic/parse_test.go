package logic

import (
	"errors"
	"slices"
	"testing"

	"github.com/pith/pith/schemas"
)

func TestKnownKeys(t *testing.T) {
	for text, want := range map[string]string{
		"b & a":                            "0:b?T:F;1:a?@0:F",
		"T":                                "0:T?T:F",
		"TRUE":                             "T",
		"falſe":                            "0:falſe?T:F",
		"nota\r\n":                         "0:nota?T:F",
		"a & (b | !b)":                     "0:a?T:F",
		"a | A":                            "0:a?T:F;1:A?T:@0",
		"a -> b -> c":                      "0:c?T:F;1:b?@0:T;2:a?@1:T",
		"!a & b | c":                       "0:c?T:F;1:b?T:@0;2:a?@0:@1",
		"(a | b -> c) <-> ((a | b) -> c)":  "T",
		"(a <-> b -> c) ≡ (a ↔ (b -> c))":  "T",
		"(a | b & c) <-> !(a | (b and c))": "F",
	} {
		if got := mustCanonicalize(t, mustParse(t, text)).Key; got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestEmptyFormulas(t *testing.T) {
	if !mustCanonicalize(t, Formula{}).Tautology() || !mustCanonicalize(t, And()).Tautology() || !mustCanonicalize(t, Or()).Contradiction() {
		t.Error("want the zero Formula and And() true, and Or() false")
	}
}

func TestAFormulaKeepsNoSliceOfTheCaller(t *testing.T) {
	args := []Formula{Atom("a")}
	f := And(args...)
	args[0] = Atom("b")
	if got := mustCanonicalize(t, f).Key; got != "0:a?T:F" {
		t.Errorf("got %s", got)
	}
}

var badFormulas = []struct {
	text         string
	code         schemas.Code
	line, column int
}{
	{"", schemas.CodeLogicSyntax, 1, 1},
	{"a &\n", schemas.CodeLogicSyntax, 1, 4},
	{"a b", schemas.CodeLogicSyntax, 1, 3},
	{"é ∧\n ∧ b", schemas.CodeLogicSyntax, 2, 2},
	{"é & (b", schemas.CodeLogicSyntax, 1, 5},
	{"a)", schemas.CodeLogicSyntax, 1, 2},
	{"()", schemas.CodeLogicSyntax, 1, 2},
	{"a !b", schemas.CodeLogicSyntax, 1, 3},
	{"x > 0", schemas.CodeLogicSyntax, 1, 3},
	{"1a", schemas.CodeLogicSyntax, 1, 1},
	{"a\xff", schemas.CodeLogicSyntax, 1, 2},
	{"ForAll x p(x)", schemas.CodeLogicQuantifier, 1, 1},
	{"a & ∃x", schemas.CodeLogicQuantifier, 1, 5},
	{"a & p (x)", schemas.CodeLogicPredicate, 1, 5},
}

func TestParseRefusals(t *testing.T) {
	for _, c := range badFormulas {
		_, err := Parse(c.text)
		if got, ok := errors.AsType[*schemas.Error](err); !ok || got.Code != c.code || got.Line != c.line || got.Column != c.column {
			t.Errorf("%q: got %v, want %s at %d:%d", c.text, err, c.code, c.line, c.column)
		}
	}
}

var atomSpellings = map[string]string{
	"größe_2":        `größe_2`,
	"and":            `and`,
	"":               `""`,
	"x > 0":          `"x > 0"`,
	"2a":             `"2a"`,
	"b?T:F;1:a":      `"b?T:F;1:a"`,
	`s == "\"`:       `"s == \"\\\""`,
	"\n\xff\ufffd≤😀": `"\x0a\xff` + "\ufffd≤😀\"",
}

func TestAtomSpellings(t *testing.T) {
	for atom, spelled := range atomSpellings {
		if got, want := mustCanonicalize(t, Atom(atom)).Key, "0:"+spelled+"?T:F"; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

var badKeys = []string{
	"", "t", "T;", "0:a?T:F;", "0:a?T:F\n", "1:a?T:F", "0:?T:F", "0:a?T", "0:a", "0:a?@0:F", "0:a?@:F",
	`0:"a"?T:F`, `0:"a b?T:F`, `0:"\n"?T:F`, `0:'+'?T:F`,
	"0:a?T:T",
	"0:b?T:F;1:a?@00:F",
	"0:b?T:F;1:a?@99999999999999999999:F",
	"0:a?T:F;1:b?@0:F",
	"0:a?T:F;1:a?@0:F",
	"0:b?T:F;1:a?T:F",
	"0:b?T:F;1:b?T:F;2:a?@1:@0",
	"0:b?T:F;1:b?F:T;2:a?@0:@1",
}

func TestParseKeyRefusals(t *testing.T) {
	for _, key := range badKeys {
		if _, err := ParseKey(key); schemas.CodeOf(err) != schemas.CodeLogicKey {
			t.Errorf("%q: got %v", key, err)
		}
	}
}

func checkReadsBack(t testing.TB, key string) {
	t.Helper()
	f, err := ParseKey(key)
	if err != nil {
		t.Fatalf("%s: %v", key, err)
	}
	if got := mustCanonicalize(t, f).Key; got != key {
		t.Fatalf("%s reads back as %s", key, got)
	}
}

func checkPosition(t *testing.T, text string, err error) {
	t.Helper()
	if got, ok := errors.AsType[*schemas.Error](err); !ok || got.Line < 1 || got.Column < 1 || got.Offset > len(text) {
		t.Fatalf("%q: got %#v", text, err)
	}
}

func FuzzParse(f *testing.F) {
	f.Add("¬(a <-> b) implies TRUE || c && ~é")
	for _, c := range badFormulas {
		f.Add(c.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		formula, err := Parse(text)
		if err != nil {
			checkPosition(t, text, err)
		} else if c, err := Canonicalize(formula, Options{MaxNodes: 1000}); err == nil {
			checkReadsBack(t, c.Key)
		}
	})
}

func FuzzParseKey(f *testing.F) {
	f.Add(`0:q?T:F;1:q?F:T;2:p?@1:@0;3:"a > \x0a"?F:@2`)
	for _, key := range badKeys {
		f.Add(key)
	}
	f.Fuzz(func(t *testing.T, key string) {
		formula, err := ParseKey(key)
		if err != nil {
			checkPosition(t, key, err)
			return
		}
		// A word outside ASCII may be read with quotes and written without.
		c := mustCanonicalize(t, formula)
		if c.Key != key && !slices.ContainsFunc(c.Atoms, func(atom string) bool { return !isASCII(atom) }) {
			t.Fatalf("%s was accepted for %s", key, c.Key)
		}
		checkReadsBack(t, c.Key)
	})
}

func FuzzAtoms(f *testing.F) {
	for atom := range atomSpellings {
		f.Add(atom, "b")
	}
	f.Fuzz(func(t *testing.T, a, b string) {
		back, err := ParseKey(mustCanonicalize(t, And(Atom(a), Atom(b))).Key)
		if err != nil {
			t.Fatal(err)
		}
		if got := mustCanonicalize(t, back).Atoms; !slices.Equal(got, slices.Compact([]string{min(a, b), max(a, b)})) {
			t.Fatalf("got the atoms %q", got)
		}
	})
}
