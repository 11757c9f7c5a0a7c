package server

import (
	"encoding/json"
	"errors"
	"net/http"

	"github.com/pith/pith/schemas"
	"github.com/pith/pith/transport/internal/media"
)

// problem is an error as RFC 9457 has it. Its type is left out, and so is about:blank.
type problem struct {
	Title  string       `json:"title"`
	Status int          `json:"status"`
	Detail string       `json:"detail"`
	Code   schemas.Code `json:"code"`
	Line   int          `json:"line,omitempty"`
	Column int          `json:"column,omitempty"`
	Offset *int         `json:"offset,omitempty"`
	Offers []string     `json:"offers,omitempty"`
}

// withStatus is a refusal whose code has another status elsewhere.
type withStatus struct {
	error
	status int
	offers []media.Type
}

func (w withStatus) Unwrap() error { return w.error }

func statusOf(code schemas.Code) int {
	switch code {
	case schemas.CodeUnauthorized:
		return http.StatusUnauthorized
	case schemas.CodeForeignOrigin:
		return http.StatusForbidden
	case schemas.CodeUnknownRoute, schemas.CodeUnknownView, schemas.CodeUnknownText, schemas.CodeUnknownSource:
		return http.StatusNotFound
	case schemas.CodeWrongMethod:
		return http.StatusMethodNotAllowed
	case schemas.CodeSlowRequest:
		return http.StatusRequestTimeout
	case schemas.CodeWrongProfile, schemas.CodeWrongRoot, schemas.CodeWrongRevision, schemas.CodeWrongDigest,
		schemas.CodeMissingBase, schemas.CodeWrongBase, schemas.CodeMissingDictionary, schemas.CodeWrongDictionary:
		return http.StatusConflict
	case schemas.CodeWrongTag:
		return http.StatusPreconditionFailed
	case schemas.CodeViewTooLarge:
		return http.StatusRequestEntityTooLarge
	case schemas.CodeUnknownMediaType:
		return http.StatusUnsupportedMediaType
	case schemas.CodeInternal, schemas.CodeSelfCheck, schemas.CodeIO:
		return http.StatusInternalServerError
	case schemas.CodeBusy, schemas.CodeCacheDown:
		return http.StatusServiceUnavailable
	case schemas.CodeCacheFull:
		return http.StatusInsufficientStorage
	}
	return http.StatusBadRequest
}

func (x *exchange) refuse(err error) {
	p := problem{Code: schemas.CodeInternal, Detail: "the server failed; its log says how"}
	if ours, ok := errors.AsType[*schemas.Error](err); ok {
		p = problem{Code: ours.Code, Detail: ours.Cause, Line: ours.Line, Column: ours.Column}
		if ours.Offset >= 0 {
			p.Offset = &ours.Offset
		}
	}
	p.Status = statusOf(p.Code)
	if own, ok := errors.AsType[withStatus](err); ok {
		p.Status, p.Offers = own.status, contentTypes(own.offers...)
	}
	p.Title = http.StatusText(p.Status)
	header := x.Header()
	header.Set("Cache-Control", "no-store")
	if p.Status == http.StatusServiceUnavailable {
		header.Set("Retry-After", "1")
	}
	body, _ := json.Marshal(p) // strings and numbers cannot fail
	x.send(p.Status, media.Problem, append(body, '\n'))
}

// negotiate chooses the type of the response. The first offer is the default.
func (x *exchange) negotiate(offers ...media.Type) (media.Choice, error) {
	x.Header()["Vary"] = []string{"Accept, " + media.HeaderBase}
	as, err := media.Negotiate(x.request.Header["Accept"], offers...)
	if err != nil {
		return as, withStatus{err, http.StatusNotAcceptable, offers}
	}
	return as, nil
}

// contentTypes names every version of types that the server writes.
func contentTypes(types ...media.Type) []string {
	var names []string
	for _, choice := range media.Writable(types...) {
		names = append(names, choice.String())
	}
	return names
}
