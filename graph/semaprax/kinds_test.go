package semaprax_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/graph/internal/graphtest"
)

// short stands for the JSON of a few expressions.
var short = strings.NewReplacer(
	"$n", `{"kind":"place","place":{"root":"p0","projections":[]}}`,
	"$0", `{"kind":"int","value":"0"}`,
	"$x", `{"id":"v0","name":"x","type_id":"i32","ownership_mode":"value"}`,
	"$i64", `{"kind":"primitive","name":"i64"}`,
	"$block", `{"kind":"block","statements":[],"tail":{"kind":"int","value":"0"}}`,
)

// withBody returns the graph of fn f(n), with more top-level members.
func withBody(t *testing.T, body, more string) *graph.Graph {
	t.Helper()
	return read(t, []byte(short.Replace(`{"schema":"semaprax.graph.v37",`+more+`"nodes":[
		{"id":"m.fee","kind":"function","name":"fee"},{"id":"m.p","kind":"record","name":"P"},
		{"id":"m.f","kind":"function","name":"f","params":[{"id":"p0","name":"n"}],"body":`+body+`}]}`)))
}

func TestEveryKindReadsAsSource(t *testing.T) {
	statement := func(text string) string { return `{"kind":"block","statements":[` + text + `]}` }
	arm := func(members string) string {
		return `{"kind":"match","exhaustive":false,"scrutinee":$n,"arms":[{` + members + `,"value":$0}]}`
	}
	for want, body := range map[string]string{
		`7i32`:         `{"kind":"int32","value":7}`,
		`7u8`:          `{"kind":"uint8","value":7}`,
		`7usize`:       `{"kind":"usize","value":"7"}`,
		`'a'`:          `{"kind":"char","value":97,"display":"'a'"}`,
		`"a\n"`:        `{"kind":"string","value":"a\n","display":"\"a\\n\""}`,
		`[1u8, 2u8]`:   `{"kind":"array_u8","form":"explicit","length":2,"values":[1,2]}`,
		`[9u8; 4]`:     `{"kind":"array_u8","form":"repeat","length":4,"value":9}`,
		`n`:            `{"kind":"upcast","source":$n}`,
		`n.Ok.value`:   `{"kind":"place","place":{"root":"p0","projections":[{"kind":"variant_field","case":"r.Ok","field":"r.value"}]}}`,
		`n?`:           `{"kind":"try_option","evaluation":"once","operand":$n,"option":"o","none_case":"o.n","none_exit":"normal_result"}`,
		`view(n)`:      `{"kind":"byte_view","operation":"view","place":{"root":"p0","projections":[]}}`,
		`cut(n, 0, n)`: `{"kind":"byte_range","operation":"cut","source":$n,"start":$0,"end":$n,"status_codes":{}}`,
		`put(n)`:       `{"kind":"host_command_call","operation":"put","args":[$n]}`,
		`fee(n)`:       `{"kind":"native_rust_import_call","import":"m.fee","result":"i64","args":[$n]}`,
		`fee(0)`:       `{"kind":"invoke","callable":{"kind":"function_reference","target":"m.fee"},"args":[$0],"candidate_targets":["m.fee"]}`,
		`P<i64> {}`:    `{"kind":"construct_record","record":"m.p","record_type":{"kind":"nominal","declaration":"m.p","arguments":[$i64]},"fields":[]}`,

		`let mut x = 0;`:              statement(`{"kind":"let","binding":$x,"mutable":true,"value":$0}`),
		`x = n;`:                      statement(`{"kind":"assign","target":$x,"value":$n}`),
		`n.size = 0;`:                 statement(`{"kind":"assign","target":"p0","value":$0,"field":"m.p.size"}`),
		`while n { 0 }`:               statement(`{"kind":"while","condition":$n,"body":$block}`),
		`@audit("safe") unsafe { 0 }`: statement(`{"kind":"unsafe","audit":"safe","body":$block}`),

		`match n { _ => 0 }`:          arm(`"pattern":{"kind":"wildcard"}`),
		`match n { x if n => 0 }`:     arm(`"kind":"match_arm","pattern":{"kind":"binding_pattern","binding":$x},"guard":{"id":"g","kind":"guard","condition":$n}`),
		`match n { 1 | _ => 0 }`:      arm(`"pattern":{"kind":"or_pattern","alternatives":[{"kind":"literal_pattern","type":$i64,"value":"1"},{"kind":"wildcard_pattern"}]}`),
		`match n { P { a: _ } => 0 }`: arm(`"pattern":{"kind":"record_pattern","record":"m.p","record_type_id":"t","fields":[{"id":"i","field":"m.p.a","pattern":{"kind":"wildcard_pattern"}}]}`),
		`match own n {}`:              `{"ownership_mode":"value","kind":"match","ownership_mode":"own","exhaustive":true,"scrutinee":$n,"arms":[]}`,
	} {
		if got := withBody(t, body, "").Node("m.f").Body; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestAClosureIsPartOfItsFunction(t *testing.T) {
	const made = `{"kind":"closure","target":"c1","parameters":[{"id":"q","name":"y","type":$i64,"ownership_mode":"value"}],
		"captures":[{"binding":{"id":"k","name":"n"},"value":$n}]}`
	function := func(op, id string) *graph.Node {
		g := withBody(t, strings.ReplaceAll(made, "c1", id), `"closure_definitions":[{"id":"`+id+`","creation":"e","effects":[],"return_type":$i64,
			"body":{"kind":"block","tail":{"kind":"binary","op":"`+op+`","left":{"kind":"place","place":{"root":"k"}},
			"right":{"kind":"call","callee":"m.fee","args":[{"kind":"place","place":{"root":"q"}}]}}}}],`)
		if bytes.Contains(g.Origins[0].Extra, []byte("closure")) {
			t.Errorf("the origin has %s", g.Origins[0].Extra)
		}
		return g.Node("m.f")
	}
	f := function("+", "c1")
	if f.Body != "fn(y: i64) -> i64 { n + fee(y) }" || !slices.Equal(f.Edges[graph.Calls], []string{"m.fee"}) {
		t.Errorf("got %s, with %v", f.Body, f.Edges)
	}
	if function("-", "c1").Fingerprint == f.Fingerprint || function("+", "c2").Fingerprint != f.Fingerprint {
		t.Error("the fingerprint does not follow the closure's body alone")
	}

	looped := withBody(t, made, `"closure_definitions":[{"id":"c1","body":`+made+`},{"id":"spare","body":$0}],`)
	if !bytes.Contains(looped.Origins[0].Extra, []byte(`"closure_definitions":{"spare"`)) {
		t.Errorf("a definition that nothing names is lost: %s", looped.Origins[0].Extra)
	}
}

func TestAClassListsItsMethodsTwice(t *testing.T) {
	g := read(t, []byte(short.Replace(`{"schema":"semaprax.graph.v20","nodes":[
		{"id":"dog","kind":"class","name":"Dog","extends":"pet","fields":[],"methods":["dog.age"]},
		{"id":"dog.age","kind":"function","name":"age","owner":"dog","params":[]},
		{"id":"dog.age","kind":"function","name":"age","params":[],"body":$block}]}`)))
	graphtest.Want(t, g, `{"id":"dog","kind":"type","signature":"class Dog : pet {}"}`)
	graphtest.Want(t, g, `{"id":"dog.age","parent":"dog","body":"0","extra":null}`)
}

func TestProjects(t *testing.T) {
	for name, text := range map[string]string{
		"graph": `{"schema":"semaprax.project-semantic-graph.v1","project_revision":"r1",
			"modules":[{"path":"app.spx","module":"app"},{"path":"tax.spx","module":"tax"}],
			"declarations":[{"id":"app","kind":"function","owner":null,"path":"app.spx","module":"app"},
				{"id":"tax.add","kind":"function","owner":null,"path":"tax.spx","module":"tax"}],
			"edges":[{"kind":"call","caller":"app","target":"tax.add"},{"kind":"function_import","caller":"app","target":"tax.add"},
				{"kind":"effect_requirement","caller":"app","target":"clock"},{"kind":"capability_authority","caller":"app","target":"clock"}]}`,
		"context": `{"schema":"semaprax.project-agent-context.v1","project_revision":"r1",
			"nodes":[["app","module",null,"app.spx","app",1,[]],["app","declaration","function","app.spx","app",0,["root"]],
				["tax.add","declaration","function","tax.spx","tax",1,[]],["clock","capability",null,null,null,1,[]]],
			"edges":[["call","app","tax.add","app.spx","tax.spx","body","e"],["function_import","app","tax.add"],
				["effect_requirement","app","clock"],["capability_authority","app","clock"]]}`,
	} {
		g := read(t, []byte(text))
		graphtest.Want(t, g, `{"id":"app","kind":"function","parent":"module:app","effects":["clock"],"edges":{"calls":["tax.add"]}}`)
		graphtest.Want(t, g, `{"id":"module:app","kind":"package","effects":["clock"],"edges":{"uses":["tax.add"]}}`)
		graphtest.Want(t, g, `{"id":"tax.add","parent":"tax","exported":true,"sources":[{"file":"tax.spx"}]}`)
		if len(g.Nodes) != 4 || g.Origins[0].Revision != "r1" {
			t.Errorf("the %s gives %s", name, graphtest.Check(t, g))
		}
	}
}
