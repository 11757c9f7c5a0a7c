// Package graphtest holds what the tests of all producers check.
package graphtest

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/pith/pith/graph"
)

var compiled sync.Map

// Validate checks JSON against a file of the folder "schemas".
func Validate(tb testing.TB, schemaFile string, text []byte) error {
	tb.Helper()
	schema, ok := compiled.Load(schemaFile)
	if !ok {
		path := filepath.Join("schemas", schemaFile)
		for range 4 {
			if _, err := os.Stat(path); errors.Is(err, os.ErrNotExist) {
				path = filepath.Join("..", path)
			}
		}
		var err error
		if schema, err = jsonschema.NewCompiler().Compile(path); err != nil {
			tb.Fatal(err)
		}
		compiled.Store(schemaFile, schema)
	}
	value, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
	if err != nil {
		tb.Fatal(err)
	}
	return schema.(*jsonschema.Schema).Validate(value)
}

// Check returns the JSON of g, and fails unless that fits the schema and reads back.
func Check(tb testing.TB, g *graph.Graph) []byte {
	tb.Helper()
	text, err := json.Marshal(g)
	if err != nil {
		tb.Fatal(err)
	}
	if err := Validate(tb, "graph.schema.json", text); err != nil {
		tb.Fatal(err)
	}
	if _, err := graph.Read(text); err != nil {
		tb.Fatal(err)
	}
	return text
}

// File returns the content of a file.
func File(tb testing.TB, path string) []byte {
	tb.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	return data
}

// Want fails unless the graph has a node whose JSON has all members of want, which names the ID. Null means absent.
func Want(tb testing.TB, g *graph.Graph, want string) {
	tb.Helper()
	var wanted, got map[string]any
	if err := json.Unmarshal([]byte(want), &wanted); err != nil {
		tb.Fatal(err)
	}
	id, _ := wanted["id"].(string)
	text, _ := json.Marshal(g.Node(id))
	if err := json.Unmarshal(text, &got); err != nil || got == nil {
		tb.Fatalf("there is no node %q", id)
	}
	for name, value := range wanted {
		a, _ := json.Marshal(got[name])
		if b, _ := json.Marshal(value); !bytes.Equal(a, b) {
			tb.Errorf("%s of %s:\n got %s\nwant %s", name, id, a, b)
		}
	}
}
