package golang

import (
	"cmp"
	"context"
	"go/build"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/graph/internal/walk"
	"github.com/pith/pith/schemas"
)

// query is what one run of the go command lists.
type query struct {
	tool  *toolchain
	input graph.Input
	dir   string
	// workspace is the go.work that applies, if any.
	workspace string
	// loose is set where dir is in no module, and is read as if it were one.
	loose bool
	// nested names the go.mod of a module that was only found inside a source. Its failure ends no load.
	nested   string
	patterns []string
	// trees are the folders that patterns search, and claimed maps the paths of their files to names.
	trees   []string
	claimed map[string]string
	// files are named on their own, without the rest of their packages.
	files []string
	// named are the patterns that are not paths.
	named []string
}

type planner struct {
	ctx   context.Context
	build graph.Build
	dir   string
	input graph.Input
	tools map[string]*toolchain

	// queries has those of nested modules last.
	queries []*query
	skipped []graph.Skip
	// failure is that of the first nested module that was left out.
	failure error
}

// plan sorts patterns by the module or workspace in which the go command must run.
func (p *Producer) plan(ctx context.Context, in graph.Input) (*planner, error) {
	if len(in.Sources) == 0 {
		return nil, schemas.Errorf(schemas.CodeUnknownSource, "no Go package or folder was named")
	}
	dir, _, err := walk.Locate(cmp.Or(p.Dir, "."))
	if err != nil {
		return nil, schemas.Errorf(schemas.CodeIO, "%v", err)
	}
	planned := &planner{ctx: ctx, build: p.Build, dir: dir, input: in, tools: map[string]*toolchain{}}
	for _, pattern := range in.Sources {
		if err := planned.add(pattern); err != nil {
			return nil, &PatternError{pattern, err}
		}
	}
	planned.queries = slices.DeleteFunc(planned.queries, func(q *query) bool { return len(q.patterns) == 0 })
	slices.SortStableFunc(planned.queries, func(a, b *query) int {
		return cmp.Or(strings.Count(a.nested, "/")-strings.Count(b.nested, "/"), strings.Compare(a.nested, b.nested))
	})
	return planned, nil
}

// leaveOut names a nested module that cannot be read, in words that do not depend on where it lies.
func (p *planner) leaveOut(manifest, dir string, err error) {
	cause := strings.NewReplacer(dir+string(filepath.Separator), "", dir, ".", p.input.Root, ".").Replace(causeOf(err))
	cause = elide(strings.Join(strings.Fields(cause), " "), 300)
	p.skipped = append(p.skipped, graph.Skip{Path: manifest, Reason: cause})
	if p.failure == nil {
		p.failure = schemas.Errorf(cmp.Or(schemas.CodeOf(err), schemas.CodeBadSource), "%s: %s", manifest, cause)
	}
}

func (p *planner) nothingFound(patterns []string) error {
	switch {
	case p.failure != nil:
		return p.failure
	case len(p.queries) == 0:
		return schemas.Errorf(schemas.CodeUnknownSource, "no Go package matches %q", patterns)
	}
	target := p.queries[0].tool.build
	return schemas.Errorf(schemas.CodeUnknownSource, "no Go package for %s/%s matches %q", target.GOOS, target.GOARCH, patterns)
}

func (p *planner) add(pattern string) error {
	if pattern == "" {
		return schemas.Errorf(schemas.CodeUnknownSource, "an empty pattern names no Go package")
	}
	path, isFolder, err := walk.Locate(pathOf(p.dir, pattern))
	isPath := filepath.IsAbs(pattern) || build.IsLocalImport(filepath.ToSlash(pattern))
	switch {
	case err == nil && isFolder:
		if found, err := p.addFolder(path); found || err != nil {
			return err
		}
		if isPath {
			return schemas.Errorf(schemas.CodeUnknownSource, "%q holds no Go files", pattern)
		}
	case err == nil && strings.HasSuffix(path, ".go"):
		return p.addFile(path)
	case err == nil && isPath:
		return schemas.Errorf(schemas.CodeUnknownSource, "%q is neither a folder nor a .go file", pattern)
	case isPath && !strings.Contains(strings.TrimSuffix(filepath.ToSlash(pattern), "/..."), "..."):
		return schemas.Errorf(schemas.CodeUnknownSource, "there is no file or folder %q", pattern)
	}
	if strings.HasPrefix(pattern, "-") || strings.ContainsAny(pattern, "=@\x00") {
		return schemas.Errorf(schemas.CodeUnknownSource, "%q is no file, folder or pattern of Go packages", pattern)
	}
	q, err := p.queryAt(cmp.Or(moduleRoot(p.dir), p.dir), false, "")
	if err != nil {
		return err
	}
	if isPath && !filepath.IsAbs(pattern) {
		pattern = filepath.Join(p.dir, pattern)
	}
	q.patterns, q.named = append(q.patterns, pattern), append(q.named, pattern)
	return nil
}

// addFolder adds the packages at and below a folder, each to the query of its module.
func (p *planner) addFolder(folder string) (found bool, err error) {
	own := moduleRoot(folder)
	modules := p.filesByModule(folder)
	for _, module := range slices.Sorted(maps.Keys(modules)) {
		tree, nested := folder, ""
		if module != own {
			tree, nested = module, walk.Relative(p.input.Root, filepath.Join(module, "go.mod"))
		}
		q, err := p.queryAt(cmp.Or(module, folder), module == "", nested)
		switch {
		case err == nil:
			p.addTree(q, cmp.Or(module, folder), tree, modules[module])
		case nested != "" && p.ctx.Err() == nil:
			p.leaveOut(nested, module, err)
		default:
			return false, err
		}
	}
	return len(modules) > 0, nil
}

// filesByModule sorts the Go files below a folder by the roots of their modules, with "" for none.
func (p *planner) filesByModule(folder string) map[string][]graph.File {
	modules := map[string][]graph.File{}
	rootOf := map[string]string{}
	for _, file := range p.input.Files {
		if !isBelow(file.Path, folder) || !isGoFile(filepath.Base(file.Path)) {
			continue
		}
		dir := filepath.Dir(file.Path)
		if _, isKnown := rootOf[dir]; !isKnown {
			rootOf[dir] = moduleRoot(dir)
		}
		modules[rootOf[dir]] = append(modules[rootOf[dir]], file)
	}
	return modules
}

// addTree lists a tree of a module by a wildcard, and by name the folders that no wildcard matches.
func (p *planner) addTree(q *query, module, tree string, files []graph.File) {
	q.trees, q.patterns = append(q.trees, tree), append(q.patterns, q.relative(tree)+"/...")
	ignoredBy := ignoreDirectives(module)
	seen := map[string]bool{}
	for _, file := range files {
		dir := filepath.Dir(file.Path)
		// What go.mod ignores is read if the source lies in it.
		if top := ignoredBy(dir); top != "" && ignoredBy(tree) == "" {
			p.skipped = append(p.skipped, graph.Skip{Path: walk.Relative(p.input.Root, top), Reason: "go.mod ignores it"})
			continue
		}
		q.claimed[file.Path] = file.Name
		if !seen[dir] && (ignoredBy(dir) != "" || !wildcardReaches(module, dir)) {
			q.patterns = append(q.patterns, q.relative(dir))
		}
		seen[dir] = true
	}
	for _, manifest := range []string{filepath.Join(module, "go.mod"), q.workspace} {
		at, isClaimed := slices.BinarySearchFunc(p.input.Files, manifest, func(file graph.File, path string) int {
			return strings.Compare(file.Path, path)
		})
		if isClaimed {
			q.claimed[manifest] = p.input.Files[at].Name
		}
	}
}

// wildcardReaches reports whether no link and no folder that the go command skips lies between a module and dir.
func wildcardReaches(module, dir string) bool {
	for ; isBelow(dir, module); dir = filepath.Dir(dir) {
		info, err := os.Lstat(dir)
		if err != nil || info.Mode()&fs.ModeSymlink != 0 || isSkipped(info.Name()) {
			return false
		}
	}
	return true
}

func (p *planner) addFile(file string) error {
	folder := filepath.Dir(file)
	root := moduleRoot(folder)
	q, err := p.queryAt(cmp.Or(root, folder), root == "", "")
	if err != nil {
		return err
	}
	if q.tool.selects(file) {
		q.patterns, q.files = append(q.patterns, q.relative(folder)), append(q.files, file)
		return nil
	}
	// A file that its package leaves out, such as a generator, is a package by itself.
	p.queries = append(p.queries, &query{
		tool: q.tool, input: q.input, dir: q.dir, workspace: q.workspace, loose: q.loose,
		patterns: []string{q.relative(file)}, files: []string{file}, claimed: map[string]string{},
	})
	return nil
}

func (q *query) relative(path string) string {
	relative, err := filepath.Rel(q.dir, path)
	switch {
	case err != nil:
		return path
	case relative == ".":
		return relative
	}
	return "./" + filepath.ToSlash(relative)
}

func (p *planner) queryAt(dir string, loose bool, nested string) (*query, error) {
	tool := p.tools[dir]
	if tool == nil {
		var err error
		if tool, err = findToolchain(p.ctx, dir, p.build); err != nil {
			return nil, err
		}
		p.tools[dir] = tool
	}
	workspace := tool.settings["GOWORK"]
	isOutsider := isFile(filepath.Join(dir, "go.mod")) && !slices.Contains(workspaceModules(workspace), dir)
	if workspace == "off" || loose || isOutsider {
		workspace = ""
	}
	if workspace != "" {
		if resolved, err := filepath.EvalSymlinks(filepath.Dir(workspace)); err == nil {
			dir = resolved
		}
	}
	for _, q := range p.queries {
		if q.dir == dir && q.loose == loose && q.workspace == workspace {
			q.nested = min(q.nested, nested)
			return q, nil
		}
	}
	q := &query{
		tool: tool, input: p.input, dir: dir, workspace: workspace, loose: loose, nested: nested,
		claimed: map[string]string{},
	}
	p.queries = append(p.queries, q)
	return q, nil
}

// wants reports whether a file of a package that a pattern matched was asked for.
func (q *query) wants(listed *packages.Package, file string) bool {
	if q.claimed[file] != "" || slices.Contains(q.files, file) {
		return true
	}
	dir := filepath.Dir(file)
	if slices.Contains(q.named, strings.TrimSuffix(listed.PkgPath, "_test")) {
		// To name an ignored package is to ask for it, as with a folder.
		return !q.ignores(file) || q.input.IsIgnored(dir, true)
	}
	isMatchedByPath := slices.ContainsFunc(q.files, func(named string) bool { return filepath.Dir(named) == dir }) ||
		slices.ContainsFunc(q.trees, func(tree string) bool { return isBelow(file, tree) })
	return !isMatchedByPath && !q.ignores(file)
}

// ignores reports whether a .gitignore lists a file. Installed packages are not the project's to list.
func (q *query) ignores(file string) bool {
	if isBelow(file, q.tool.stdDir()) || isBelow(file, q.tool.settings["GOMODCACHE"]) {
		return false
	}
	return !isBelow(file, filepath.Join(q.dir, "vendor")) && q.input.IsIgnored(file, false)
}

func isSkipped(name string) bool { return name == "testdata" || name[0] == '.' || name[0] == '_' }

func isGoFile(name string) bool { return strings.HasSuffix(name, ".go") && !isSkipped(name) }

func isBelow(path, dir string) bool { return dir != "" && path != dir && walk.Holds(dir, path) }

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}
