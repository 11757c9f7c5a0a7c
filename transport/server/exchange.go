package server

import (
	"encoding/hex"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pith/pith/schemas"
	"github.com/pith/pith/transport/cache"
	"github.com/pith/pith/transport/internal/media"
)

// headerText names a text by the SHA-256 of its bytes.
const headerText = "Pith-Text"

// exchange is one request and its response.
type exchange struct {
	*service
	http.ResponseWriter
	request *http.Request
	query   url.Values
	status  int

	claimed  int64
	borrowed []*[]byte
	// isStriding is set while the request is among [memory.strides].
	isStriding bool
}

// parseQuery refuses a parameter that would otherwise be ignored, such as a misspelt expectation.
func (x *exchange) parseQuery(allowed string) (err error) {
	if x.request.URL.RawQuery == "" {
		return nil
	}
	if x.query, err = url.ParseQuery(x.request.URL.RawQuery); err != nil {
		return schemas.Errorf(schemas.CodeBadRequest, "the query is malformed: %.200v", err)
	}
	names := strings.Fields(allowed)
	for name, values := range x.query {
		if !slices.Contains(names, name) {
			return schemas.Errorf(schemas.CodeBadRequest, "this route has no parameter %.80q; it takes %q", name, names)
		}
		// A binding has one root; a selection may start from several.
		if len(values) > 1 && (name != "root" || slices.Contains(names, "revision")) {
			return schemas.Errorf(schemas.CodeBadRequest, "the parameter %s is repeated", name)
		}
	}
	return nil
}

// optional returns nil for a parameter that is absent, which differs from an empty one.
func (x *exchange) optional(name string) *string {
	if values := x.query[name]; len(values) > 0 {
		return &values[0]
	}
	return nil
}

func (x *exchange) flag(name string, absent bool) (bool, error) {
	if !x.query.Has(name) {
		return absent, nil
	}
	value, err := strconv.ParseBool(x.query.Get(name))
	if err != nil {
		return false, schemas.Errorf(schemas.CodeBadRequest, "%s is true or false, not %.80q", name, x.query.Get(name))
	}
	return value, nil
}

// count returns 0 for a parameter that is absent.
func (x *exchange) count(name string) (int, error) {
	if !x.query.Has(name) {
		return 0, nil
	}
	value, err := strconv.ParseInt(x.query.Get(name), 10, 32)
	if err != nil || value < 1 {
		return 0, schemas.Errorf(schemas.CodeBadRequest, "%s is a whole number from 1, not %.80q", name, x.query.Get(name))
	}
	return int(value), nil
}

// projectionBytes bounds a projection, which irregular layout can make larger than its view.
func (s *service) projectionBytes() int64 { return 2*int64(s.limits.ViewBytes) + 64<<10 }

func (s *service) tooLarge(what string, limit int) error {
	return schemas.Errorf(schemas.CodeViewTooLarge, "%s is over this server's limit of %d bytes", what, limit)
}

// readBody claims memory as bytes arrive, so that a slow client holds no more than twice what it has sent.
func (x *exchange) readBody(limit int64) ([]byte, error) {
	r := x.request
	if coding := r.Header.Get("Content-Encoding"); coding != "" && !strings.EqualFold(coding, "identity") {
		return nil, schemas.Errorf(schemas.CodeUnknownMediaType, "a body may not have the Content-Encoding %.80q", coding)
	}
	if r.ContentLength > limit {
		return nil, x.tooLarge("the body", int(limit))
	}
	room := limit + 1
	if r.ContentLength > 0 {
		room = r.ContentLength + 1
	}
	var body []byte
	defer x.endStrides()
	for strideEnd := 0; ; {
		if len(body) == cap(body) {
			if int64(len(body)) == room {
				return nil, x.tooLarge("the body", int(limit))
			}
			size := int(min(max(2*int64(len(body)), 16<<10), room))
			if err := x.claim(size - len(body)); err != nil {
				return nil, err
			}
			body = append(make([]byte, 0, size), body...)
		}
		if len(body) >= strideEnd || !x.isStriding {
			strideEnd = len(body) + strideBytes
			x.beginStride()
		}
		n, err := r.Body.Read(body[len(body):cap(body)])
		body = body[:len(body)+n]
		switch {
		case int64(len(body)) > limit:
			return nil, x.tooLarge("the body", int(limit))
		case errors.Is(err, io.EOF):
			return body, nil
		case errors.Is(err, os.ErrDeadlineExceeded):
			return nil, schemas.Errorf(schemas.CodeSlowRequest,
				"the body did not arrive within %v, or stalled while others needed its memory", x.timeout)
		case err != nil:
			return nil, schemas.Errorf(schemas.CodeBadRequest, "the body broke off after %d bytes: %v", len(body), err)
		}
	}
}

func (x *exchange) send(status int, contentType string, body []byte) {
	header := x.Header()
	header["Content-Type"] = []string{contentType}
	header["Content-Length"] = []string{strconv.Itoa(len(body))}
	x.begin(status)
	defer x.endStrides()
	// The system buffers a response, so its strides can be longer at no loss.
	for stride := range slices.Chunk(body, 4*strideBytes) {
		x.beginStride()
		if _, err := x.Write(stride); err != nil {
			return // a client that has gone can be told nothing
		}
	}
}

func (x *exchange) begin(status int) {
	x.status = status
	_ = http.NewResponseController(x.ResponseWriter).SetWriteDeadline(time.Now().Add(x.timeout))
	x.WriteHeader(status)
}

// sendJSON answers with a value of ours that is not a view.
func sendJSON[T any](x *exchange, status int, value T) error {
	body, err := json.Marshal(value)
	if err == nil {
		err = x.claim(len(body))
	}
	if err == nil {
		x.send(status, string(media.JSON), append(body, '\n'))
	}
	return err
}

// sendView answers with a view or a projection. A projection's tag is a hash of
// its bytes, since another release may encode the same view differently.
func (x *exchange) sendView(as media.Choice, digest schemas.Digest, entry cache.Entry) {
	header := x.Header()
	media.SetIdentity(header, digest, entry.Binding)
	tag := header.Get(media.HeaderDigest)
	if as.Type != media.JSON {
		tag = hex.EncodeToString(entry.Hash[:])
	}
	if as.Type == media.Text {
		header[headerText] = []string{tag}
	}
	tag = `"` + tag + `"`
	header["Etag"] = []string{tag}
	header["Cache-Control"] = []string{"private, no-cache"}
	if forbidsStoring(x.request) {
		header["Cache-Control"] = []string{"no-store"}
	}
	if x.request.Method != http.MethodPost {
		if !meetsIfMatch(x.request, tag) {
			x.refuse(schemas.Errorf(schemas.CodeWrongTag, "the representation has the tag %s, which If-Match does not name", tag))
			return
		}
		for held := range media.Elements(x.request.Header["If-None-Match"]) {
			if held == "*" || strings.TrimPrefix(held, "W/") == tag {
				x.begin(http.StatusNotModified)
				return
			}
		}
	}
	x.send(http.StatusOK, as.String(), entry.Body)
}

func meetsIfMatch(r *http.Request, tag string) bool {
	wanted := slices.Collect(media.Elements(r.Header["If-Match"]))
	return wanted == nil || slices.Contains(wanted, "*") || slices.Contains(wanted, tag)
}

func forbidsStoring(r *http.Request) bool { return media.Lists(r.Header["Cache-Control"], "no-store") }
