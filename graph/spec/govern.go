package spec

import (
	"slices"
	"strconv"
	"strings"

	"github.com/pith/pith/graph/spec/internal/english"
)

// A heading or lead-in governs a statement if it has a topic that the statement lacks. "The vault MUST store
// passwords" holds everywhere though it stands under "Passwords", but "The endpoint MUST require a token" under
// "Admin API" holds only there. So equal words under "Public API" are another rule, and their opposite no conflict.

// governors returns the headings and lines that narrow a statement, outermost first, each ended by a line feed.
func (b *builder) governors(s *statement) string {
	var texts []string
	consider := func(l *line) {
		if !l.hasRead {
			const mostTopics = 8
			l.topics, l.hasRead = b.lexicon.Read(shortened(l.Text)).Topics(mostTopics), true
		}
		isLacking := func(topic int32) bool {
			return !slices.ContainsFunc(s.Tokens, func(t english.Token) bool { return t.Stem == topic })
		}
		if slices.ContainsFunc(l.topics, isLacking) {
			texts = append(texts, shortened(l.Text)+"\n")
		}
	}
	lines := s.section.lines
	for at := lines[s.line].under; at > 0; at = lines[at].under {
		consider(&lines[at])
	}
	for above := s.section; above.parent != nil && above != above.document.title; above = above.parent {
		consider(&above.lines[0])
	}
	slices.Reverse(texts)
	return strings.Join(texts, "")
}

func shortened(text string) string { return text[:min(len(text), longestCarried)] }

// areApart reports whether two statements hold in different places, so that they cannot conflict.
func (b *builder) areApart(one, other *statement) bool {
	first, second := b.governors(one), b.governors(other)
	return !strings.HasPrefix(first, second) && !strings.HasPrefix(second, first) || isDelta(one.status) != isDelta(other.status)
}

// tellApart sets the setting of each of some statements of one document that have the same words.
// Those with the same setting are one rule.
func (b *builder) tellApart(alike []*statement) {
	holdsEverywhere := false
	for _, s := range alike {
		s.setting = b.governors(s)
		holdsEverywhere = holdsEverywhere || s.setting == "" && s.circumstances() == ""
	}
	turns := map[string]int{}
	for _, s := range alike {
		circumstances := s.circumstances()
		if holdsEverywhere && circumstances == "" {
			s.setting = ""
		}
		s.setting += circumstances
		if s.section.lines[s.line].isStep() {
			turns[s.setting]++
			s.setting += strconv.Itoa(turns[s.setting])
		}
	}
}

// circumstances are what sets a statement apart even from a rule that holds everywhere.
func (s *statement) circumstances() string {
	text := strings.Join(s.body, "\n")
	if s.status != s.section.document.root.status {
		text += "\n" + s.status
	}
	if s.section.lines[s.line].isStep() {
		text += "\nstep "
	}
	return text
}
