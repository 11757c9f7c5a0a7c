package profiles

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/schemas"
)

// record is what a view says about how it was made.
type record struct {
	head
	Nodes []entry
	diffLists
	Omitted omitted
}

// BuildOf returns the build context that a view records, in which its source
// must be loaded for [Verify]. It is empty for any other JSON.
func BuildOf(view []byte) graph.Build {
	var h head
	if json.Unmarshal(view, &h) != nil {
		return graph.Build{}
	}
	return graph.BuildOf(h.Origins)
}

// Verify makes a view again from a graph, and from the older graph if it is a
// diff, and compares the bytes. It refuses a view with one of three codes:
// [schemas.CodeCannotRemake], [schemas.CodeStaleRevision] or [schemas.CodeForgedView].
// An older graph that is missing or has no use is [schemas.CodeBadQuery].
//
// A budgeted view is made from the selection that it records, not ranked again.
// So Verify shows that all it says is true of the source, not that it is the best choice.
func Verify(view View, g, against *graph.Graph) error {
	var r record
	malformed := json.Unmarshal(view.JSON, &r)
	profile := Profile(view.Binding.Profile)
	if err := checkRemakable(profile, r.head, g, against); err != nil {
		return err
	}
	if current := newHead(g, Query{}, against).Revision; view.Binding.Revision != current {
		if r.Profile == "" {
			return schemas.Errorf(schemas.CodeCannotRemake, "the view does not record a query, so Pith did not select it")
		}
		return schemas.Errorf(schemas.CodeStaleRevision, "the view is of revision %.80q and the source is now at %s; project it again", view.Binding.Revision, current)
	}
	forged := schemas.Errorf(schemas.CodeForgedView, "the source at revision %s does not give this view, though it claims that revision", view.Binding.Revision)
	r.Query.Profile = profile
	q, err := complete(g, r.Query, against)
	if malformed != nil || err != nil {
		return forged
	}
	remade, ok := remake(&r, g, q, against)
	if !ok {
		return forged
	}
	again, err := render(remade)
	if err != nil {
		return err
	}
	if again.Binding != view.Binding || !bytes.Equal(again.JSON, view.JSON) {
		return forged
	}
	return nil
}

func checkRemakable(profile Profile, recorded head, g, against *graph.Graph) error {
	switch {
	case profile == "":
		return schemas.Errorf(schemas.CodeCannotRemake, "the projection names no profile, so no source can be said to give it")
	case !slices.Contains(All(), profile):
		return schemas.Errorf(schemas.CodeCannotRemake, "this release has no profile %.80q", profile)
	case recorded.Version != 0 && recorded.Version != profile.version():
		return schemas.Errorf(schemas.CodeCannotRemake, "the view is of version %d of %s, and this release has version %d", recorded.Version, profile, profile.version())
	case profile == CandidateDiff && against == nil:
		return schemas.Errorf(schemas.CodeBadQuery, "verifying a candidate-diff also needs the older source that it was made against")
	case profile != CandidateDiff && against != nil:
		return schemas.Errorf(schemas.CodeBadQuery, "the view is a %s, and only a candidate-diff is verified against an older source", profile)
	}
	current := newHead(g, Query{}, against).Origins
	for _, then := range recorded.Origins {
		if why := then.Mismatch(current); why != "" {
			return schemas.Errorf(schemas.CodeCannotRemake, "the view's graph %s", why)
		}
	}
	return nil
}

func remake(r *record, g *graph.Graph, q Query, against *graph.Graph) (content, bool) {
	if q.Profile == TaskContext {
		return remakeTask(r, g, q)
	}
	d, err := newDraft(g, q, against)
	if err != nil {
		return nil, false
	}
	if q.Budget == 0 {
		return d.build(d.head, d.most, usualListed), true
	}
	var shown int
	switch least := d.build(d.head, 0, 0).(type) {
	case nodeList:
		shown = len(r.Nodes) - len(least.Nodes)
	case diffView:
		shown = r.steps()
	}
	return d.build(d.head, min(max(shown, 0), d.most), max(len(r.Omitted.Nearest), fewestListed)), true
}

func sameJSON(a, b entry) bool {
	x, errA := json.Marshal(a)
	y, errB := json.Marshal(b)
	return errA == nil && errB == nil && bytes.Equal(x, y)
}
