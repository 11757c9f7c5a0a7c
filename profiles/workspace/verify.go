package workspace

import (
	"cmp"
	"context"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/profiles"
	"github.com/pith/pith/schemas"
)

// Verify makes a view again from the sources as they are now, and refuses as
// [profiles.Verify] does. against is the older side of a candidate-diff, and otherwise nil.
//
// The sources are read in the build context that the view records, where their options set none.
func (w *Workspace) Verify(ctx context.Context, view []byte, binding schemas.Binding, against *Workspace) error {
	recorded := profiles.BuildOf(view)
	now, err := w.currentIn(ctx, recorded)
	if err != nil {
		return err
	}
	var older Snapshot
	if against != nil {
		older, err = against.currentIn(ctx, recorded)
		if err != nil {
			return err
		}
	}
	return profiles.Verify(profiles.View{JSON: view, Binding: binding}, now.Graph, older.Graph)
}

func (w *Workspace) currentIn(ctx context.Context, recorded graph.Build) (Snapshot, error) {
	opts := w.opts
	opts.Load.Build = completed(opts.Load.Build, recorded)
	if w.sources == nil || opts.Load.Build == w.opts.Load.Build {
		return w.Current(ctx)
	}
	other := Open(w.sources, opts)
	defer other.Close()
	return other.Current(ctx)
}

// completed fills in what a chosen build context leaves open.
func completed(chosen, recorded graph.Build) graph.Build {
	chosen.GOOS = cmp.Or(chosen.GOOS, recorded.GOOS)
	chosen.GOARCH = cmp.Or(chosen.GOARCH, recorded.GOARCH)
	chosen.Tags = cmp.Or(chosen.Tags, recorded.Tags)
	if recorded.Go != "" && chosen.Tags == "" {
		// This is an empty list, where no list at all would mean the tags of the environment.
		chosen.Tags = ","
	}
	return chosen
}
