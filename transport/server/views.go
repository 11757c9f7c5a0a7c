package server

import (
	"cmp"
	"crypto/sha256"
	"net/http"
	"strings"
	"time"

	"github.com/pith/pith"
	"github.com/pith/pith/profiles"
	"github.com/pith/pith/profiles/workspace"
	"github.com/pith/pith/schemas"
	"github.com/pith/pith/transport/cache"
	"github.com/pith/pith/transport/internal/media"
)

// representation is the form in which a request wants a view.
type representation struct {
	as         media.Choice
	legend     bool
	base       *view
	dictionary *schemas.Dictionary
}

func (x *exchange) wanted(offers ...media.Type) (r representation, err error) {
	if r.as, err = x.negotiate(offers...); err != nil {
		return r, err
	}
	if r.legend, err = x.flag("legend", true); err != nil {
		return r, err
	}
	if r.as.Type == media.Binary {
		r.dictionary = media.Agree(x.request.Header["Accept"], x.dictionaries)
	}
	if r.as.Type == media.Binary && x.request.Method != http.MethodPost { // an upload brings its base along
		r.base, err = x.heldBase()
	}
	return r, err
}

func (r representation) form(limits schemas.Limits) workspace.Form {
	form := workspace.Form{
		Encoding:   cmp.Or(r.as.Type.Encoding(), profiles.JSON),
		NoLegend:   !r.legend,
		MaxVersion: r.as.MaxVersion,
		Limits:     limits,
	}
	if r.as.Type == media.Binary {
		form.Base, form.Dictionary = r.base.bytes(), r.dictionary
	}
	return form
}

// key names this representation of a view in the cache.
func (r representation) key(digest schemas.Digest) cache.Key {
	form := cache.Form{Encoding: r.as.Type.Encoding(), MaxVersion: r.as.MaxVersion, NoLegend: !r.legend}
	if r.base != nil {
		form.Base = &r.base.digest
	}
	if r.dictionary != nil {
		form.Dictionary = r.dictionary.Name().String()
	}
	return cache.Key{Digest: digest, Form: form.String()}
}

// represent needs a worker.
func (x *exchange) represent(v view, r representation) (cache.Entry, error) {
	if r.as.Type == media.JSON {
		return cache.Entry{Binding: v.binding, Body: v.json}, nil
	}
	result, err := r.form(x.limits).Write(profiles.View{JSON: v.json, Binding: v.binding})
	if err != nil {
		return cache.Entry{}, err
	}
	return x.entryOf(result)
}

// entryOf claims the memory of a result's projection.
func (x *exchange) entryOf(result pith.Result) (cache.Entry, error) {
	entry := cache.Entry{Binding: result.Header.Binding, Body: result.Projection}
	if result.Header.Encoding != profiles.JSON {
		entry.Hash = sha256.Sum256(entry.Body)
	}
	return entry, x.claim(cap(entry.Body))
}

func (x *exchange) cached(key cache.Key, base *view) (cache.Entry, error) {
	entry, err := x.cache.Get(x.request.Context(), key, cache.GetOptions{Limits: x.limits, Dictionaries: x.dictionaries, Base: base.bytes(), Alloc: x.buffer})
	if err == nil && key.Form == "" && len(entry.Body) > x.limits.ViewBytes {
		return entry, x.tooLarge("the stored view", x.limits.ViewBytes)
	}
	x.metrics.cacheRead(err)
	return entry, err
}

// noteKept takes the outcome of a write that the response can do without, and reports whether it was made.
func (x *exchange) noteKept(digest schemas.Digest, err error) bool {
	if err != nil && !forbidsStoring(x.request) {
		x.metrics.failedWrites.Add(1)
		x.log.DebugContext(x.request.Context(), "not cached", "digest", digest, "error", err)
	}
	return err == nil
}

// sendFresh answers with what was just encoded. A text is kept under its hash, for resolve.
func (x *exchange) sendFresh(as media.Choice, digest schemas.Digest, entry cache.Entry) {
	if as.Type == media.Text {
		x.texts.Keep(x.request.Context(), entry.Body, schemas.Header{Digest: digest, Binding: entry.Binding})
	}
	x.sendView(as, digest, entry)
}

func (x *exchange) encode() error { return x.convert(true, media.Text, media.Binary) }
func (x *exchange) decode() error { return x.convert(false, media.JSON) }

func (x *exchange) convert(takesJSON bool, offers ...media.Type) error {
	want, err := x.wanted(offers...)
	if err != nil {
		return err
	}
	minify, err := x.flag("minify", false)
	if err != nil {
		return err
	}
	u, err := x.receive(takesJSON)
	if err != nil {
		return err
	}
	want.base = u.base
	var v view
	var entry cache.Entry
	factor := int64(replayFactor)
	if takesJSON {
		factor = encodeFactor
	}
	err = x.work(factor*x.viewBytes(u), func() (err error) {
		if v, err = x.open(u, minify); err == nil {
			entry, err = x.represent(v, want)
		}
		return err
	})
	if err == nil {
		x.sendFresh(want.as, v.digest, entry)
	}
	return err
}

func (x *exchange) verify() error {
	if _, err := x.negotiate(media.JSON); err != nil {
		return err
	}
	u, err := x.receive(false)
	if err != nil {
		return err
	}
	var header schemas.Header
	err = x.work(replayFactor*x.viewBytes(u), func() (err error) {
		_, header, err = x.replay(u)
		return err
	})
	if err != nil {
		return err
	}
	return sendJSON(x, http.StatusOK, header)
}

type receipt struct {
	Digest schemas.Digest `json:"digest"`
	Size   int            `json:"size"`
	schemas.Binding
	// KeptUntil is zero if the cache promises nothing.
	KeptUntil time.Time `json:"kept_until,omitzero"`
}

func viewPath(digest schemas.Digest) string { return "/v1/views/" + digest.String() }

func (x *exchange) store() error {
	if _, err := x.negotiate(media.JSON); err != nil {
		return err
	}
	u, err := x.receive(true)
	if err != nil {
		return err
	}
	var v view
	err = x.work(replayFactor*x.viewBytes(u), func() (err error) {
		v, err = x.open(u, false)
		return err
	})
	if err != nil {
		return err
	}
	until, err := x.cache.Store(x.request.Context(), v.digest, v.binding, v.json)
	if err != nil {
		x.metrics.failedWrites.Add(1)
		return err
	}
	x.Header().Set("Location", viewPath(v.digest))
	return sendJSON(x, http.StatusCreated, receipt{v.digest, len(v.json), v.binding, until.UTC()})
}

func (x *exchange) remove() error {
	ctx := x.request.Context()
	digits := strings.ToLower(x.request.PathValue("digest"))
	digest, err := x.cache.Complete(ctx, digits)
	if err != nil && schemas.CodeOf(err) != schemas.CodeUnknownView {
		return err
	}
	if tag := `"` + digest.String() + `"`; !meetsIfMatch(x.request, tag) {
		return cmp.Or(err, schemas.Errorf(schemas.CodeWrongTag, "the view has the tag %s, which If-Match does not name", tag))
	}
	// Texts may be kept of a view that is not.
	x.texts.Forget(digits)
	if err := x.cache.Delete(ctx, digits); err != nil {
		return err
	}
	x.log.InfoContext(ctx, "deleted a view", "digest", digits)
	x.begin(http.StatusNoContent)
	return nil
}

func (x *exchange) fetch() error {
	want, err := x.wanted(media.JSON, media.Text, media.Binary)
	if err != nil {
		return err
	}
	digest, err := x.cache.Complete(x.request.Context(), x.request.PathValue("digest"))
	if err != nil {
		return err
	}
	key := want.key(digest)
	entry, err := x.cached(key, want.base)
	if key.Form != "" && schemas.CodeOf(err) == schemas.CodeUnknownView {
		entry, err = x.derive(key, want)
	}
	if err == nil {
		x.sendView(want.as, digest, entry)
	}
	return err
}

// derive encodes a stored view, and keeps the result for the next request.
func (x *exchange) derive(key cache.Key, want representation) (entry cache.Entry, err error) {
	stored, err := x.cached(cache.Key{Digest: key.Digest}, nil)
	if err != nil {
		return entry, err
	}
	err = x.work(encodeFactor*int64(len(stored.Body)), func() (err error) {
		entry, err = x.represent(view{stored.Body, stored.Binding, key.Digest}, want)
		return err
	})
	ctx := x.request.Context()
	if err != nil || !x.noteKept(key.Digest, x.cache.Put(ctx, key, entry.Binding, entry.Body)) {
		return entry, err
	}
	// A view that was deleted meanwhile must not live on in this projection.
	if _, err := x.cache.Complete(ctx, key.Digest.String()[:32]); schemas.CodeOf(err) == schemas.CodeUnknownView {
		_ = x.cache.Delete(ctx, key.Digest.String())
	}
	return entry, nil
}
