package profiles

import (
	"cmp"
	"slices"

	"github.com/pith/pith/profiles/internal/code"
)

// An excerpt is chosen by heat. Each line that matches the goal warms the lines around it, less with each step away,
// and the warmest lines are taken until the tokens run out. So two matches five lines apart give one stretch with
// what lies between, and a function with no match at all gives its start.

const (
	// excerptCost is about the tokens that open and close an excerpt.
	excerptCost = 9
	// focusHeat outweighs any match, so the lines around those that the query names come first.
	focusHeat = 1e6
	// heatReach is how many lines a match warms on either side.
	heatReach = 10
)

// linesByHeat orders a node's own lines, the warmest first.
func (p *planner) linesByHeat(node int32) []int {
	if lines, isKnown := p.byHeat[node]; isKnown {
		return lines
	}
	c := p.code(node)
	own := p.codes.Own(node, c)
	heat, best := make([]float64, c.Span.Len()), 1.0
	warm := func(line int, by float64, reach int) {
		for near := max(line-reach, c.Span.First); near <= min(line+reach, c.Span.Last); near++ {
			heat[near-c.Span.First] += by * (1 - float64(max(near-line, line-near))/float64(reach+1))
		}
	}
	var lines []int
	for _, span := range own {
		for line := span.First; line <= span.Last; line++ {
			lines = append(lines, line)
			if score := p.goal.Line(c.Line(line)); score > 0 {
				warm(line, score, heatReach)
				best = max(best, score)
			}
		}
	}
	warm(c.Name, best/2, heatReach)
	for _, line := range p.focus[node] {
		warm(line, focusHeat, 8*heatReach)
	}
	slices.SortStableFunc(lines, func(a, b int) int { return cmp.Compare(heat[b-c.Span.First], heat[a-c.Span.First]) })
	p.byHeat[node] = lines
	return lines
}

// excerpts returns the lines of a node that matter most within some tokens, and what they cost.
// Its least lines are always among them.
func (p *planner) excerpts(node int32, tokens int) (spans []code.Span, cost int) {
	c := p.code(node)
	taken := map[int]bool{}
	for _, span := range p.leastOf(node) {
		for line := span.First; line <= span.Last; line++ {
			taken[line] = true
		}
	}
	for _, line := range p.linesByHeat(node) {
		if taken[line] {
			continue
		}
		price := code.Tokens(c.Line(line) + "\n")
		switch {
		case taken[line-1] && taken[line+1]:
			price -= excerptCost
		case !taken[line-1] && !taken[line+1]:
			price += excerptCost
		}
		// One endless line must not keep out all the others.
		if price > tokens {
			continue
		}
		if cost+price > tokens {
			break
		}
		taken[line] = true
		cost += price
	}
	for line := c.Span.First; line <= c.Span.Last; line++ {
		if taken[line] {
			spans = withLine(spans, line)
		}
	}
	return spans, cost
}
