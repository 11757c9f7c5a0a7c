package middleware

import (
	"bufio"
	"io"
	"maps"
	"net"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/pith/pith/schemas"
	"github.com/pith/pith/transport/internal/media"
)

// longestHold is how long a response of unknown length is held before it counts as a stream.
const longestHold = 200 * time.Millisecond

// writer holds a response back for as long as it may yet be projected.
type writer struct {
	next         http.ResponseWriter
	wish         wish
	limits       schemas.Limits
	dictionaries []*schemas.Dictionary
	// header is the handler's own while a timer may send the response under it, and else nil.
	header http.Header

	// mu keeps that timer and the handler apart.
	mu sync.Mutex
	// begun is set once the handler has fixed the status and the header.
	begun bool
	held  *heldResponse
	timer *time.Timer
}

type heldResponse struct {
	status int
	// header is a copy, since later changes must count only as trailers.
	header http.Header
	body   []byte
	// length is the declared Content-Length, or -1.
	length int
}

func (w *writer) Header() http.Header {
	if w.header != nil {
		return w.header
	}
	return w.next.Header()
}

// publish passes the handler's header on. Only the handler's goroutine may call it.
func (w *writer) publish() {
	if w.header != nil {
		replace(w.next.Header(), w.header)
	}
}

func (w *writer) WriteHeader(status int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if status >= http.StatusOK {
		w.begin(status)
	} else if !w.begun {
		w.publish()
	}
	if w.held == nil {
		w.begun = w.begun || status == http.StatusSwitchingProtocols
		w.next.WriteHeader(status)
	}
}

func (w *writer) Write(p []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.begin(http.StatusOK)
	if held := w.held; held != nil {
		if size := len(held.body) + len(p); size <= w.limits.ViewBytes && (held.length < 0 || size <= held.length) {
			held.body = append(held.body, p...)
			if held.length < 0 && w.timer == nil {
				w.timer = time.AfterFunc(longestHold, w.passOn)
			}
			return len(p), nil
		}
		w.release()
	}
	return w.next.Write(p)
}

// passOn is release for a caller without the lock.
func (w *writer) passOn() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.release()
}

// end follows the handler, also after a panic: what it wrote then goes out as it would have without us.
func (w *writer) end(returned bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.timer != nil {
		w.timer.Stop()
	}
	if returned && w.project() {
		return
	}
	w.release()
	w.publish() // for the trailers
}

// begin decides, at the first call, whether to hold the response.
func (w *writer) begin(status int) {
	if w.begun {
		return
	}
	w.begun = true
	defer w.publish()
	h := w.Header()
	if vary := h["Vary"]; !media.Lists(vary, "Accept") && !media.Lists(vary, "*") {
		h["Vary"] = append(slices.Clip(vary), "Accept")
	}
	switch {
	case w.wish.accept == nil:
	case status == http.StatusNotModified:
		// The client finds what it holds by this tag.
		tag := h.Get("Etag")
		if marked, ok := markTag(tag); ok && slices.ContainsFunc(w.wish.held, func(held string) bool { return sameTag(held, tag) }) {
			h.Set("Etag", marked)
		}
	case status <= http.StatusNonAuthoritativeInfo && isProjectable(h) && media.Prefers(w.wish.accept, media.Binary, media.Type(h.Get("Content-Type"))):
		length := -1
		if declared := h.Get("Content-Length"); declared != "" {
			var err error
			if length, err = strconv.Atoi(declared); err != nil || length < 0 || length > w.limits.ViewBytes {
				return
			}
		}
		w.held = &heldResponse{status: status, header: h.Clone(), length: length}
	}
}

// isProjectable reports whether h describes plain JSON, and nothing in it depends on the bytes sent.
func isProjectable(h http.Header) bool {
	for name, values := range h {
		switch canonical := http.CanonicalHeaderKey(name); canonical {
		case "Content-Encoding", "Content-Range", "Transfer-Encoding", "Trailer",
			"Content-Digest", "Repr-Digest", "Digest", "Content-Md5", "Signature", media.HeaderDigest:
			if len(values) > 0 {
				return false
			}
		case "Content-Type", "Content-Length", "Etag", "Accept-Ranges":
			if name != canonical || len(values) > 1 {
				return false
			}
		}
	}
	_, canMark := markTag(h.Get("Etag"))
	contentType, _ := media.ParseContentType(h.Get("Content-Type"))
	return contentType == media.JSON && (canMark || len(h["Etag"]) == 0) && !forbidsTransform(h) && !hasTrailers(h)
}

func hasTrailers(h http.Header) bool {
	for name := range h {
		if strings.HasPrefix(name, http.TrailerPrefix) {
			return true
		}
	}
	return false
}

// release sends what is held as the handler wrote it, and holds no more.
func (w *writer) release() {
	held := w.held
	if held == nil {
		return
	}
	w.held = nil
	replace(w.next.Header(), held.header)
	w.next.WriteHeader(held.status)
	// A broken connection fails the handler's next call too.
	_, _ = w.next.Write(held.body)
}

func replace(h, with http.Header) {
	clear(h)
	maps.Copy(h, with)
}

// project sends what is held in a smaller form, if it has one.
func (w *writer) project() bool {
	w.begin(http.StatusOK)
	held := w.held
	if held == nil || hasTrailers(w.header) || held.length > len(held.body) {
		return false
	}
	best, ok := w.smallest(held)
	if ok {
		w.held = nil
		replace(w.next.Header(), best.header)
		w.next.WriteHeader(held.status)
		_, _ = w.next.Write(best.body)
	}
	return ok
}

// ReadFrom keeps sendfile working for a response that is not held.
func (w *writer) ReadFrom(r io.Reader) (int64, error) {
	w.mu.Lock()
	passes := w.begun && w.held == nil
	w.mu.Unlock()
	if passes {
		return io.Copy(w.next, r)
	}
	return io.Copy(struct{ io.Writer }{w}, r)
}

func (w *writer) Flush() { _ = w.FlushError() }

// FlushError is what [http.ResponseController] calls.
func (w *writer) FlushError() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.begin(http.StatusOK)
	w.release()
	return http.NewResponseController(w.next).Flush()
}

// Unwrap lets [http.ResponseController] reach the deadlines.
func (w *writer) Unwrap() http.ResponseWriter { return w.next }

func (w *writer) Push(target string, opts *http.PushOptions) error {
	if pusher, ok := find[http.Pusher](w.next); ok {
		return pusher.Push(target, opts)
	}
	return http.ErrNotSupported
}

// CloseNotify is deprecated, but Gin's streams panic without it.
func (w *writer) CloseNotify() <-chan bool {
	if notifier, ok := find[interface{ CloseNotify() <-chan bool }](w.next); ok {
		return notifier.CloseNotify()
	}
	return nil
}

// withAbilities adds Hijack only where it works, because handlers test for it.
func (w *writer) withAbilities() http.ResponseWriter {
	if _, ok := find[http.Hijacker](w.next); ok {
		return hijackable{w}
	}
	return w
}

type hijackable struct{ *writer }

func (h hijackable) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.release()
	conn, buffer, err := http.NewResponseController(h.next).Hijack()
	h.begun = h.begun || err == nil
	return conn, buffer, err
}

// find returns the outermost T among w and the writers that it wraps.
func find[T any](w http.ResponseWriter) (T, bool) {
	for {
		found, ok := w.(T)
		wrapper, wraps := w.(interface{ Unwrap() http.ResponseWriter })
		if ok || !wraps {
			return found, ok
		}
		w = wrapper.Unwrap()
	}
}
