package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/pith/pith/codec/tokens"
	"github.com/pith/pith/internal/table"
	"github.com/pith/pith/profiles"
	"github.com/pith/pith/profiles/workspace"
	"github.com/pith/pith/replay"
	"github.com/pith/pith/schemas"
)

const (
	defaultBudget = 8000
	// maxBudget leaves room under clients' 25,000 for a tokenizer that counts more.
	maxBudget = 20000
	// noteTokens is the most that the text_id line costs: a token for each digit, and its label.
	noteTokens = workspace.TextIDDigits + 8

	maxMatches = 200
)

func (s *Server) counter() (*tokens.Counter, error) {
	return tokens.Load(cmp.Or(s.opts.Tokenizer, tokens.Default))
}

type searchArgs struct {
	sourceArgs
	Query string  `json:"query"`
	Limit integer `json:"limit"`
}

// search answers in plain lines, not a projection, so that IDs can be copied as they stand.
func (s *Server) search(ctx context.Context, args searchArgs) ([]string, error) {
	if strings.TrimSpace(args.Query) == "" || args.Limit < 0 {
		return nil, schemas.Errorf(schemas.CodeBadQuery, "search needs a query, which is a name or some words, and takes no negative limit")
	}
	counter, err := s.counter()
	if err != nil {
		return nil, err
	}
	now, err := s.read(ctx, args.sourceArgs)
	if err != nil {
		return nil, err
	}
	found, err := now.Search(args.Query, min(int(args.Limit), maxMatches))
	if err != nil {
		return nil, advise(err)
	}
	lines, room := []string{""}, maxBudget-2*noteTokens
	for _, m := range found.Matches {
		cells := []string{m.ID, string(m.Kind), m.At, fmt.Sprintf("%.300s", m.Summary)}
		for i, cell := range cells {
			if cell != "" {
				cells[i] = table.Name(cell)
			}
		}
		line := strings.Join(cells, "\t")
		if room -= counter.Count([]byte(line)) + 1; room < 0 {
			break
		}
		lines = append(lines, line)
	}
	lines[0] = fmt.Sprintf("revision=%s shown=%d matches=%d", found.Revision, len(lines)-1, found.Total)
	return []string{strings.Join(lines, "\n")}, nil
}

type projectArgs struct {
	sourceArgs
	Profile   profiles.Profile `json:"profile"`
	Roots     []string         `json:"roots"`
	Goal      string           `json:"goal"`
	Budget    integer          `json:"budget"`
	Against   string           `json:"against"`
	Direction string           `json:"direction"`
	Depth     integer          `json:"depth"`
	MaxNodes  integer          `json:"max_nodes"`
	FullDocs  bool             `json:"full_docs"`
}

func (s *Server) project(ctx context.Context, args projectArgs) ([]string, error) {
	if args.Budget < 0 {
		return nil, schemas.Errorf(schemas.CodeBadQuery, "the budget is negative; give 1 to %d tokens, or leave it out", maxBudget)
	}
	now, err := s.read(ctx, args.sourceArgs)
	if err != nil {
		return nil, err
	}
	budget := min(cmp.Or(int(args.Budget), defaultBudget), maxBudget)
	request := workspace.Request{
		Query: profiles.Query{
			Profile: args.Profile, Roots: args.Roots, Goal: args.Goal,
			Budget: max(budget-noteTokens, 1), Tokenizer: s.opts.Tokenizer,
			Direction: args.Direction, Depth: int(args.Depth), MaxNodes: int(args.MaxNodes), FullDocs: args.FullDocs,
		},
		Form: workspace.Form{NoLegend: true, Limits: s.opts.Limits},
	}
	if args.Against != "" || args.Profile == profiles.CandidateDiff {
		if request.Against, err = s.older(ctx, args.Source, args.Against); err != nil {
			return nil, err
		}
	}
	result, err := now.Project(request)
	if refusal, ok := errors.AsType[*schemas.Error](err); ok && refusal.Code == schemas.CodeBudgetTooSmall {
		request.Query.Budget = refusal.LeastBudget
		if result, err = now.Project(request); err == nil {
			return s.firstPage(ctx, result.View, budget)
		}
	}
	if err != nil {
		return nil, advise(err)
	}
	id := s.opts.Texts.Keep(ctx, result.Projection, result.Header)
	return []string{string(result.Projection), "text_id=" + id[:workspace.TextIDDigits]}, nil
}

// advise adds what to do with these tools to a refusal of package profiles.
func advise(err error) error {
	refusal, ok := errors.AsType[*schemas.Error](err)
	if !ok {
		return err
	}
	switch refusal.Code {
	case schemas.CodeHandleAsID:
		return schemas.Errorf(refusal.Code, "%s, which resolve returns for the handle and the text_id of the result that showed it", refusal.Cause)
	case schemas.CodeNoMatch:
		return schemas.Errorf(refusal.Code, "%s; try other words, or call project with the profile api-surface to see what there is", refusal.Cause)
	default:
		return err
	}
}

type resolveArgs struct {
	sourceArgs
	Handle string `json:"handle"`
	TextID string `json:"text_id"`
}

func (s *Server) resolve(ctx context.Context, args resolveArgs) ([]string, error) {
	if args.TextID == "" {
		return nil, schemas.Errorf(schemas.CodeUnknownText, "a handle means something only in the result that showed it; give the text_id that followed that result")
	}
	shown, err := s.opts.Texts.Find(ctx, args.TextID, "", s.opts.Limits)
	if err != nil {
		return nil, schemas.Errorf(schemas.CodeUnknownText, "this server holds no text %.80q; give the text_id that followed the result, not the digest in its header, "+
			"or call project again and use the handles and the text_id of the new result", args.TextID)
	}
	opts := replay.Options{Limits: s.opts.Limits}
	_, header, err := replay.Decode(shown, opts)
	if err != nil {
		return nil, err
	}
	if args.Revision != "" {
		now, err := s.read(ctx, args.sourceArgs)
		if err != nil {
			return nil, err
		}
		if !now.Has(header.Revision) {
			return nil, schemas.Errorf(schemas.CodeStaleRevision, "that text is of revision %s, not %.80q; call project again, and use the handles and the text_id of the new result", header.Revision, args.Revision)
		}
	}
	// A suffix may repeat a long entry many times.
	opts.Limits.ViewBytes = header.Size + maxArgumentBytes
	opts.Digest, opts.Revision = header.Digest.String(), &header.Revision
	value, err := workspace.Resolve(shown, args.Handle, opts)
	if err != nil {
		return nil, err
	}
	counter, err := s.counter()
	if err != nil {
		return nil, err
	}
	if cost := counter.Count(value); cost > maxBudget {
		return nil, schemas.Errorf(schemas.CodeViewTooLarge, "the value has %d tokens, and the most is %d; read its entry, and resolve the handles in that", cost, maxBudget)
	}
	return []string{string(value)}, nil
}
