package middleware

import (
	"io"
	"net/http"
	"reflect"
	"strings"
	"testing"

	"github.com/pith/pith/codec"
	"github.com/pith/pith/schemas"
	"github.com/pith/pith/transport/internal/media"
)

func frameOf(t *testing.T, view string, version int) string {
	frame, err := codec.Encode([]byte(view), codec.Options{Encoding: schemas.Binary, MaxVersion: version})
	if err != nil {
		t.Fatal(err)
	}
	return string(frame)
}

func TestWhenTransportAsks(t *testing.T) {
	url := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { _, _ = io.WriteString(w, r.Header.Get("Accept")) }))
	for _, c := range []struct {
		header []string
		want   string
	}{
		{nil, "*/*, " + newest + ", " + binary},
		{[]string{"Accept", "application/json"}, "application/json, " + newest + ", " + binary},
		{[]string{"Accept", "application/vnd.github+json"}, "application/vnd.github+json, " + newest + ", " + binary},
		{[]string{"Accept", "text/event-stream"}, "text/event-stream"},
		{[]string{"Accept", "text/csv, */*;q=0.8"}, "text/csv, */*;q=0.8"},
		{[]string{"Accept", either}, either},
		{[]string{"Accept", "*/*, text/vnd.pith"}, "*/*, text/vnd.pith"},
		{[]string{"Accept-Encoding", "gzip"}, ""},
		{[]string{"Range", "bytes=1-"}, ""},
		{[]string{"Upgrade", "websocket"}, ""},
	} {
		if got := call(t, Transport(nil), "", url, c.header...).Body; got != c.want {
			t.Errorf("%q: sent %q, want %q", c.header, got, c.want)
		}
	}
}

func TestAFrameThatIsTheCallersStaysOne(t *testing.T) {
	frame := frameOf(t, document, 1)
	if got := call(t, Transport(nil), "", serve(t, Handler(whole)), "Accept", binary); got.Body != frame {
		t.Errorf("asked for: %+v", got)
	}
	if got := call(t, Transport(nil), "", serve(t, Handler(answer(200, frame, "Content-Type", binary)))); got.Body != frame {
		t.Errorf("a stored file: %+v", got)
	}
}

func TestTransportRefusesWhatDoesNotVerify(t *testing.T) {
	// A view this small is packed, which takes version 2.
	const view = `{"id":7,"state":"paid"}`
	digest := schemas.Sum(schemas.Binding{}, []byte(view)).String()
	for version, contentType := range map[int]string{1: binary, 2: newest} {
		frame := frameOf(t, view, version)
		if got := int(frame[len("\x89PTH")]); got != version {
			t.Fatalf("the frame has version %d, not %d", got, version)
		}
		for code, body := range map[schemas.Code]string{
			schemas.CodeTruncated:     frame[:len(frame)-1],
			schemas.CodeTrailingBytes: frame + frame,
			schemas.CodeWrongDigest:   frameOf(t, "[]", version),
		} {
			url := serve(t, answer(200, body, "Content-Type", contentType, media.HeaderDigest, digest))
			if got := call(t, Transport(nil), "", url); !strings.Contains(got.Failure, string(code)) || got.Body != "" {
				t.Errorf("version %d: want %s, got %+v", version, code, got)
			}
		}
	}
}

func TestOnlyAGetIsRepeatedAsJSON(t *testing.T) {
	ifAsked := func(h http.HandlerFunc) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			if r.Header["Accept"] == nil {
				whole(w, r)
			} else {
				h(w, r)
			}
		}
	}
	small := Options{MaxBytes: len(document) - 1}.Transport(nil)
	for name, h := range map[string]http.Handler{
		"too large":     Handler(whole),
		"not accepted":  ifAsked(answer(406, "")),
		"other version": ifAsked(answer(200, "?", "Content-Type", "application/vnd.pith; version=9", media.HeaderDigest, "")),
	} {
		url := serve(t, h)
		if got, want := call(t, small, "", url), call(t, nil, "", url); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v", name, got)
		}
		if got := call(t, small, http.MethodPost, url); got.Status == http.StatusOK {
			t.Errorf("%s: a POST was sent twice", name)
		}
	}
}

func TestA304HasTheTagThatTheCallerKnows(t *testing.T) {
	const marked = `W/"a-pith1"`
	url := serve(t, answer(304, "", "Etag", marked))
	for _, held := range []string{`"a"`, marked} {
		if got := call(t, Transport(nil), "", url, "If-None-Match", held).Header.Get("Etag"); got != held {
			t.Errorf("holding %s, got %s", held, got)
		}
	}
}
