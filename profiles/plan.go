package profiles

import (
	"cmp"
	"math"
	"slices"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/profiles/internal/code"
	"github.com/pith/pith/profiles/internal/index"
	"github.com/pith/pith/profiles/internal/match"
	"github.com/pith/pith/profiles/internal/prose"
	"github.com/pith/pith/schemas"
)

// taskContext fills in the draft of a task context.
func (d *draft) taskContext(g *graph.Graph) error {
	q, x, codes := d.head.Query, index.New(g), code.New(g)
	goal := match.NewQuery(q.Goal)
	var hits []match.Hit
	if q.Goal != "" {
		hits = matches(x, codes, goal)
	}
	if len(hits) == 0 && len(q.Roots) == 0 {
		return schemas.Errorf(schemas.CodeNoMatch, "no node matches any word of the goal %.200q%s", q.Goal, skipHint(g))
	}
	best, isCode := bestCode(codes, hits)
	if len(q.Roots) == 0 && !isCode || areSpec(g, q.Roots) {
		if len(q.Roots) == 0 {
			best = hits[0].Node
		}
		c := newSpecContext(newTask(x, codes, q, best), hits)
		d.build = func(h head, amount, listed int) content { return c.view(h, c.choose(amount, listed)) }
		d.most = len(c.wanted) - len(c.leads)
		return nil
	}
	p := newPlanner(newTask(x, codes, q, best), goal, hits)
	d.build = func(h head, allowance, listed int) content { return p.view(h, p.choose(allowance, listed)) }
	d.most, d.milestone, d.perToken, d.mostListed = p.most(), p.leadsCost, 100, fewestListed
	return nil
}

// areSpec reports whether there are roots, and all are statements or sections.
func areSpec(g *graph.Graph, roots []string) bool {
	return len(roots) > 0 && !slices.ContainsFunc(roots, func(id string) bool { return !prose.Is(g.Node(id)) })
}

// bestCode returns the best match that is not of a specification. Prose repeats a goal's words more readily
// than code does, so a README takes the lead only from code that matches far worse.
func bestCode(codes *code.Map, hits []match.Hit) (node int32, found bool) {
	const leastShare = 0.3
	for _, hit := range hits {
		if hit.Score < leastShare*hits[0].Score {
			break
		}
		if n := &codes.Nodes[hit.Node]; !prose.Is(n) && !n.External && !isBarePackage(codes, hit.Node) {
			return hit.Node, true
		}
	}
	if len(hits) > 0 && !prose.Is(&codes.Nodes[hits[0].Node]) {
		return hits[0].Node, true
	}
	return 0, false
}

// isBarePackage reports whether a node is a package with no code to speak of, beside that of its members.
func isBarePackage(codes *code.Map, node int32) bool {
	return codes.Nodes[node].Kind == graph.Package && codes.Of(node).Span.Len() <= 1
}

// planner spends an allowance of estimated tokens on a task.
type planner struct {
	*task
	goal   *match.Query
	ranked []candidate
	// offers are the nodes whose code could be shown, the best buy first.
	offers []offer
	// leadsCost is what the leads take if they are whole.
	leadsCost int
	byHeat    map[int32][]int
}

type offer struct {
	candidate
	cost int
}

// Shares of the allowance.
const (
	// leadShare goes to the leads if they do not fit whole.
	leadShare = 0.7
	// Another function that would take more than longShare is cut to excerptShare.
	longShare, excerptShare = 0.5, 0.25
	// A long type or value is mostly comments or data, so it is cut sooner, even as a goal's best match.
	longTypeShare, typeExcerptShare = 0.15, 0.08
	// aroundShare is for the neighbours of a goal's best match, and nextShare for the matches that just miss the cut.
	aroundShare, nextShare = 0.04, 0.04
	// guessShare takes the place of nextShare for a goal that names no code, whose ranking is less sure.
	guessShare = 0.1
)

const (
	// entryTokens is about what an entry takes without its name and its code.
	entryTokens = 14
	// Code less relevant than leastExcerpted is shown whole or not at all.
	leastExcerpted = 0.9
	// typeRelevance is what a type or a value keeps of its relevance, since most edits are to functions.
	typeRelevance = 0.6
)

func newPlanner(t *task, goal *match.Query, hits []match.Hit) *planner {
	p := &planner{task: t, goal: goal, byHeat: map[int32][]int{}}
	if len(t.query.Roots) == 0 {
		// Relevance is measured against the lead.
		at := slices.IndexFunc(hits, func(hit match.Hit) bool { return hit.Node == t.leads[0] })
		hits = slices.Concat(hits[at:at+1], hits[:at], hits[at+1:])
	}
	// No node takes under eight tokens, so this many always fill the budget.
	p.ranked = t.rank(hits, len(t.leads)+t.query.Budget/8+100)
	for _, lead := range t.leads {
		p.leadsCost += p.wholeCost(lead)
	}
	for _, c := range p.ranked {
		n := &t.Nodes[c.node]
		isLead := t.roles[c.node] == isRoot || t.roles[c.node] == isMatch
		if !isLead && !n.External && !prose.Is(n) && t.codes.Unit(c.node) == c.node && !isBarePackage(t.codes, c.node) {
			if !code.IsFunction(n) && len(t.query.Roots) == 0 {
				c.relevance *= typeRelevance
			}
			p.offers = append(p.offers, offer{c, p.ownCost(c.node)})
		}
	}
	slices.SortStableFunc(p.offers, func(a, b offer) int { return cmp.Compare(b.worth(), a.worth()) })
	return p
}

// worth weighs relevance against cost. A node that is twice as relevant is far more than twice as likely
// to be needed, and a long function holds more that could be, so cost counts for much less than relevance.
func (o offer) worth() float64 {
	const relevancePower, costPower = 4, 0.6
	return math.Pow(o.relevance, relevancePower) / math.Pow(float64(o.cost)+100, costPower)
}

func (p *planner) wholeCost(node int32) int {
	c := p.code(node)
	if c.Lines == nil {
		return 0
	}
	return code.Tokens(c.Text(c.Span))
}

// ownCost is that of a node's own lines, or of its description if it has no code.
func (p *planner) ownCost(node int32) (cost int) {
	c := p.code(node)
	if c.Lines == nil {
		return p.detailCost(node)
	}
	for _, span := range p.codes.Own(node, c) {
		cost += code.Tokens(c.Text(span)) + excerptCost
	}
	return cost - excerptCost
}

func (p *planner) detailCost(node int32) int {
	n := &p.Nodes[node]
	return code.Tokens(n.Doc) + len(n.Extra)/4 + 20*len(n.Diagnostics)
}

func (p *planner) entryCost(node int32) int {
	return entryTokens + len(p.Nodes[node].Name)/4
}

func (p *planner) mapCost(node int32) int {
	n := &p.Nodes[node]
	size := len(n.Signature) + len(n.Statement)
	if prose.Is(n) {
		size += len(n.Body)
	}
	return p.entryCost(node) + size/4
}

// most is an allowance that buys all that there is.
func (p *planner) most() int {
	most := p.leadsCost
	for _, c := range p.ranked {
		most += mapShare*p.mapCost(c.node) + docShare*p.detailCost(c.node)
	}
	for _, o := range p.offers {
		most += 4 * o.cost
	}
	return most
}

// The map takes at most one part in mapShare, beside what the roots need, and the leads' docs one in docShare.
const mapShare, docShare = 5, 8

// purse is a selection in the making.
type purse struct {
	*planner
	allowance, left int
	// mapLeft is what the map may still take.
	mapLeft int
	picks   map[int32]*pick
	// shown holds the spans that are shown, by file.
	shown map[string][]code.Span
}

// choose spends an allowance in the order that docs/profiles.md gives.
func (p *planner) choose(allowance, listed int) selection {
	s := &purse{p, allowance, allowance, allowance / mapShare, map[int32]*pick{}, map[string][]code.Span{}}
	s.buyLeads()
	hasRoots := len(p.query.Roots) > 0
	s.buyMap(math.MaxInt, math.MaxInt, isRequirement)
	if hasRoots {
		s.buyMap(math.MaxInt, math.MaxInt, isCallee)
		s.buyMap(math.MaxInt, math.MaxInt, isUsed)
	}
	s.buyDocs()
	if hasRoots {
		s.mapLeft -= s.buyMap(3, s.mapLeft, isCaller)
		s.mapLeft -= s.buyMap(3, s.mapLeft, isTest)
		s.mapLeft -= s.buyMap(math.MaxInt, s.mapLeft, isMember)
	} else {
		room := int(aroundShare * float64(allowance))
		for _, r := range [...]role{isCaller, isTest, isCallee} {
			s.mapLeft -= s.buyMap(2, room/3, r)
		}
	}
	s.buyRules()
	// The matches that just miss the cut still get a line.
	isGuess, share := !hasRoots && !p.goal.NamesCode(), nextShare
	if isGuess {
		share = guessShare
	}
	reserved := min(int(share*float64(allowance)), s.left)
	s.left -= reserved
	for _, o := range p.offers {
		s.buyCode(o)
	}
	s.left += reserved
	if isGuess {
		// Without their signatures, the room holds twice as many.
		s.mapLeft -= s.buyMapWhere(located, math.MaxInt, s.mapLeft, func(c candidate) bool {
			return isOwnFunction(&p.Nodes[c.node]) && !s.isInShownCode(c.node)
		})
	}
	s.buyMapWhere(brief, math.MaxInt, s.mapLeft, func(c candidate) bool { return !s.isInShownCode(c.node) && !prose.Is(&p.Nodes[c.node]) })
	return s.selection(listed)
}

// buyLeads shows the leads whole if they fit. If not, the short ones are whole, and the others share the room.
func (s *purse) buyLeads() {
	room := s.left
	if s.leadsCost > room {
		room = int(leadShare * float64(room))
	}
	leads := slices.SortedStableFunc(slices.Values(s.leads), func(a, b int32) int { return s.wholeCost(a) - s.wholeCost(b) })
	for i, lead := range leads {
		c := s.code(lead)
		s.picks[lead] = &pick{node: lead, level: summary}
		if c.Lines == nil || prose.Is(&s.Nodes[lead]) {
			continue
		}
		spans, cost := []code.Span{c.Span}, s.wholeCost(lead)
		if share := room / (len(leads) - i); s.leadsCost > s.allowance && cost > share {
			spans, cost = s.excerpts(lead, share)
		}
		most := max(int(longTypeShare*float64(s.allowance)), 3*leastExcerpt)
		if cost > most && s.roles[lead] == isMatch && !code.IsFunction(&s.Nodes[lead]) {
			spans, cost = s.excerpts(lead, most)
		}
		s.show(lead, spans, cost)
		room -= cost
	}
}

func (s *purse) buyDocs() {
	room := s.allowance / docShare
	for _, lead := range s.leads {
		cost := s.detailCost(lead)
		if hasCode := len(s.picks[lead].spans) > 0; cost <= s.left && (cost <= room || !hasCode) {
			s.picks[lead].level = full
			s.left -= cost
			room -= cost
		}
	}
}

// buyRules adds the few rules of a specification that match the goal about as well as the code does.
func (s *purse) buyRules() {
	s.mapLeft -= s.buyMapWhere(brief, 3, s.mapLeft/4, func(c candidate) bool {
		return s.Nodes[c.node].Strength != "" && c.relevance >= 0.8
	})
}

func (s *purse) buyMap(count, room int, r role) (spent int) {
	return s.buyMapWhere(brief, count, room, func(c candidate) bool {
		// The members of a root that is shown are in its code.
		return s.roles[c.node] == r && (r != isMember || !s.isInShownCode(c.node))
	})
}

// buyMapWhere adds to the map the most relevant of some nodes, up to a count and within some room.
func (s *purse) buyMapWhere(level detail, count, room int, isWanted func(candidate) bool) (spent int) {
	for _, c := range s.ranked {
		if count == 0 {
			break
		}
		if s.picks[c.node] != nil || !isWanted(c) {
			continue
		}
		cost := s.mapCost(c.node)
		if level == located {
			cost = s.entryCost(c.node)
		}
		if cost > s.left || cost > room-spent {
			continue
		}
		s.picks[c.node] = &pick{node: c.node, level: level}
		s.left -= cost
		spent += cost
		count--
	}
	return spent
}

func (s *purse) buyCode(o offer) {
	// An entry of the map gives up its signature.
	overhead := s.entryCost(o.node)
	if s.picks[o.node] != nil {
		overhead -= s.mapCost(o.node)
	}
	room := s.left - overhead
	c := s.code(o.node)
	if room <= 0 || s.isInShownCode(o.node) {
		return
	}
	long, cut := longShare, excerptShare
	if !code.IsFunction(&s.Nodes[o.node]) {
		long, cut = longTypeShare, typeExcerptShare
	}
	isLong := float64(o.cost) > long*float64(s.allowance)
	switch {
	case c.Lines == nil && o.cost <= room:
		s.picks[o.node] = &pick{node: o.node, level: full}
		s.left -= o.cost + overhead
	case c.Lines == nil:
	case o.cost <= room && !isLong:
		s.show(o.node, s.codes.Own(o.node, c), o.cost+overhead)
	case o.relevance >= leastExcerpted && room >= leastExcerpt:
		spans, cost := s.excerpts(o.node, min(room, max(int(cut*float64(s.allowance)), leastExcerpt))-2*excerptCost)
		s.show(o.node, spans, cost+overhead+2*excerptCost)
	}
}

// Fewer tokens than this show too little of a function to be of use.
const leastExcerpt = 150

func (s *purse) show(node int32, spans []code.Span, cost int) {
	if s.picks[node] == nil {
		s.picks[node] = &pick{node: node, level: brief}
	}
	s.picks[node].spans = spans
	s.left -= cost
	if c := s.code(node); c.IsExact {
		s.shown[c.File] = append(s.shown[c.File], spans...)
	}
}

// isInShownCode reports whether a node's name is on a line that is shown already.
func (s *purse) isInShownCode(node int32) bool {
	c := s.code(node)
	name := code.Span{First: c.Name, Last: c.Name}
	return c.IsExact && slices.ContainsFunc(s.shown[c.File], name.Overlaps)
}

// selection lists the leads, then the other code, then the map, each by relevance.
func (s *purse) selection(listed int) (chosen selection) {
	for _, lead := range s.leads {
		chosen.picks = append(chosen.picks, *s.picks[lead])
	}
	var theMap []pick
	for _, c := range s.ranked {
		switch p := s.picks[c.node]; {
		case s.roles[c.node] == isRoot, s.roles[c.node] == isMatch:
		case p == nil:
			if len(chosen.nearest) < listed && !s.isInShownCode(c.node) {
				chosen.nearest = append(chosen.nearest, c.node)
			}
		case len(p.spans) > 0 || p.level == full:
			chosen.picks = append(chosen.picks, *p)
		default:
			theMap = append(theMap, *p)
		}
	}
	slices.SortStableFunc(theMap, func(a, b pick) int { return specFirst(s.prose, &s.Nodes[a.node], &s.Nodes[b.node]) })
	chosen.picks = append(chosen.picks, theMap...)
	return chosen
}
