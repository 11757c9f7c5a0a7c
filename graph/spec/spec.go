// Package spec builds the graph of Markdown specifications: their sections, and
// their sentences as typed and linked statements. See docs/specifications.md.
package spec

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/graph/spec/internal/english"
	"github.com/pith/pith/schemas"
)

const producer = "spec/2"

// File is one Markdown document, in UTF-8, or in UTF-16 with a byte order mark.
type File struct {
	// Name is relative, with forward slashes.
	Name string
	Data []byte
}

// FileError says which file could not be read.
type FileError struct {
	Name string
	// Err is a [*schemas.Error].
	Err error
}

// Error puts the name before the cause.
func (e *FileError) Error() string { return e.Name + ": " + e.Err.Error() }

// Unwrap returns the cause.
func (e *FileError) Unwrap() error { return e.Err }

// Options adjusts a build. The zero value uses the rules alone.
type Options struct {
	// Revise, if set, is given the statements that the rules are unsure of, and returns
	// one revision for each. IDs, aliases, merging and sources never depend on it.
	Revise func(ctx context.Context, sentences []Sentence) ([]Revision, error)
}

// Sentence is a statement as the rules read it.
type Sentence struct {
	Statement, Heading string
	Kind               graph.Kind
	Strength           string
}

// Revision corrects a [Sentence]. An empty field leaves the rules' result.
type Revision struct {
	Kind                graph.Kind
	Strength, Statement string
}

// builder holds one build. Documents are read in the order of their names, so nothing depends on the order given.
type builder struct {
	lexicon   *english.Lexicon
	documents []*document
	// groups hold the items that complete a labelled sentence.
	sections, groups []*section
	// found holds every occurrence of a statement, and statements the one that stands for each node.
	found, statements []*statement
	labels            []*label
	sentences         int
	// taken holds the IDs that are in use, and repeats how often each was asked for again.
	taken   map[string]bool
	repeats map[string]int
}

// Build returns one graph of files, whatever their order, and what became of each sentence.
func Build(ctx context.Context, files []File, opts Options) (*graph.Graph, Coverage, error) {
	files = slices.SortedFunc(slices.Values(files), func(a, b File) int { return strings.Compare(a.Name, b.Name) })
	b := &builder{lexicon: english.NewLexicon(), taken: map[string]bool{}, repeats: map[string]int{}}
	for i, key := range documentKeys(files) {
		if err := ctx.Err(); err != nil {
			return nil, Coverage{}, err
		}
		if name := files[i].Name; name == "" || i > 0 && name == files[i-1].Name {
			return nil, Coverage{}, &schemas.Error{Code: schemas.CodeBadSource, Cause: fmt.Sprintf("each file needs a name of its own, and %q is not one", name), Offset: schemas.NoOffset}
		}
		if err := b.read(files[i], key); err != nil {
			return nil, Coverage{}, &FileError{files[i].Name, err}
		}
	}
	b.identify()
	if err := b.revise(ctx, opts); err != nil {
		return nil, Coverage{}, err
	}
	nodes := b.nodes()
	if err := ctx.Err(); err != nil {
		return nil, Coverage{}, err
	}
	g, err := graph.New([]graph.Origin{{Producer: producer}}, nodes)
	if err != nil {
		return nil, Coverage{}, err
	}
	return g, b.coverage(), nil
}

// Statements below this confidence are offered for revision, and a revised one has it.
const sure = 0.7

func (b *builder) revise(ctx context.Context, opts Options) error {
	if opts.Revise == nil {
		return nil
	}
	var unsure []*statement
	var sentences []Sentence
	for _, s := range b.statements {
		if s.Confidence < sure {
			unsure, sentences = append(unsure, s), append(sentences, Sentence{s.Text, s.section.title, s.Kind, s.Strength})
		}
	}
	if len(unsure) == 0 {
		return nil
	}
	revisions, err := opts.Revise(ctx, sentences)
	if err != nil {
		return err
	}
	if len(revisions) != len(unsure) {
		return fmt.Errorf("spec: Revise returned %d revisions for %d sentences", len(revisions), len(unsure))
	}
	for i, r := range revisions {
		b.apply(unsure[i], r)
	}
	return nil
}

func (b *builder) apply(s *statement, r Revision) {
	if text := strings.Join(strings.Fields(r.Statement), " "); text != "" && text != s.Text {
		s.Phrase = b.lexicon.Read(text)
		again := s.Classify(english.Setting{IsLabelled: true})
		s.Verb, s.Predicate, s.Negated = again.Verb, again.Predicate, again.Negated
	}
	if slices.Contains([]string{english.Must, english.Should, english.May}, r.Strength) {
		s.Strength = r.Strength
	}
	if isRule(r.Kind) || r.Kind == graph.Definition || r.Kind == graph.Context {
		s.Kind, s.Confidence = r.Kind, sure
	}
	if !isRule(s.Kind) {
		s.Strength = ""
	} else if s.Strength == "" {
		s.Strength = english.Must
	}
	if s.Kind != graph.Definition {
		s.Term = ""
	} else if s.Term == "" {
		s.Term = s.Subject()
	}
}

func isRule(kind graph.Kind) bool {
	return kind == graph.Requirement || kind == graph.Constraint || kind == graph.Invariant
}
