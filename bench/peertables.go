package bench

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"

	"github.com/pith/pith/internal/table"
)

// absent marks a figure that needs a file which a format cannot hold.
const absent = "-"

func (r *Report) semapraxTable() string {
	if r.sets[0].files[0].wireTokens == nil {
		return ""
	}
	titles := []string{"JSON tokens", "Pith"}
	for _, wire := range semapraxWires {
		titles = append(titles, string(wire))
	}
	return r.comparison(titles, func(f file) []int {
		return append([]int{f.costs[0].tokens[0], f.costs[1].tokens[0]}, f.wireTokens...)
	}) + "Semaprax's wires encode the minified JSON, with an empty binding; each was replayed.\n"
}

func (r *Report) binaryTables() string {
	if r.packers == nil {
		return ""
	}
	var names []string
	for _, p := range r.packers {
		names = append(names, p.name)
	}
	sizes := r.comparison(append([]string{"file bytes"}, names...), func(f file) []int {
		figures := []int{f.size}
		for _, p := range f.packed {
			figures = append(figures, p.bytes)
		}
		return figures
	})
	var speeds [][]string
	for _, s := range r.sets {
		speeds = append(speeds, append([]string{s.title()}, names...),
			s.speeds("  encode MB/s", func(p packing) float64 { return p.pack }),
			s.speeds("  decode MB/s", func(p packing) float64 { return p.unpack }), nil)
	}
	return sizes + table.Format(speeds) + `Pith is the whole binary frame of the file as it is, and its decoding checks a digest. Every result was decoded and compared.
CBOR and CBOR+zstd are not exact: they go from minified JSON to JSON with equal values, through encoding/json, and lose
layout, key order, duplicate keys, number spelling and digits beyond 64 bits. zstd is klauspost/compress, whose best level
is weaker than zstd -19. Speed is the files' bytes over their summed time, on one goroutine.
`
}

// comparison lays out figures for each file, and their mean ratios to the first.
func (r *Report) comparison(titles []string, figures func(file) []int) string {
	rows := [][]string{nil}
	for _, s := range r.sets {
		rows = append(rows, append([]string{s.title()}, titles...))
		logs := make([]float64, len(titles))
		for _, f := range s.files {
			row, all := []string{"  " + table.Name(filepath.Base(f.path))}, figures(f)
			for i, figure := range all {
				logs[i] += math.Log(float64(figure) / float64(all[0]))
				row = append(row, unlessZero(figure == 0, table.Count(figure)))
			}
			rows = append(rows, row)
		}
		means := []string{fmt.Sprintf("  geometric mean of %d", len(s.files)), ""}
		for _, sum := range logs[1:] {
			means = append(means, unlessZero(math.IsInf(sum, -1), formatRatio(math.Exp(sum/float64(len(s.files))))))
		}
		rows = append(rows, means, nil)
	}
	return table.Format(rows)
}

func (s set) speeds(label string, seconds func(packing) float64) []string {
	row := []string{label}
	for i := range s.files[0].packed {
		var size, total float64
		for _, f := range s.files {
			size, total = size+float64(f.size), total+seconds(f.packed[i])
		}
		failed := slices.ContainsFunc(s.files, func(f file) bool { return f.packed[i].bytes == 0 })
		row = append(row, unlessZero(failed, fmt.Sprintf("%.1f", size/1e6/total)))
	}
	return row
}

func unlessZero(zero bool, text string) string {
	if zero {
		return absent
	}
	return text
}
