// The peer, rudd, does not compile for 32 bits.
//go:build amd64 || arm64

package logic

import (
	"maps"
	"slices"
	"testing"

	"github.com/dalzilio/rudd"

	"github.com/pith/pith/schemas"
)

// BenchmarkQueens8 times Pith from the text to the key, and rudd from the parsed
// formula to its diagram, with rudd's default tables and with those of its own
// queens benchmark.
func BenchmarkQueens8(b *testing.B) {
	text := readShared(b, "queens8.txt")
	b.Run("pith", func(b *testing.B) {
		for b.Loop() {
			if nodes := mustCanonicalize(b, mustParse(b, text)).Nodes; nodes != 2451 {
				b.Fatalf("got %d nodes", nodes)
			}
		}
	})
	f := mustParse(b, text)
	survey := builder{levels: map[string]uint32{}, uses: map[*term]int{}}
	survey.survey(f)
	atoms := slices.Sorted(maps.Keys(survey.levels))
	for _, peer := range []struct {
		name string
		new  func() (*rudd.BDD, error)
	}{
		{"rudd", func() (*rudd.BDD, error) { return rudd.New(len(atoms)) }},
		{"rudd-sized", func() (*rudd.BDD, error) {
			return rudd.New(len(atoms), rudd.Nodesize(64*256), rudd.Cachesize(64*64), rudd.Cacheratio(30))
		}},
	} {
		b.Run(peer.name, func(b *testing.B) {
			var table *rudd.BDD
			var root rudd.Node
			for b.Loop() {
				var err error
				if table, err = peer.new(); err != nil {
					b.Fatal(err)
				}
				root = buildWithRudd(table, atoms, f)
			}
			if solutions := table.Satcount(root).Int64(); solutions != 92 {
				b.Fatalf("got %d solutions", solutions)
			}
		})
	}
}

// buildWithRudd takes what Parse makes of atoms, "!", "&", "|" and "->".
func buildWithRudd(table *rudd.BDD, atoms []string, f Formula) rudd.Node {
	if f.term.op == opAtom {
		level, _ := slices.BinarySearch(atoms, f.term.atom)
		if f.negated {
			return table.NIthvar(level)
		}
		return table.Ithvar(level)
	}
	left, right, op := f.term.args[0], f.term.args[1], rudd.OPand
	if f.negated {
		left, right, op = Not(left), Not(right), rudd.OPor
	}
	return table.Apply(buildWithRudd(table, atoms, left), buildWithRudd(table, atoms, right), op)
}

func BenchmarkKey(b *testing.B) {
	for _, c := range []struct{ name, text string }{
		{"small", "paid & (in_stock | backorder) -> !cancelled"},
		{"parity2000", flat(names("x", 2000), "<->")},
		{"conjunction10000", flat(names("x", 10000), "&")},
		{"parentheses5000", parenthesized("a", 5000)},
	} {
		b.Run(c.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				mustCanonicalize(b, mustParse(b, c.text))
			}
		})
	}
}

func BenchmarkRefusal(b *testing.B) {
	for _, c := range []struct {
		name string
		f    Formula
	}{{"nodes", pairs("a", "b", 40)}, {"work", endless()}} {
		b.Run(c.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, err := Canonicalize(c.f, Options{}); schemas.CodeOf(err) != schemas.CodeLogicBudget {
					b.Fatal(err)
				}
			}
		})
	}
}
