package spec

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"slices"
	"strconv"
	"strings"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/graph/spec/internal/english"
)

// digits returns a hash in decimal, which costs fewer tokens than hex.
func digits(key []byte, count int) string {
	sum := sha256.Sum256(key)
	text := strconv.FormatUint(binary.BigEndian.Uint64(sum[:])|1<<63, 10)
	return text[len(text)-count:]
}

const shortHash, longHash = 6, 18

// identify merges equal statements, and gives each node its ID and aliases.
func (b *builder) identify() {
	byKey := make(map[string]*statement, len(b.found))
	repeats := map[string]int{}
	var key []byte
	for _, s := range b.found {
		if key = append(key[:0], s.key...); s.key == "" {
			key = s.AppendKey(key)
		}
		if s.IsLocal {
			// "It must be unique" says something else wherever it stands.
			key = append(append(key, 0), s.section.id...)
			repeats[string(key)]++
			key = strconv.AppendInt(append(key, 0), int64(repeats[string(key)]), 10)
		}
		s.key = string(key)
		if s.node = byKey[s.key]; s.node == nil {
			s.node, s.index, byKey[s.key] = s, len(b.statements), s
			b.statements = append(b.statements, s)
		}
	}
	b.nameLabels()
	b.nameByContent()
	for _, s := range b.found {
		if s.node != s {
			s.node.absorb(s)
		}
	}
	for _, s := range b.statements {
		s.aliases = slices.DeleteFunc(s.aliases, func(alias string) bool { return alias == s.id })
	}
}

// absorb merges a later occurrence. A label wins over an ID from content, and the surer reading over the other.
func (s *statement) absorb(other *statement) {
	s.sources, s.aliases = append(s.sources, other.sources...), append(append(s.aliases, other.aliases...), s.id, other.id)
	if other.isNamed && (!s.isNamed || other.id < s.id) {
		s.id, s.isNamed, s.parent = other.id, true, other.parent
	}
	if other.Kind != graph.Context && (s.Kind == graph.Context || other.Confidence > s.Confidence) {
		s.Reading = other.Reading
	}
}

func (b *builder) nameByContent() {
	holders := make(map[string]*statement, len(b.found))
	clashes := map[string]bool{}
	for _, s := range b.found {
		if s.isNamed {
			continue
		}
		id, words := append(make([]byte, 0, 48), s.section.document.key...), 0
		id = append(id, ':')
		// The words come from the key, so that equal statements get equal IDs.
		for i := 0; i < len(s.Tokens) && words < 2 && !s.isFolded(i); i++ {
			if t := s.Tokens[i]; t.IsTopic() && len(t.Lower) <= 16 && !strings.ContainsAny(t.Single, "'.") {
				id, words = append(append(id, t.Single...), '-'), words+1
			}
		}
		s.id = string(id) + digits([]byte(s.key), shortHash)
		if other := holders[s.id]; other != nil && other != s.node || b.taken[s.id] {
			clashes[s.id] = true
		}
		holders[s.id] = s.node
	}
	for _, s := range b.found {
		if !s.isNamed && clashes[s.id] {
			s.id = s.id[:len(s.id)-shortHash] + digits([]byte(s.key), longHash)
		}
	}
}

// isFolded reports whether a token is one of the alternatives that were folded into the statement, whose order is free.
func (s *statement) isFolded(token int) bool { return s.ownTokens > 0 && token >= s.ownTokens }

func (b *builder) nameLabels() {
	byName, inDocument := map[string][]*label{}, map[string]int{}
	namesNothing := func(l *label) bool { return len(l.own) == 0 && !l.isHeading }
	b.labels = slices.DeleteFunc(b.labels, namesNothing)
	for _, l := range b.labels {
		for l.outer != nil && namesNothing(l.outer) {
			l.outer = l.outer.outer
		}
		byName[l.name] = append(byName[l.name], l)
		inDocument[l.section.document.key+":"+l.name]++
	}
	for _, l := range b.labels {
		l.id = l.name
		if qualified := l.section.document.key + ":" + l.name; inDocument[qualified] > 1 {
			if l.id = l.section.id + ":" + l.name; l.outer != nil {
				l.id = l.outer.id + ":" + l.name
			}
		} else if len(byName[l.name]) > 1 {
			l.id = qualified
		}
		if inDocument[" "+l.id]++; inDocument[" "+l.id] > 1 {
			l.id += "~" + strconv.Itoa(inDocument[" "+l.id])
		}
		l.id = claim(b.taken, l.id)
		b.nameStatements(l)
	}
	// A label that recurs with one statement still names that statement.
	for name, labels := range byName {
		if first := labels[0].head; len(labels) > 1 && first != nil && !slices.ContainsFunc(labels, func(l *label) bool { return l.head == nil || l.head.node != first.node }) {
			first.aliases = append(first.aliases, name)
		}
	}
}

// nameStatements gives a label to its first rule, or to a group of that sentence's parts.
func (b *builder) nameStatements(l *label) {
	if len(l.own) == 0 {
		l.group, l.section.aliases = l.section, append(l.section.aliases, l.id)
		return
	}
	weight := func(s *statement) int {
		if o, ok := s.Obligation(); ok && o.IsKeyword {
			return 2
		} else if ok && !o.IsWeak && l.isHeading {
			return 1
		}
		return 0
	}
	first := slices.MaxFunc(l.own, func(a, b *statement) int { return cmp.Compare(weight(a), weight(b)) })
	parts := slices.DeleteFunc(slices.Clone(l.own), func(s *statement) bool { return s.sentence != first.sentence })
	if len(parts) == 1 {
		l.head, first.id, first.isNamed = first, l.id, true
	} else {
		l.group = &section{id: l.id, title: l.name, parent: l.section, document: l.section.document, source: first.sources[len(first.sources)-1]}
		b.groups = append(b.groups, l.group)
	}
	// The items of a list may be reordered, and so take no letters.
	isList := len(first.sources) > 1
	for i, s := range parts {
		if s.parent = cmp.Or(l.group, s.parent); l.group != nil && !isList {
			s.id, s.isNamed = claim(b.taken, l.id+"/"+string(rune('a'+i))), true
		}
	}
	for _, s := range l.own {
		if !s.isNamed && (s.Strength != "" || s.parent == l.group) {
			s.id, s.isNamed = claim(b.taken, l.id+"/"+digits([]byte(s.key), shortHash)), true
		}
	}
}

// anchor hashes a statement's topic words, which a change of strength, number, negation, order or voice leaves alone.
func (s *statement) anchor() string {
	stems := make([]string, 0, 32)
	for _, t := range s.Tokens {
		if t.IsTopic() {
			stems = append(stems, t.Root)
		}
	}
	if len(stems) == 0 {
		return ""
	}
	slices.Sort(stems)
	return digits([]byte(s.section.document.key+" "+strings.Join(slices.Compact(stems), " ")), 9)
}

// tags are the first few topic words.
func (s *statement) tags() []string {
	const most = 5
	tags := make([]string, 0, most)
	for _, t := range s.Tokens {
		if t.IsTopic() && len(t.Lower) > 1 && t.Class&(english.Adverb|english.Hedge) == 0 && !slices.Contains(tags, t.Single) {
			if tags = append(tags, t.Single); len(tags) == most {
				break
			}
		}
	}
	return tags
}
