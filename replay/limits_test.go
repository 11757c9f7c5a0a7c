package replay_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/pith/pith/replay"
	"github.com/pith/pith/schemas"
)

// aroundLimit checks that a text is accepted one under and at a limit, and refused one over.
func aroundLimit(t *testing.T, limit int, code schemas.Code, decode func(n int) error) {
	t.Helper()
	for n, want := range map[int]schemas.Code{limit - 1: "", limit: "", limit + 1: code} {
		if err := decode(n); schemas.CodeOf(err) != want {
			t.Errorf("%d against a limit of %d: error = %v, want code %q", n, limit, err, want)
		}
	}
}

func refusalOf(text []byte, limits schemas.Limits) error {
	_, _, err := replay.Decode(text, replay.Options{Limits: limits})
	return err
}

func nested(n int, inner string) string {
	return strings.Repeat("[", n) + inner + strings.Repeat("]", n)
}

func TestViewLimit(t *testing.T) {
	aroundLimit(t, 100, schemas.CodeViewTooLarge, func(n int) error {
		digits := strings.Repeat("1", n)
		return refusalOf(seal(digits, "", "--\n--\n"+digits), schemas.Limits{ViewBytes: 100})
	})
	aroundLimit(t, 256<<20, schemas.CodeViewTooLarge, func(n int) error {
		if err := refusalOf(claim(n, "", "--\n--\n1"), schemas.Limits{}); schemas.CodeOf(err) != schemas.CodeSizeMismatch {
			return err
		}
		return nil // the size passed the limit, though the body does not fill it
	})
}

func TestFieldLimit(t *testing.T) {
	for name, bind := range map[string]func(string) schemas.Binding{
		"profile":  func(s string) schemas.Binding { return schemas.Binding{Profile: s} },
		"root":     func(s string) schemas.Binding { return schemas.Binding{Root: s} },
		"revision": func(s string) schemas.Binding { return schemas.Binding{Revision: s} },
	} {
		aroundLimit(t, 4096, schemas.CodeFieldTooLong, func(n int) error {
			value := strings.Repeat("v", n)
			digest := schemas.Sum(bind(value), []byte("1"))
			return refusalOf(fmt.Appendf(nil, "pith1 %x 1 %s=%s\n--\n--\n1", digest[:16], name, value), schemas.Limits{})
		})
	}
}

func TestDepthLimit(t *testing.T) {
	// Each case nests 3 deep, and is wrapped in arrays after a shallow first use.
	for name, c := range map[string]struct{ shapes, entries, body, view string }{
		"plain":        {"", "", "[{a=[]}]", `[{"a":[]}]`},
		"entry":        {"", "$a [$b]\n$b [[]]\n", "$a", `[[[]]]`},
		"array table":  {"f(a)\n", "", "f[{}]", `[{"a":{}}]`},
		"object table": {"f(a)\n", "", "f{k=[]}", `{"k":{"a":[]}}`},
		"default":      {"f(a=[[]])\n", "", "f()", `{"a":[[]]}`},
		"group":        {"f(g{h{a=1}})\n", "", "f()", `{"g":{"h":{"a":1}}}`},
		"in a group":   {"f(g{a})\n", "", "f([])", `{"g":{"a":[]}}`},
		"copy":         {"f(a g{b=${a}})\n", "", `f(["\"["])`, `{"a":["\"["],"g":{"b":["\"["]}}`},
	} {
		t.Run(name, func(t *testing.T) {
			aroundLimit(t, 10_000, schemas.CodeTooDeep, func(n int) error {
				view := "[" + c.view + "," + nested(n-4, c.view) + "]"
				body := "[" + c.body + " " + nested(n-4, c.body) + "]"
				return refusalOf(seal(view, "", c.shapes+"--\n"+c.entries+"--\n"+body), schemas.Limits{})
			})
		})
	}
	t.Run("ceiling", func(t *testing.T) {
		aroundLimit(t, 100_000, schemas.CodeTooDeep, func(n int) error {
			view := strings.Repeat(`{"a":`, n) + "1" + strings.Repeat("}", n)
			body := strings.Repeat("f(", n) + "1" + strings.Repeat(")", n)
			return refusalOf(seal(view, "", "f(a)\n--\n--\n"+body), schemas.Limits{Depth: 1 << 30})
		})
	})
}

func TestFieldsOfAShape(t *testing.T) {
	aroundLimit(t, 1024, schemas.CodeBadShape, func(n int) error {
		members := each(n-1, func(i int) string { return fmt.Sprintf(`,"k%d":0`, i) })
		fields := each(n-1, func(i int) string { return fmt.Sprintf(" k%d=0", i) })
		return refusalOf(seal(`{"g":{`+members[1:]+"}}", "", "f(g{"+fields[1:]+"})\n--\n--\nf()"), schemas.Limits{})
	})
}

func TestHostileTextsStayInBoundedMemory(t *testing.T) {
	const size, huge = 1 << 20, 256 << 20
	long := strings.Repeat("x", 50_000)
	// entries gives each entry a value in which @ is the next one.
	entries := func(count int, value, last string) string {
		return "--\n" + each(count, func(i int) string {
			return handle(i) + " " + strings.ReplaceAll(value, "@", handle(i+1)) + "\n"
		}) + handle(count) + " " + last + "\n--\n$a"
	}
	for name, c := range map[string]struct {
		text []byte
		code schemas.Code
	}{
		"huge size":               {claim(huge, "", "--\n--\n1"), schemas.CodeSizeMismatch},
		"huge size with a layout": {claim(huge, " layout=utf16le,indent:s", "--\n--\n[1]"), schemas.CodeSizeMismatch},
		"huge count":              {claim(huge, " values=2000000000", "--\n--\n[1 2]"), schemas.CodeCountMismatch},
		"doubling arrays":         {claim(size, "", entries(60, "[@ @]", "[]")), schemas.CodeExpansion},
		"doubling strings":        {claim(size, "", entries(60, "@@", "x")), schemas.CodeExpansion},
		"doubling copies":         {claim(size, "", "f(a b=${a})\n--\n--\n"+strings.Repeat("f(", 60)+"1"+strings.Repeat(")", 60)), schemas.CodeExpansion},
		"doubling defaults": {claim(size, "", each(60, func(i int) string {
			return fmt.Sprintf("f%d(a=f%d() b=f%[2]d())\n", i, i+1)
		})+"f60(a=1)\n--\n--\nf0()"), schemas.CodeExpansion},
		"long default":     {claim(size, "", "f(a b="+long+")\n--\n--\nf[1"+strings.Repeat("\n1", 9999)+"]"), schemas.CodeExpansion},
		"long key":         {claim(size, "", "f("+long+")\n--\n--\nf[1"+strings.Repeat("\n1", 9999)+"]"), schemas.CodeExpansion},
		"long derived":     {claim(size, "", "f(a b=${a}"+long+")\n--\n--\nf[1"+strings.Repeat("\n1", 9999)+"]"), schemas.CodeExpansion},
		"long group label": {claim(size, "", "f("+long+"{"+each(1000, func(i int) string { return fmt.Sprintf("k%d ", i) })+"z})\n--\n--\n1"), schemas.CodeUnusedShape},
		"growing indent":   {claim(size, " layout=indent:s256", "--\n--\n"+nested(9999, "")), schemas.CodeExpansion},
		"repeated gap":     {claim(size, "", "--\n--\n[1"+strings.Repeat(" 1", 9999)+"]\nlayout 3s100000"), schemas.CodeExpansion},
		"huge gap":         {claim(size, "", "--\n--\n1\nlayout 0s2000000000"), schemas.CodeExpansion},
		"open brackets":    {claim(size, "", "--\n--\n"+strings.Repeat("[", size)), schemas.CodeTooDeep},
		"deep entries":     {claim(size, "", entries(20_000, "[@]", "[]")), schemas.CodeTooDeep},
		"long chain":       {claim(size, "", entries(20_000, "x@", "x")), schemas.CodeTooDeep},
		"long alias chain": {claim(size, "", entries(20_000, "@", "x")), schemas.CodeDuplicateEntry},
		"long cycle":       {claim(size, "", entries(5000, "[@]", "[$a]")), schemas.CodeCyclicEntry},
		"nested entries":   {claim(size, "", entries(5000, "[@]", "[]")), schemas.CodeExpansion},
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		err := refusalOf(c.text, schemas.Limits{})
		runtime.ReadMemStats(&after)
		if schemas.CodeOf(err) != c.code {
			t.Errorf("%s: error = %v, want code %s", name, err, c.code)
		}
		if allocated := after.TotalAlloc - before.TotalAlloc; allocated > 8*size {
			t.Errorf("%s: allocated %d bytes", name, allocated)
		}
	}
}
