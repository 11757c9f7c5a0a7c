package result

import (
	"cmp"
	"math"
	"slices"
)

// Summarise derives the summaries and losses from the files' figures.
func (r *Report) Summarise() {
	var all []File
	r.Losses = []Loss{}
	for i := range r.Sets {
		set := &r.Sets[i]
		set.Summary, all = r.summary(set.Files), append(all, set.Files...)
		for _, f := range set.Files {
			for _, tokenizer := range r.Tokenizers {
				r.addLoss(Loss{Set: set.Name, File: f.Name, Tokenizer: tokenizer.Name}, f)
			}
			r.addLoss(Loss{Set: set.Name, File: f.Name}, f)
		}
	}
	r.All = r.summary(all)
	slices.SortStableFunc(r.Losses, func(a, b Loss) int { return cmp.Compare(b.Excess(), a.Excess()) })
}

// Excess is how much larger Pith's form is than the winner, as a share of the winner.
func (l Loss) Excess() float64 { return float64(l.Pith)/float64(l.Best) - 1 }

func (r *Report) addLoss(loss Loss, f File) {
	group, ours, size := Binary, PithBinary, func(c Cost) int { return c.Bytes }
	if loss.Tokenizer != "" {
		group, ours, size = Text, PithText, func(c Cost) int { return c.Tokens[loss.Tokenizer] }
	}
	loss.Pith = size(f.Forms[ours])
	loss.Best = loss.Pith
	for _, form := range r.In(group) {
		if theirs := size(f.Forms[form.Name]); 0 < theirs && theirs < loss.Best {
			loss.Winner, loss.Best = form.Name, theirs
		}
	}
	if loss.Winner != "" {
		r.Losses = append(r.Losses, loss)
	}
}

// In lists the forms of a group.
func (r *Report) In(group Group) []Form {
	return slices.DeleteFunc(slices.Clone(r.Forms), func(f Form) bool { return f.Group != group })
}

// Baseline is the bytes that a group's ratios and speeds refer to.
func (f File) Baseline(group Group) int {
	if group == Text {
		return f.Forms[JSON].Bytes
	}
	return f.Bytes
}

func (r *Report) summary(files []File) Summary {
	s := Summary{Files: len(files), Bytes: sum(files, func(f File) int { return f.Bytes }), Forms: map[string]Total{}}
	for _, form := range r.Forms {
		baseline := func(f File) int { return f.Baseline(form.Group) }
		size := func(f File) int { return f.Forms[form.Name].Bytes }
		speed := func(seconds func(Cost) float64) float64 {
			if total := sum(files, func(f File) float64 { return seconds(f.Forms[form.Name]) }); total > 0 {
				return float64(sum(files, baseline)) / 1e6 / total
			}
			return 0
		}
		total := Total{
			Bytes: sum(files, size), ByteRatio: meanRatio(files, size, baseline),
			Tokens: map[string]int{}, TokenRatios: map[string]float64{},
			EncodeSpeed: speed(func(c Cost) float64 { return c.EncodeSeconds }),
			DecodeSpeed: speed(func(c Cost) float64 { return c.DecodeSeconds }),
		}
		for _, f := range files {
			if f.Forms[form.Name].Error != "" {
				total.Failures++
			}
		}
		for _, t := range r.Tokenizers {
			if ratio := meanRatio(files, tokensOf(form.Name, t), tokensOf(JSON, t)); ratio > 0 {
				total.Tokens[t.Name], total.TokenRatios[t.Name] = sum(files, tokensOf(form.Name, t)), ratio
			}
		}
		s.Forms[form.Name] = total
	}
	if slices.ContainsFunc(files, func(f File) bool { return f.Detached.IDs > 0 }) {
		s.DetachedRatios = map[string]float64{}
		for _, t := range r.Tokenizers {
			s.DetachedRatios[t.Name] = meanRatio(files, func(f File) int { return f.Detached.Tokens[t.Name] }, tokensOf(JSON, t))
		}
	}
	return s
}

func tokensOf(form string, t Tokenizer) func(File) int {
	return func(f File) int { return f.Forms[form].Tokens[t.Name] }
}

// sum is 0 if a file lacks the figure.
func sum[N int | float64](files []File, figure func(File) N) (total N) {
	for _, f := range files {
		if figure(f) == 0 {
			return 0
		}
		total += figure(f)
	}
	return total
}

// meanRatio is the geometric mean, in which small files count as much as large
// ones. It is 0 if a file lacks either figure.
func meanRatio(files []File, figure, baseline func(File) int) float64 {
	logs := 0.0
	for _, f := range files {
		if figure(f) == 0 || baseline(f) == 0 {
			return 0
		}
		logs += math.Log(float64(figure(f)) / float64(baseline(f)))
	}
	return math.Exp(logs / float64(len(files)))
}
