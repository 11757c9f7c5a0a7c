package middleware

import (
	"bytes"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/pith/pith/replay"
	"github.com/pith/pith/schemas"
	"github.com/pith/pith/transport/internal/media"
)

// Transport is the function [Transport] with these options.
func (o Options) Transport(next http.RoundTripper) http.RoundTripper {
	if next == nil {
		next = http.DefaultTransport
	}
	return &roundTripper{next, o.limits(), o.Dictionaries, media.AcceptBinary(o.Dictionaries)}
}

type roundTripper struct {
	next         http.RoundTripper
	limits       schemas.Limits
	dictionaries []*schemas.Dictionary
	// asked is what it adds to Accept.
	asked string
}

func (t *roundTripper) RoundTrip(req *http.Request) (*http.Response, error) {
	if !mayAsk(req) {
		return t.next.RoundTrip(req)
	}
	accept := slices.Collect(media.Elements(req.Header["Accept"]))
	if accept == nil {
		accept = []string{"*/*"}
	}
	asking := *req
	asking.Header = req.Header.Clone()
	// Ours goes last, for servers that read only the first.
	asking.Header.Set("Accept", strings.Join(accept, ", ")+", "+t.asked)
	resp, err := t.next.RoundTrip(&asking)
	if err != nil {
		return nil, err
	}
	resp.Request = req
	if resp.StatusCode == http.StatusNotAcceptable && isRepeatable(req) {
		_ = resp.Body.Close()
		return t.next.RoundTrip(req)
	}
	// A cache on the way may confirm, by date, the projection that it holds.
	if tag := resp.Header.Get("Etag"); resp.StatusCode == http.StatusNotModified && !media.Lists(req.Header["If-None-Match"], tag) {
		restoreTag(resp.Header)
	}
	if !isProjected(resp, accept) {
		return resp, nil
	}
	if err := t.restore(resp); err != nil {
		if code := schemas.CodeOf(err); isRepeatable(req) && slices.Contains(beyondUs, code) {
			return t.next.RoundTrip(req)
		}
		return nil, err
	}
	return resp, nil
}

// beyondUs are the refusals of a frame that may be sound, but that this end cannot read.
var beyondUs = []schemas.Code{schemas.CodeViewTooLarge, schemas.CodeUnknownVersion, schemas.CodeMissingDictionary, schemas.CodeWrongDictionary}

// CloseIdleConnections is what [http.Client.CloseIdleConnections] calls.
func (t *roundTripper) CloseIdleConnections() {
	if closer, ok := t.next.(interface{ CloseIdleConnections() }); ok {
		closer.CloseIdleConnections()
	}
}

// mayAsk reports whether the caller wants whole JSON, and leaves its form on the wire to us.
func mayAsk(req *http.Request) bool {
	h := req.Header
	if h == nil || req.Method == http.MethodHead || req.Method == http.MethodConnect || forbidsTransform(h) {
		return false
	}
	for name := range h {
		switch canonical := http.CanonicalHeaderKey(name); canonical {
		case "Range", "Upgrade", "Signature", media.HeaderBase:
			return false
		case "Accept-Encoding":
			if !strings.EqualFold(strings.Join(h[name], ","), "identity") {
				return false
			}
		case "Accept":
			if name != canonical {
				return false
			}
		}
	}
	accept := h["Accept"]
	return media.WantsJSON(accept) && !media.Names(accept, media.Binary) && !media.Names(accept, media.Text)
}

func isRepeatable(req *http.Request) bool {
	return (req.Method == "" || req.Method == http.MethodGet) && (req.Body == nil || req.Body == http.NoBody)
}

// isProjected reports whether resp is a frame because we asked for one. A frame
// that is simply the resource, such as a stored file, is the caller's.
func isProjected(resp *http.Response, callerAccepts []string) bool {
	contentType, err := media.ParseContentType(resp.Header.Get("Content-Type"))
	switch {
	case contentType != media.Binary && schemas.CodeOf(err) != schemas.CodeUnknownVersion:
		return false
	case resp.StatusCode == http.StatusNoContent || resp.StatusCode == http.StatusNotModified:
		return false
	}
	return resp.Header[media.HeaderDigest] != nil || resp.Header[asidePrefix+"Content-Type"] != nil || resp.Header[headerOf] != nil ||
		!media.Admits(callerAccepts, media.Binary)
}

// restore turns resp into the response that the handler wrote. It closes the frame's body.
func (t *roundTripper) restore(resp *http.Response) error {
	defer resp.Body.Close()
	h := resp.Header
	if _, err := media.ParseContentType(h.Get("Content-Type")); err != nil {
		return err
	}
	view, _, err := media.ReadFrame(resp.Body, replay.Options{Limits: t.limits, Digest: h.Get(media.HeaderDigest), Dictionaries: t.dictionaries})
	if err != nil {
		return err
	}
	// A Pith server sends its digest with JSON too, and Handler does not.
	if h[asidePrefix+"Content-Type"] != nil {
		h.Del(media.HeaderDigest)
	}
	h.Set("Content-Type", string(media.JSON))
	for _, name := range setAside {
		if values, ok := h[asidePrefix+name]; ok {
			h[name] = values
			delete(h, asidePrefix+name)
		}
	}
	if original, ok := h[headerOf]; ok {
		h["Content-Type"] = original
		delete(h, headerOf)
	}
	restoreTag(h)
	h.Set("Content-Length", strconv.Itoa(len(view)))
	resp.ContentLength, resp.TransferEncoding, resp.Uncompressed = int64(len(view)), nil, false
	resp.Body = io.NopCloser(bytes.NewReader(view))
	return nil
}

func restoreTag(h http.Header) {
	if tag, wasMarked := unmarkTag(h.Get("Etag")); wasMarked {
		h.Set("Etag", tag)
	}
}
