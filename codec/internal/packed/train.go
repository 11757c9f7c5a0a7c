package packed

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"maps"
	"slices"

	"github.com/pith/pith/codec/internal/tree"
	"github.com/pith/pith/schemas"
)

const (
	// More text than this costs more in addresses and cache misses than it saves.
	mostText = 256 << 10
	// Counts hardly change after this many bytes of samples.
	mostCounted = 4 << 20
	// mostDepth is what a dictionary's text may nest to.
	mostDepth = 10_000
	// A weight of unit stands for a symbol that was counted once.
	unit = 256
	// The general codes of the built-in dictionary weigh as much as this many symbols each.
	priorSymbols   = 24
	mostOwnColumns = 1 << 14
)

type ownSymbol struct {
	column       uint32
	code, symbol int
}

// tally counts the symbols that the samples need.
type tally struct {
	general [generalCodes][firstEntrySymbol]int
	own     map[ownSymbol]int
	// latest is the last entry of each column among the samples that are visible.
	latest []uint32
}

// Train returns the file of a dictionary. Each sample is one canonical value of at most [MostViewBytes].
//
// Some samples become the dictionary's text. Then every sample is encoded against
// those before it, since against itself it would be one copy, and the symbols that
// this takes are counted and given codes. The first round chooses among pieces by
// the built-in codes, and the second by the first round's.
func Train(samples [][]byte) ([]byte, error) {
	kept, counted := choose(samples)
	var parser tree.Parser
	var text []byte
	var mapStarts []int
	for _, sample := range kept {
		t := parser.Parse(sample, mostDepth)
		mapStarts = appendMapStarts(mapStarts, t, t.Root, len(text))
		text = append(append(text, sample...), '\n')
	}
	codes := *schemas.Prepare(schemas.BuiltinDictionary(), func(c *schemas.DictionaryContent) *[generalCodes]schemas.PrefixCode {
		return &c.General
	})
	prior, file := codes, writeFile(text, mapStarts, &codes, nil)
	for range 2 {
		dictionary, err := schemas.ParseDictionary(file)
		if err != nil {
			return nil, err
		}
		m := schemas.Prepare(dictionary, newTrainingModel)
		counts := count(m, append(kept, counted...))
		for i := range codes {
			codes[i] = generalCode(&counts.general[i], prior[i])
		}
		file = writeFile(text, mapStarts, &codes, ownCodesOf(m, counts))
	}
	return file, nil
}

// choose divides the samples into those for the text and those that are only
// counted. If not all fit, their hashes choose, so that no order of the input misleads.
func choose(samples [][]byte) (kept, counted [][]byte) {
	type hashed struct {
		hash   schemas.Digest
		sample []byte
	}
	shuffled := make([]hashed, len(samples))
	for i, sample := range samples {
		shuffled[i] = hashed{sha256.Sum256(sample), sample}
	}
	slices.SortFunc(shuffled, func(a, b hashed) int { return slices.Compare(a.hash[:], b.hash[:]) })
	keptBytes, countedBytes := 0, 0
	var parser tree.Parser
	for i, s := range shuffled {
		isRepeat := i > 0 && s.hash == shuffled[i-1].hash
		switch {
		case countedBytes >= mostCounted && (isRepeat || keptBytes+len(s.sample) >= mostText):
		case parser.Parse(s.sample, mostDepth) == nil:
		case !isRepeat && keptBytes+len(s.sample) < mostText:
			kept, keptBytes = append(kept, s.sample), keptBytes+len(s.sample)+1
		default:
			counted, countedBytes = append(counted, s.sample), countedBytes+len(s.sample)
		}
	}
	return kept, counted
}

func appendMapStarts(starts []int, t *tree.Tree, id tree.ID, at int) []int {
	if t.Kind(id) < tree.Array || t.Size(id) == 2 {
		return starts
	}
	var keys []tree.ID
	if t.Kind(id) == tree.Object {
		keys = t.Keys(t.List(id))
		if isMap(t, id) {
			starts = append(starts, at)
		}
	}
	for i, child := range t.Children(id) {
		at++
		if keys != nil {
			at += t.Size(keys[i]) + 1
		}
		starts = appendMapStarts(starts, t, child, at)
		at += t.Size(child)
	}
	return starts
}

// newTrainingModel has no codes of columns, but a shortcut to the first of every value and key list in each.
func newTrainingModel(c *schemas.DictionaryContent) *model {
	bare := *c
	bare.Columns = make([]*[ownCodes]schemas.PrefixCode, len(c.Columns))
	m := newModel(&bare)
	for i := len(m.entries) - 1; i > 0; i-- {
		e := &m.entries[i]
		if kind := e.code / births; kind == kindInteger || kind == kindFraction || kind >= kindString && e.end-e.start > 2 {
			m.copies[place{e.column, e.value}] = shortcut{entry: uint32(i)}
		}
		if e.list != 0 {
			m.likes[place{e.column, e.list}] = shortcut{entry: uint32(i)}
		}
	}
	return m
}

// count takes first the samples that are the model's text, in its order.
func count(m *model, samples [][]byte) *tally {
	counts := &tally{own: map[ownSymbol]int{}, latest: make([]uint32, len(m.latest))}
	e := Encoder{tally: counts}
	var parser tree.Parser
	var out []byte
	visible := uint32(1)
	for _, sample := range samples {
		out = e.encode(out[:0], parser.Parse(sample, mostDepth), m, visible)
		if visible == uint32(len(m.entries)) {
			continue
		}
		for end := m.entries[visible].next; visible < end; visible++ {
			counts.latest[m.entries[visible].column] = visible
		}
	}
	return counts
}

func generalCode(counts *[firstEntrySymbol]int, prior schemas.PrefixCode) schemas.PrefixCode {
	weights := map[int]int{escape: unit / 4}
	for _, s := range prior {
		weights[int(s.Symbol)] += max(priorSymbols*unit>>s.Bits, 1)
	}
	for symbol, n := range counts {
		if n > 0 {
			weights[symbol] += n * unit
		}
	}
	return prefixCode(weights)
}

// ownCodesOf gives each column that was met more than once codes of its own. As
// Good and Turing did, it takes what was counted once as the measure of what was not yet.
func ownCodesOf(m *model, counts *tally) map[uint32]*[ownCodes]schemas.PrefixCode {
	type weighed struct {
		weights      [ownCodes]map[int]int
		ops, repeats int
		unseen       []int
	}
	columns := map[uint32]*weighed{}
	for s, n := range counts.own {
		c := columns[s.column]
		if c == nil {
			c = &weighed{weights: [ownCodes]map[int]int{{escape: unit / 2}, {escape: unit / 2}, {escape: unit / 2}}}
			columns[s.column] = c
		}
		c.weights[s.code][s.symbol] = n * unit
		if s.code == ownOps {
			c.ops += n
		}
		if n == 1 && s.symbol >= firstEntrySymbol {
			c.repeats++
		} else if n == 1 {
			c.weights[s.code][escape] += unit / 2
		}
	}
	for action, shortcuts := range []map[place]shortcut{m.copies, m.likes} {
		for at, short := range shortcuts {
			symbol := firstEntrySymbol + 2*int(short.entry) + action
			if c := columns[at.column]; c != nil && c.weights[ownOps][symbol] == 0 {
				c.unseen = append(c.unseen, symbol)
			}
		}
	}
	codes := map[uint32]*[ownCodes]schemas.PrefixCode{}
	for _, column := range slices.Sorted(maps.Keys(columns)) {
		c := columns[column]
		if c.ops < 2 || column >= uint32(len(m.latest)) || len(codes) == mostOwnColumns {
			continue
		}
		for _, symbol := range c.unseen {
			c.weights[ownOps][symbol] = max(min((2*c.repeats+1)*unit/len(c.unseen), unit*2/3), 1)
		}
		codes[column] = new([ownCodes]schemas.PrefixCode)
		for i, weights := range c.weights {
			if len(weights) > 1 {
				codes[column][i] = prefixCode(weights)
			}
		}
	}
	return codes
}

func writeFile(
	text []byte, mapStarts []int, general *[generalCodes]schemas.PrefixCode, own map[uint32]*[ownCodes]schemas.PrefixCode,
) []byte {
	file := append([]byte(schemas.DictionaryMagic), schemas.FirstVersion)
	number := func(n int) { file = binary.AppendUvarint(file, uint64(n)) }
	ascending := func(count int, item func(i int) int, each func(i int)) {
		number(count)
		for i, least := 0, 0; i < count; i++ {
			number(item(i) - least)
			least = item(i) + 1
			each(i)
		}
	}
	code := func(c schemas.PrefixCode) {
		ascending(len(c), func(i int) int { return int(c[i].Symbol) }, func(i int) { number(int(c[i].Bits)) })
	}
	number(len(text))
	file = append(file, text...)
	ascending(len(mapStarts), func(i int) int { return mapStarts[i] }, func(int) {})
	for _, c := range general {
		code(c)
	}
	columns := slices.SortedFunc(maps.Keys(own), cmp.Compare)
	ascending(len(columns), func(i int) int { return int(columns[i]) }, func(i int) {
		for _, c := range own[columns[i]] {
			code(c)
		}
	})
	check := sha256.Sum256(file)
	return append(file, check[:]...)
}
