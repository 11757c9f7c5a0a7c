package server

import (
	"net/http"
	"strings"

	"github.com/pith/pith/codec"
	"github.com/pith/pith/replay"
	"github.com/pith/pith/schemas"
	"github.com/pith/pith/transport/cache"
	"github.com/pith/pith/transport/internal/media"
)

// view is JSON that has been checked, with its identity.
type view struct {
	json    []byte
	binding schemas.Binding
	digest  schemas.Digest
}

// upload is a request's body.
type upload struct {
	body         []byte
	isProjection bool
	// base is the view that Pith-Base names, if the cache has it.
	base *view
}

// receive reads the body. One that has no type, or application/octet-stream, is known by its first bytes.
func (x *exchange) receive(takesJSON bool) (u upload, err error) {
	var declared media.Type
	if name := x.request.Header.Get("Content-Type"); name != "" && name != "application/octet-stream" {
		if declared, err = media.ParseContentType(name); err != nil {
			offers := []media.Type{media.Text, media.Binary}
			if takesJSON {
				offers = append(offers, media.JSON)
			}
			return u, withStatus{err, http.StatusUnsupportedMediaType, offers}
		}
	}
	if declared == media.JSON && !takesJSON {
		err := schemas.Errorf(schemas.CodeUnknownMediaType, "this route takes a projection, as %s or %s", media.Text.Name(), media.Binary.Name())
		return u, withStatus{err, http.StatusUnsupportedMediaType, []media.Type{media.Text, media.Binary}}
	}
	limit := x.projectionBytes()
	if declared == media.JSON {
		limit = int64(x.limits.ViewBytes)
	}
	if u.body, err = x.readBody(limit); err != nil {
		return u, err
	}
	encoding, recognized := replay.Recognize(u.body)
	if recognized && declared.Encoding() != "" && encoding != declared.Encoding() {
		return u, schemas.Errorf(schemas.CodeUnknownMediaType, "the body is a %s projection, which is not %s", encoding, declared.Name())
	}
	u.isProjection = !takesJSON || declared.Encoding() != "" || recognized && declared == ""
	u.base, err = x.heldBase()
	return u, err
}

// viewBytes is the most that an upload's view can have.
func (x *exchange) viewBytes(u upload) int64 {
	if u.isProjection {
		return int64(replay.MostViewBytes(u.body, x.limits))
	}
	return int64(len(u.body))
}

// heldBase returns the view that Pith-Base names, or nil if there is none or the cache cannot give it.
func (x *exchange) heldBase() (base *view, err error) {
	digest, err := media.Base(x.request.Header)
	if digest == nil {
		return nil, err
	}
	if entry, missed := x.cached(cache.Key{Digest: *digest}, nil); missed == nil {
		base = &view{entry.Body, entry.Binding, *digest}
	}
	return base, nil
}

func (v *view) bytes() []byte {
	if v == nil {
		return nil
	}
	return v.json
}

// expectations are the query's, for a projection that is to be replayed.
func (x *exchange) expectations() (replay.Options, error) {
	opts := replay.Options{
		Limits: x.limits, Dictionaries: x.dictionaries, Digest: x.query.Get("digest"),
		Profile: x.optional("profile"), Root: x.optional("root"), Revision: x.optional("revision"),
	}
	if x.query.Has("digest") && opts.Digest == "" {
		return opts, schemas.Errorf(schemas.CodeBadDigest, "the expected digest is empty")
	}
	return opts, nil
}

// replay needs a worker.
func (x *exchange) replay(u upload) ([]byte, schemas.Header, error) {
	opts, err := x.expectations()
	if err != nil {
		return nil, schemas.Header{}, err
	}
	opts.Base = u.base.bytes()
	json, header, err := replay.Decode(u.body, opts)
	if err == nil {
		err = x.claim(cap(json))
	}
	return json, header, err
}

// open returns the view of an upload, and needs a worker.
func (x *exchange) open(u upload, minify bool) (v view, err error) {
	if u.isProjection {
		var header schemas.Header
		if v.json, header, err = x.replay(u); err != nil || !minify {
			return view{v.json, header.Binding, header.Digest}, err
		}
		v.binding = header.Binding
	} else {
		v.json, v.binding = u.body, schemas.Binding{Profile: x.query.Get("profile"), Root: x.query.Get("root"), Revision: x.query.Get("revision")}
		// The codec says what a binding may be.
		if _, err := codec.Encode([]byte("0"), codec.Options{Binding: v.binding, Limits: x.limits}); err != nil {
			return v, err
		}
	}
	minified, err := codec.Minify(v.json, x.limits)
	if err != nil {
		return v, err
	}
	if !u.isProjection && x.query.Has("digest") {
		if err := expect(schemas.Sum(v.binding, v.json), x.query.Get("digest")); err != nil {
			return v, err
		}
	}
	if minify {
		v.json, err = minified, x.claim(cap(minified))
	}
	v.digest = schemas.Sum(v.binding, v.json)
	return v, err
}

func expect(digest schemas.Digest, expected string) error {
	digits := strings.ToLower(expected)
	if len(digits) != 32 && len(digits) != 64 || strings.Trim(digits, "0123456789abcdef") != "" {
		return schemas.Errorf(schemas.CodeBadDigest, "%.80q is not a digest of 64 hex digits, or its first 32", expected)
	}
	if !strings.HasPrefix(digest.String(), digits) {
		return schemas.Errorf(schemas.CodeWrongDigest, "the digest is %s, not %s", digest, digits)
	}
	return nil
}
