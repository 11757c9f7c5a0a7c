package paging

import (
	"encoding/json"
	"fmt"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/pith/pith"
	"github.com/pith/pith/codec"
	"github.com/pith/pith/codec/tokens"
	"github.com/pith/pith/schemas"
)

func options(t rapid.TB, maxTokens int) Options {
	counter, err := tokens.Load(tokens.Default)
	if err != nil {
		t.Fatal(err)
	}
	return Options{Counter: counter, MaxTokens: maxTokens}
}

var notePattern = regexp.MustCompile(`^Part (\d+) of (\d+)(?:, from (inside the string at )?(".*"|.*line \d+))?\. (?:This is the last\.|For the next, call pith_more with cursor=(\S+))$`)

// follow fetches the pages after first as a model would, and holds each to the limit.
func follow(t rapid.TB, s *Store, first Page, opts Options) []Page {
	for pages := []Page{first}; ; {
		page, shown := pages[len(pages)-1], ""
		for _, item := range page.Items {
			shown += string(item.Text) + "\n"
		}
		if count := opts.Counter.Count([]byte(shown + page.Note)); count > opts.MaxTokens || !utf8.ValidString(shown) {
			t.Fatalf("page %d has %d tokens: %.200q", len(pages), count, shown)
		}
		if page.Note == "" && len(pages) == 1 {
			return pages
		}
		match := notePattern.FindStringSubmatch(page.Note)
		if match == nil || match[1] != fmt.Sprint(len(pages)) || (match[5] == "") != (match[1] == match[2]) {
			t.Fatalf("page %d has the note %q", len(pages), page.Note)
		}
		if match[5] == "" {
			return pages
		}
		next, err := s.More(Request{Cursor: match[5]})
		if err != nil {
			t.Fatal(err)
		}
		pages = append(pages, next)
	}
}

func pagesOf(t rapid.TB, s *Store, opts Options, items ...Item) []Page {
	pages, err := s.Paginate(Result{Items: items, Original: [][]byte{[]byte("as written")}}, opts)
	if err != nil {
		t.Fatal(err)
	}
	return follow(t, s, pages[0], opts)
}

func parse(t rapid.TB, text []byte) (value any) {
	view, _, err := pith.Open(text, pith.DecodeOptions{})
	if err == nil {
		err = json.Unmarshal(view, &value)
	}
	if err != nil {
		t.Fatalf("%v in %.300s", err, text)
	}
	return value
}

// merge joins a later page to the earlier ones, as docs/mcp.md describes: down the
// path to the cut, the last item of the one is the first of the other.
func merge(earlier, later any, path []string, inString bool) any {
	if len(path) == 0 {
		return earlier.(string) + later.(string)
	}
	goesOn := len(path) > 1 || inString
	if list, ok := earlier.([]any); ok {
		rest := later.([]any)
		if goesOn {
			list[len(list)-1], rest = merge(list[len(list)-1], rest[0], path[1:], inString), rest[1:]
		}
		return append(list, rest...)
	}
	object := earlier.(map[string]any)
	for key, value := range later.(map[string]any) {
		if goesOn && key == strings.NewReplacer("~1", "/", "~0", "~").Replace(path[0]) {
			value = merge(object[key], value, path[1:], inString)
		}
		object[key] = value
	}
	return object
}

func join(t rapid.TB, pages []Page) any {
	whole := parse(t, pages[0].Items[0].Text)
	for _, page := range pages[1:] {
		match := notePattern.FindStringSubmatch(page.Note)
		pointer := parse(t, []byte(match[4])).(string)
		whole = merge(whole, parse(t, page.Items[0].Text), strings.Split(pointer, "/")[1:], match[3] != "")
	}
	return whole
}

func values(depth int) *rapid.Generator[any] {
	long := rapid.Custom(func(t *rapid.T) any {
		return strings.Repeat(rapid.StringOfN(rapid.RuneFrom([]rune("ab \n\"\\é\x01😀")), 1, 30, -1).Draw(t, "unit"), rapid.IntRange(1, 60).Draw(t, "times"))
	})
	scalars := rapid.OneOf(rapid.Float64Range(-1e6, 1e6).AsAny(), rapid.String().AsAny(), rapid.Bool().AsAny(), long)
	if depth == 0 {
		return scalars
	}
	inner := values(depth - 1)
	keys := rapid.StringOfN(rapid.RuneFrom([]rune(`ab/~"0`)), 0, 4, -1)
	return rapid.OneOf(rapid.SliceOfN(inner, 0, 12).AsAny(), rapid.MapOfN(keys, inner, 0, 8).AsAny(), scalars)
}

func TestPagesJoinToTheOriginal(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		written, _ := json.Marshal(values(3).Draw(t, "value"))
		view, _ := codec.Minify(written, schemas.Limits{})
		opts := options(t, rapid.IntRange(300, 900).Draw(t, "limit"))
		if got := join(t, pagesOf(t, new(Store), opts, Item{Text: view, IsJSON: true})); !reflect.DeepEqual(got, parse(t, view)) {
			t.Fatalf("joined: %v", got)
		}
	})
}

func orders(n int) []byte {
	var rows []string
	for i := range n {
		rows = append(rows, fmt.Sprintf(`{"id":%d,"buyer":"customer %d","lines":[{"sku":"S-%d","n":%d}],"state":"paid"}`, i, i*7919%1000, i*31%977, i%9))
	}
	return []byte(`{"total":` + fmt.Sprint(n) + `,"orders":[` + strings.Join(rows, ",") + `],"next":null}`)
}

func TestFiveMegabytesComeWholeAndCutBetweenRecords(t *testing.T) {
	view := orders(62_000)
	pages := pagesOf(t, new(Store), options(t, 20_000), Item{Text: view, IsJSON: true})
	for i, page := range pages[1 : len(pages)-1] {
		if !regexp.MustCompile(`from "/orders/\d+"\.`).MatchString(page.Note) || page.Tokens < 15_000 {
			t.Errorf("page %d has %d tokens: %s", i+2, page.Tokens, page.Note)
		}
	}
	if len(view) < 5e6 || !reflect.DeepEqual(join(t, pages), parse(t, view)) {
		t.Errorf("%d pages do not give the %d bytes", len(pages), len(view))
	}
}

func TestWhatCannotBeCutAsJSONComesAsText(t *testing.T) {
	for _, item := range []Item{
		{Text: []byte(strings.Repeat("a line of a log, é\n", 300))},
		{Text: []byte(strings.Repeat("😀", 999))},
		{Text: []byte(`{"a":1,"` + strings.Repeat("key ", 900) + `":2}`), IsJSON: true},
		{Text: []byte(strings.Repeat("[", 900) + strings.Repeat("1]", 1) + strings.Repeat(",0]", 899)), IsJSON: true},
	} {
		joined := ""
		for _, page := range pagesOf(t, new(Store), options(t, LeastTokens), Item{Text: []byte("Found:")}, item) {
			for _, piece := range page.Items {
				joined += string(piece.Text)
				if strings.Contains(string(piece.Text), "log") && !strings.HasSuffix(joined, "\n") {
					t.Errorf("a line was cut: %q", piece.Text)
				}
			}
		}
		if joined != "Found:"+string(item.Text) {
			t.Errorf("%.40s came as %.80s", item.Text, joined)
		}
	}
}

func TestMore(t *testing.T) {
	s, opts, view := new(Store), options(t, 400), orders(200)
	cursor := notePattern.FindStringSubmatch(pagesOf(t, s, opts, Item{Text: view, IsJSON: true})[0].Note)[5]
	for request, want := range map[Request]string{
		{Cursor: cursor, Pointer: "/orders/7/buyer"}:                 `"customer 433"`,
		{Cursor: cursor, Pointer: "/orders/7/buyer", Original: true}: `customer 433`,
		{Cursor: "cursor=" + cursor, Original: true}:                 "as written",
		{Cursor: cursor, Pointer: "/orders/200"}:                     "no-match",
		{Cursor: cursor, Pointer: "orders"}:                          "bad-query",
		{Cursor: cursor + "99"}:                                      "bad-query",
		{Cursor: "1-2"}:                                              "unknown-cursor",
	} {
		page, err := s.More(request)
		got := string(schemas.CodeOf(err))
		if err == nil {
			got = string(page.Items[0].Text) + page.Note
		}
		if got != want {
			t.Errorf("%+v gave %s", request, got)
		}
	}
	first, err := s.More(Request{Cursor: cursor, Pointer: "/orders"})
	if err != nil || len(join(t, follow(t, s, first, opts)).([]any)) != 200 {
		t.Errorf("a large value did not come whole: %v", err)
	}
}

func TestTheResultsUsedLongestAgoExpire(t *testing.T) {
	s := new(Store)
	for _, id := range []string{"old", "used", "new"} {
		_, _, _ = s.find("used-1")
		s.keep(&kept{id: id, pages: []Page{{}}, bytes: mostBytes / 2})
	}
	if _, err := s.More(Request{Cursor: "old-1"}); err == nil || !strings.Contains(err.Error(), "repeat the call") {
		t.Errorf("an expired cursor gave %v", err)
	}
	if _, err := s.More(Request{Cursor: "used-1"}); err != nil {
		t.Error(err)
	}
}
