package graph

import (
	"bytes"
	"encoding/json"
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/pith/pith/schemas"
)

// Read returns a graph from its JSON, and refuses one whose revision does not match its content.
func Read(data []byte) (*Graph, error) {
	var saved Graph
	err := json.Unmarshal(data, &saved)
	if strings.HasPrefix(saved.Schema, "pith.graph.") && saved.Schema != Schema {
		return nil, schemas.Errorf(schemas.CodeUnknownVersion, "the graph is a %.80q, and this release reads %s", saved.Schema, Schema)
	}
	if err != nil {
		refusal := &schemas.Error{Code: schemas.CodeBadGraph, Cause: err.Error(), Offset: schemas.NoOffset}
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			refusal.Offset = int(syntax.Offset)
		} else if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			refusal.Cause, refusal.Offset = mismatch.Field+" of the graph cannot be a JSON "+mismatch.Value, int(mismatch.Offset)
		}
		return nil, refusal
	}
	if saved.Schema != Schema {
		return nil, schemas.Errorf(schemas.CodeBadGraph, "this is not a graph: its schema is not %s", Schema)
	}
	g, err := New(saved.Origins, saved.Nodes)
	if err != nil {
		return nil, err
	}
	if g.Revision != saved.Revision {
		return nil, schemas.Errorf(schemas.CodeBadGraph, "the graph was changed after it was written: its content has revision %s, not %.80q", g.Revision, saved.Revision)
	}
	return g, nil
}

// compact gives an object one spelling, however the graph was saved: a tool that
// reformats a saved graph may change whitespace, escapes and the order of members.
func compact(object *json.RawMessage) error {
	if len(*object) == 0 {
		return nil
	}
	decoder := json.NewDecoder(bytes.NewReader(*object))
	decoder.UseNumber()
	var members map[string]any
	if !json.Valid(*object) || decoder.Decode(&members) != nil || members == nil {
		return errors.New("it is not a JSON object")
	}
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(members); err != nil {
		return err
	}
	*object = bytes.TrimSuffix(out.Bytes(), []byte("\n"))
	return nil
}

// repair replaces what JSON cannot hold, so that a saved graph keeps its revision.
func repair(texts ...*string) {
	for _, text := range texts {
		if !utf8.ValidString(*text) {
			*text = strings.ToValidUTF8(*text, "\ufffd")
		}
	}
}

func (o *Origin) repairText() {
	repair(&o.Producer, &o.Revision, &o.Build.GOOS, &o.Build.GOARCH, &o.Build.Tags, &o.Build.Go)
	for i := range o.Files {
		repair(&o.Files[i].Name, &o.Files[i].Text)
	}
	for i := range o.Skipped {
		repair(&o.Skipped[i].Path, &o.Skipped[i].Reason)
	}
}

func (n *Node) repairText() {
	repairAll := func(texts []string) {
		for i := range texts {
			repair(&texts[i])
		}
	}
	repair(&n.ID, &n.Name, &n.Parent, &n.Signature, &n.Doc, &n.Statement, &n.Body, &n.Anchor)
	repair((*string)(&n.Kind), &n.Strength, &n.Status, &n.Fingerprint)
	repairAll(n.Aliases)
	repairAll(n.Tags)
	repairAll(n.Effects)
	for _, targets := range n.Edges {
		repairAll(targets)
	}
	for i := range n.Lines {
		repair(&n.Lines[i].Mark, &n.Lines[i].Text, &n.Lines[i].Label)
		repairAll(n.Lines[i].Nodes)
	}
	for i := range n.Contracts {
		repair(&n.Contracts[i].Kind, &n.Contracts[i].Text, &n.Contracts[i].Key)
	}
	for i := range n.Ownership {
		repair(&n.Ownership[i].Name, &n.Ownership[i].Mode)
	}
	for i := range n.Diagnostics {
		repair(&n.Diagnostics[i].Code, &n.Diagnostics[i].Message, &n.Diagnostics[i].File)
	}
	for i := range n.Sources {
		repair(&n.Sources[i].File)
	}
}
