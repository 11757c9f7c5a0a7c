package packed

import (
	"cmp"
	"maps"
	"slices"

	"github.com/pith/pith/schemas"
)

const longestWord = 24

// prefixCode returns Huffman's code for symbols with weights of 1 or more. If a
// word comes out too long, the weights are evened out until none does.
func prefixCode(weights map[int]int) schemas.PrefixCode {
	symbols := slices.Sorted(maps.Keys(weights))
	slices.SortStableFunc(symbols, func(a, b int) int { return cmp.Compare(weights[a], weights[b]) })
	rising := make([]int, len(symbols))
	for i, symbol := range symbols {
		rising[i] = weights[symbol]
	}
	lengths := wordLengths(rising)
	for slices.Max(lengths) > longestWord {
		for i := range rising {
			rising[i] = rising[i]/2 + 1
		}
		lengths = wordLengths(rising)
	}
	code := make(schemas.PrefixCode, len(symbols))
	for i, symbol := range symbols {
		code[i].Symbol, code[i].Bits = uint32(symbol), uint32(max(lengths[i], 1))
	}
	slices.SortFunc(code, func(a, b schemas.CodeWord) int { return cmp.Compare(a.Symbol, b.Symbol) })
	return code
}

// wordLengths joins the two lightest trees until one is left. Joined trees arise in
// rising order too, so two queues do without a heap. 1, 1, 2 and 5 give 3, 3, 2 and 1.
func wordLengths(rising []int) []int {
	leaves := len(rising)
	weights, parents := slices.Clone(rising), make([]int, 2*leaves-1)
	nextLeaf, nextJoined := 0, leaves
	takeLightest := func() int {
		next := &nextJoined
		if nextLeaf < leaves && (nextJoined == len(weights) || weights[nextLeaf] <= weights[nextJoined]) {
			next = &nextLeaf
		}
		parents[*next] = len(weights)
		*next++
		return weights[*next-1]
	}
	for len(weights) < len(parents) {
		sum := takeLightest() + takeLightest()
		weights = append(weights, sum)
	}
	depths := make([]int, len(parents))
	for node := len(parents) - 2; node >= 0; node-- {
		depths[node] = depths[parents[node]] + 1
	}
	return depths[:leaves]
}
