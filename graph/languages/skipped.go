package languages

import (
	"path"
	"slices"
	"strings"

	"github.com/pith/pith/graph"
)

// unreadExtensions lists the languages that have no grammar here. Their files are
// claimed only to be named, so that nobody takes a view for one of all the code.
var unreadExtensions = map[string]string{
	"Ada": ".adb .ads", "assembly": ".s .asm", "Astro": ".astro", "C": ".c .h", "C#": ".cs",
	"C++": ".cc .cpp .cxx .hh .hpp .hxx", "Clojure": ".clj .cljc .cljs", "COBOL": ".cbl .cob",
	"CoffeeScript": ".coffee", "Crystal": ".cr", "CUDA": ".cu", "Cython": ".pyx .pxd", "Dart": ".dart",
	"Elixir": ".ex .exs", "Elm": ".elm", "Erlang": ".erl", "F#": ".fs .fsx", "Fortran": ".f .f90 .f95",
	"GDScript": ".gd", "Gleam": ".gleam", "Groovy": ".groovy", "Haskell": ".hs", "Julia": ".jl",
	"Jupyter notebooks": ".ipynb", "Kotlin": ".kt", "Lisp": ".lisp .el", "Lua": ".lua", "Nim": ".nim",
	"Objective-C or MATLAB": ".m .mm", "OCaml": ".ml .mli", "Pascal": ".pas", "Perl": ".pl .pm", "PHP": ".php",
	"PowerShell": ".ps1 .psm1", "R": ".r", "Racket": ".rkt", "Ruby": ".rb", "Scala": ".scala",
	"shell scripts": ".sh .bash .zsh", "Solidity": ".sol", "SQL": ".sql", "Svelte": ".svelte", "Swift": ".swift",
	"Terraform": ".tf", "Visual Basic": ".vb", "Vue": ".vue", "Zig": ".zig",
}

var unreadByExtension = func() map[string]string {
	languages := map[string]string{}
	for language, extensions := range unreadExtensions {
		for extension := range strings.FieldsSeq(extensions) {
			languages[extension] = language
		}
	}
	return languages
}()

// unreadLanguage returns the language of a file of code that no build can read, or "".
func unreadLanguage(name string) string { return unreadByExtension[strings.ToLower(path.Ext(name))] }

// sortOut parts the files to read from those in a language that this build lacks.
func sortOut(files []graph.File, hasGrammars bool) (readable, unread []graph.File, skipped []graph.Skip) {
	for _, f := range files {
		if language := unreadLanguage(f.Name); language != "" {
			skipped = addSkip(skipped, f.Name, "Pith cannot read "+language)
		} else if s := syntaxOf(f.Name); s != nil && !hasGrammars {
			skipped = addSkip(skipped, f.Name, "this build of Pith was made without cgo, and cannot read "+s.name)
		} else {
			readable = append(readable, f)
			continue
		}
		unread = append(unread, f)
	}
	return readable, unread, skipped
}

// addSkip counts a file under the first that was skipped for the same reason.
func addSkip(skipped []graph.Skip, name, reason string) []graph.Skip {
	i := slices.IndexFunc(skipped, func(s graph.Skip) bool { return s.Reason == reason })
	if i < 0 {
		return append(skipped, graph.Skip{Path: name, Reason: reason})
	}
	skipped[i].Count = max(skipped[i].Count, 1) + 1
	return skipped
}
