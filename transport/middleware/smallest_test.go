package middleware

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/pith/pith/codec"
	"github.com/pith/pith/schemas"
	"github.com/pith/pith/transport/internal/media"
)

func message(i int) string {
	return fmt.Sprintf(`{"id":%d,"state":"held for review","url":"https://example.com/orders/%[1]d","terms":"The carrier may leave a parcel with a neighbour `+
		`if nobody answers, and will then put a card through the door that says where it has gone."}`, i)
}

func trained(t *testing.T, first int) *schemas.Dictionary {
	dictionary, err := codec.Train([][]byte{[]byte(message(first)), []byte(message(first + 1))})
	if err != nil {
		t.Fatal(err)
	}
	return dictionary
}

func onTheWire(h http.Header, body []byte) int {
	var head bytes.Buffer
	h.Set("Content-Length", fmt.Sprint(len(body)))
	_ = h.WriteSubset(&head, map[string]bool{"Vary": true})
	return head.Len() + len(body)
}

func TestNoResponseIsLargerThanUnderGzip(t *testing.T) {
	dictionaries := []*schemas.Dictionary{trained(t, 1)}
	forms := map[string]bool{}
	for _, body := range []string{"1", `{"ok":true}`, message(9), "[" + strings.Repeat(message(9)+",", 99) + "1]", document} {
		var zipped bytes.Buffer
		writer := gzip.NewWriter(&zipped)
		_, _ = writer.Write([]byte(body))
		_ = writer.Close()
		most := min(onTheWire(http.Header{"Content-Type": {jsonType}, "Etag": {`"a"`}}, []byte(body)),
			onTheWire(http.Header{"Content-Type": {jsonType}, "Etag": {`"a"`}, "Content-Encoding": {"gzip"}}, zipped.Bytes()))
		for _, accept := range []string{binary, newest, media.AcceptBinary(dictionaries)} {
			req, w := httptest.NewRequest(http.MethodGet, "/", nil), httptest.NewRecorder()
			req.Header = http.Header{"Accept": {"*/*, " + accept}, "Accept-Encoding": {"gzip"}}
			Options{Dictionaries: dictionaries}.Handler(answer(200, body, "Etag", `"a"`)).ServeHTTP(w, req)
			if got := onTheWire(w.Header(), w.Body.Bytes()); got > most {
				t.Errorf("%.30s under %s takes %d bytes, not %d", body, accept, got, most)
			}
			forms[w.Header().Get("Content-Type")+w.Header().Get("Content-Encoding")] = true
		}
	}
	if len(forms) != 4 {
		t.Errorf("JSON, gzip and both versions should each win once: %v", forms)
	}
}

type roundTripFunc func(*http.Request) (*http.Response, error)

func (f roundTripFunc) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

func TestBothEndsAgreeOnADictionaryOrDoWithout(t *testing.T) {
	old, current, other := trained(t, 1), trained(t, 3), trained(t, 5)
	url := serve(t, Options{Dictionaries: []*schemas.Dictionary{current, nil, old}}.Handler(answer(200, message(9))))
	for i, c := range []struct {
		has      []*schemas.Dictionary
		isShared bool
	}{{nil, false}, {[]*schemas.Dictionary{other}, false}, {[]*schemas.Dictionary{other, nil, old}, true}, {[]*schemas.Dictionary{current}, true}} {
		var lengths []int64
		watch := roundTripFunc(func(r *http.Request) (*http.Response, error) {
			resp, err := http.DefaultTransport.RoundTrip(r)
			lengths = append(lengths, resp.ContentLength)
			return resp, err
		})
		got := call(t, Options{Dictionaries: c.has}.Transport(watch), "", url)
		if got.Body != message(9) || got.Header.Get("Content-Type") != jsonType || len(lengths) != 1 || c.isShared != (lengths[0] > 0 && lengths[0] < 50) {
			t.Errorf("case %d: %v bytes travelled for %+v", i, lengths, got)
		}
	}
}
