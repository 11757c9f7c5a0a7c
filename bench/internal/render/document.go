// Package render writes a report for people: as a terminal's table, Markdown,
// an HTML page or a chart. The first three show the same sections.
package render

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/pith/pith/bench/internal/result"
	"github.com/pith/pith/internal/table"
)

// section holds plain text, which each format escapes in its own way.
type section struct {
	title string
	grids []grid
	notes []string
}

// grid is a table whose first row holds the titles.
type grid struct {
	caption string
	rows    [][]string
	// isDetail marks what a page folds away, and isProse what is not figures.
	isDetail, isProse bool
}

// absent marks a figure that was not measured.
const absent = "-"

func count(n int) string {
	if n == 0 {
		return absent
	}
	return table.Count(n)
}

func ratio(r float64) string {
	if r == 0 {
		return absent
	}
	return fmt.Sprintf("%.3f", r)
}

func share(part, whole int) string { return ratio(float64(part) / float64(max(whole, 1))) }

func speed(mbPerSecond float64) string {
	switch {
	case mbPerSecond == 0:
		return absent
	case mbPerSecond < 1:
		return strconv.FormatFloat(mbPerSecond, 'g', 2, 64)
	case mbPerSecond < 100:
		return fmt.Sprintf("%.1f", mbPerSecond)
	}
	return table.Count(int(mbPerSecond + 0.5))
}

func plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return table.Count(n) + " " + noun
}

func label(form result.Form) string {
	return form.Name + map[result.Check]string{result.Values: " †", result.Unchecked: " ‡"}[form.Check]
}

func fileName(set, file string) string {
	if strings.HasSuffix(set, "/") && set != "./" {
		file = set + file
	}
	return table.Name(file)
}

// document builds the sections. Unless it is full, it leaves out each file's
// figures for other forms than Pith's, and shortens hashes and long lists.
type document struct {
	*result.Report
	isFull bool
}

// tokenizer is the one that single figures use.
func (d document) tokenizer() string { return d.Tokenizers[0].Name }

func (d document) sections() []section {
	var sections []section
	for _, set := range d.Sets {
		s := section{title: table.Name(set.Name), grids: append([]grid{d.files(set)}, d.totals(set.Summary)...)}
		if d.isFull {
			s.grids = append(s.grids, d.details(set)...)
		}
		sections = append(sections, s)
	}
	if len(d.Sets) > 1 {
		sections = append(sections, section{title: "All " + plural(d.All.Files, "file"), grids: d.totals(d.All)})
	}
	sections = append(sections, d.losses(), d.detached(), d.failures(), d.method(), d.provenance())
	return slices.DeleteFunc(sections, func(s section) bool { return s.grids == nil && s.notes == nil })
}

func (d document) files(set result.Set) grid {
	t, hasBinary := d.tokenizer(), len(d.In(result.Binary)) > 0
	row := func(cells ...string) []string {
		if !hasBinary {
			cells = slices.Delete(cells, 5, 6)
		}
		return cells
	}
	g := grid{caption: "Tokens under " + table.Name(t) + ", and bytes", rows: [][]string{row("file", "JSON", "Pith", "ratio", "bytes", "binary", "SHA-256")}}
	for _, f := range set.Files {
		theirs, ours := f.Forms[result.JSON].Tokens[t], f.Forms[result.PithText].Tokens[t]
		g.rows = append(g.rows, row(table.Name(f.Name), count(theirs), count(ours), share(ours, theirs), count(f.Bytes), count(f.Forms[result.PithBinary].Bytes), f.SHA256[:8]))
	}
	means := set.Summary.Forms
	g.rows = append(g.rows, row(meanOf(set), "", "", ratio(means[result.PithText].TokenRatios[t]), "", ratio(means[result.PithBinary].ByteRatio), ""))
	return g
}

const meanLabel = "geometric mean of "

func meanOf(set result.Set) string { return meanLabel + strconv.Itoa(len(set.Files)) }

func (d document) totals(s result.Summary) []grid {
	text := grid{caption: "Text, against minified JSON", rows: [][]string{{"form", "tokens", "ratio", "bytes", "ratio", "enc MB/s", "dec MB/s"}}}
	binary := grid{caption: "Binary, against the files as they are", rows: [][]string{{"form", "bytes", "ratio", "enc MB/s", "dec MB/s"}}}
	others := grid{caption: "Token ratios under each tokenizer", rows: [][]string{{"form"}}}
	for _, t := range d.Tokenizers {
		others.rows[0] = append(others.rows[0], table.Name(t.Name))
	}
	for _, form := range d.Forms {
		total := s.Forms[form.Name]
		cells := []string{count(total.Bytes), ratio(total.ByteRatio), speed(total.EncodeSpeed), speed(total.DecodeSpeed)}
		if form.Group == result.Binary {
			binary.rows = append(binary.rows, append([]string{label(form)}, cells...))
			continue
		}
		text.rows = append(text.rows, append([]string{label(form), count(total.Tokens[d.tokenizer()]), ratio(total.TokenRatios[d.tokenizer()])}, cells...))
		if len(d.Tokenizers) > 1 && form.Name != result.JSON {
			row := []string{label(form)}
			for _, t := range d.Tokenizers {
				row = append(row, ratio(total.TokenRatios[t.Name]))
			}
			others.rows = append(others.rows, row)
		}
	}
	return slices.DeleteFunc([]grid{text, others, binary}, func(g grid) bool { return len(g.rows) == 1 })
}

// details has every figure of every file.
func (d document) details(set result.Set) (grids []grid) {
	add := func(caption string, group result.Group, figure func(result.File, result.Cost) string) {
		forms := d.In(group)
		if len(forms) == 0 {
			return
		}
		g := grid{caption: caption, rows: [][]string{{"file"}}, isDetail: true}
		for _, form := range forms {
			g.rows[0] = append(g.rows[0], label(form))
		}
		for _, f := range set.Files {
			row := []string{table.Name(f.Name)}
			for _, form := range forms {
				row = append(row, figure(f, f.Forms[form.Name]))
			}
			g.rows = append(g.rows, row)
		}
		grids = append(grids, g)
	}
	for _, t := range d.Tokenizers {
		add("Each file: tokens under "+table.Name(t.Name), result.Text, func(_ result.File, c result.Cost) string { return count(c.Tokens[t.Name]) })
	}
	for _, group := range []result.Group{result.Text, result.Binary} {
		add("Each file: bytes of "+string(group), group, func(_ result.File, c result.Cost) string { return count(c.Bytes) })
		add("Each file: MB/s of "+string(group)+", encode / decode", group, func(f result.File, c result.Cost) string {
			in := func(seconds float64) string {
				if seconds == 0 {
					return absent
				}
				return speed(float64(f.Baseline(group)) / 1e6 / seconds)
			}
			return in(c.EncodeSeconds) + " / " + in(c.DecodeSeconds)
		})
	}
	return grids
}

// shortList is the most rows that a short document gives to a list.
const shortList = 10

func (d document) shortened(s section) section {
	for i, g := range s.grids {
		if more := len(g.rows) - 1 - shortList; more > 0 && !d.isFull {
			s.grids[i].rows = append(g.rows[:1+shortList], []string{fmt.Sprintf("%d more with --full", more)})
		}
	}
	return s
}

func (d document) losses() section {
	s := section{title: "Where Pith loses"}
	add := func(caption, tokenizer string, isDetail bool) {
		g := grid{caption: caption, rows: [][]string{{"file", "Pith", "best", "form", "excess"}}, isDetail: isDetail}
		for _, l := range d.Losses {
			if l.Tokenizer == tokenizer {
				winner := d.Forms[slices.IndexFunc(d.Forms, func(f result.Form) bool { return f.Name == l.Winner })]
				g.rows = append(g.rows, []string{fileName(l.Set, l.File), count(l.Pith), count(l.Best), label(winner), fmt.Sprintf("+%.1f%%", 100*l.Excess())})
			}
		}
		if len(g.rows) == 1 {
			s.notes = append(s.notes, caption+": no form beats Pith on any file.")
			return
		}
		g.caption += fmt.Sprintf(": %d of %s", len(g.rows)-1, plural(d.All.Files, "file"))
		s.grids = append(s.grids, g)
	}
	add("Tokens under "+table.Name(d.tokenizer()), d.tokenizer(), false)
	if len(d.In(result.Binary)) > 0 {
		add("Bytes of binary", "", false)
	}
	for _, t := range d.Tokenizers[1:] {
		add("Tokens under "+table.Name(t.Name), t.Name, true)
	}
	return d.shortened(s)
}

func (d document) detached() section {
	s, t := section{title: "Detached text, which is not lossless"}, d.tokenizer()
	for _, set := range d.Sets {
		if set.Summary.DetachedRatios == nil {
			continue
		}
		g := grid{caption: table.Name(set.Name), rows: [][]string{{"file", "IDs", "key bytes", "detached tokens", "ratio"}}}
		for _, f := range set.Files {
			if c := f.Detached; c.IDs > 0 {
				g.rows = append(g.rows, []string{table.Name(f.Name), count(c.IDs), count(c.KeyBytes), count(c.Tokens[t]), share(c.Tokens[t], f.Forms[result.JSON].Tokens[t])})
			}
		}
		g.rows = append(g.rows, []string{meanOf(set), "", "", "", ratio(set.Summary.DetachedRatios[t])})
		s.grids = append(s.grids, g)
		s.notes = []string{"A detached text leaves hashes and UUIDs to a key, whose tokens are not counted. The means include the files without such IDs. No other table or chart uses these figures."}
	}
	return s
}

func (d document) failures() section {
	s := section{title: "Not measured"}
	for _, skipped := range d.Skipped {
		s.notes = append(s.notes, "Skipped "+table.Name(skipped.Path)+": "+table.Name(skipped.Reason))
	}
	for _, form := range d.Forms {
		var reasons []string
		files := map[string][]string{}
		for _, set := range d.Sets {
			for _, f := range set.Files {
				if reason := f.Forms[form.Name].Error; reason != "" {
					if files[reason] == nil {
						reasons = append(reasons, reason)
					}
					files[reason] = append(files[reason], fileName(set.Name, f.Name))
				}
			}
		}
		for _, reason := range reasons {
			where := files[reason][0]
			if more := len(files[reason]) - 1; more > 0 {
				where += fmt.Sprintf(" and %d more", more)
			}
			s.notes = append(s.notes, fmt.Sprintf("%s failed on %s: %s", form.Name, where, table.Name(reason)))
		}
	}
	return s
}

func (d document) method() section {
	view := "the minified file"
	if d.KeepLayout {
		view = "the file as it is"
	}
	s := section{title: "Method", notes: []string{
		"Pith's text encodes " + view + ". Sizes are whole envelopes, header and legend included, and each built-in form was decoded and compared. A set's ratios are geometric means; its tokens and bytes are sums.",
		"Speed is megabytes of the baseline a second, on one core, in processor time where the system tells it. For JSON it is that of Go's encoding/json, from and to generic values.",
	}}
	if len(d.In(result.Binary)) > 0 {
		s.notes = append(s.notes, "† Keeps values, but not layout, key order, duplicate keys or number spelling. The compressors are Go libraries; zstd best is weaker than zstd -19.")
		if !d.isFull {
			s.notes = append(s.notes, "Add --full for brotli 11, which is slow and often the smallest peer.")
		}
	}
	for _, form := range d.Forms {
		if form.Check == result.Unchecked {
			s.notes = append(s.notes, fmt.Sprintf("‡ %s is the output of %q. It is not checked by replay, and its speed includes starting the process.", form.Name, form.Command))
		}
	}
	return s
}

func (d document) machine() string {
	h := d.Hardware
	return fmt.Sprintf("%s, %s, %s/%s", table.Name(h.CPU), plural(h.Cores, "core"), h.OS, h.Arch)
}

func (d document) provenance() section {
	v := d.Versions
	rows := [][]string{{"part", "identity"}, {"hardware", d.machine()}, {"pith", fmt.Sprintf("%s, format %d, %s", v.Pith, v.Format, v.Go)}}
	for _, library := range slices.Sorted(maps.Keys(v.Libraries)) {
		rows = append(rows, []string{strings.TrimPrefix(library, "github.com/"), v.Libraries[library]})
	}
	for _, t := range d.Tokenizers {
		fingerprint := t.Fingerprint
		if !d.isFull {
			fingerprint = fingerprint[:min(len(fingerprint), 32)]
		}
		rows = append(rows, []string{table.Name(t.Name), fingerprint})
	}
	s := section{title: "Hardware, versions and fingerprints", grids: []grid{{rows: rows, isProse: true}}}
	if d.isFull {
		hashes := grid{caption: "SHA-256 of each input", rows: [][]string{{"file", "SHA-256"}}, isDetail: true, isProse: true}
		for _, set := range d.Sets {
			for _, f := range set.Files {
				hashes.rows = append(hashes.rows, []string{fileName(set.Name, f.Name), f.SHA256})
			}
		}
		s.grids = append(s.grids, hashes)
	}
	return s
}
