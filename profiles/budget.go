package profiles

import (
	"cmp"
	"fmt"

	"github.com/pith/pith/codec"
	"github.com/pith/pith/codec/tokens"
	"github.com/pith/pith/graph"
	"github.com/pith/pith/schemas"
)

// draft is a profile's answer before a budget is applied.
type draft struct {
	head head
	// build makes the view that holds amount of what there is, from 0 (only what it
	// must hold) to most, and lists up to listed IDs of what it leaves out.
	build func(h head, amount, listed int) content
	most  int
	// perToken is about how much amount one token buys, in hundredths.
	perToken int
	// milestone is an amount that the view must reach if it can, though a smaller one would fill the budget too.
	milestone int
	// mostListed bounds the IDs that it lists of what it leaves out.
	mostListed int
}

func newDraft(g *graph.Graph, q Query, against *graph.Graph) (*draft, error) {
	d := &draft{head: newHead(g, q, against), perToken: 4, mostListed: q.Budget}
	switch q.Profile {
	case FullGraph:
		d.build = fullGraph(g)
	case AgentContext:
		d.build, d.most = agentContext(g, q)
	case APISurface:
		d.build, d.most = apiSurface(g, q)
	case CandidateDiff:
		d.build, d.most = candidateDiff(against, g)
	case AgentDefinition:
		d.build, d.most = agentDefinition(g, q)
	case TaskContext:
		return d, d.taskContext(g)
	}
	return d, nil
}

// How many IDs of what was left out a view lists: at least, and as a rule.
const (
	fewestListed = 3
	usualListed  = 20
)

func (d *draft) whole() (View, error) { return render(d.build(d.head, d.most, usualListed)) }

// scale weighs a view in the tokens of the form that it will be sent in.
type scale struct {
	counter *tokens.Counter
	opts    Options
}

func (s *scale) weigh(view View) (int, error) {
	opts := codec.Options{Binding: view.Binding, NoLegend: s.opts.NoLegend, MaxVersion: s.opts.MaxVersion, Limits: roomy}
	sent, err := view.JSON, error(nil)
	switch {
	case s.opts.Encoding == JSON:
		// The command ends JSON with a line feed.
		sent = append(sent[:len(sent):len(sent)], '\n')
	case s.opts.Detach:
		sent, _, err = codec.Detach(view.JSON, opts)
	default:
		if s.opts.Encoding == schemas.SpxText || s.opts.Encoding == schemas.SpxModelText {
			opts.Encoding = s.opts.Encoding
		}
		sent, err = codec.Encode(view.JSON, opts)
	}
	return s.counter.Count(sent), err
}

// floor returns the least budget. The view records its budget, which changes the
// digest and so its tokens; counting both at their worst makes every budget from
// the floor up work.
func (d *draft) floor(s *scale) (int, error) {
	h := d.head
	h.Query.Budget = 999_999_999
	view, err := render(d.build(h, 0, fewestListed))
	if err != nil {
		return 0, err
	}
	weight, err := s.weigh(view)
	switch s.opts.Encoding {
	case JSON:
	case schemas.SpxText, schemas.SpxModelText:
		weight += 40
	default:
		shown := " " + schemas.Sum(view.Binding, view.JSON).String()[:32]
		weight += len(shown) - s.counter.Count([]byte(shown))
	}
	return weight, err
}

// fit returns the fullest view that it finds within a budget. Only a view that
// has been weighed is ever returned.
func (d *draft) fit(s *scale, budget int) (View, error) {
	floor, err := d.floor(s)
	if err != nil {
		return View{}, err
	}
	f := fitter{draft: d, scale: s, budget: budget, listed: fewestListed}
	if budget >= floor {
		f.try(0, fewestListed)
	}
	if f.err == nil && f.weight == 0 {
		least := max(floor, budget+1)
		cause := fmt.Sprintf("a budget of %d tokens is too small for this %s; the least that works is %d",
			budget, d.head.Profile, least)
		return View{}, &schemas.Error{
			Code: schemas.CodeBudgetTooSmall, Cause: cause, Offset: schemas.NoOffset, LeastBudget: least,
		}
	}
	listed := max(min(budget/400, usualListed, d.mostListed), fewestListed)
	if d.milestone > 0 {
		f.try(d.milestone, fewestListed)
	}
	f.search(f.amount, d.most, d.perToken, func(amount int) int { return f.try(amount, listed) })
	// Where the next item is too large, more IDs fill the room.
	if amount := f.amount; amount < d.most {
		f.search(f.listed, d.mostListed, 15, func(listed int) int { return f.try(amount, listed) })
	}
	return f.best, f.err
}

type fitter struct {
	*draft
	scale  *scale
	budget int

	best                   View
	amount, listed, weight int
	err                    error
}

// try weighs one view, keeps it if it is the fullest that fits, and returns its weight.
func (f *fitter) try(amount, listed int) int {
	if f.err != nil {
		return 0
	}
	view, err := render(f.build(f.head, amount, listed))
	weight := 0
	if err == nil {
		weight, err = f.scale.weigh(view)
	}
	f.err = err
	// Weights cannot tell which is fuller, since that of the digest varies by a few tokens.
	if weight <= f.budget && cmp.Or(amount-f.amount, listed-f.listed) >= 0 {
		f.best, f.amount, f.listed, f.weight = view, amount, listed, weight
	}
	return weight
}

// search raises a setting from low, which fits, toward most until the view
// nearly fills the budget. Weight is close to linear in it, so it interpolates.
func (f *fitter) search(low, most, perToken int, weigh func(int) int) {
	const rounds, fullEnough = 24, 98
	lowWeight, high, highWeight := f.weight, most+1, 0
	for round := 0; round < rounds && f.err == nil && high-low > 1 && 100*f.weight < fullEnough*f.budget; round++ {
		room := int64(min(f.budget-lowWeight, 1<<30))
		step := max(room*int64(perToken)/100, 1) << round
		if highWeight > 0 {
			if step = room * int64(high-low) / int64(highWeight-lowWeight); round%3 == 2 {
				step = int64(high-low) / 2
			}
		}
		next := low + int(min(max(step, 1), int64(high-1-low)))
		if weight := weigh(next); weight <= f.budget {
			low, lowWeight = next, weight
		} else {
			high, highWeight = next, weight
		}
	}
}
