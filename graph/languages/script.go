package languages

import (
	_ "embed"
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/pith/pith/graph/languages/internal/outline"
	"github.com/pith/pith/graph/languages/internal/parse"
)

var (
	//go:embed queries/typescript.scm
	typeScriptPatterns string
	//go:embed queries/jsx.scm
	jsxPatterns string

	typeScriptQuery = parse.NewQuery(parse.TypeScript, typeScriptPatterns)
	tsxQuery        = parse.NewQuery(parse.TSX, typeScriptPatterns, jsxPatterns)
)

// script is TypeScript and JavaScript, which import each other.
var script = &language{
	dialect:     outline.Dialect{Loose: true},
	constructor: "constructor",
	wholeExport: "exports",
	locate:      locateScript,
	outside: func(source string) string {
		if name, _ := splitPackage(source); name != "" && !strings.ContainsAny(name[:1], "./~#") {
			return "npm:" + strings.TrimPrefix(name, "node:")
		}
		return ""
	},
	isTest: func(name string) bool {
		stem := strings.TrimSuffix(path.Base(name), path.Ext(name))
		return slices.Contains([]string{".test", ".spec", ".test-d", ".bench", ".cy"}, path.Ext(stem)) || stem == "test" ||
			strings.HasSuffix(stem, "_test") || inFolder(name, "test", "tests", "test-d", "__tests__", "__mocks__", "e2e")
	},
	ambient: func(_ *project, from *file, name string) []*symbol {
		if name == "exports" {
			return from.module().alone
		}
		return nil
	},
	// An import from CommonJS takes its names from module.exports, and that itself as the default.
	implicit: func(p *project, module *symbol, name string) []*symbol {
		if name == "exports" {
			return nil
		}
		whole := p.ownMembers(module, "exports")
		if name == "default" {
			return whole
		}
		if len(whole) == 1 && whole[0].Kind != outline.Module {
			if found := p.memberOf(whole, name, module.file, &outline.Expression{}); !found.isIndirect {
				return found.symbols
			}
		}
		return nil
	},
}

// splitPackage parts "@scope/name/inner" into "@scope/name" and "inner".
func splitPackage(source string) (name, inner string) {
	name, inner, _ = strings.Cut(source, "/")
	if strings.HasPrefix(name, "@") && len(name) > 1 {
		second, rest, _ := strings.Cut(inner, "/")
		return name + "/" + second, rest
	}
	return name, inner
}

// locateScript tries a relative path, the paths of the nearest tsconfig.json, and the project's own packages.
func locateScript(p *project, from *file, _ int32, source string) *symbol {
	if strings.HasPrefix(source, ".") {
		return p.scriptModule(path.Join(path.Dir(from.name), source))
	}
	for _, target := range p.configuredPaths(from, source) {
		if module := p.scriptModule(target); module != nil {
			return module
		}
	}
	name, inner := splitPackage(source)
	folder, ok := p.packages[sharedKey{"npm", name}]
	if !ok {
		return nil
	}
	// What a package.json exports is mostly built from one of these.
	for _, sources := range []string{"src", "source", ".", "lib"} {
		if module := p.scriptModule(path.Join(folder, sources, inner)); module != nil {
			return module
		}
	}
	return nil
}

var scriptExtensions = []string{".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs", ".d.ts"}

// scriptModule returns the file for a path that may lack its extension, have that of its output, or name a folder.
func (p *project) scriptModule(name string) *symbol {
	if f := p.byName[name]; f != nil {
		return f.module()
	}
	stems := []string{name, path.Join(name, "index")}
	if slices.Contains(scriptExtensions, path.Ext(name)) {
		stems = append(stems, strings.TrimSuffix(name, path.Ext(name)))
	}
	for _, stem := range stems {
		for _, extension := range scriptExtensions {
			if module := p.moduleIn(stem + extension); module != nil {
				return module
			}
		}
	}
	return nil
}

type tsConfig struct {
	// Extends is a name or a list of names.
	Extends         json.RawMessage
	References      []struct{ Path string }
	CompilerOptions struct {
		BaseURL *string
		Paths   map[string][]string
	}
}

func readTSConfig(p *project, f *file) error {
	plain, err := hujson.Standardize([]byte(f.text + "\n"))
	if err != nil {
		return err
	}
	p.configs[f.name] = &tsConfig{}
	return json.Unmarshal(plain, p.configs[f.name])
}

func readPackageJSON(p *project, f *file) error {
	var manifest struct{ Name string }
	err := json.Unmarshal([]byte(f.text), &manifest)
	p.addPackage(sharedKey{"npm", manifest.Name}, path.Dir(f.name))
	return err
}

// configuredPaths returns where the nearest configuration, and those that it extends or refers to, send a source.
func (p *project) configuredPaths(from *file, source string) (targets []string) {
	const maxConfigs = 16
	var todo []string
	for folder := range foldersAbove(from.name) {
		for _, base := range []string{"tsconfig.json", "jsconfig.json"} {
			if name := path.Join(folder, base); todo == nil && p.configs[name] != nil {
				todo = []string{name}
			}
		}
	}
	for i := 0; i < min(len(todo), maxConfigs); i++ {
		config := p.configs[todo[i]]
		if config == nil {
			continue
		}
		targets = append(targets, config.targets(path.Dir(todo[i]), source)...)
		for _, other := range config.others() {
			todo = append(todo, path.Join(todo[i], "..", strings.TrimSuffix(other, ".json")+".json"))
		}
	}
	return targets
}

func (c *tsConfig) others() (names []string) {
	if json.Unmarshal(c.Extends, &names) != nil {
		names = []string{""}
		_ = json.Unmarshal(c.Extends, &names[0])
	}
	for _, reference := range c.References {
		names = append(names, reference.Path)
	}
	return names
}

func (c *tsConfig) targets(folder, source string) (targets []string) {
	options := c.CompilerOptions
	if options.BaseURL != nil {
		folder = path.Join(folder, *options.BaseURL)
	}
	// In this order a longer prefix comes first, since * is below letters and slashes.
	for _, pattern := range slices.Backward(slices.Sorted(maps.Keys(options.Paths))) {
		prefix, suffix, hasStar := strings.Cut(pattern, "*")
		rest, hasPrefix := strings.CutPrefix(source, prefix)
		star, hasSuffix := strings.CutSuffix(rest, suffix)
		if hasPrefix && hasSuffix && (hasStar || star == "") {
			for _, target := range options.Paths[pattern] {
				targets = append(targets, path.Join(folder, strings.Replace(target, "*", star, 1)))
			}
		}
	}
	if options.BaseURL != nil {
		targets = append(targets, path.Join(folder, source))
	}
	return targets
}
