package main

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/graph/load"
	"github.com/pith/pith/graph/spec"
	"github.com/pith/pith/graph/spec/modelpass"
	"github.com/pith/pith/internal/input"
	"github.com/pith/pith/profiles/workspace"
	"github.com/pith/pith/schemas"
)

// sourceFlags say how the commands that take a SOURCE read it.
type sourceFlags struct {
	build    graph.Build
	noCache  bool
	limits   *schemas.Limits
	model    *modelpass.Options
	coverage *spec.Coverage
}

func addSourceFlags(command *cobra.Command, limits *schemas.Limits) *sourceFlags {
	s := &sourceFlags{limits: limits, model: addModelFlags(command)}
	flags := command.Flags()
	flags.StringVar(&s.build.GOOS, "goos", "", "read Go code as built for this operating `SYSTEM`")
	flags.StringVar(&s.build.GOARCH, "goarch", "", "read Go code as built for this `ARCHITECTURE`")
	flags.StringVar(&s.build.Tags, "tags", "", "read Go code with these build `TAGS`, separated by commas")
	flags.BoolVar(&s.noCache, "no-cache", false, "neither read nor write the cache of graphs")
	return s
}

// cacheDir returns a folder of Pith's cache, or "" if the user has no place for one.
func cacheDir(name string) string {
	if dir := os.Getenv("PITH_CACHE"); dir != "" {
		return filepath.Join(dir, name)
	}
	dir, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "pith", name)
}

func (s *sourceFlags) options() load.Options {
	opts := load.Options{Build: s.build, Limits: *s.limits, Coverage: s.coverage}
	opts.Spec.Revise, opts.OnSkip = reviser(s.model, &console{}), tellSkips(&console{})
	if !s.noCache {
		opts.CacheDir = cacheDir("graphs")
	}
	return opts
}

var toldSkips sync.Map

func tellSkips(term *console) func(graph.Skip) {
	return func(skip graph.Skip) {
		// The two sides of a diff mostly skip the same things.
		if _, isTold := toldSkips.LoadOrStore(skip, true); !isTold {
			term.tell("pith: skipped " + skip.String() + "\n")
		}
	}
}

// open returns nil for no sources.
func (s *sourceFlags) open(term *console, sources []string) *workspace.Workspace {
	if len(sources) == 0 {
		return nil
	}
	opts := s.options()
	// This console may be showing progress.
	opts.Spec.Revise, opts.OnSkip = reviser(s.model, term), tellSkips(term)
	return workspace.Open(sources, workspace.Options{Load: opts})
}

// read returns the zero snapshot for no sources.
func (s *sourceFlags) read(ctx context.Context, term *console, sources []string) (workspace.Snapshot, error) {
	if len(sources) == 0 {
		return workspace.Snapshot{}, nil
	}
	showReading(term, sources)
	opened := s.open(term, sources)
	defer opened.Close()
	return opened.Current(ctx)
}

func showReading(term *console, sources []string) {
	if slices.Contains(sources, input.Stdin) {
		return
	}
	names := make([]string, len(sources))
	for i, source := range sources {
		names[i] = inputName(source)
	}
	term.progress.Step("reading " + strings.Join(names, " "))
}
