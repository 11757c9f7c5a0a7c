package spec

import (
	"crypto/sha256"
	"encoding/binary"
	"slices"
	"strconv"
	"strings"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/graph/spec/internal/english"
)

// digits returns a hash in decimal, which costs fewer tokens than hex.
func digits(key string, count int) string {
	sum := sha256.Sum256([]byte(key))
	text := strconv.FormatUint(binary.BigEndian.Uint64(sum[:])|1<<63, 10)
	return text[len(text)-count:]
}

const shortHash, longHash = 6, 18

// identify merges the statements that are one rule, and gives each node its ID and aliases.
func (b *builder) identify() {
	b.merge()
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

// merge finds the node of each statement. Those of one document are one if their words, their label
// and their setting are the same.
func (b *builder) merge() {
	type words struct {
		document int
		label    *label
		key      string
	}
	first := make(map[words]*statement, len(b.found))
	alike, repeats := map[*statement][]*statement{}, map[string]int{}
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
		s.key, s.node = string(key), s
		same := words{s.Document, s.label, s.key}
		if other := first[same]; other != nil {
			alike[other] = append(alike[other], s)
		} else {
			first[same] = s
		}
	}
	for _, s := range b.found {
		if others := alike[s]; others != nil {
			b.mergeAlike(append([]*statement{s}, others...))
		}
		if s.node == s {
			s.index, b.statements = len(b.statements), append(b.statements, s)
		}
	}
}

func (b *builder) mergeAlike(alike []*statement) {
	b.tellApart(alike)
	nodes := map[string]*statement{}
	for _, s := range alike {
		if nodes[s.setting] == nil {
			nodes[s.setting] = s
		}
		s.node = nodes[s.setting]
	}
	for _, s := range alike {
		if len(nodes) == 1 {
			s.setting = ""
		} else {
			// Not even the general rule keeps the ID of the words alone, which might be meant for another.
			s.setting = "\x00" + s.setting
		}
	}
}

// absorb merges a later occurrence, of which the surer reading wins.
func (s *statement) absorb(other *statement) {
	s.sources, s.aliases = append(s.sources, other.sources...), append(append(s.aliases, other.aliases...), other.id)
	if other.Kind != graph.Context && (s.Kind == graph.Context || other.Confidence > s.Confidence) {
		s.Reading = other.Reading
	}
}

// contentName returns the part of an ID that comes from words: two of the first few, and a hash of the key.
func contentName(tokens []english.Token, key string, hashSize int) string {
	name, words := make([]byte, 0, 48), 0
	for i := 0; i < len(tokens) && words < 2; i++ {
		if t := tokens[i]; t.IsTopic() && len(t.Lower) <= 16 && !strings.ContainsAny(t.Single, "'.") {
			name, words = append(append(name, t.Single...), '-'), words+1
		}
	}
	return string(name) + digits(key, hashSize)
}

func (b *builder) nameByContent() {
	holders := make(map[string]*statement, len(b.found))
	clashes := map[string]bool{}
	for _, s := range b.found {
		b.addFormerIDs(s)
		if s.isNamed {
			continue
		}
		d := s.section.document
		name := contentName(s.ownWords(), s.key+s.setting, shortHash)
		s.id = d.key + ":" + name
		if d.key != d.stem {
			s.aliases = append(s.aliases, d.stem+":"+name)
		}
		if other := holders[s.id]; other != nil && other != s.node || b.taken[s.id] {
			clashes[s.id] = true
		}
		holders[s.id] = s.node
	}
	for _, s := range b.found {
		if !s.isNamed && clashes[s.id] {
			// Under different labels, even the same words in the same setting are different statements.
			distinct := s.key + s.setting
			if s.label != nil {
				distinct += s.label.id
			}
			s.id = s.id[:len(s.id)-shortHash] + digits(distinct, longHash)
		}
	}
}

// addFormerIDs keeps, as aliases, the IDs that a statement's words or pieces would have alone.
func (b *builder) addFormerIDs(s *statement) {
	add := func(tokens []english.Token, key string) {
		d, name := s.section.document, contentName(tokens, key, shortHash)
		s.aliases = append(s.aliases, d.stem+":"+name)
		if d.key != d.stem {
			s.aliases = append(s.aliases, d.key+":"+name)
		}
	}
	if s.setting != "" || s.label != nil && s.label.isByName {
		add(s.ownWords(), s.key)
	}
	if s.label != nil && !s.label.isByName && !s.label.isCriterion && s.isNamed {
		return
	}
	for _, piece := range s.formerly {
		p := b.lexicon.Read(piece)
		add(p.Tokens, string(p.AppendKey(nil)))
	}
}

// ownWords leaves out the alternatives that were folded into the statement, whose order is free.
func (s *statement) ownWords() []english.Token {
	if s.ownTokens > 0 {
		return s.Tokens[:min(s.ownTokens, len(s.Tokens))]
	}
	return s.Tokens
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
	return digits(s.section.document.key+" "+strings.Join(slices.Compact(stems), " "), 9)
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
