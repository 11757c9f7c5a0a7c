package server

import (
	"crypto/sha256"
	"encoding/hex"
	"net/http"

	"github.com/pith/pith/replay"
	"github.com/pith/pith/schemas"
	"github.com/pith/pith/transport/cache"
	"github.com/pith/pith/transport/internal/media"
)

func (x *exchange) resolvePosted() error {
	if err := x.checkResolve(); err != nil {
		return err
	}
	u, err := x.receive(false)
	if err != nil {
		return err
	}
	return x.resolveIn(u.body)
}

func (x *exchange) resolveNamed() error {
	if err := x.checkResolve(); err != nil {
		return err
	}
	hash, err := hex.DecodeString(x.query.Get("text"))
	if err != nil || len(hash) != sha256.Size {
		return schemas.Errorf(schemas.CodeBadRequest, "a handle means something only in the text that showed it: give that text's %s header as text, or post the text", headerText)
	}
	text, err := x.findText([sha256.Size]byte(hash))
	if err != nil {
		return err
	}
	return x.resolveIn(text)
}

func (x *exchange) checkResolve() error {
	switch {
	case !x.query.Has("digest"):
		return schemas.Errorf(schemas.CodeBadDigest, "a handle is resolved only with the digest of its text's view")
	case !x.query.Has("revision"):
		return schemas.Errorf(schemas.CodeBadBinding, "a handle is resolved only with the revision of its text's view, which may be empty")
	}
	_, err := x.negotiate(media.JSON)
	return err
}

// findText never encodes: only bytes with the very hash will do.
func (x *exchange) findText(hash [sha256.Size]byte) ([]byte, error) {
	unknown := schemas.Errorf(schemas.CodeUnknownText, "the cache has no text %x of the view %.80s; post the text itself", hash, x.query.Get("digest"))
	digest, err := x.cache.Complete(x.request.Context(), x.query.Get("digest"))
	if schemas.CodeOf(err) == schemas.CodeUnknownView {
		return nil, schemas.Errorf(schemas.CodeUnknownText, "no stored view starts with these 32 digits; give all 64, or post the text itself")
	}
	if err != nil {
		return nil, err
	}
	for _, form := range []string{hex.EncodeToString(hash[:]), formOf(media.Text, true, nil), formOf(media.Text, false, nil)} {
		entry, err := x.cached(cache.Key{Digest: digest, Form: form}, nil)
		if err == nil && entry.Hash == hash {
			return entry.Body, nil
		}
		if err != nil && schemas.CodeOf(err) != schemas.CodeUnknownView {
			return nil, err
		}
	}
	return nil, unknown
}

func (x *exchange) resolveIn(text []byte) error {
	opts, err := x.expectations()
	if err != nil {
		return err
	}
	var value []byte
	err = x.work(func() (err error) {
		if value, err = replay.Resolve(text, x.query.Get("handle"), opts); err != nil {
			return err
		}
		return x.claim(cap(value))
	})
	if err == nil {
		x.send(http.StatusOK, string(media.JSON), append(value, '\n'))
	}
	return err
}
