package load

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"go/parser"
	"go/token"
	"path"
	"regexp"
	"strings"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/graph/agent"
	"github.com/pith/pith/graph/internal/document"
	"github.com/pith/pith/graph/phoenix"
	"github.com/pith/pith/graph/semaprax"
	"github.com/pith/pith/internal/input"
	"github.com/pith/pith/replay"
	"github.com/pith/pith/schemas"
)

const sorts = "code in Go, TypeScript, JavaScript, Python, Rust or Java, Markdown in a file named .md, a saved graph, a Semaprax graph or context, a Phoenix graph, an agent definition, or a projection of such JSON"

var (
	// Comments may come first, so that they are refused as comments in JSON.
	jsonStart     = regexp.MustCompile(`^(\s|//.*\n|/\*([^*]|\*+[^*/])*\*+/)*[{\[]`)
	semapraxStart = regexp.MustCompile(`^(\s|//.*\n)*module\s+[\w.]+\s*;`)
	fenceStart    = regexp.MustCompile("^\\s*```.*\n\\s*([{\\[]|pith\\d)")
	packedStart   = [][]byte{{0x1f, 0x8b}, {0x28, 0xb5, 0x2f, 0xfd}, []byte("PK\x03\x04")}
)

// recognise goes by content. The file's name matters only to the go command, which insists on ".go", and to error messages.
func recognise(data []byte, name string, limits schemas.Limits) (*graph.Graph, error) {
	var header schemas.Header
	// A Go file may start with any bytes, since code that does not compile still gives a graph.
	isGoFile := path.Ext(name) == ".go"
	if _, ok := replay.Recognize(data); ok {
		var err error
		if data, header, err = replay.Decode(data, replay.Options{Limits: limits}); err != nil {
			return nil, err
		}
		isGoFile = false
	}
	for _, magic := range packedStart {
		if bytes.HasPrefix(data, magic) {
			return nil, schemas.Errorf(schemas.CodeCompressed, "the file is compressed; decompress it")
		}
	}
	text, err := input.Text(data)
	switch {
	case err == nil && jsonStart.Match(text):
		return fromJSON(text, header.Profile)
	case isGoFile:
		return nil, errGo
	case err != nil:
		return nil, err
	}
	return nil, explainText(text, name)
}

func explainText(text []byte, name string) error {
	_, notGo := parser.ParseFile(token.NewFileSet(), "", text, parser.PackageClauseOnly)
	switch {
	case len(bytes.TrimSpace(text)) == 0:
		return schemas.Errorf(schemas.CodeEmptyInput, "the source is empty")
	case semapraxStart.Match(text), path.Ext(name) == ".spx":
		return unknown("this is a Semaprax program; run `semaprax graph` on it and give the JSON that it prints")
	case notGo == nil:
		return unknown("this is Go code, which the go command reads only from a file whose name ends in .go")
	case name == "go.mod", name == "go.work":
		return unknown("to read a Go module, give its folder")
	case fenceStart.Match(text):
		return schemas.Errorf(schemas.CodeMarkdownFence, "the source is wrapped in a Markdown code fence; remove the fence lines")
	}
	return unknown("this is not a source, which is %s", sorts)
}

// fromJSON is given the profile of the projection that held the text, if there was one.
func fromJSON(text []byte, profile string) (*graph.Graph, error) {
	// Graphs can be very large, and those that Pith wrote need no first pass.
	if bytes.HasPrefix(text, []byte(`{"schema":"pith.graph.`)) {
		return savedGraph(text)
	}
	if err := document.Check(text); err != nil {
		return nil, err
	}
	var head struct{ Schema, Profile string }
	_ = json.Unmarshal(text, &head) // JSON of another shape leaves the fields empty.
	switch is := func(prefix string) bool { return strings.HasPrefix(head.Schema, prefix) }; {
	case is("pith.graph."):
		return savedGraph(text)
	case is("semaprax.") && !is("semaprax.agent-graph."):
		return semaprax.Read(text)
	case is("pith.") && !is("pith.agent."):
		return nil, partialView(cmp.Or(profile, head.Profile, head.Schema))
	case profileName.MatchString(head.Profile):
		return nil, partialView(head.Profile)
	}
	g, err := agent.Read(text)
	if schemas.CodeOf(err) == schemas.CodeUnknownSource {
		g, err = phoenix.Read(text)
	}
	if schemas.CodeOf(err) != schemas.CodeUnknownSource {
		return g, err
	}
	if profileName.MatchString(profile) {
		return nil, partialView(profile)
	}
	return nil, unknown("this JSON is not a source, which is %s; `pith encode` takes any JSON", sorts)
}

var profileName = regexp.MustCompile(`^(agent-context|task-context|api-surface|candidate-diff|agent-definition)\b`)

func partialView(profile string) error {
	return unknown("this is a view of the profile %.80q, which does not hold a whole graph; give its source or a full-graph view", profile)
}

func savedGraph(text []byte) (*graph.Graph, error) {
	g, err := graph.Read(text)
	if refusal, ok := errors.AsType[*schemas.Error](err); ok && refusal.Offset != schemas.NoOffset {
		return nil, cmp.Or(document.Check(text), document.ErrorAt(text, min(refusal.Offset, len(text)), refusal.Code, refusal.Cause))
	}
	return g, err
}
