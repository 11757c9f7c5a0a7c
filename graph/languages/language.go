package languages

import (
	"path"
	"slices"

	"github.com/pith/pith/graph/languages/internal/outline"
	"github.com/pith/pith/graph/languages/internal/parse"
)

// language is all that sets a language apart, beside its query. Only locate, outside and isTest must be set.
type language struct {
	dialect outline.Dialect
	// constructor is the name of the member that calling a type calls.
	constructor string
	// wholeExport is the name of the member that stands for its module, as module.exports does.
	wholeExport string
	// isStatic says that a local is seen only after its declaration, and that methods and fields may share a name.
	isStatic bool
	// membersInScope says that methods see the members of their type without a receiver.
	membersInScope bool
	// overloads says that arguments choose among functions of one name.
	overloads bool

	// locate returns the module, or other holder of members, that an import's source names, or nil.
	locate func(p *project, from *file, scope int32, source string) *symbol
	// outside returns the ID of the dependency that a source names, or "".
	outside func(source string) string
	// isTest reports whether a file holds only tests and their helpers.
	isTest func(name string) bool

	// split takes apart an import that the query leaves whole.
	split func(whole imported) []imported
	// index notes in the project what other files need to know of a file.
	index func(p *project, f *file)
	// ambient returns what a name means if no scope binds it.
	ambient func(p *project, from *file, name string) []*symbol
	// implicit returns the members that a module has without binding them.
	implicit func(p *project, module *symbol, name string) []*symbol
	// isPublic replaces the query's marks.
	isPublic func(s *symbol) bool
	// alias returns the name by which the language's own tools know a symbol, given its path within its file.
	alias func(s *symbol, within string) string
}

// syntax is a kind of file.
type syntax struct {
	// name is for users, and code starts the codes of diagnostics.
	name, code string
	extensions []string
	language   *language
	query      *parse.Query
}

var syntaxes = []*syntax{
	{"TypeScript", "typescript", []string{".ts", ".mts", ".cts"}, script, typeScriptQuery},
	{"TypeScript", "typescript", []string{".tsx"}, script, tsxQuery},
	{"JavaScript", "javascript", []string{".js", ".mjs", ".cjs", ".jsx"}, script, tsxQuery},
	{"Python", "python", []string{".py", ".pyi"}, python, parse.NewQuery(parse.Python, pythonPatterns)},
	{"Rust", "rust", []string{".rs"}, rust, parse.NewQuery(parse.Rust, rustPatterns)},
	{"Java", "java", []string{".java"}, java, parse.NewQuery(parse.Java, javaPatterns)},
}

func syntaxOf(name string) *syntax {
	for _, s := range syntaxes {
		if slices.Contains(s.extensions, path.Ext(name)) {
			return s
		}
	}
	return nil
}

// manifests has the reader of each kind of file that says where imports lead, by a pattern for its name.
var manifests = map[string]func(p *project, f *file) error{
	"package.json":      readPackageJSON,
	"[tj]sconfig*.json": readTSConfig,
	"Cargo.toml":        readCargo,
}

func manifestReader(name string) func(p *project, f *file) error {
	for pattern, read := range manifests {
		if matches, _ := path.Match(pattern, path.Base(name)); matches {
			return read
		}
	}
	return nil
}

func isManifest(name string) bool { return manifestReader(name) != nil }
