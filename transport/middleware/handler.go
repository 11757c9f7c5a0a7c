package middleware

import (
	"net/http"
	"slices"
	"strings"

	"github.com/pith/pith/transport/internal/media"
)

// Handler is the function [Handler] with these options.
func (o Options) Handler(next http.Handler) http.Handler {
	limits := o.limits()
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		wish, header := readWish(r)
		out := &writer{next: w, wish: wish, limits: limits, dictionaries: o.Dictionaries}
		if wish.accept != nil {
			out.header = w.Header().Clone()
		}
		returned := false
		defer func() { out.end(returned) }()
		if header == nil {
			next.ServeHTTP(out.withAbilities(), r)
		} else {
			serveWithHeader(next, out.withAbilities(), r, header)
		}
		returned = true
	})
}

func serveWithHeader(next http.Handler, w http.ResponseWriter, r *http.Request, header http.Header) {
	inner := *r
	inner.Header = header
	// Metrics read the route from r, and the server removes the files of its form.
	defer func() { r.Pattern, r.MultipartForm = inner.Pattern, inner.MultipartForm }()
	next.ServeHTTP(w, &inner)
}

// wish is what a request says about projections.
type wish struct {
	// accept is nil unless the response may be projected.
	accept []string
	// only is set if the request accepts nothing else.
	only      bool
	takesGzip bool
	// held has the JSON's tags for the projections that the client holds.
	held []string
}

// readWish also returns the header that a client of the JSON would have sent,
// or nil if that is the request's own.
func readWish(r *http.Request) (w wish, header http.Header) {
	set := func(name string, elements []string) {
		if header == nil {
			header = r.Header.Clone()
		}
		if header.Set(name, strings.Join(elements, ", ")); len(elements) == 0 {
			header.Del(name)
		}
	}
	// A client that read a projection may write without asking for one.
	if unmarked, rest := unmarkTags(r.Header["If-Match"]); unmarked != nil {
		set("If-Match", append(unmarked, rest...))
	}
	accept := r.Header["Accept"]
	if !media.Asks(accept, media.Binary) {
		return wish{}, header
	}
	others := media.Without(accept, media.Binary)
	if w.only = len(others) == 0; w.only {
		others = []string{string(media.JSON)}
	}
	set("Accept", others)
	if r.Method == http.MethodHead || r.Header["Range"] != nil || forbidsTransform(r.Header) {
		return wish{}, header
	}
	w.accept, w.takesGzip = accept, media.TakesGzip(r.Header["Accept-Encoding"])

	held, rest := unmarkTags(r.Header["If-None-Match"])
	if w.only && r.Method == http.MethodGet && rest != nil && !slices.Contains(rest, "*") {
		// To hold the JSON is not to hold what this client wants, whatever the date.
		set("If-None-Match", held)
		header.Del("If-Modified-Since")
	} else if held != nil {
		set("If-None-Match", slices.Concat(held, rest))
	}
	w.held = held
	return w, header
}
