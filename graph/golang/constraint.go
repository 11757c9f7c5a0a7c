package golang

import (
	"go/build"
	"go/build/constraint"
	"io"
	"path"
	"strings"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/graph/logic"
)

// contracts returns the condition under which a file is built, if there is one.
func (f *file) contracts(goarch string) []graph.Contract {
	condition := f.buildLine()
	words := strings.Split(strings.TrimSuffix(strings.Split(path.Base(f.name), ".")[0], "_test"), "_")[1:]
	// The file was selected, so an architecture in its name is the one being built.
	suffixes := 0
	if last := len(words) - 1; last >= 0 && isPlatformWord(words[last]) {
		suffixes = 1 + count(last > 0 && words[last] == goarch && isPlatformWord(words[last-1]))
	}
	for _, word := range words[len(words)-suffixes:] {
		if tag := (&constraint.TagExpr{Tag: word}); condition == nil || condition.String() != word {
			condition = both(condition, tag)
		}
	}
	if condition == nil {
		return nil
	}
	contract := graph.Contract{Kind: "build", Text: condition.String()}
	if canonical, err := logic.Canonicalize(formula(condition), logic.Options{}); err == nil {
		contract.Key = canonical.Key
	}
	return []graph.Contract{contract}
}

func (f *file) buildLine() (condition constraint.Expr) {
	for _, group := range f.syntax.Comments {
		if group.Pos() > f.syntax.Package {
			break
		}
		for _, comment := range group.List {
			parsed, err := constraint.Parse(comment.Text)
			switch {
			case err != nil:
			case constraint.IsGoBuild(comment.Text):
				return parsed
			case group != f.syntax.Doc:
				condition = both(condition, parsed)
			}
		}
	}
	return condition
}

func both(x, y constraint.Expr) constraint.Expr {
	if x == nil {
		return y
	}
	return &constraint.AndExpr{X: x, Y: y}
}

func formula(condition constraint.Expr) logic.Formula {
	switch c := condition.(type) {
	case *constraint.AndExpr:
		return logic.And(formula(c.X), formula(c.Y))
	case *constraint.OrExpr:
		return logic.Or(formula(c.X), formula(c.Y))
	case *constraint.NotExpr:
		return logic.Not(formula(c.X))
	}
	return logic.Atom(condition.String())
}

// isPlatformWord reports whether a word is a GOOS or a GOARCH. Package build
// keeps its lists to itself, but a context with no platform rejects just these as suffixes.
func isPlatformWord(word string) bool {
	nowhere := build.Context{OpenFile: openBlank}
	match, err := nowhere.MatchFile("", "x_"+word+".go")
	return !match && err == nil && word != "" && !strings.ContainsAny(word, "_.")
}

// openBlank lets [build.Context.MatchFile] judge a file by its name alone.
func openBlank(string) (io.ReadCloser, error) {
	return io.NopCloser(strings.NewReader("package p")), nil
}
