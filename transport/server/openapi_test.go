package server

import (
	"bytes"
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/pith/pith/schemas"
)

// part is a parameter, a header or a response of the document, or a reference to one.
type part struct {
	Ref      string `json:"$ref"`
	Name, In string
	Required bool
	Schema   *part
	Headers  map[string]part
	Content  map[string]part
}

type document struct {
	Paths map[string]map[string]struct {
		Parameters []part
		Responses  map[string]part
	}
	Components map[string]map[string]json.RawMessage
}

var described = sync.OnceValue(func() (d document) {
	if err := json.Unmarshal([]byte(schemas.OpenAPI()), &d); err != nil {
		panic(err)
	}
	return d
})

func (p part) resolved(tb testing.TB) (target part) {
	if p.Ref == "" {
		return p
	}
	steps := strings.Split(p.Ref, "/")
	must(tb, json.Unmarshal(described().Components[steps[2]][steps[3]], &target))
	return target
}

var validators = sync.OnceValue(func() map[string]*jsonschema.Schema {
	compiler, all := jsonschema.NewCompiler(), map[string]*jsonschema.Schema{}
	tree, _ := jsonschema.UnmarshalJSON(strings.NewReader(schemas.OpenAPI()))
	_ = compiler.AddResource("urn:openapi", tree)
	for name := range described().Components["schemas"] {
		ref := "#/components/schemas/" + name
		all[ref] = compiler.MustCompile("urn:openapi" + ref)
	}
	return all
})

// checkDocumented runs on every response that the tests of this package get through [site.do].
func checkDocumented(s *site, line string, r reply) {
	s.tb.Helper()
	if r.header.Get("X-Content-Type-Options") != "nosniff" {
		s.tb.Errorf("%s: a browser may sniff the response", line)
	}
	method, target, _ := strings.Cut(line, " ")
	_, path := s.service.mux.Handler(httptest.NewRequest(method, target, nil))
	op, ok := described().Paths[path][strings.ToLower(method)]
	if !ok {
		return
	}
	response, ok := op.Responses[strconv.Itoa(r.status)]
	if !ok {
		s.tb.Fatalf("%s: the document lacks the status %d", line, r.status)
	}
	response = response.resolved(s.tb)
	for name, header := range response.Headers {
		if header.resolved(s.tb).Required && r.header.Get(name) == "" {
			s.tb.Errorf("%s: the response lacks %s", line, name)
		}
	}
	for name := range r.header {
		if _, ok := response.Headers[name]; !ok && r.status == http.StatusOK && strings.HasPrefix(name, "Pith-") {
			s.tb.Errorf("%s: the document lacks %s", line, name)
		}
	}
	content, ok := response.Content[r.header.Get("Content-Type")]
	if !ok && len(r.body) > 0 {
		s.tb.Fatalf("%s: the document lacks the type %s", line, r.header.Get("Content-Type"))
	}
	if content.Schema != nil && content.Schema.Ref != "" {
		value, err := jsonschema.UnmarshalJSON(bytes.NewReader(r.body))
		must(s.tb, err)
		must(s.tb, validators()[content.Schema.Ref].Validate(value))
	}
}

func TestDocumentHasExactlyOurRoutesAndParameters(t *testing.T) {
	ours, theirs := map[string]string{}, map[string]string{}
	for _, route := range routes() {
		for method, op := range route.methods {
			ours[method+" "+route.path] = strings.Join(slices.Sorted(strings.FieldsSeq(op.parameters)), " ")
		}
	}
	for path, methods := range described().Paths {
		for method, op := range methods {
			var names []string
			for _, p := range op.Parameters {
				if p = p.resolved(t); p.In == "query" {
					names = append(names, p.Name)
				}
			}
			slices.Sort(names)
			theirs[strings.ToUpper(method)+" "+path] = strings.Join(names, " ")
		}
	}
	if !maps.Equal(ours, theirs) {
		t.Errorf("the server has\n%q\nand the document\n%q", ours, theirs)
	}
	start(t, Options{}).do("GET /openapi.json", nil).is([]byte(schemas.OpenAPI()))
}
