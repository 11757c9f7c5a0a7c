package mcp

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/pith/pith/graph/load"
	"github.com/pith/pith/profiles/workspace"
	"github.com/pith/pith/schemas"
)

// sourceArgs are taken by every tool.
type sourceArgs struct {
	Source   string `json:"source"`
	Revision string `json:"revision"`
}

// read returns the source as it is now, unless the caller expects another revision.
func (s *Server) read(ctx context.Context, args sourceArgs) (workspace.Snapshot, error) {
	from, err := s.source(args.Source)
	if err != nil {
		return workspace.Snapshot{}, err
	}
	now, err := from.Current(ctx)
	if err != nil {
		return now, err
	}
	from.Remember(now)
	if args.Revision != "" && !now.Has(args.Revision) {
		return now, schemas.Errorf(schemas.CodeStaleRevision,
			"the source is at revision %s, not %.80q, so what you read may be out of date; "+
				"call project again without a revision, and go by its result", now.Revision(), args.Revision)
	}
	return now, nil
}

func (s *Server) sourceNames() []string { return slices.Sorted(maps.Keys(s.opts.Sources)) }

func (s *Server) source(name string) (*workspace.Workspace, error) {
	names := s.sourceNames()
	if name == "" && len(names) == 1 {
		name = names[0]
	}
	switch found := s.opts.Sources[name]; {
	case found != nil:
		return found, nil
	case len(names) == 0:
		return nil, schemas.Errorf(schemas.CodeUnknownSource, "this server was started without a source")
	case len(names) == 1:
		return nil, schemas.Errorf(schemas.CodeUnknownSource, "there is no source %.80q; leave source out", name)
	}
	return nil, schemas.Errorf(schemas.CodeUnknownSource, "there is no source %.80q; set source to one of %q", name, names)
}

// older returns the other side of a candidate-diff: a source, or a revision that one has served.
func (s *Server) older(ctx context.Context, source, against string) (workspace.Snapshot, error) {
	if s.opts.Sources[against] != nil {
		return s.read(ctx, sourceArgs{Source: against})
	}
	if against == "" && s.opts.Against != nil {
		return s.opts.Against.Current(ctx)
	}
	from, err := s.source(source)
	if err != nil {
		return workspace.Snapshot{}, err
	}
	if load.IsRevision(against) {
		return from.At(ctx, against)
	}
	var choices []string
	for _, served := range from.Remembered() {
		if served.Has(against) {
			return served, nil
		}
		choices = append(choices, served.Revision())
	}
	advice := "set against to a commit, as in git:HEAD, or to one of these revisions, oldest first: " + strings.Join(choices, ", ")
	if len(s.opts.Sources) > 1 {
		advice += "; or to the name of another source"
	}
	err = schemas.Errorf(schemas.CodeUnknownRevision, "this server does not hold %.80q; %s", against, advice)
	if against == "" {
		err = schemas.Errorf(schemas.CodeBadQuery, "candidate-diff needs something to compare against; %s", advice)
	}
	return workspace.Snapshot{}, err
}
