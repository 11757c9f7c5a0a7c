package compat

import (
	"flag"
	"fmt"
	"go/types"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
)

const (
	module  = "github.com/pith/pith/"
	root    = "../.."
	apiFile = root + "/testdata/api.txt"
)

var update = flag.Bool("update", false, "add newly documented names to testdata/api.txt")

// TestAPI holds the first promise: a program that follows the docs keeps working.
func TestAPI(t *testing.T) {
	data, err := os.ReadFile(apiFile)
	must(t, err)
	listed := strings.Split(strings.TrimSpace(string(data)), "\n")
	exported := exportedAPI(t)
	for _, line := range listed {
		if !slices.Contains(exported, line) {
			t.Errorf("removed or changed, which breaks programs that follow the docs; "+
				"if users gain, give the upgrade step in CHANGELOG.md and delete the line: %s", line)
		}
	}
	for _, line := range exported {
		if strings.Contains(line, "internal/") {
			t.Errorf("users cannot name a type in: %s", line)
		}
	}
	for _, line := range documented(exported, userDocs(t)) {
		if slices.Contains(listed, line) {
			continue
		}
		listed = append(listed, line)
		if !*update {
			t.Errorf("documented but not listed; run go test ./internal/compat -update: %s", line)
		}
	}
	if *update && !t.Failed() {
		slices.Sort(listed)
		must(t, os.WriteFile(apiFile, []byte(strings.Join(listed, "\n")+"\n"), 0o644))
	}
}

func userDocs(t *testing.T) string {
	pages, err := filepath.Glob(root + "/docs/*.md")
	must(t, err)
	var all strings.Builder
	for _, page := range append(pages, root+"/README.md") {
		text, err := os.ReadFile(page)
		must(t, err)
		all.Write(text)
	}
	return all.String()
}

// qualified matches a name with the last part of its package's path, such as client.New.
var qualified = regexp.MustCompile(`\b[a-z]+\.[A-Z]\w*`)

// documented returns the lines about the names that docs show, and about the types that those lead to.
func documented(exported []string, docs string) []string {
	linesOf := make(map[string][]string)
	for _, line := range exported {
		name := qualified.FindString(line)
		if strings.Contains(line, " const schemas.Code ") {
			name = "schemas.Code" // The docs show codes by their values.
		}
		linesOf[name] = append(linesOf[name], line)
	}
	var lines []string
	for names := qualified.FindAllString(docs, -1); len(names) > 0; names = names[1:] {
		for _, line := range linesOf[names[0]] {
			lines = append(lines, line)
			names = append(names, qualified.FindAllString(line, -1)...)
		}
		delete(linesOf, names[0])
	}
	slices.Sort(lines)
	return lines
}

func TestDocumentedFollowsTypes(t *testing.T) {
	exported := []string{"a/b.New func() *c.T", "a/b.Other func()", "c.T.Size field int", "c.U type int"}
	if got := documented(exported, "Call `b.New`."); !slices.Equal(got, []string{exported[0], exported[2]}) {
		t.Errorf("got %q", got)
	}
}

// exportedAPI returns a sorted line for each fact that a user's program can rely on.
func exportedAPI(t *testing.T) (lines []string) {
	// The go command reads the code in another process. Reading its folders here too
	// tells go test when a cached result is out of date.
	must(t, filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && path != root && (entry.Name()[0] == '.' || entry.Name() == "node_modules") {
			return fs.SkipDir
		}
		return err
	}))
	loaded, err := packages.Load(&packages.Config{Context: t.Context(), Dir: root, Mode: packages.NeedName | packages.NeedTypes}, "./...")
	must(t, err)
	for _, p := range loaded {
		if p.Name == "main" || slices.Contains(strings.Split(p.PkgPath, "/"), "internal") {
			continue
		}
		if len(p.Errors) > 0 {
			t.Fatal(p.Errors)
		}
		for _, name := range p.Types.Scope().Names() {
			if object := p.Types.Scope().Lookup(name); object.Exported() {
				lines = append(lines, describe(object)...)
			}
		}
	}
	slices.Sort(lines)
	return lines
}

func shortPath(p *types.Package) string {
	if p.Path()+"/" == module {
		return p.Name()
	}
	return strings.TrimPrefix(p.Path(), module)
}

// spell leaves out the names of parameters and results, which no caller depends on.
func spell(typ types.Type) string {
	signature, ok := typ.(*types.Signature)
	if !ok || signature.TypeParams().Len() > 0 {
		return types.TypeString(typ, shortPath)
	}
	unnamed := func(tuple *types.Tuple) *types.Tuple {
		var vars []*types.Var
		for v := range tuple.Variables() {
			vars = append(vars, types.NewParam(0, nil, "", v.Type()))
		}
		return types.NewTuple(vars...)
	}
	return types.TypeString(types.NewSignatureType(nil, nil, nil, unnamed(signature.Params()), unnamed(signature.Results()), signature.Variadic()), shortPath)
}

func describe(object types.Object) []string {
	name := shortPath(object.Pkg()) + "." + object.Name()
	switch object := object.(type) {
	case *types.Const:
		return []string{fmt.Sprintf("%s const %s = %s", name, spell(object.Type()), object.Val().ExactString())}
	case *types.Var:
		return []string{name + " var " + spell(object.Type())}
	case *types.TypeName:
		lines := describeType(name, object.Type())
		if object.IsAlias() {
			lines = append(lines, name+" alias of "+spell(types.Unalias(object.Type())))
		}
		return lines
	}
	return []string{name + " " + spell(object.Type())}
}

func describeType(name string, typ types.Type) (lines []string) {
	if structure, ok := typ.Underlying().(*types.Struct); ok {
		lines = append(lines, name+" type struct")
		if types.Comparable(typ) && hasOnlyExportedFields(structure) {
			lines = append(lines, name+" comparable")
		}
		for i := range structure.NumFields() {
			field, role := structure.Field(i), "field"
			if field.Embedded() {
				role = "embedded"
			}
			// An unexported embedded field may bring exported ones.
			if field.Exported() || field.Embedded() {
				lines = append(lines, strings.TrimSpace(fmt.Sprintf("%s.%s %s %s %s", name, field.Name(), role, spell(field.Type()), structure.Tag(i))))
			}
		}
	} else {
		lines = append(lines, name+" type "+spell(typ.Underlying()))
	}
	ofValue := types.NewMethodSet(typ)
	for method := range types.NewMethodSet(types.NewPointer(typ)).Methods() {
		if m := method.Obj(); m.Exported() {
			role := "method"
			if ofValue.Lookup(m.Pkg(), m.Name()) == nil {
				role = "pointer method"
			}
			lines = append(lines, fmt.Sprintf("%s.%s %s %s", name, m.Name(), role, spell(m.Type())))
		}
	}
	return lines
}

func hasOnlyExportedFields(structure *types.Struct) bool {
	return !slices.ContainsFunc(slices.Collect(structure.Fields()), func(field *types.Var) bool { return !field.Exported() })
}
