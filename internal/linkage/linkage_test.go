// Package linkage tests what a program takes on by importing one of our packages.
package linkage

import (
	"os/exec"
	"path"
	"strings"
	"testing"
)

const module = "github.com/pith/pith/"

// light lists the packages that must link nothing heavy.
var light = []string{"", "schemas", "codec", "replay", "transport/client", "transport/middleware"}

// heavy maps import paths, and all below them, to what they bring.
var heavy = map[string]string{
	"github.com/pkoukk":               "a vocabulary",
	module + "codec/tokens":           "a vocabulary",
	"github.com/redis":                "Redis",
	"github.com/valkey-io":            "Redis",
	"github.com/modelcontextprotocol": "MCP",
	"go/types":                        "the Go type checker",
	"golang.org/x/tools":              "the Go type checker",
}

func dependencies(t *testing.T, pkg string) []string {
	t.Helper()
	var stderr strings.Builder
	list := exec.Command("go", "list", "-deps", path.Join(module, pkg))
	list.Stderr = &stderr
	out, err := list.Output()
	if err != nil {
		t.Fatalf("go list: %v\n%s", err, &stderr)
	}
	return strings.Fields(string(out))
}

func heavyImports(t *testing.T, pkg string) map[string]string {
	t.Helper()
	found := make(map[string]string)
	for _, path := range dependencies(t, pkg) {
		for prefix, what := range heavy {
			if strings.HasPrefix(path+"/", prefix+"/") {
				found[path] = what
			}
		}
	}
	return found
}

func TestLightPackagesLinkNothingHeavy(t *testing.T) {
	for _, pkg := range light {
		for path, what := range heavyImports(t, pkg) {
			t.Errorf("%s links %s through %s", pkg, what, path)
		}
	}
}

func TestTheFrontDoorLinksNoServerOrParserOfSources(t *testing.T) {
	for _, imported := range dependencies(t, "") {
		for _, prefix := range []string{"net/http", "go/parser", "runtime/cgo", "github.com/yuin", "github.com/tree-sitter", module + "graph"} {
			if strings.HasPrefix(imported+"/", prefix+"/") {
				t.Errorf("the root package links %s", imported)
			}
		}
	}
}

func TestAHeavyImportIsNoticed(t *testing.T) {
	if found := heavyImports(t, "bench"); found["github.com/pkoukk/tiktoken-go-loader/assets"] == "" {
		t.Errorf("bench counts tokens, but only %v was found", found)
	}
}
