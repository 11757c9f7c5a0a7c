package client

import (
	"context"
	"io"
	"net/http"
	"net/url"
	"unicode/utf8"

	"github.com/pith/pith"
	"github.com/pith/pith/codec"
	"github.com/pith/pith/replay"
	"github.com/pith/pith/schemas"
	"github.com/pith/pith/transport/internal/media"
)

// View is the exact bytes of some JSON, and where they came from.
type View struct {
	JSON    []byte
	Binding schemas.Binding
}

// Digest computes the digest under which a server keeps the view.
func (v View) Digest() schemas.Digest { return schemas.Sum(v.Binding, v.JSON) }

// Push stores a view and returns its digest, which the server has confirmed.
// It travels in the smallest form that the server can read, which in the end is JSON.
func (c *Client) Push(ctx context.Context, view View) (schemas.Digest, error) {
	opts := codec.Options{Encoding: schemas.Binary, Binding: view.Binding, Limits: c.limits}
	if len(c.dictionaries) > 0 && !c.lacksDictionary.Load() {
		opts.Dictionary = c.dictionaries[0]
	}
	stored, err := c.storeFrame(ctx, view, opts)
	if code := schemas.CodeOf(err); opts.Dictionary != nil && (code == schemas.CodeMissingDictionary || code == schemas.CodeWrongDictionary) {
		c.lacksDictionary.Store(true)
		opts.Dictionary = nil
		stored, err = c.storeFrame(ctx, view, opts)
	}
	if schemas.CodeOf(err) == schemas.CodeUnknownVersion {
		opts.MaxVersion = schemas.FirstVersion
		stored, err = c.storeFrame(ctx, view, opts)
	}
	if code := schemas.CodeOf(err); code == schemas.CodeUnknownVersion || code == schemas.CodeUnknownMediaType {
		b := view.Binding
		stored, err = c.store(ctx, media.Choice{Type: media.JSON}, view.JSON, url.Values{"profile": {b.Profile}, "root": {b.Root}, "revision": {b.Revision}})
	}
	if err != nil {
		return schemas.Digest{}, err
	}
	if digest := view.Digest(); stored != digest {
		return schemas.Digest{}, schemas.Errorf(schemas.CodeWrongDigest, "the server stored %s, but the view has the digest %s", stored, digest)
	}
	return stored, nil
}

func (c *Client) storeFrame(ctx context.Context, view View, opts codec.Options) (schemas.Digest, error) {
	frame, err := pith.Encode(view.JSON, opts)
	if err != nil {
		return schemas.Digest{}, err
	}
	return c.store(ctx, media.Choice{Type: media.Binary, MaxVersion: frame.Header.Version}, frame.Projection, nil)
}

func (c *Client) store(ctx context.Context, as media.Choice, body []byte, query url.Values) (schemas.Digest, error) {
	var answer struct {
		Digest *schemas.Digest `json:"digest"`
	}
	err := c.call(ctx, request{path: "views", query: query, body: body, header: http.Header{"Content-Type": {as.String()}}}, &answer)
	if err != nil {
		return schemas.Digest{}, err
	}
	if answer.Digest == nil {
		return schemas.Digest{}, schemas.Errorf(schemas.CodeBadResponse, "the server's answer names no digest")
	}
	return *answer.Digest, nil
}

// Pull returns the view that has this digest, and never another.
//
// base is nil, or an earlier view that the caller holds. If the server has it
// too, only the difference travels. If not, or if that fails, the whole view does.
func (c *Client) Pull(ctx context.Context, digest schemas.Digest, base *View) (View, error) {
	return c.fetch(ctx, request{path: "views/" + digest.String()}, replay.Options{Digest: digest.String()}, base)
}

func (c *Client) fetch(ctx context.Context, r request, want replay.Options, base *View) (View, error) {
	want.Limits, want.Dictionaries = c.limits, c.dictionaries
	// JSON is left to a server that has no version in common with us.
	r.header = http.Header{"Accept": {media.AcceptBinary(c.dictionaries) + ", " + string(media.JSON) + "; q=0.5"}}
	if base != nil {
		r.header.Set(media.HeaderBase, base.Digest().String())
		want.Base = base.JSON
	}
	resp, err := c.send(ctx, r)
	if err != nil {
		return View{}, err
	}
	view, err := readView(resp, want)
	_ = resp.Body.Close()
	if base == nil || !mayBeDueToBase(resp, schemas.CodeOf(err)) {
		return view, err
	}
	want.Base = nil
	return c.fetch(ctx, r, want, nil)
}

func mayBeDueToBase(resp *http.Response, code schemas.Code) bool {
	switch code {
	case schemas.CodeMissingBase, schemas.CodeWrongBase:
		return true
	case "", schemas.CodeUnreachable, schemas.CodeViewTooLarge, schemas.CodeTooDeep, schemas.CodeFieldTooLong:
		return false
	default:
		// A delta that was made from other bytes can fail in many ways.
		return resp.StatusCode == http.StatusOK
	}
}

func readView(resp *http.Response, want replay.Options) (View, error) {
	if resp.StatusCode != http.StatusOK {
		return View{}, refusalIn(resp)
	}
	switch contentType, err := media.ParseContentType(resp.Header.Get("Content-Type")); {
	case contentType == media.Binary:
		return readFrame(resp, want)
	case contentType == media.JSON:
		return readJSON(resp, want)
	case schemas.CodeOf(err) == schemas.CodeUnknownVersion:
		return View{}, err
	default:
		return View{}, schemas.Errorf(schemas.CodeBadResponse, "the response has the type %.80q, which was not asked for", resp.Header.Get("Content-Type"))
	}
}

func readFrame(resp *http.Response, want replay.Options) (View, error) {
	json, header, err := media.ReadFrame(resp.Body, want)
	if err != nil {
		return View{}, asRefusal(err)
	}
	// A frame speaks for itself, but headers that contradict it show a fault.
	if resp.Header[media.HeaderDigest] != nil {
		digest, binding, err := media.Identity(resp.Header)
		if err != nil {
			return View{}, err
		}
		if digest != header.Digest || binding != header.Binding {
			return View{}, schemas.Errorf(schemas.CodeDigestMismatch, "the response's headers describe another view than its frame")
		}
	}
	return View{json, header.Binding}, nil
}

func readJSON(resp *http.Response, want replay.Options) (View, error) {
	if resp.Header[media.HeaderDigest] == nil {
		return View{}, schemas.Errorf(schemas.CodeBadResponse, "the response has no %s, so its JSON cannot be verified", media.HeaderDigest)
	}
	claimed, binding, err := media.Identity(resp.Header)
	if err != nil {
		return View{}, err
	}
	limits := want.Limits
	if err := checkBinding(binding, want); err != nil {
		return View{}, err
	}
	tooLarge := schemas.Errorf(schemas.CodeViewTooLarge, "the view is larger than the limit of %d bytes", limits.ViewBytes)
	if resp.ContentLength > int64(limits.ViewBytes) {
		return View{}, tooLarge
	}
	json, err := io.ReadAll(io.LimitReader(resp.Body, int64(limits.ViewBytes)+1))
	if err != nil {
		return View{}, asRefusal(err)
	}
	view := View{json, binding}
	switch {
	case len(json) > limits.ViewBytes:
		return View{}, tooLarge
	case view.Digest() != claimed:
		return View{}, schemas.Errorf(schemas.CodeDigestMismatch, "the JSON and its binding do not have the digest in the response's header")
	case want.Digest != "" && want.Digest != claimed.String():
		return View{}, schemas.Errorf(schemas.CodeWrongDigest, "the digest is %s, not the expected %s", claimed, want.Digest)
	}
	if _, err := codec.Minify(json, limits); err != nil {
		return View{}, err
	}
	return view, nil
}

// checkBinding asks of a binding in headers what replay asks of one in a frame.
func checkBinding(got schemas.Binding, want replay.Options) error {
	for _, field := range [...]struct {
		name, got string
		want      *string
		code      schemas.Code
	}{
		{"profile", got.Profile, want.Profile, schemas.CodeWrongProfile},
		{"root", got.Root, want.Root, schemas.CodeWrongRoot},
		{"revision", got.Revision, want.Revision, schemas.CodeWrongRevision},
	} {
		switch {
		case len(field.got) > want.Limits.FieldBytes:
			return schemas.Errorf(schemas.CodeFieldTooLong, "the %s has %d bytes and the limit is %d", field.name, len(field.got), want.Limits.FieldBytes)
		case !utf8.ValidString(field.got):
			return schemas.Errorf(schemas.CodeBadBinding, "the %s is not UTF-8", field.name)
		case field.want != nil && *field.want != field.got:
			return schemas.Errorf(field.code, "the %s is %.200q, not the expected %.200q", field.name, field.got, *field.want)
		}
	}
	return nil
}
