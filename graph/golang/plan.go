package golang

import (
	"cmp"
	"context"
	"go/build"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/schemas"
)

// query is what one run of the go command lists.
type query struct {
	tool *toolchain
	dir  string
	// workspace is the go.work that applies, if any.
	workspace string
	// loose is set where dir is in no module, and is read as if it were one.
	loose    bool
	patterns []string
	// trees are the folders that patterns search.
	trees []string
	// files are named on their own, without the rest of their packages.
	files []string
	// named are the patterns that are not paths.
	named []string
}

type planner struct {
	ctx     context.Context
	build   graph.Build
	dir     string
	tools   map[string]*toolchain
	queries []*query
}

// plan sorts patterns by the module or workspace in which the go command must run.
func plan(ctx context.Context, patterns []string, opts Options) ([]*query, error) {
	if len(patterns) == 0 {
		return nil, schemas.Errorf(schemas.CodeUnknownSource, "no Go package or folder was named")
	}
	dir, err := filepath.Abs(opts.Dir)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return nil, schemas.Errorf(schemas.CodeIO, "%v", err)
	}
	p := planner{ctx: ctx, build: opts.Build, dir: dir, tools: map[string]*toolchain{}}
	for _, pattern := range patterns {
		if err := p.add(pattern); err != nil {
			return nil, &PatternError{pattern, err}
		}
	}
	return p.queries, nil
}

func (p *planner) add(pattern string) error {
	if pattern == "" {
		return schemas.Errorf(schemas.CodeUnknownSource, "an empty pattern names no Go package")
	}
	path := strings.TrimSuffix(filepath.ToSlash(pattern), "/...")
	if !filepath.IsAbs(path) {
		path = filepath.Join(p.dir, path)
	}
	path, _ = filepath.EvalSymlinks(path)
	info, err := os.Stat(path)
	isPath := filepath.IsAbs(pattern) || build.IsLocalImport(filepath.ToSlash(pattern))
	switch {
	case err == nil && info.IsDir():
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
	q, err := p.queryAt(cmp.Or(moduleRoot(p.dir), p.dir), false)
	if err != nil {
		return err
	}
	if isPath && !filepath.IsAbs(pattern) {
		pattern = filepath.Join(p.dir, pattern)
	}
	q.patterns, q.named = append(q.patterns, pattern), append(q.named, pattern)
	return nil
}

// addFolder adds the packages at and below a folder. Inside a module, a module
// further down counts only if the workspace uses it, as with the go command.
func (p *planner) addFolder(folder string) (found bool, err error) {
	root := moduleRoot(folder)
	hasFiles, modules := survey(folder)
	var outer *query
	if hasFiles || root != "" {
		if outer, err = p.queryAt(cmp.Or(root, folder), root == ""); err != nil {
			return false, err
		}
		if found = hasFiles; found {
			outer.addTree(folder)
		}
	}
	for _, module := range modules {
		if root == "" || slices.Contains(workspaceModules(outer.workspace), module) {
			inner, err := p.addFolder(module)
			if err != nil {
				return false, err
			}
			found = found || inner
		}
	}
	return found, nil
}

func (q *query) addTree(folder string) {
	q.trees = append(q.trees, folder)
	if folder == q.dir || !isSkipped(filepath.Base(folder)) {
		q.patterns = append(q.patterns, q.relative(folder)+"/...")
		return
	}
	// A wildcard never matches in such a folder, even if it starts there.
	q.patterns = append(q.patterns, q.relative(folder))
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if below := filepath.Join(folder, entry.Name()); entry.IsDir() && !isFile(filepath.Join(below, "go.mod")) {
			q.patterns = append(q.patterns, q.relative(below)+"/...")
		}
	}
}

func (p *planner) addFile(file string) error {
	folder := filepath.Dir(file)
	root := moduleRoot(folder)
	q, err := p.queryAt(cmp.Or(root, folder), root == "")
	if err != nil {
		return err
	}
	if q.tool.selects(file) {
		q.patterns, q.files = append(q.patterns, q.relative(folder)), append(q.files, file)
		return nil
	}
	// A file that its package leaves out, such as a generator, is a package by itself.
	p.queries = append(p.queries, &query{
		tool: q.tool, dir: q.dir, workspace: q.workspace, loose: q.loose,
		patterns: []string{q.relative(file)}, files: []string{file},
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

func (p *planner) queryAt(dir string, loose bool) (*query, error) {
	tool := p.tools[dir]
	if tool == nil {
		var err error
		if tool, err = findToolchain(p.ctx, dir, p.build); err != nil {
			return nil, err
		}
		p.tools[dir] = tool
	}
	workspace := tool.settings["GOWORK"]
	if workspace == "off" || loose || isFile(filepath.Join(dir, "go.mod")) && !slices.Contains(workspaceModules(workspace), dir) {
		workspace = ""
	}
	if workspace != "" {
		if resolved, err := filepath.EvalSymlinks(filepath.Dir(workspace)); err == nil {
			dir = resolved
		}
	}
	for _, q := range p.queries {
		if q.dir == dir && q.loose == loose && q.workspace == workspace {
			return q, nil
		}
	}
	q := &query{tool: tool, dir: dir, workspace: workspace, loose: loose}
	p.queries = append(p.queries, q)
	return q, nil
}

// wants reports whether a file of a listed package was asked for.
func (q *query) wants(file string) bool {
	beside := func(named string) bool { return filepath.Dir(named) == filepath.Dir(file) }
	return slices.Contains(q.files, file) || !slices.ContainsFunc(q.files, beside) ||
		slices.ContainsFunc(q.trees, func(tree string) bool { return isBelow(file, tree) })
}

// survey reports whether a tree has Go files outside the modules further down, and lists those modules.
func survey(tree string) (hasFiles bool, modules []string) {
	_ = filepath.WalkDir(tree, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || path == tree:
		case !entry.IsDir():
			hasFiles = hasFiles || isGoFile(entry.Name())
		case isSkipped(entry.Name()) || entry.Name() == "vendor" || entry.Name() == "node_modules":
			return fs.SkipDir
		case isFile(filepath.Join(path, "go.mod")):
			modules = append(modules, path)
			return fs.SkipDir
		}
		return nil //nolint:nilerr // The go command skips what it cannot read, too.
	})
	return hasFiles, modules
}

func moduleRoot(dir string) string {
	for ; ; dir = filepath.Dir(dir) {
		// The go command ignores a go.mod that lies in the temporary folder itself.
		if isFile(filepath.Join(dir, "go.mod")) && dir != filepath.Clean(os.TempDir()) {
			return dir
		}
		if dir == filepath.Dir(dir) {
			return ""
		}
	}
}

func readWorkspace(path string) *modfile.WorkFile {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil
	}
	work, _ := modfile.ParseWork(path, data, nil)
	return work
}

func workspaceModules(path string) (dirs []string) {
	if work := readWorkspace(path); work != nil {
		for _, use := range work.Use {
			dirs = append(dirs, resolve(filepath.Dir(path), use.Path))
		}
	}
	return dirs
}

func resolve(dir, path string) string {
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	resolved, _ := filepath.EvalSymlinks(path)
	return cmp.Or(resolved, path)
}

func isSkipped(name string) bool { return name == "testdata" || name[0] == '.' || name[0] == '_' }

func isGoFile(name string) bool { return strings.HasSuffix(name, ".go") && !isSkipped(name) }

func isBelow(path, dir string) bool {
	return strings.HasPrefix(path, strings.TrimSuffix(dir, string(filepath.Separator))+string(filepath.Separator))
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}
