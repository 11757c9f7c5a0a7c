package server

import (
	"crypto/sha256"
	"encoding/hex"
	"net/http"

	"github.com/pith/pith/replay"
	"github.com/pith/pith/schemas"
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
	return x.resolveIn(x.viewBytes(u), func() ([]byte, error) { return u.body, nil })
}

func (x *exchange) resolveNamed() error {
	if err := x.checkResolve(); err != nil {
		return err
	}
	hash, err := hex.DecodeString(x.query.Get("text"))
	if err != nil || len(hash) != sha256.Size {
		return schemas.Errorf(schemas.CodeBadRequest, "a handle means something only in the text that showed it: give that text's %s header as text, or post the text", headerText)
	}
	return x.resolveIn(int64(x.limits.ViewBytes), func() ([]byte, error) { return x.findText(hex.EncodeToString(hash)) })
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

func (x *exchange) findText(id string) ([]byte, error) {
	digest := x.query.Get("digest")
	text, err := x.texts.Find(x.request.Context(), id, digest, x.limits)
	if schemas.CodeOf(err) == schemas.CodeUnknownText {
		return nil, schemas.Errorf(schemas.CodeUnknownText,
			"the cache has no text %s of the view %.80s; post the text itself", id, digest)
	}
	return text, err
}

// resolveIn calls read on a worker.
func (x *exchange) resolveIn(viewBytes int64, read func() ([]byte, error)) error {
	opts, err := x.expectations()
	if err != nil {
		return err
	}
	var value []byte
	err = x.work(replayFactor*viewBytes, func() error {
		text, err := read()
		if err != nil {
			return err
		}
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
