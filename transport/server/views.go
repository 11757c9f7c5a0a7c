package server

import (
	"crypto/sha256"
	"encoding/hex"
	"net/http"

	"github.com/pith/pith"
	"github.com/pith/pith/codec"
	"github.com/pith/pith/schemas"
	"github.com/pith/pith/transport/cache"
	"github.com/pith/pith/transport/internal/media"
)

// wish is the representation that a request asks for.
type wish struct {
	as     media.Type
	legend bool
	base   *view
}

func (x *exchange) wish(offers ...media.Type) (w wish, err error) {
	if w.as, err = x.negotiate(offers...); err != nil {
		return w, err
	}
	if w.legend, err = x.flag("legend", true); err != nil {
		return w, err
	}
	if w.as == media.Binary && x.request.Method != http.MethodPost { // an upload brings its base along
		w.base, err = x.heldBase()
	}
	return w, err
}

// represent needs a worker.
func (x *exchange) represent(v view, w wish) (cache.Entry, error) {
	if w.as == media.JSON {
		return cache.Entry{Binding: v.binding, Body: v.json}, nil
	}
	opts := codec.Options{Encoding: w.as.Encoding(), Binding: v.binding, Limits: x.limits, NoLegend: !w.legend}
	if w.as == media.Binary {
		opts.Base = w.base.bytes()
	}
	result, err := pith.Encode(v.json, opts)
	if err != nil {
		return cache.Entry{}, err
	}
	return cache.Entry{Binding: v.binding, Body: result.Projection, Hash: sha256.Sum256(result.Projection)}, x.claim(cap(result.Projection))
}

func (x *exchange) cached(key cache.Key, base *view) (cache.Entry, error) {
	entry, err := x.cache.Get(x.request.Context(), key, cache.GetOptions{Limits: x.limits, Base: base.bytes(), Alloc: x.buffer})
	if err == nil && key.Form == "" && len(entry.Body) > x.limits.ViewBytes {
		return entry, x.tooLarge("the stored view", x.limits.ViewBytes)
	}
	x.metrics.cacheRead(err)
	return entry, err
}

func (x *exchange) put(key cache.Key, binding schemas.Binding, body []byte) error {
	err := x.cache.Put(x.request.Context(), key, binding, body)
	if err != nil {
		x.metrics.failedWrites.Add(1)
	}
	return err
}

// keep is put for what the response can do without.
func (x *exchange) keep(key cache.Key, binding schemas.Binding, body []byte) bool {
	err := x.put(key, binding, body)
	if err != nil {
		x.log.DebugContext(x.request.Context(), "not cached", "digest", key.Digest, "error", err)
	}
	return err == nil
}

// sendFresh answers with what was just encoded. A text is kept under its hash, for resolve.
func (x *exchange) sendFresh(as media.Type, digest schemas.Digest, entry cache.Entry) {
	if as == media.Text {
		x.keep(cache.Key{Digest: digest, Form: hex.EncodeToString(entry.Hash[:])}, entry.Binding, entry.Body)
	}
	x.sendView(as, digest, entry)
}

func (x *exchange) encode() error { return x.convert(true, media.Text, media.Binary) }
func (x *exchange) decode() error { return x.convert(false, media.JSON) }

func (x *exchange) convert(takesJSON bool, offers ...media.Type) error {
	w, err := x.wish(offers...)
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
	w.base = u.base
	var v view
	var entry cache.Entry
	err = x.work(func() (err error) {
		if v, err = x.open(u, minify); err == nil {
			entry, err = x.represent(v, w)
		}
		return err
	})
	if err == nil {
		x.sendFresh(w.as, v.digest, entry)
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
	err = x.work(func() (err error) {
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
	err = x.work(func() (err error) {
		v, err = x.open(u, false)
		return err
	})
	if err != nil {
		return err
	}
	if err := x.put(cache.Key{Digest: v.digest}, v.binding, v.json); err != nil {
		return err
	}
	x.Header().Set("Location", viewPath(v.digest))
	return sendJSON(x, http.StatusCreated, receipt{v.digest, len(v.json), v.binding})
}

func (x *exchange) fetch() error {
	w, err := x.wish(media.JSON, media.Text, media.Binary)
	if err != nil {
		return err
	}
	digest, err := x.cache.Complete(x.request.Context(), x.request.PathValue("digest"))
	if err != nil {
		return err
	}
	key := cache.Key{Digest: digest, Form: formOf(w.as, w.legend, w.base)}
	entry, err := x.cached(key, w.base)
	if key.Form != "" && schemas.CodeOf(err) == schemas.CodeUnknownView {
		entry, err = x.derive(key, w)
	}
	if err == nil {
		x.sendView(w.as, digest, entry)
	}
	return err
}

// derive encodes a stored view, and keeps the result for the next request.
func (x *exchange) derive(key cache.Key, w wish) (entry cache.Entry, err error) {
	stored, err := x.cached(cache.Key{Digest: key.Digest}, nil)
	if err != nil {
		return entry, err
	}
	err = x.work(func() (err error) {
		entry, err = x.represent(view{stored.Body, stored.Binding, key.Digest}, w)
		return err
	})
	if err == nil {
		x.keep(key, entry.Binding, entry.Body)
	}
	return entry, err
}
