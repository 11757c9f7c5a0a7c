package golang

import (
	"context"
	"go/version"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/tools/go/packages"

	"github.com/pith/pith/schemas"
)

// looseModule is the import path of a folder that is in no module.
const looseModule = "local"

// listing is the go command's answer to a query. A package may be in it several
// times: as it is, with its tests, and as rebuilt for the tests of a package that it imports.
type listing struct {
	roots []*packages.Package
	// all has every package after those that it imports.
	all []*packages.Package
}

func (q *query) list(ctx context.Context) (*listing, error) {
	scratch, err := os.MkdirTemp("", "pith-")
	if err != nil {
		return nil, schemas.Errorf(schemas.CodeIO, "%v", err)
	}
	defer os.RemoveAll(scratch)
	workspace, err := q.copyWorkspace(scratch)
	if err != nil {
		return nil, schemas.Errorf(schemas.CodeIO, "%v", err)
	}
	config := &packages.Config{
		Context:    ctx,
		Mode:       packages.NeedName | packages.NeedFiles | packages.NeedImports | packages.NeedDeps | packages.NeedModule | packages.NeedForTest,
		Tests:      true,
		Dir:        q.dir,
		Env:        append(environment(q.tool.build), "GOWORK="+workspace, "GOFLAGS="+strings.Join(q.tool.flags, " ")),
		BuildFlags: []string{"-tags=" + q.tool.build.Tags},
	}
	if q.loose {
		text := "module " + looseModule + "\n"
		if known := language(q.tool.build.Go); known != "" {
			// Code without a module asks for no language that this program cannot read.
			known = slices.MinFunc([]string{known, q.tool.ownLanguage}, version.Compare)
			text += "go " + strings.TrimPrefix(known, "go") + "\n"
		}
		// The go command would ignore this go.mod if the folder were its temporary one.
		config.Env = append(config.Env, "TMPDIR="+scratch, "TMP="+scratch)
		// Nor does it take an overlay in its module cache. A loose folder needs no module from there, unless Go itself is one.
		if cache := resolve(q.dir, q.tool.settings["GOMODCACHE"]); isBelow(q.dir, cache) && !isBelow(resolve(q.dir, q.tool.stdDir()), cache) {
			config.Env = append(config.Env, "GOMODCACHE="+filepath.Join(scratch, "modules"))
		}
		config.Overlay = map[string][]byte{filepath.Join(q.dir, "go.mod"): []byte(text)}
	}
	roots, err := packages.Load(config, q.patterns...)
	if err != nil {
		_, cause, found := strings.Cut(err.Error(), "stderr: ")
		if !found {
			cause = err.Error()
		}
		return nil, schemas.Errorf(schemas.CodeBadSource, "the go command cannot list %q: %s", q.patterns, strings.TrimSpace(cause))
	}
	l := &listing{}
	for _, root := range roots {
		switch {
		case isTestMain(root):
		case slices.ContainsFunc(root.GoFiles, func(file string) bool { return q.wants(root, file) }):
			l.roots = append(l.roots, root)
		case len(root.GoFiles) == 0 && len(root.Errors) > 0 && slices.Contains(q.named, root.ID):
			cause := strings.Join(strings.Fields(root.Errors[0].Msg), " ")
			err := schemas.Errorf(schemas.CodeUnknownSource, "%q is no file, folder or Go package: %s", root.ID, cause)
			return nil, &PatternError{root.ID, err}
		}
	}
	slices.SortFunc(l.roots, func(a, b *packages.Package) int { return strings.Compare(a.ID, b.ID) })
	l.all = slices.Collect(packages.Postorder(l.roots))
	return l, nil
}

// isTestMain recognises the program that the go command generates to run tests.
func isTestMain(p *packages.Package) bool {
	return p.Name == "main" && strings.HasSuffix(p.ID, ".test") &&
		!slices.ContainsFunc(p.GoFiles, func(file string) bool { return strings.HasSuffix(file, ".go") })
}

// copyWorkspace returns the value for GOWORK. The go command adds to
// go.work.sum even when it only lists, so it gets a copy of the workspace's files.
func (q *query) copyWorkspace(scratch string) (string, error) {
	if q.workspace == "" {
		return "off", nil
	}
	home, work := filepath.Dir(q.workspace), readWorkspace(q.workspace)
	if work == nil || isFile(filepath.Join(home, "vendor", "modules.txt")) {
		return q.workspace, nil
	}
	for _, use := range work.Use {
		use.Syntax.Token[len(use.Syntax.Token)-1] = modfile.AutoQuote(resolve(home, use.Path))
	}
	for _, replace := range work.Replace {
		if replace.New.Version == "" {
			replace.Syntax.Token[len(replace.Syntax.Token)-1] = modfile.AutoQuote(resolve(home, replace.New.Path))
		}
	}
	path := filepath.Join(scratch, "go.work")
	if sums, err := os.ReadFile(q.workspace + ".sum"); err == nil {
		if err := os.WriteFile(path+".sum", sums, 0o600); err != nil {
			return "", err
		}
	}
	return path, os.WriteFile(path, modfile.Format(work.Syntax), 0o600)
}
