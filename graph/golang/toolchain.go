package golang

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"go/build"
	"go/types"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/schemas"
)

// settings are the go command's variables that can change what it lists.
var settings = []string{
	"GOOS", "GOARCH", "GOVERSION", "GOROOT", "GOWORK", "GOFLAGS", "GOMODCACHE", "GOEXPERIMENT", "GOFIPS140",
	"GO386", "GOAMD64", "GOARM", "GOARM64", "GOMIPS", "GOMIPS64", "GOPPC64", "GORISCV64", "GOWASM",
}

// toolchain is the go command as it runs in one folder.
type toolchain struct {
	build    graph.Build
	settings map[string]string
	// flags are what is kept of GOFLAGS.
	flags []string
}

func findToolchain(ctx context.Context, dir string, want graph.Build) (*toolchain, error) {
	cmd := exec.CommandContext(ctx, "go", append([]string{"env", "-json"}, settings...)...)
	cmd.Dir, cmd.Env = dir, environment(want)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	t := &toolchain{}
	if err == nil {
		err = json.Unmarshal(out, &t.settings)
	}
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case errors.Is(err, exec.ErrNotFound):
		return nil, schemas.Errorf(schemas.CodeBadSource, "reading Go code needs the go command, which is not in PATH")
	case err != nil:
		return nil, schemas.Errorf(schemas.CodeBadSource, "the go command failed: %s", cmp.Or(strings.TrimSpace(stderr.String()), err.Error()))
	}
	t.build = graph.Build{GOOS: t.settings["GOOS"], GOARCH: t.settings["GOARCH"], Go: t.settings["GOVERSION"]}
	if types.SizesFor("gc", t.build.GOARCH) == nil || !isPlatformWord(t.build.GOOS) || types.SizesFor("gc", t.build.GOOS) != nil {
		return nil, schemas.Errorf(schemas.CodeBadSource, "Go has no platform %s/%s", t.build.GOOS, t.build.GOARCH)
	}
	tags := t.takeFlags()
	t.build.Tags, err = canonicalTags(cmp.Or(want.Tags, tags))
	return t, err
}

// takeFlags keeps those of GOFLAGS that choose modules, and returns its tags.
func (t *toolchain) takeFlags() (tags string) {
	t.flags = []string{"-buildvcs=false"}
	for flag := range strings.FieldsSeq(t.settings["GOFLAGS"]) {
		switch name, value, _ := strings.Cut(strings.TrimLeft(strings.Trim(flag, `"'`), "-"), "="); {
		case name == "tags":
			tags = value
		case name == "mod" && value == "mod":
			// This would let the go command rewrite go.mod.
			t.flags = append(t.flags, "-mod=readonly")
		case name == "mod", name == "modfile", name == "modcacherw":
			t.flags = append(t.flags, flag)
		}
	}
	return tags
}

func canonicalTags(list string) (string, error) {
	tags := strings.FieldsFunc(list, func(r rune) bool { return r == ',' || r == ' ' })
	for _, tag := range tags {
		if strings.ContainsFunc(tag, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '.' }) {
			return "", schemas.Errorf(schemas.CodeBadSource, "%q is not a build tag", tag)
		}
	}
	slices.Sort(tags)
	return strings.Join(slices.Compact(tags), ","), nil
}

func environment(target graph.Build) []string {
	env := append(os.Environ(), "GO111MODULE=on", "GOPACKAGESDRIVER=off",
		// The graph must not depend on whether a C compiler is installed. None is run.
		"CGO_ENABLED=1",
		// The go command's index of imports trusts sizes and times.
		"GODEBUG=goindex=0")
	if target.GOOS != "" {
		env = append(env, "GOOS="+target.GOOS)
	}
	if target.GOARCH != "" {
		env = append(env, "GOARCH="+target.GOARCH)
	}
	return env
}

func (t *toolchain) stdDir() string { return filepath.Join(t.settings["GOROOT"], "src") }

// selects reports whether a file's name and constraints let it into its package.
func (t *toolchain) selects(file string) bool {
	target := build.Default
	target.GOOS, target.GOARCH, target.CgoEnabled = t.build.GOOS, t.build.GOARCH, true
	target.BuildTags = strings.Split(t.build.Tags, ",")
	match, err := target.MatchFile(filepath.Split(file))
	return match || err != nil
}
