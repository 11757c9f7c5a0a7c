package semaprax_test

import (
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/graph/internal/graphtest"
	"github.com/pith/pith/graph/logic"
	"github.com/pith/pith/graph/semaprax"
	"github.com/pith/pith/internal/corpus"
	"github.com/pith/pith/schemas"
)

func read(t *testing.T, text []byte) *graph.Graph {
	t.Helper()
	g, err := semaprax.Read(text)
	if err != nil {
		t.Fatal(err)
	}
	graphtest.Check(t, g)
	return g
}

func TestCorpusIsReadable(t *testing.T) {
	unread := regexp.MustCompile(`declaration:|nominal:|parameter:|/\*|\w\(\w+: `)
	for _, file := range corpus.Files(t, "corpus/semaprax") {
		g := read(t, file.Data)
		if !strings.HasPrefix(g.Origins[0].Revision, "sha256:") {
			t.Errorf("%s has the origin %v", file.Name, g.Origins[0])
		}
		for _, n := range g.Nodes {
			text := strings.ReplaceAll(n.Signature, "(", " ") + n.Body
			for _, c := range n.Contracts {
				if text += c.Text; c.Key == "" {
					t.Errorf("%s: %s has no key", file.Name, c.Text)
				}
			}
			if unread.MatchString(text) || n.Signature == "" && !n.External {
				t.Errorf("%s: %s reads %q", file.Name, n.ID, text)
			}
		}
	}
}

func TestStock(t *testing.T) {
	g := read(t, corpus.Read(t, "revisions/stock-v1.json"))
	for _, want := range []string{
		`{"id":"shop.stock","kind":"package","effects":["clock.read"]}`,
		`{"id":"stock.item","kind":"type","tags":["record"],"signature":"record Item { count: i64, price: i64 }","parent":"shop.stock","exported":true,"extra":null}`,
		`{"id":"stock.item.count","kind":"field","parent":"stock.item","signature":"count: i64"}`,
		`{"id":"core.result","external":true,"exported":null,"signature":"variant Result<T, E> { Ok { value: T }, Err { error: E } }"}`,
		`{"id":"stock.take","signature":"fn take(item: Item, wanted: i64) -> Item","body":"item with { count: item.count - wanted }",
			"ownership":[{"name":"item","mode":"value"},{"name":"wanted","mode":"value"}],"edges":{"uses":["stock.item","stock.item.count"]},"extra":null}`,
		`{"id":"stock.discount","body":"price - price * percent / 100"}`,
		`{"id":"app.main","effects":["clock.read"],"body":"let left = take(Item { count: 9, price: 20 }, 2);\ndiscount(value(left), 10) + stamp(0)"}`,
	} {
		graphtest.Want(t, g, want)
	}
	if c := g.Node("stock.value").Contracts; c[0].Text != "item.count >= 0 && item.price >= 0" || c[1].Kind != "ensures" || c[1].Text != "result >= 0" {
		t.Errorf("got %v", c)
	}
}

func TestOnlyTheEditsDiffer(t *testing.T) {
	before, after := read(t, corpus.Read(t, "revisions/stock-v1.json")), read(t, corpus.Read(t, "revisions/stock-v2.json"))
	got := map[string]string{}
	for _, n := range after.Nodes {
		if before.Node(n.ID) == nil {
			got[n.ID] = "added"
		}
	}
	for _, n := range before.Nodes {
		if after.Node(n.ID) == nil {
			got[n.ID] = "removed"
			continue
		}
		a, b := reflect.ValueOf(n), reflect.ValueOf(*after.Node(n.ID))
		for i := range a.NumField() {
			if !reflect.DeepEqual(a.Field(i).Interface(), b.Field(i).Interface()) {
				got[n.ID] += a.Type().Field(i).Name
			}
		}
	}
	want := map[string]string{
		"stock.take": "NameSignature", "stock.value": "Contracts", "stock.discount": "Contracts",
		"stock.legacy_total": "removed", "stock.is_empty": "added", "app.main": "Body",
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v", got)
	}
	key := func(g *graph.Graph, id string) string { return g.Node(id).Contracts[0].Key }
	if key(before, "stock.value") != key(after, "stock.value") {
		t.Error("equivalent conditions have different keys")
	}
	strong, _ := logic.ParseKey(key(before, "stock.discount"))
	weak, _ := logic.ParseKey(key(after, "stock.discount"))
	if logic.Entails(strong, weak, logic.Options{}).Verdict != logic.VerdictEntailed || logic.Entails(weak, strong, logic.Options{}).Verdict != logic.VerdictNotEntailed {
		t.Error("the keys do not show a weakened condition")
	}
}

func TestAContextAgreesWithItsGraph(t *testing.T) {
	context, whole := read(t, corpus.Read(t, "corpus/semaprax/stock-context.json")), read(t, corpus.Read(t, "revisions/stock-v1.json"))
	graphtest.Want(t, context, `{"id":"stock.take","signature":"fn take(arg1: stock.item, arg2: i64) -> stock.item","extra":null}`)
	for _, id := range []string{"stock.take", "stock.value", "stock.discount"} {
		for i, want := range whole.Node(id).Contracts {
			if got := context.Node(id).Contracts[i]; got.Key != want.Key {
				t.Errorf("%s: got %v, want the key of %v", id, got, want)
			}
		}
	}
}

func TestAFilteredContext(t *testing.T) {
	g := read(t, []byte(`{"schema":"semaprax.agent-context.v2","facts":[{"id":"f","kind":"function","name":"f","called_by":["g"],
		"reference_index":{"values":["declaration:1:f:value:param:1:0"]}}]}`))
	graphtest.Want(t, g, `{"id":"f","signature":"fn f(arg1)"}`)
	graphtest.Want(t, g, `{"id":"g","external":true,"edges":{"calls":["f"]}}`)
}

func TestALaterVersionIsCarriedAlong(t *testing.T) {
	g := read(t, graphtest.File(t, "testdata/later.json"))
	graphtest.Want(t, g, `{"id":"m.show","kind":"protocol","extra":{"methods":["show"]}}`)
	graphtest.Want(t, g, `{"id":"m.box","signature":"record Box<T> { n: T }","extra":{"type_parameters":{"T":{"bound":"Copy"}}}}`)
	graphtest.Want(t, g, `{"id":"other.more","kind":"function","external":true}`)
	graphtest.Want(t, g, `{"id":"m.f","signature":"fn f(box: borrow Box<i64>) -> i64","extra":{"cost":3,"params":{"box":{"lifetime":"a"}}},
		"body":"until(condition: other.more(), over: box);\n1 - (2 - 3) /* wrapping: true */","edges":{"calls":["m.ok","other.more"],"uses":["m.box","m.box.n"]}}`)
	if got := string(g.Origins[0].Extra); got != `{"novelty":{"n":1.50},"schema":"semaprax.graph.v99"}` {
		t.Errorf("the origin has %s", got)
	}
}

func TestKeysAndFingerprintsSurviveRenamesAlone(t *testing.T) {
	text := string(graphtest.File(t, "testdata/later.json"))
	edit := func(pairs ...string) *graph.Node {
		return read(t, []byte(strings.NewReplacer(pairs...).Replace(text))).Node("m.f")
	}
	old, renamed := edit(), edit(`"box"`, `"crate"`, `"check"`, `"test"`, `"name":"n"`, `"name":"size"`, `"e1"`, `"e7"`)
	if c := renamed.Contracts[0]; c.Text != "test(crate.size) && true" || c.Key != old.Contracts[0].Key || renamed.Fingerprint != old.Fingerprint {
		t.Errorf("renaming turned %v into %v", old, renamed)
	}
	if edit(`"&&"`, `"||"`).Contracts[0].Key == old.Contracts[0].Key {
		t.Error("another condition has the same key")
	}
	for _, change := range [][]string{{`"3"`, `"4"`}, {`"wrapping":true`, `"wrapping":false`}, {"other.more", "other.less"}} {
		if edit(change...).Fingerprint == old.Fingerprint {
			t.Errorf("%v keeps the fingerprint", change)
		}
	}
}

func TestRefusals(t *testing.T) {
	const start = `{"schema":"semaprax.graph.v10"`
	for text, want := range map[string]schemas.Code{
		`{"schema":"semaprax.doc.v1"}`:   schemas.CodeUnknownSource,
		start:                            schemas.CodeJSONTruncated,
		start + `}`:                      schemas.CodeBadSource,
		start + `,"nodes":[{"id":"a"}]}`: schemas.CodeBadSource,
		start + `,"nodes":[{"id":"a","kind":"x"},{"id":"a","kind":"y"}]}`: schemas.CodeDuplicateID,
	} {
		if _, err := semaprax.Read([]byte(text)); schemas.CodeOf(err) != want {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(graphtest.File(f, "testdata/later.json"))
	f.Add([]byte(`{"schema":"semaprax.agent-context.v2","facts":[{"id":"f","kind":"function","called_by":["g"],
		"types":{"parameters":[{"id":"p","type_id":"i64"}],"declarations":[{"id":"r","fields":[{"id":"r.x"}]}]}}]}`))
	f.Fuzz(func(t *testing.T, text []byte) {
		if g, err := semaprax.Read(text); err == nil {
			graphtest.Check(t, g)
		} else if schemas.CodeOf(err) == "" {
			t.Fatalf("%v has no code", err)
		}
	})
}
