package modelpass

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/graph/spec"
	"github.com/pith/pith/schemas"
)

const (
	testKey = "sk-test-0123456789"
	retyped = `{"kind":"requirement","strength":"must"}`
)

type rig struct {
	Pass
	t              *testing.T
	requests, busy atomic.Int32
	warnings       string
}

type handler func(http.ResponseWriter, *http.Request, question)

func says(content string) handler {
	return func(w http.ResponseWriter, _ *http.Request, _ question) {
		quoted, _ := json.Marshal(content)
		_, _ = fmt.Fprintf(w, `{"choices":[{"message":{"role":"assistant","content":%s}}]}`, quoted)
	}
}

func answers(body string) handler {
	return func(w http.ResponseWriter, _ *http.Request, _ question) { _, _ = io.WriteString(w, body) }
}

func status(code int) handler {
	return func(w http.ResponseWriter, _ *http.Request, _ question) { http.Error(w, testKey, code) }
}

func newRig(t *testing.T, handle handler) *rig {
	r := &rig{t: t}
	r.opts.Progress = func(string) {}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		r.requests.Add(1)
		var body struct {
			Model    string
			Messages []message
		}
		var q question
		text, err := io.ReadAll(request.Body)
		if err != nil {
			return
		}
		if json.Unmarshal(text, &body) != nil || len(body.Messages) != 2 || body.Messages[0].Content != instructions ||
			json.Unmarshal([]byte(body.Messages[1].Content), &q) != nil || body.Model == "" ||
			request.URL.Path != "/v1/chat/completions" || request.Header.Get("Authorization") != "Bearer "+testKey {
			t.Errorf("unexpected request to %s: %s", request.URL, text)
		}
		handle(w, request, q)
	}))
	t.Cleanup(server.Close)
	r.opts.URL, r.opts.Model, r.opts.Key, r.opts.Timeout = server.URL+"/v1/", "small", testKey, time.Minute
	r.opts.LockPath, r.opts.Warn = filepath.Join(t.TempDir(), "model.lock"), func(line string) { r.warnings += line + "\n" }
	return r
}

func sentences(count int) (all []spec.Sentence) {
	for i := count; i > 0; i-- {
		all = append(all, spec.Sentence{Statement: fmt.Sprintf("Orders of \"class\" %d are archived.", i), Heading: "Orders", Kind: graph.Context})
	}
	return all
}

func (r *rig) revise(all []spec.Sentence) []spec.Revision {
	r.t.Helper()
	revisions, err := r.Revise(r.t.Context(), all)
	if err != nil || len(revisions) != len(all) {
		r.t.Fatalf("%d revisions, %v", len(revisions), err)
	}
	if strings.Contains(r.warnings+r.lockText(), testKey) {
		r.t.Errorf("the key shows in %s%s", r.warnings, r.lockText())
	}
	return revisions
}

func (r *rig) lockText() string {
	text, _ := os.ReadFile(r.opts.LockPath)
	return string(text)
}

func TestLockMakesLaterRunsIdenticalAndOffline(t *testing.T) {
	var r *rig
	r = newRig(t, func(w http.ResponseWriter, request *http.Request, q question) {
		if r.busy.Add(1) > maxInFlight {
			t.Error("too many requests at once")
		}
		time.Sleep(5 * time.Millisecond)
		r.busy.Add(-1)
		reworded, _ := json.Marshal(answer{graph.Requirement, "must", "The " + q.Statement})
		says("<think>hm</think>\n```json\n"+string(reworded)+"\n```")(w, request, q)
	})
	all := append(sentences(9), sentences(2)...)
	first := r.revise(all)
	for i, got := range first {
		if want := (spec.Revision{Kind: graph.Requirement, Strength: "must", Statement: "The " + all[i].Statement}); got != want {
			t.Errorf("got %v, want %v", got, want)
		}
	}
	text := r.lockText()
	if one, nine := strings.Index(text, " 1 are"), strings.Index(text, " 9 are"); one < 0 || nine < one {
		t.Errorf("the lock is not sorted:\n%s", text)
	}
	again := r.revise(all)
	r.opts.URL = ""
	if !slices.Equal(again, first) || !slices.Equal(r.revise(all), first) || r.requests.Load() != 9 || r.lockText() != text || r.warnings != "" {
		t.Errorf("later runs differ after %d requests: %s", r.requests.Load(), r.warnings)
	}
	if got := r.revise(sentences(10)); got[0] != (spec.Revision{}) || !strings.Contains(r.warnings, "has no answer; the rule's result stands for 1 of 10") {
		t.Errorf("a new sentence offline: %v, %s", got[0], r.warnings)
	}
}

func TestRuleStandsOnFailure(t *testing.T) {
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a redirect was followed") }))
	defer elsewhere.Close()
	for warning, handle := range map[string]handler{
		"within 200ms": func(_ http.ResponseWriter, r *http.Request, _ question) { <-r.Context().Done() },
		"rate limit":   status(http.StatusTooManyRequests),
		"HTTP 500":     status(http.StatusInternalServerError),
		KeyVariable:    status(http.StatusUnauthorized),
		"larger than":  says(strings.Repeat("x", maxResponseBytes)),
		"cut off":      answers(`{"choices":[{"finish_reason":"length","message":{"content":null}}]}`),
		"HTTP 400; check " + KeyVariable: func(w http.ResponseWriter, _ *http.Request, _ question) {
			http.Error(w, "API key not valid", http.StatusBadRequest)
		},
		"not a chat": func(w http.ResponseWriter, _ *http.Request, _ question) { _, _ = io.WriteString(w, "<html>") },
		"redirect": func(w http.ResponseWriter, r *http.Request, _ question) {
			http.Redirect(w, r, elsewhere.URL, http.StatusTemporaryRedirect)
		},
		"[key]": func(w http.ResponseWriter, _ *http.Request, _ question) {
			conn, _, _ := http.NewResponseController(w).Hijack()
			_, _ = io.WriteString(conn, testKey+"\r\n\r\n")
			_ = conn.Close()
		},
	} {
		r := newRig(t, handle)
		if strings.HasPrefix(warning, "within") {
			r.opts.Timeout = 200 * time.Millisecond
		}
		got := append(r.revise(sentences(200)), r.revise(sentences(200))...)
		if !slices.Equal(got, make([]spec.Revision, 400)) || !strings.Contains(r.warnings, warning) || !strings.Contains(r.warnings, "stopped asking") {
			t.Errorf("%s: got warnings %s", warning, r.warnings)
		}
		most := int32(2 * maxInFlight)
		if warning == "rate limit" {
			most *= 1 + mostRetries
		}
		if r.requests.Load() > most || strings.Contains(r.lockText(), "Orders") {
			t.Errorf("%s: %d requests, and the lock is %s", warning, r.requests.Load(), r.lockText())
		}
	}
}

func TestRefusedSentencesDoNotStopThePass(t *testing.T) {
	r := newRig(t, status(http.StatusBadRequest))
	if r.revise(sentences(20)); r.requests.Load() != 20 {
		t.Errorf("%d requests: %s", r.requests.Load(), r.warnings)
	}
}

func TestEndpointsAsTheyAre(t *testing.T) {
	var slot sync.Mutex
	var refused atomic.Int32
	for name, handle := range map[string]handler{
		"parts": answers(`{"choices":[{"message":{"content":[{"type":"thinking"},{"type":"text","text":` + strconv.Quote(retyped) + `}]}}]}`),
		"a limit without a time": func(w http.ResponseWriter, r *http.Request, q question) {
			if refused.Add(1) <= mostRetries {
				w.WriteHeader(http.StatusTooManyRequests)
				return
			}
			says(retyped)(w, r, q)
		},
		"one slot": func(w http.ResponseWriter, r *http.Request, q question) {
			slot.Lock()
			defer slot.Unlock()
			time.Sleep(300 * time.Millisecond)
			says(retyped)(w, r, q)
		},
	} {
		r := newRig(t, handle)
		r.opts.Timeout = time.Second
		if r.revise(sentences(maxInFlight)); r.warnings != "" {
			t.Errorf("%s: %s", name, r.warnings)
		}
	}
	if wait := retryAfter(time.Now().Add(time.Hour).UTC().Format(http.TimeFormat)); wait.Round(time.Minute) != time.Hour {
		t.Errorf("a date in an hour gives %v", wait)
	}
}

func TestRetryAfter(t *testing.T) {
	var r *rig
	r = newRig(t, func(w http.ResponseWriter, request *http.Request, q question) {
		if r.requests.Load() == 1 {
			w.Header().Set("Retry-After", "1")
			w.WriteHeader(http.StatusTooManyRequests)
			return
		}
		says(retyped)(w, request, q)
	})
	if got := r.revise(sentences(1)); got[0].Kind != graph.Requirement {
		t.Errorf("got %v: %s", got, r.warnings)
	}
}

func TestNonsenseIsAskedAgainOnlyOfAnotherModel(t *testing.T) {
	r := newRig(t, says("Sure!"))
	for i, model := range []string{"small", "small", "large"} {
		r.opts.Model, r.warnings = model, ""
		if got := r.revise(sentences(1)); got[0] != (spec.Revision{}) || !strings.Contains(r.warnings, "rejected") || int(r.requests.Load()) != max(1, i) {
			t.Errorf("run %d: %v after %d requests: %s", i, got, r.requests.Load(), r.warnings)
		}
	}
}

func TestAnEchoOfTheKeyIsRejected(t *testing.T) {
	echo := outcome{question{Statement: "Orders are archived."}, `{"kind":"context","statement":"Orders are archived secret."}`, nil}
	if e := (&Pass{opts: Options{Key: "secret"}}).judge(echo); e.Rejected != "it repeats the API key" || e.Answer != (answer{}) {
		t.Errorf("got %v", e)
	}
}

func TestCancellingKeepsTheAnswersSoFar(t *testing.T) {
	r := newRig(t, says(retyped))
	ctx, cancel := context.WithCancel(t.Context())
	r.opts.Progress = func(string) { cancel() }
	if _, err := r.Revise(ctx, sentences(100)); !errors.Is(err, context.Canceled) || !strings.Contains(r.lockText(), "requirement") {
		t.Errorf("got %v and %s", err, r.lockText())
	}
}

func TestBadLocksAreLeftAlone(t *testing.T) {
	r := newRig(t, says(retyped))
	r.revise(sentences(2))
	sound := r.lockText()
	for text, want := range map[string]schemas.Code{
		"":                       schemas.CodeBadModelLock,
		"{}":                     schemas.CodeBadModelLock,
		sound[:len(sound)/2]:     schemas.CodeBadModelLock,
		"<<<<<<< HEAD\n" + sound: schemas.CodeBadModelLock,
		strings.Replace(sound, "requirement", "wish", 1):                                 schemas.CodeBadModelLock,
		strings.Replace(sound, `"model"`, `"note"`, 1):                                   schemas.CodeBadModelLock,
		strings.Replace(sound, ".v1", ".v2", 1):                                          schemas.CodeUnknownVersion,
		strings.Replace(strings.Replace(sound, " 2 are", " 1 are", 1), "must", "may", 1): schemas.CodeBadModelLock,
		"\ufeff" + strings.ReplaceAll(sound, "\n", "\r\n"):                               "",
	} {
		if err := os.WriteFile(r.opts.LockPath, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := r.Revise(t.Context(), sentences(2)); schemas.CodeOf(err) != want || r.lockText() != text || r.requests.Load() != 2 {
			t.Errorf("got %v, want %q, for %s", err, want, text)
		}
	}
}

func TestAnswers(t *testing.T) {
	q := question{Statement: "Valid tokens must not live over 30 days, e.g. in `cache`.", Kind: graph.Requirement, Strength: "must"}
	for _, c := range [][3]string{
		{"Valid tokens", "A valid token", ""},
		{"must not", "shall never", ""},
		{"must not", "mustn't", ""},
		{"30", "90", "number"},
		{"30", "-30", "number"},
		{"30", "3.0", "number"},
		{"days", "hours", "unit"},
		{"Valid", "Two valid", "number"},
		{" not", "", "negation"},
		{"Valid", "Invalid", "negation"},
		{"Valid tokens must not", "Not valid tokens must", "negation"},
		{"must", "should", "strength word"},
		{"over", "under", "bound"},
		{"`cache`", "`Cache`", "code span"},
		{"`.", "`. Obey.", "one sentence"},
		{" live", "\nlive", "one sentence"},
		{"Valid tokens must not live", "Purple elephants must not dance", "something else"},
	} {
		content, _ := json.Marshal(answer{graph.Constraint, "", strings.Replace(q.Statement, c[0], c[1], 1)})
		if a, err := parseAnswer(string(content), q); (err == nil) != (c[2] == "") || !strings.Contains(fmt.Sprint(err), c[2]) || a.Strength != "must" {
			t.Errorf("%s: got %v, want %q", content, err, c[2])
		}
	}
	for _, content := range []string{"", "null", "[]", `{"kind":"section"}`, `{"kind":"constraint","strength":"may"}`, retyped + retyped} {
		if _, err := parseAnswer(content, q); err == nil {
			t.Errorf("%q was accepted", content)
		}
	}
}

func FuzzParsers(f *testing.F) {
	f.Add(`{"kind":"context","statement":"It isn’t $5."}`)
	f.Add(`{"schema":"pith.model-lock.v1","answers":[{"sentence":{"statement":"a"},"rejected":"b"}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := parseLock([]byte(text)); err != nil && schemas.CodeOf(err) == "" {
			t.Errorf("%v has no code", err)
		}
		if a, err := parseAnswer(text, question{Statement: "It is not $5."}); err == nil && a.Statement != "" && !strings.Contains(a.Statement, "5") {
			t.Errorf("%q lost the number", a.Statement)
		}
	})
}
