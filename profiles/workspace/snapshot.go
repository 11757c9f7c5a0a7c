package workspace

import (
	"strings"

	"github.com/pith/pith"
	"github.com/pith/pith/codec"
	"github.com/pith/pith/graph"
	"github.com/pith/pith/profiles"
	"github.com/pith/pith/schemas"
)

// Snapshot is the sources at one moment. The zero value stands for no sources,
// and serves only as [Request.Against]. It is safe for concurrent use.
type Snapshot struct {
	// Graph is shared, and must not be changed.
	Graph *graph.Graph
}

// Revision identifies the state of the sources.
func (s Snapshot) Revision() string { return s.Graph.Revision }

// Has reports whether the snapshot is at a view's revision. That of a diff, OLD..NEW, counts as NEW.
func (s Snapshot) Has(revision string) bool { return newer(revision) == s.Revision() }

func newer(revision string) string {
	if _, after, isDiff := strings.Cut(revision, ".."); isDiff {
		return after
	}
	return revision
}

// Request says which view is wanted, and in which form. The budget of Query
// bounds that very form. The zero value gives the whole graph as a text.
type Request struct {
	Query profiles.Query
	// Against is the older side of a candidate-diff.
	Against Snapshot
	Form    Form
}

// Form says how a view is written.
type Form struct {
	// Encoding is [schemas.Text] if empty. [profiles.JSON] gives the view as it is.
	Encoding schemas.Encoding
	// NoLegend, MaxVersion, Base, Dictionary and Limits are those of [codec.Options].
	NoLegend   bool
	MaxVersion int
	Base       []byte
	Dictionary *schemas.Dictionary
	Limits     schemas.Limits
	// Detach leaves opaque IDs to a key, as [pith.Detach] does.
	Detach bool
}

// Project selects a view and writes it. Errors are of type [*schemas.Error].
func (s Snapshot) Project(r Request) (pith.Result, error) {
	view, err := profiles.Project(s.Graph, r.Query, profiles.Options{
		Against:    r.Against.Graph,
		Encoding:   r.Form.Encoding,
		NoLegend:   r.Form.NoLegend,
		Detach:     r.Form.Detach,
		MaxVersion: r.Form.MaxVersion,
	})
	if err != nil {
		return pith.Result{}, err
	}
	if r.Form.Encoding == profiles.JSON {
		// This holds the view to the limits, as encoding it would.
		if _, err := codec.Minify(view.JSON, r.Form.Limits); err != nil {
			return pith.Result{}, err
		}
	}
	return r.Form.Write(view)
}

// Write returns a view in this form, checked by a replay. For JSON, the result's Projection is the view itself.
func (f Form) Write(view profiles.View) (pith.Result, error) {
	if f.Encoding == profiles.JSON {
		digest := schemas.Sum(view.Binding, view.JSON)
		header := schemas.Header{Encoding: profiles.JSON, Digest: digest, Size: len(view.JSON), Binding: view.Binding}
		return pith.Result{Projection: view.JSON, View: view.JSON, Header: header}, nil
	}
	opts := codec.Options{
		Encoding:   f.Encoding,
		Binding:    view.Binding,
		Limits:     f.Limits,
		NoLegend:   f.NoLegend,
		Base:       f.Base,
		Dictionary: f.Dictionary,
		MaxVersion: f.MaxVersion,
	}
	if f.Detach {
		return pith.Detach(view.JSON, opts)
	}
	return pith.Encode(view.JSON, opts)
}

// DefaultMatches is how many matches a search lists if it is given no limit.
const DefaultMatches = 20

// Found is the result of a search.
type Found struct {
	Revision string `json:"revision"`
	// Total counts all that match, listed or not.
	Total   int              `json:"total"`
	Matches []profiles.Match `json:"matches"`
}

// Search lists the best nodes for an ID, a name or some words. A limit of 0 is [DefaultMatches].
func (s Snapshot) Search(text string, limit int) (Found, error) {
	if limit == 0 {
		limit = DefaultMatches
	}
	matches, total, err := profiles.Search(s.Graph, text, limit)
	return Found{Revision: s.Revision(), Total: total, Matches: matches}, err
}
