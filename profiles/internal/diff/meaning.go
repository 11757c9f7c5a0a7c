package diff

import (
	"slices"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/internal/meaning"
	"github.com/pith/pith/profiles/internal/prose"
)

// The classes of a change to a specification.
const (
	Reworded       = "reworded"
	MeaningChanged = "meaning-changed"
)

// The aspects of a change that lie outside a statement's words.
const (
	ofKind    = "kind"
	ofStatus  = "status"
	ofSection = "section"
	ofHeading = "heading"
	ofLeadIn  = "lead-in"
	ofBlock   = "block"
	ofOrder   = "order"
	ofText    = "text"
)

// note adds an aspect to the meaning of a change.
func (c *Change) note(aspect string, hasChanged bool) {
	if hasChanged && !slices.Contains(c.Meaning, aspect) {
		c.Class, c.Meaning = MeaningChanged, append(c.Meaning, aspect)
	}
}

// judge classes a change to a statement or a section. Only a rewording that is known to be harmless keeps its meaning.
func (p *pairing) judge(c *Change, old, now *graph.Node) {
	if old.Statement != now.Statement {
		c.Class = Reworded
		for _, aspect := range meaning.Compare(old.Statement, now.Statement) {
			c.note(string(aspect), true)
		}
	}
	c.note(string(meaning.Strength), old.Strength != now.Strength && old.Strength != "" && now.Strength != "")
	c.note(ofKind, old.Kind != now.Kind && len(c.Meaning) == 0)
	c.note(ofBlock, old.Body != now.Body)
	if !p.haveLines {
		return
	}
	oldParent, parent := p.before.Node(old.Parent), p.after.Node(now.Parent)
	if oldParent == nil || parent == nil || oldParent.Status != old.Status || parent.Status != now.Status || old.Kind != now.Kind {
		// What only follows the status of its section is not listed beside it.
		c.note(ofStatus, old.Status != now.Status)
	}
	c.note(ofSection, p.newID(old.Parent) != now.Parent)
	c.note(ofHeading, now.Kind == graph.Section && now.Parent != "" && len(now.Lines) > 0 && old.Name != now.Name)
	c.note(ofLeadIn, p.hasOtherLeadIn(old, now))
	c.note(ofOrder, p.reordered[now])
	if slices.Contains(c.Meaning, ofStatus) {
		c.Fields = append(c.Fields, Field{Field: "status", Old: old.Status, New: now.Status})
	}
}

// hasOtherLeadIn reports whether a statement has moved under a line that was there before. An edit of the line itself is listed once.
func (p *pairing) hasOtherLeadIn(old, now *graph.Node) bool {
	leadIn := func(at prose.Place) string {
		if at.Section != nil {
			for _, above := range prose.Above(at.Section.Lines, at.Line) {
				return at.Section.Lines[above].Text
			}
		}
		return ""
	}
	from, to := p.before.Place(old), p.after.Place(now)
	was, is := leadIn(from), leadIn(to)
	return was != is && from.Section != nil && to.Section != nil && p.hasLine(from.Section, is) && p.hasLine(to.Section, was)
}

func (p *pairing) hasLine(section *graph.Node, text string) bool {
	if p.lineTexts == nil {
		p.lineTexts = map[*graph.Node]map[string]bool{}
	}
	if p.lineTexts[section] == nil {
		p.lineTexts[section] = map[string]bool{}
		for _, line := range section.Lines {
			p.lineTexts[section][line.Text] = true
		}
	}
	return p.lineTexts[section][text]
}

// findReordered marks the fewest members of each section that must have moved, to explain their new order.
func (p *pairing) findReordered() {
	p.reordered = map[*graph.Node]bool{}
	for _, pair := range p.pairs {
		if pair[1].Kind != graph.Section {
			continue
		}
		var old, now []string
		stayed := map[string]bool{}
		for _, member := range p.before.Members(pair[0].ID) {
			if n := p.partners[member]; n != nil && n.Parent == pair[1].ID {
				old, stayed[n.ID] = append(old, n.ID), true
			}
		}
		for _, member := range p.after.Members(pair[1].ID) {
			if stayed[member.ID] {
				now = append(now, member.ID)
			}
		}
		at := 0
		for _, mark := range appendMarks(nil, old, now) {
			if mark == '+' {
				p.reordered[p.after.Node(now[at])] = true
			}
			if mark != '-' {
				at++
			}
		}
	}
}
