package agent_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/graph/agent"
	"github.com/pith/pith/graph/internal/graphtest"
	"github.com/pith/pith/internal/corpus"
	"github.com/pith/pith/schemas"
)

func read(t *testing.T, text []byte) *graph.Graph {
	t.Helper()
	g, err := agent.Read(text)
	if err != nil {
		t.Fatal(err)
	}
	graphtest.Check(t, g)
	return g
}

func TestManifest(t *testing.T) {
	text := graphtest.File(t, "testdata/manifest.json")
	if err := graphtest.Validate(t, "agent.schema.json", text); err != nil {
		t.Error(err)
	}
	if graphtest.Validate(t, "agent.schema.json", bytes.Replace(text, []byte(`"name": "refund",`), nil, 1)) == nil {
		t.Error("the schema accepts a tool without a name")
	}
	g := read(t, text)
	graphtest.Want(t, g, `{"id":"support","kind":"agent","body":"Be brief.\nNever promise a refund.","effects":["orders.read"],"tags":null,
		"extra":{"model":"small-1"},"edges":{"uses":["support.find_order","support.refund"]}}`)
	graphtest.Want(t, g, `{"id":"support.find_order","kind":"tool","parent":"support","exported":true,"doc":"Looks an order up.","diagnostics":null,
		"signature":"find_order(id: string, full?: boolean) -> {state: \"open\" | \"sent\"}"}`)
	graphtest.Want(t, g, `{"id":"support.refund","diagnostics":[{"code":"effect-not-permitted","message":"the agent does not permit the effect \"payments.write\""}]}`)
	if got := string(g.Node("support.refund").Extra); got != `{"limit":12345678901234567890}` {
		t.Errorf("extra is %s", got)
	}
}

func TestPermittingNothingIsNotSayingNothing(t *testing.T) {
	for permitted, want := range map[string]int{``: 0, `"permitted_effects":[],`: 1} {
		g := read(t, []byte(`{"name":"a",`+permitted+`"tools":[{"name":"t","effects":["x"]}]}`))
		if got := len(g.Node("a.t").Diagnostics); got != want {
			t.Errorf("with %q: %d diagnostics, want %d", permitted, got, want)
		}
	}
}

func TestEffectsFromAnnotations(t *testing.T) {
	for annotations, want := range map[string]string{
		`null`: "destructive open-world write",
		`{"readOnlyHint":true,"destructiveHint":true}`:    "open-world read",
		`{"destructiveHint":false,"openWorldHint":false}`: "write",
		`{"readOnlyHint":"true"}`:                         "destructive open-world write",
	} {
		g := read(t, []byte(`[{"name":"t","inputSchema":{},"annotations":`+annotations+`}]`))
		if got := strings.Join(g.Node("mcp.t").Effects, " "); got != want {
			t.Errorf("%s gives %q, want %q", annotations, got, want)
		}
	}
}

func TestSignatureIsOneLine(t *testing.T) {
	g := read(t, []byte(`[{"name":"t","input_schema":{"properties":{"c":true,"a\nb":{"type":["array","null"],"items":{"$ref":"#/$defs/Pod"}},
		"d":{"anyOf":[{"const":1},{"type":"string"}]}}}}]`))
	if got, want := g.Node("mcp.t").Signature, `t("a\nb"?: [Pod] | null, c?: any, d?: 1 | string)`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestEveryWrappingOfAListGivesOneGraph(t *testing.T) {
	list := string(corpus.Read(t, "corpus/json/mcp-tools-kubernetes.json"))
	bare := read(t, []byte(list))
	graphtest.Want(t, bare, `{"id":"mcp.configuration_view","signature":"configuration_view(minified?: boolean)","effects":["open-world","read"],"diagnostics":null}`)
	if got, want := len(bare.Node("mcp").Edges[graph.Uses]), strings.Count(list, `"inputSchema"`); got != want {
		t.Errorf("%d tools, want %d", got, want)
	}
	for _, text := range []string{`{"tools":` + list + `}`, `{"jsonrpc":"2.0","id":7,"result":{"tools":` + list + `}}`} {
		if read(t, []byte(text)).Revision != bare.Revision {
			t.Errorf("%.30s gives another graph", text)
		}
	}
}

func TestSemapraxAgent(t *testing.T) {
	g := read(t, graphtest.File(t, "testdata/semaprax.json"))
	graphtest.Want(t, g, `{"id":"desk","effects":["files.read"],"edges":{"uses":["desk.fetch","desk.look","desk.seen","desk.state"]}}`)
	graphtest.Want(t, g, `{"id":"desk.look","external":true,"ownership":[{"name":"state","mode":"borrow"}],"edges":{"uses":["desk.seen","desk.state"]}}`)
	graphtest.Want(t, g, `{"id":"desk.fetch","signature":"fetch(url: string)","effects":["net.read"]}`)
	if g.Origins[0].Revision != "sha256:00ff" || len(g.Node("desk.fetch").Diagnostics) != 1 || !bytes.Contains(g.Node("desk").Extra, []byte(`"model":{"operation_id"`)) {
		t.Errorf("got %s", graphtest.Check(t, g))
	}
}

func TestRefusals(t *testing.T) {
	for text, want := range map[string]schemas.Code{
		`[{"name":"a repository"}]`:                       schemas.CodeUnknownSource,
		`{"name":"a package"}`:                            schemas.CodeUnknownSource,
		`{"schema":"pith.agent.v2","name":"a"}`:           schemas.CodeUnknownVersion,
		`{"instructions":"x","tools":[]}`:                 schemas.CodeBadSource,
		`{"tools":{}}`:                                    schemas.CodeBadSource,
		`{"tools":[{}]}`:                                  schemas.CodeBadSource,
		`{"tools":[],"tools":[]}`:                         schemas.CodeBadSource,
		`{"tools":[{"name":"t"},{"name":"t"}]}`:           schemas.CodeBadSource,
		`{"tools":[{"name":"t","effects":"x"}]}`:          schemas.CodeBadSource,
		`{"name":"a","tools":[],"permitted_effects":[1]}`: schemas.CodeBadSource,
		`{"jsonrpc":"2.0","error":{"code":-32601}}`:       schemas.CodeBadSource,
		`{"schema":"semaprax.agent-graph.v1"}`:            schemas.CodeBadSource,
	} {
		if _, err := agent.Read([]byte(text)); schemas.CodeOf(err) != want {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(graphtest.File(f, "testdata/manifest.json"))
	f.Add(graphtest.File(f, "testdata/semaprax.json"))
	f.Add([]byte(`{"result":{"nextCursor":"2","tools":[{"name":"t","annotations":{"readOnlyHint":true}}]}}`))
	f.Fuzz(func(t *testing.T, text []byte) {
		if g, err := agent.Read(text); err == nil {
			graphtest.Check(t, g)
		} else if schemas.CodeOf(err) == "" {
			t.Fatalf("%v has no code", err)
		}
	})
}

func TestSchemasOfAnyShape(t *testing.T) {
	const id = `{"properties":{"id":{"type":"string"}},"required":["id"]}`
	for want, schemas := range map[string]string{
		"t() -> [string]":             `{},"outputSchema":{"type":"array","items":{"type":"string"}}`,
		"t() -> number | null":        `{},"outputSchema":{"anyOf":[{"type":"number"},{"type":"null"}]}`,
		"t() -> {}":                   `{},"outputSchema":{"type":"object"}`,
		"t() -> {id: string}":         `{},"outputSchema":{"$ref":"#/$defs/a~1b","$defs":{"a/b":` + id + `}}`,
		"t(id: string)":               `{"oneOf":[` + id + `]}`,
		"t(id?: string, n?: integer)": `{"anyOf":[` + id + `,{"properties":{"n":{"type":"integer"}},"required":["n"]}]}`,
		"t(id: string, n?: Size)":     `{"allOf":[` + id + `],"properties":{"id":{},"n":{"allOf":[{"$ref":"#/$defs/Size"}]}}}`,
		"t(id: number | string)":      `{"oneOf":[` + id + `,` + strings.Replace(id, "string", "number", 1) + `]}`,
		"t(a?: any)":                  `{"$ref":"#/x","x":{"properties":{"a":{}},"allOf":[{"$ref":"#/x"},{"$ref":"#/x"}]}}`,
	} {
		if got := read(t, []byte(`[{"name":"t","inputSchema":`+schemas+`}]`)).Node("mcp.t").Signature; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestDerivedTypesHaveEdges(t *testing.T) {
	g := read(t, []byte(`{"schema":"semaprax.agent-graph.v1","agent_id":"a",
		"types":[{"role":"proposal","stable_id":"plan"}],"operations":[{"role":"execute","stable_id":"run"}],
		"derived_types":[{"node_id":"@step","variants":[{"kind":"next","fields":["@granted"]}]},{"node_id":"@granted","value_type":"plan"}],
		"relationships":[{"from":"run","relationship":"consumes","to":"@granted"},{"from":"run","relationship":"returns","to":"@step"}]}`))
	graphtest.Want(t, g, `{"id":"run","ownership":[{"name":"@granted","mode":"own"}],"edges":{"uses":["a.@granted","a.@step"]}}`)
	graphtest.Want(t, g, `{"id":"a.@step","kind":"type","parent":"a","edges":{"uses":["a.@granted"]}}`)
	graphtest.Want(t, g, `{"id":"a.@granted","edges":{"uses":["plan"]}}`)
}
