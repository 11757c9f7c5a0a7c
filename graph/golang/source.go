package golang

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/pith/pith/internal/input"
)

// maxSyntaxErrors bounds a file's syntax errors: most follow from the first.
const maxSyntaxErrors = 10

type sourceKey struct {
	// name is the path from the project's root.
	path, name string
	// wanted files give nodes in full, the others only external ones.
	wanted bool
}

// source is one content of a file, parsed. It never changes.
type source struct {
	sum sum
	// header is the digest of the text up to the end of the imports, which is all that the go command reads.
	header sum
	// text has LF line ends, and is kept only if the file is wanted.
	text         string
	syntax       *ast.File
	lines        *token.File
	syntaxFaults []fault

	// basis is the oldest content that differs from this one only in bodies, comments and layout.
	basis *source
	// inBasis maps the positions of the tokens outside bodies to the basis, unless that is the source itself.
	inBasis map[token.Pos]token.Pos
}

// parse returns a file as it is now, and reads it only if it has changed.
func (m *memory) parse(key sourceKey, used *work) *source {
	s := recall(m, m.sources, key)
	if last := s; last == nil || last.sum != m.sums.Of(key.path) {
		s = parseFile(m.fset, key)
		if last != nil && key.wanted {
			s.restOn(last.basis)
		}
	}
	note(m, m.sources, used.sources, key, s)
	return s
}

func parseFile(fset *token.FileSet, key sourceKey) *source {
	s := &source{}
	s.basis = s
	input.Note(key.path)
	data, err := os.ReadFile(key.path)
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		s.syntaxFaults = []fault{{token.NoPos, faultPackage, "cannot read the file: " + failure.Err.Error()}}
	} else {
		s.sum = sha256.Sum256(data)
	}
	data = withLF(data)
	mode := parser.SkipObjectResolution
	if key.wanted {
		s.text = string(data)
		mode |= parser.AllErrors
	}
	if key.wanted || bytes.Contains(data, []byte(directivePrefix)) {
		mode |= parser.ParseComments
	}
	s.syntax, err = parser.ParseFile(fset, key.name, data, mode)
	s.lines = fset.File(s.syntax.FileStart)
	if list, ok := errors.AsType[scanner.ErrorList](err); ok {
		s.recoverFrom(list)
	} else {
		s.header = sha256.Sum256(data[:s.lines.Offset(endOfImports(s.syntax))])
	}
	return s
}

func withLF(data []byte) []byte {
	if bytes.IndexByte(data, '\r') < 0 {
		return data
	}
	return bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
}

func (s *source) recoverFrom(list scanner.ErrorList) {
	// A comment that the file's end cuts short would make its Text method panic.
	if groups := s.syntax.Comments; len(groups) > 0 {
		comments := groups[len(groups)-1].List
		if last := comments[len(comments)-1]; strings.HasPrefix(last.Text, "/*") && len(last.Text) < len("/**/") {
			last.Text = "/**/"
		}
	}
	list.RemoveMultiples()
	for _, e := range list[:min(len(list), maxSyntaxErrors)] {
		s.syntaxFaults = append(s.syntaxFaults, fault{s.lines.Pos(e.Pos.Offset), faultSyntax, e.Msg})
	}
}

func endOfImports(syntax *ast.File) token.Pos {
	end := syntax.Name.End()
	for _, decl := range syntax.Decls {
		if group, ok := decl.(*ast.GenDecl); ok && group.Tok == token.IMPORT {
			end = group.End()
		}
	}
	return end
}

// listsAs reports whether the go command sees no difference between two contents of a file.
func (s *source) listsAs(other *source) bool {
	return len(s.syntaxFaults) == 0 && len(other.syntaxFaults) == 0 && s.header == other.header
}

// restOn takes an older content as the basis, if both declare the same.
func (s *source) restOn(basis *source) {
	if !s.listsAs(basis) {
		return
	}
	words, places := s.outline()
	wordsThen, placesThen := basis.outline()
	if !slices.Equal(words, wordsThen) {
		return
	}
	s.basis, s.inBasis = basis, make(map[token.Pos]token.Pos, len(places))
	for i, place := range places {
		s.inBasis[place] = placesThen[i]
	}
}

// outline returns the tokens outside the bodies of the file's functions, and their positions.
func (s *source) outline() (words []string, places []token.Pos) {
	var bodies []*ast.BlockStmt
	for _, decl := range s.syntax.Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok && fn.Body != nil {
			bodies = append(bodies, fn.Body)
		}
	}
	var tokens scanner.Scanner
	scanned := token.NewFileSet().AddFile("", -1, len(s.text))
	tokens.Init(scanned, []byte(s.text), nil, 0)
	for at, kind, word := tokens.Scan(); kind != token.EOF; at, kind, word = tokens.Scan() {
		place := s.lines.Pos(scanned.Offset(at))
		if len(bodies) > 0 && place >= bodies[0].Rbrace {
			bodies = bodies[1:]
		}
		if len(bodies) == 0 || place <= bodies[0].Lbrace {
			words, places = append(words, kind.String()+word), append(places, place)
		}
	}
	return words, places
}

// basisOf returns the position in the basis of a token outside the bodies.
func (s *source) basisOf(pos token.Pos) token.Pos {
	if s.inBasis == nil {
		return pos
	}
	return s.inBasis[pos]
}

func (s *source) line(pos token.Pos) int {
	if s.lines == nil || !pos.IsValid() {
		return 0
	}
	return s.lines.PositionFor(pos, false).Line
}

func (s *source) between(from, to token.Pos) string {
	start := s.lines.Offset(from)
	return s.text[start:max(start, s.lines.Offset(to))]
}
