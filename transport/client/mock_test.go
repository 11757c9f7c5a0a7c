package client

import (
	"compress/gzip"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/pith/pith/codec"
	"github.com/pith/pith/replay"
	"github.com/pith/pith/schemas"
	"github.com/pith/pith/transport/internal/media"
)

func sample(edition int) View {
	var json strings.Builder
	for i := range 100 {
		fmt.Fprintf(&json, "{\"id\": \"%s\"}\r\n", View{JSON: []byte{byte(i)}}.Digest())
	}
	fmt.Fprint(&json, edition)
	return View{[]byte(json.String()), schemas.Binding{Profile: "outline", Root: "a b/é+%", Revision: fmt.Sprint(edition)}}
}

var older, newer, other = sample(1), sample(2), sample(3)

func frameOf(view View, base []byte) string {
	frame, err := codec.Encode(view.JSON, codec.Options{Encoding: schemas.Binary, Binding: view.Binding, Base: base})
	if err != nil {
		panic(err)
	}
	return string(frame)
}

// reply answers with a body, and with the headers of the views given.
func reply(status int, contentType media.Type, body string, claims ...View) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		for _, view := range claims {
			media.SetIdentity(w.Header(), view.Digest(), view.Binding)
		}
		w.Header().Set("Content-Type", string(contentType))
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

func with(name, value string, next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) { w.Header().Set(name, value); next(w, r) }
}

func listen(t *testing.T, h http.Handler) string {
	server := httptest.NewServer(h)
	t.Cleanup(server.Close)
	return server.URL
}

func connect(t *testing.T, h http.Handler, opts Options) *Client {
	c, err := New(listen(t, h), opts)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func wantView(t *testing.T, got View, err error, want View) {
	t.Helper()
	if err != nil || string(got.JSON) != string(want.JSON) || got.Binding != want.Binding {
		t.Errorf("got %d bytes of %q, %v", len(got.JSON), got.Binding, err)
	}
}

func TestPullRefusesEveryLie(t *testing.T) {
	frame := frameOf(newer, nil)
	rebound := View{newer.JSON, other.Binding}
	flipped := []byte(frame)
	flipped[20] ^= 1
	for name, c := range map[string]struct {
		handler http.HandlerFunc
		want    schemas.Code
	}{
		"another frame":       {reply(200, media.Binary, frameOf(other, nil), newer), schemas.CodeWrongDigest},
		"another binding":     {reply(200, media.Binary, frameOf(rebound, nil)), schemas.CodeWrongDigest},
		"damaged":             {reply(200, media.Binary, string(flipped)), schemas.CodeDigestMismatch},
		"contrary headers":    {reply(200, media.Binary, frame, other), schemas.CodeDigestMismatch},
		"cut frame":           {reply(200, media.Binary, frame[:99]), schemas.CodeTruncated},
		"no frame":            {reply(200, media.Binary, ""), schemas.CodeTruncated},
		"two frames":          {reply(200, media.Binary, frame+frame), schemas.CodeTrailingBytes},
		"cut connection":      {with("Content-Length", "99999", reply(200, media.Binary, frame[:99])), schemas.CodeUnreachable},
		"unasked delta":       {reply(200, media.Binary, frameOf(newer, other.JSON)), schemas.CodeMissingBase},
		"later version":       {reply(200, "application/vnd.pith; version=9", frame), schemas.CodeUnknownVersion},
		"other JSON":          {reply(200, media.JSON, string(other.JSON), other), schemas.CodeWrongDigest},
		"other JSON, claimed": {reply(200, media.JSON, string(other.JSON), newer), schemas.CodeDigestMismatch},
		"bare JSON":           {reply(200, media.JSON, string(newer.JSON)), schemas.CodeBadResponse},
		"login page":          {reply(200, "text/html", "<p>"), schemas.CodeBadResponse},
		"gateway":             {reply(502, "text/html", "<p>"), schemas.CodeBadResponse},
		"not modified":        {reply(304, media.Binary, "", newer), schemas.CodeBadResponse},
		"foreign problem":     {reply(400, media.Problem, `{"code":"\u001b[2J"}`), schemas.CodeBadResponse},
		"endless redirects":   {with("Location", "/", reply(307, "", "")), schemas.CodeBadResponse},
	} {
		client := connect(t, c.handler, Options{})
		for _, base := range []*View{nil, &older} {
			if view, err := client.Pull(t.Context(), newer.Digest(), base); schemas.CodeOf(err) != c.want || view.JSON != nil {
				t.Errorf("%s: got %v, want %s", name, err, c.want)
			}
		}
	}
}

func TestLimitsHoldInEveryForm(t *testing.T) {
	view := View{[]byte(`[[["` + strings.Repeat("a", 500) + `"]]]`), schemas.Binding{Root: "root"}}
	zipped := func(w http.ResponseWriter, r *http.Request) {
		with("Content-Encoding", "gzip", reply(200, media.JSON, "", view))(w, r)
		packer := gzip.NewWriter(w)
		_, _ = packer.Write(view.JSON)
		_ = packer.Close()
	}
	for form, h := range map[string]http.HandlerFunc{
		"frame": reply(200, media.Binary, frameOf(view, nil), view),
		"delta": reply(200, media.Binary, frameOf(view, view.JSON), view),
		"JSON":  reply(200, media.JSON, string(view.JSON), view),
		"gzip":  zipped,
	} {
		for want, limits := range map[schemas.Code]schemas.Limits{
			"":                       {ViewBytes: len(view.JSON), Depth: 3, FieldBytes: 4},
			schemas.CodeViewTooLarge: {ViewBytes: len(view.JSON) - 1},
			schemas.CodeTooDeep:      {Depth: 2},
			schemas.CodeFieldTooLong: {FieldBytes: 3},
		} {
			if _, err := connect(t, h, Options{Limits: limits}).Pull(t.Context(), view.Digest(), &view); schemas.CodeOf(err) != want {
				t.Errorf("%s: got %v, want %q", form, err, want)
			}
		}
	}
}

func TestPullFallsBackFromABadDelta(t *testing.T) {
	delta := frameOf(newer, older.JSON)
	for name, answer := range map[string]http.HandlerFunc{
		"wrong base": reply(200, media.Binary, frameOf(newer, other.JSON)),
		"damaged":    reply(200, media.Binary, delta[:len(delta)-1]+"\xff"),
		"base gone":  reply(409, media.Problem, `{"code":"missing-base"}`),
	} {
		t.Run(name, func(t *testing.T) {
			view, err := connect(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if r.Header[media.HeaderBase] != nil {
					answer(w, r)
				} else {
					reply(200, media.JSON, string(newer.JSON), newer)(w, r)
				}
			}), Options{}).Pull(t.Context(), newer.Digest(), &older)
			wantView(t, view, err, newer)
		})
	}
}

func TestADeltaMustGiveJSON(t *testing.T) {
	// A delta that copies its base, with its two hashes changed to those of other bytes.
	junk := View{[]byte(strings.Repeat("?", len(newer.JSON))), newer.Binding}
	hashes := func(v View) string {
		digest, plain := v.Digest(), sha256.Sum256(v.JSON)
		return string(digest[:]) + string(plain[:])
	}
	delta := strings.Replace(frameOf(newer, newer.JSON), hashes(newer), hashes(junk), 1)
	resp, _ := recorded(reply(200, media.Binary, delta)).RoundTrip(nil)
	defer resp.Body.Close()
	if _, err := readView(resp, replay.Options{Base: junk.JSON}); schemas.CodeOf(err) != schemas.CodeJSONSyntax {
		t.Errorf("got %v", err)
	}
}

func TestPushChecksTheAnswer(t *testing.T) {
	for want, h := range map[schemas.Code]http.HandlerFunc{
		schemas.CodeWrongDigest: reply(201, media.JSON, fmt.Sprintf(`{"digest":"%s"}`, other.Digest())),
		schemas.CodeBadResponse: reply(201, media.JSON, `{}`),
	} {
		if _, err := connect(t, h, Options{}).Push(t.Context(), newer); schemas.CodeOf(err) != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	moved := connect(t, with("Location", "/new", reply(301, "", "")), Options{})
	if _, err := moved.Push(t.Context(), newer); err == nil || !strings.Contains(err.Error(), "drops the body") {
		t.Errorf("a POST that became a GET: %v", err)
	}
}

func TestAProblemBecomesAnError(t *testing.T) {
	c := connect(t, reply(400, media.Problem, `{"code":"from-the-future","detail":"no\u001b[2J\n","line":2,"column":3,"offset":0}`), Options{})
	_, err := c.Pull(t.Context(), newer.Digest(), nil)
	want := schemas.Error{Code: "from-the-future", Cause: "no [2J ", Line: 2, Column: 3}
	if got, ok := errors.AsType[*schemas.Error](err); !ok || !reflect.DeepEqual(*got, want) {
		t.Errorf("got %#v", err)
	}
}

func TestABusyServerIsAskedAgain(t *testing.T) {
	for _, c := range []struct {
		wait           string
		busy, requests int32
		want           schemas.Code
	}{{"0", 2, 3, ""}, {"0", 3, 3, "busy"}, {"3600", 1, 1, "busy"}} {
		var requests atomic.Int32
		_, err := connect(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if body, _ := io.ReadAll(r.Body); requests.Add(1) <= c.busy || len(body) == 0 {
				with("Retry-After", c.wait, reply(503, media.Problem, `{"code":"busy"}`))(w, r)
			} else {
				reply(201, media.JSON, fmt.Sprintf(`{"digest":"%s"}`, newer.Digest()))(w, r)
			}
		}), Options{}).Push(t.Context(), newer)
		if schemas.CodeOf(err) != c.want || requests.Load() != c.requests {
			t.Errorf("%+v: %d requests, %v", c, requests.Load(), err)
		}
	}
}

// recorded answers in memory, so that host names need not resolve.
type recorded http.HandlerFunc

func (h recorded) RoundTrip(r *http.Request) (*http.Response, error) {
	w := httptest.NewRecorder()
	h(w, r)
	return w.Result(), nil
}

func TestTheTokenStaysWithItsServer(t *testing.T) {
	const home, bearer = "https://pith.test", "Bearer secret"
	for target, want := range map[string][]string{
		home:                    {bearer, bearer, bearer},
		"https://sub.pith.test": {bearer, "", ""},
		"https://pith.test:444": {bearer, "", ""},
		"http://pith.test":      {bearer, "", ""},
		"https://other.test":    {bearer, "", ""},
	} {
		var got []string
		hops := recorded(func(w http.ResponseWriter, r *http.Request) {
			if got = append(got, r.Header.Get("Authorization")); len(got) < 3 {
				http.Redirect(w, r, []string{target, home}[len(got)-1], http.StatusTemporaryRedirect)
			} else {
				reply(200, media.JSON, string(newer.JSON), newer)(w, r)
			}
		})
		c, _ := New(home, Options{Token: "secret", HTTPClient: &http.Client{Transport: hops}})
		if _, err := c.Pull(t.Context(), newer.Digest(), nil); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: sent %q, %v", target, got, err)
		}
	}
}

func TestCancellationIsInTheChain(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	c := connect(t, http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { cancel(); <-r.Context().Done() }), Options{})
	if _, err := c.Pull(ctx, newer.Digest(), nil); !errors.Is(err, context.Canceled) || schemas.CodeOf(err) != schemas.CodeUnreachable {
		t.Errorf("got %v", err)
	}
}

func TestNewRefusesWithoutShowingSecrets(t *testing.T) {
	for _, url := range []string{"", "localhost:80", "ftp://h", "http://", "http://:80", "http://u:secret@h", "http://h?t=secret", "http://u:secret@h:x"} {
		if _, err := New(url, Options{}); schemas.CodeOf(err) != schemas.CodeBadURL || strings.Contains(err.Error(), "secret") {
			t.Errorf("%q: %v", url, err)
		}
	}
	if _, err := New("http://h", Options{Token: "secret\n"}); schemas.CodeOf(err) != schemas.CodeBadToken {
		t.Errorf("got %v", err)
	}
}
