package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/pith/pith"
	"github.com/pith/pith/graph/load"
	"github.com/pith/pith/profiles"
	"github.com/pith/pith/profiles/workspace"
	"github.com/pith/pith/schemas"
	"github.com/pith/pith/transport/cache"
	"github.com/pith/pith/transport/internal/media"
)

const (
	maxLoadTime    = 5 * time.Minute
	nameCharacters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-"
)

func (s *service) openSources(ctx context.Context, named map[string][]string, opts load.Options) error {
	s.sources, opts.IsResident = map[string]*workspace.Workspace{}, true
	for _, name := range slices.Sorted(maps.Keys(named)) {
		paths := named[name]
		if name == "" || name[0] == '.' || strings.Trim(name, nameCharacters) != "" {
			return schemas.Errorf(schemas.CodeBadSource, "%q cannot name a source: use letters, digits, _, - and, after the first, dots", name)
		}
		if len(paths) == 0 || slices.Contains(paths, "-") || slices.Contains(paths, "") {
			return schemas.Errorf(schemas.CodeBadSource, "the source %s needs files, folders or Go patterns, which can be read again", name)
		}
		s.sources[name] = workspace.Open(paths, workspace.Options{Load: opts, Timeout: maxLoadTime})
		if _, err := s.sources[name].Current(ctx); err != nil {
			return fmt.Errorf("source %s: %w", name, err)
		}
	}
	return nil
}

func (s *service) sourceNames() []string {
	return append([]string{}, slices.Sorted(maps.Keys(s.sources))...)
}

// current waits without a worker: a source is read once at a time, however many ask for it.
func (x *exchange) current(name string) (now workspace.Snapshot, err error) {
	source, ok := x.sources[name]
	if !ok {
		return now, schemas.Errorf(schemas.CodeUnknownSource,
			"this server has no source %.80q; it has %q", name, x.sourceNames())
	}
	ctx, cancel := context.WithTimeout(x.request.Context(), x.timeout)
	defer cancel()
	now, err = source.Current(ctx)
	switch {
	case err == nil:
		return now, nil
	case ctx.Err() != nil:
		return now, schemas.Errorf(schemas.CodeBusy, "the source is still being read; try again")
	}
	// Whatever the code, the fault is not the request's.
	return now, withStatus{error: unreadable(name, err), status: http.StatusInternalServerError}
}

// unreadable keeps the code and the position of a source's fault, and names the file that they concern.
func unreadable(name string, err error) error {
	fault := schemas.Error{Code: schemas.CodeBadSource, Cause: err.Error(), Offset: schemas.NoOffset}
	if refusal, ok := errors.AsType[*schemas.Error](err); ok {
		fault = *refusal
		if at, ok := errors.AsType[*load.SourceError](err); ok {
			fault.Cause = strings.Join(at.Sources, ", ") + ": " + fault.Cause
		}
	}
	fault.Cause = fmt.Sprintf("the source %s cannot be read: %s", name, fault.Cause)
	return &fault
}

func (x *exchange) selection() (q profiles.Query, err error) {
	q = profiles.Query{
		Profile: profiles.Profile(x.query.Get("profile")), Goal: x.query.Get("goal"),
		Roots:     slices.DeleteFunc(x.query["root"], func(root string) bool { return root == "" }),
		Tokenizer: x.query.Get("tokenizer"), Direction: x.query.Get("direction"),
	}
	var faults [4]error
	q.Budget, faults[0] = x.count("budget")
	q.Depth, faults[1] = x.count("depth")
	q.MaxNodes, faults[2] = x.count("max_nodes")
	q.FullDocs, faults[3] = x.flag("full_docs", false)
	return q, cmp.Or(faults[:]...)
}

func (x *exchange) project() error {
	q, err := x.selection()
	if err != nil {
		return err
	}
	want, err := x.wanted(media.Text, media.JSON, media.Binary)
	if err != nil {
		return err
	}
	request := workspace.Request{Query: q, Form: want.form(x.limits)}
	now, err := x.current(x.request.PathValue("name"))
	switch against := x.query.Get("against"); {
	case err != nil, against == "":
	case load.IsRevision(against):
		ctx, cancel := context.WithTimeout(x.request.Context(), x.timeout)
		defer cancel()
		if request.Against, err = x.sources[x.request.PathValue("name")].At(ctx, against); ctx.Err() != nil {
			err = schemas.Errorf(schemas.CodeBusy, "the revision is still being read; try again")
		}
	default:
		request.Against, err = x.current(against)
	}
	if err != nil {
		return err
	}
	var result pith.Result
	var entry cache.Entry
	err = x.work(0, func() (err error) {
		if result, err = now.Project(request); err != nil {
			return err
		}
		if want.as.Type != media.JSON {
			if err := x.claim(cap(result.View)); err != nil {
				return err
			}
		}
		entry, err = x.entryOf(result)
		return err
	})
	if err != nil {
		return err
	}
	digest := result.Header.Digest
	if x.noteKept(digest, x.cache.PutCopy(x.request.Context(), digest, entry.Binding, result.View)) {
		x.Header().Set("Content-Location", viewPath(digest))
	}
	x.sendFresh(want.as, digest, entry)
	return nil
}

func (x *exchange) search() error {
	if _, err := x.negotiate(media.JSON); err != nil {
		return err
	}
	limit, err := x.count("limit")
	if err != nil {
		return err
	}
	now, err := x.current(x.request.PathValue("name"))
	if err != nil {
		return err
	}
	var found workspace.Found
	err = x.work(0, func() (err error) {
		found, err = now.Search(x.query.Get("q"), limit)
		return err
	})
	if err != nil {
		return err
	}
	return sendJSON(x, http.StatusOK, found)
}
