// Package middleware lets an existing JSON API travel as binary projections,
// with one line on each side:
//
//	http.ListenAndServe(addr, middleware.Handler(mux))
//	client := &http.Client{Transport: middleware.Transport(nil)}
//
// Neither the handler nor the client's caller sees anything but the JSON, and
// either side works with a peer that lacks the other. Only responses are
// projected. docs/client.md lists those that pass through untouched.
package middleware

import (
	"net/http"

	"github.com/pith/pith/schemas"
	"github.com/pith/pith/transport/internal/media"
)

// Options adjusts a Handler or a Transport. The zero value has the defaults.
type Options struct {
	// MaxBytes is the size of the largest JSON to project or to replay, which
	// is held in memory meanwhile. It is 16 MiB if zero or negative.
	MaxBytes int
	// Dictionaries shrink small responses. A Handler uses the first that its client also has.
	Dictionaries []*schemas.Dictionary
}

const defaultMaxBytes = 16 << 20

func (o Options) limits() schemas.Limits {
	if o.MaxBytes <= 0 {
		o.MaxBytes = defaultMaxBytes
	}
	return schemas.Limits{ViewBytes: o.MaxBytes}.Effective()
}

// Handler answers with a binary projection where next answers with JSON and the
// request's Accept names application/vnd.pith, unless gzip or the JSON itself is
// smaller. Any other response only gains Vary: Accept. Middleware that compresses belongs outside it.
func Handler(next http.Handler) http.Handler { return Options{}.Handler(next) }

// Transport asks for binary projections on behalf of callers who want JSON, and
// gives them the verified JSON with its original headers. If next is nil,
// [http.DefaultTransport] is used.
func Transport(next http.RoundTripper) http.RoundTripper { return Options{}.Transport(next) }

// setAside lists the headers that are true of the JSON alone. They travel under
// asidePrefix, so that the other side can put them back.
var setAside = [...]string{"Content-Type", "Accept-Ranges"}

const asidePrefix = "Pith-Original-"

// headerOf has the JSON's type from version 2 on, where every byte counts.
const headerOf = "Pith-Of"

func forbidsTransform(h http.Header) bool { return media.Lists(h["Cache-Control"], "no-transform") }
