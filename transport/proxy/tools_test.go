package proxy

import (
	"strings"
	"testing"

	"github.com/pith/pith/internal/splice"
)

func callOf(tool, arguments string) string {
	return strings.Replace(call("1", arguments), `"name":"t"`, `"name":`+quoted(tool), 1)
}

// list returns the tools that the client sees of those that the server has.
func list(s *session, params, tools string) *splice.Container {
	s.fromClient([]byte(`{"id":1,"method":"tools/list","params":` + params + `}`))
	return splice.Object(s.fromServer([]byte(reply("1", `{"tools":[`+tools+`]}`)))).Object("result").Array("tools")
}

func TestWhichToolsPassUntouched(t *testing.T) {
	result := reply("1", content(structured(`{"r":`+records(40)+`}`), said(indented(records(40)))))
	for _, c := range []struct {
		opts                   Options
		tool, meta, arguments  string
		keepsSchema, untouched bool
	}{
		{Options{}, "rows", `{}`, `{}`, false, false},
		{Options{KeepStructured: true}, "rows", `{}`, `{}`, true, false},
		{Options{}, "run", `{}`, `{"command":"cat a.json"}`, false, true},
		{Options{MaxTokens: 200}, "read_text_file", `{}`, `{}`, true, true},
		{Options{}, "map", `{"ui":{"resourceUri":"ui://m"}}`, `{}`, true, true},
		{Options{}, "map", `{"ui":{"visibility":["app"]}}`, `{}`, true, true},
		{Options{}, "map", `{"ui/resourceUri":"ui://m"}`, `{}`, true, true},
		{Options{}, "map", `{"openai/outputTemplate":"ui://m"}`, `{}`, true, true},
		{Options{Exclude: []string{"ro*"}}, "rows", `{}`, `{}`, true, true},
		{Options{Include: []string{"map"}}, "map", `{"ui/resourceUri":"ui://m"}`, `{}`, false, false},
		{Options{Include: []string{"read_*"}}, "read_text_file", `{}`, `{"path":"a.json"}`, false, false},
	} {
		s := newSession(c.opts)
		tools := list(s, `{}`, `{"name":"`+c.tool+`","outputSchema":{},"_meta":`+c.meta+`}`)
		s.fromClient([]byte(callOf(c.tool, c.arguments)))
		keepsSchema, untouched := splice.Object(tools.Items[0].Value).Has("outputSchema"), string(s.fromServer([]byte(result))) == result
		if keepsSchema != c.keepsSchema || untouched != c.untouched {
			t.Errorf("%+v: keeps its schema %v, untouched %v", c, keepsSchema, untouched)
		}
	}
}

func TestTheListGetsPithMoreOnce(t *testing.T) {
	const schemaInside = `{"name":"b","inputSchema":{"outputSchema":1}}`
	for _, c := range []struct {
		params, tools string
		want          int
	}{
		{`{}`, schemaInside + `, 7`, 1},
		{`{"cursor":"2"}`, schemaInside, 0},
		{`{}`, `{"name":"pith_more"}`, 1},
	} {
		got := string(list(newSession(Options{}), c.params, c.tools).Join())
		if strings.Count(got, `"pith_more"`) != c.want || !strings.HasPrefix(got, "["+c.tools) {
			t.Errorf("%s gave %s", c.tools, got)
		}
	}
}
