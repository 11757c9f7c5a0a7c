package logic

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/pith/pith/schemas"
)

func names(prefix string, n int) []string {
	atoms := make([]string, n)
	for i := range atoms {
		atoms[i] = fmt.Sprintf("%s%06d", prefix, i)
	}
	return atoms
}

func flat(atoms []string, op string) string { return strings.Join(atoms, op) }

func nestedLeft(atoms []string, op string) string {
	return strings.Repeat("(", len(atoms)-1) + atoms[0] + op + strings.Join(atoms[1:], ")"+op) + ")"
}

func nestedRight(atoms []string, op string) string {
	return strings.Join(atoms, op+"(") + strings.Repeat(")", len(atoms)-1)
}

func parenthesized(text string, depth int) string {
	return strings.Repeat("(", depth) + text + strings.Repeat(")", depth)
}

// pairs has 2^(n+1) - 2 nodes, because all of one prefix sorts before the other.
func pairs(first, second string, n int) Formula {
	var both []Formula
	for i := range n {
		both = append(both, And(Atom(fmt.Sprint(first, i)), Atom(fmt.Sprint(second, i))))
	}
	return Or(both...)
}

// endless is always within the default budget of nodes, but far over it in work.
func endless() Formula {
	f := pairs("a", "b", 13)
	for _, atom := range names("z", 5000) {
		f = And(Or(f, Atom(atom)), Not(Atom(atom)))
	}
	return f
}

func TestLongChainsFitTheDefaultBudget(t *testing.T) {
	for _, c := range []struct {
		op           string
		atoms, nodes int
	}{{"<->", 2000, 3999}, {"&", 10000, 10000}, {"|", 10000, 10000}} {
		ascending := names("x", c.atoms)
		descending, shuffled := slices.Clone(ascending), slices.Clone(ascending)
		slices.Reverse(descending)
		rand.New(rand.NewPCG(1, 2)).Shuffle(c.atoms, func(i, j int) { shuffled[i], shuffled[j] = shuffled[j], shuffled[i] })
		want := mustCanonicalize(t, mustParse(t, flat(ascending, c.op)))
		if want.Nodes != c.nodes || !slices.Equal(want.Atoms, ascending) {
			t.Errorf("%s: got %d nodes and %d atoms", c.op, want.Nodes, len(want.Atoms))
		}
		for _, atoms := range [][]string{ascending, descending, shuffled} {
			for _, write := range []func([]string, string) string{flat, nestedLeft, nestedRight} {
				if text := write(atoms, c.op); mustCanonicalize(t, mustParse(t, text)).Key != want.Key {
					t.Errorf("%.40s has another key", text)
				}
			}
		}
	}
}

func TestManyClausesWithOneGuardFitTheDefaultBudget(t *testing.T) {
	text := flat(names("(a -> x", 10000), ") & ") + ")"
	if got := mustCanonicalize(t, mustParse(t, text)).Nodes; got != 10001 {
		t.Errorf("got %d nodes, want 10001", got)
	}
}

func TestRepeatedAtomsFitTheDefaultBudget(t *testing.T) {
	atoms := slices.Repeat(names("x", 10000), 3)
	rand.New(rand.NewPCG(3, 4)).Shuffle(len(atoms), func(i, j int) { atoms[i], atoms[j] = atoms[j], atoms[i] })
	if got := mustCanonicalize(t, mustParse(t, flat(atoms, "&"))).Nodes; got != 10000 {
		t.Errorf("got %d nodes, want 10000", got)
	}
}

func TestDepthNeedsNoStack(t *testing.T) {
	defer debug.SetMaxStack(debug.SetMaxStack(256 << 10))
	const depth = 50_000
	for _, text := range []string{
		parenthesized("a", depth),
		strings.Repeat("!", depth) + "a",
		strings.Repeat("a & (a | (", depth) + "a" + strings.Repeat("))", depth),
	} {
		if got := mustCanonicalize(t, mustParse(t, text)).Key; got != "0:a?T:F" {
			t.Errorf("%.20s: got %s", text, got)
		}
	}
	tall, err := ParseKey(mustCanonicalize(t, mustParse(t, flat(names("x", depth), "&"))).Key)
	if err != nil {
		t.Fatal(err)
	}
	if got := Entails(And(tall, Atom("z")), tall, Options{}); got.Verdict != VerdictEntailed {
		t.Errorf("got %v", got)
	}
}

func TestSharedFormulasAreEvaluatedOnce(t *testing.T) {
	f := Atom("a")
	for range 200 {
		f = And(f, Or(f, Atom("b")), f)
	}
	if got := mustCanonicalize(t, f).Key; got != "0:a?T:F" {
		t.Errorf("got %s", got)
	}
}

func TestBlowUpIsRefusedInBoundedMemory(t *testing.T) {
	for cause, f := range map[string]Formula{
		"more than 100000 nodes": pairs("a", "b", 40),
		"more work":              endless(),
		"key is longer":          pairs("a", strings.Repeat("b", 100_000), 14),
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := Canonicalize(f, Options{})
		runtime.ReadMemStats(&after)
		if schemas.CodeOf(err) != schemas.CodeLogicBudget || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
		if allocated := after.TotalAlloc - before.TotalAlloc; allocated > 64<<20 {
			t.Errorf("%s: allocated %d bytes", cause, allocated)
		}
	}
}

func TestBudgetIsExactForTheKey(t *testing.T) {
	f := mustParse(t, "a <-> b <-> c")
	if c, err := Canonicalize(f, Options{MaxNodes: 5}); err != nil || c.Nodes != 5 {
		t.Errorf("got %v, %v", c, err)
	}
	for _, got := range []Comparison{Equivalent(f, f, Options{MaxNodes: 4}), Entails(Const(true), f, Options{MaxNodes: 4})} {
		if got.Verdict != VerdictRefused || schemas.CodeOf(got.Reason) != schemas.CodeLogicBudget {
			t.Errorf("got %v", got)
		}
	}
}

func TestAKeyReadsBackUnderItsOwnBudget(t *testing.T) {
	f := pairs("a", "b", 12)
	want := mustCanonicalize(t, f)
	back, err := ParseKey(want.Key)
	if err != nil {
		t.Fatal(err)
	}
	if got := Equivalent(back, back, Options{MaxNodes: want.Nodes}); got.Verdict != VerdictEquivalent {
		t.Errorf("got %v", got)
	}
}

func TestImplicationHasABudget(t *testing.T) {
	key := func(f Formula) Formula {
		back, err := ParseKey(mustCanonicalize(t, f).Key)
		if err != nil {
			t.Fatal(err)
		}
		return back
	}
	// Each has some 256 nodes, but the search meets them in most combinations.
	a, b := key(And(pairs("a", "c", 7), Atom("z"))), key(Or(pairs("b", "d", 7), Atom("z")))
	if got := Entails(a, b, Options{}); got.Verdict != VerdictEntailed {
		t.Errorf("got %v", got)
	}
	if got := Entails(a, b, Options{MaxNodes: 300}); got.Verdict != VerdictRefused || !strings.Contains(got.Reason.Error(), "the comparison") {
		t.Errorf("got %v", got)
	}
}
