package golang

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"go/build"
	"go/types"
	"go/version"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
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
	// ownLanguage is the newest version of Go that this program's type checker knows.
	ownLanguage string
}

// ErrNoGo is the refusal on a machine without Go.
var ErrNoGo = schemas.Errorf(schemas.CodeBadSource, "reading Go code needs the go command, which is not in PATH")

func findToolchain(ctx context.Context, dir string, want graph.Build) (*toolchain, error) {
	cmd := exec.CommandContext(ctx, "go", append([]string{"env", "-json"}, settings...)...)
	cmd.Dir, cmd.Env = dir, environment(want)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	t := &toolchain{ownLanguage: build.Default.ReleaseTags[len(build.Default.ReleaseTags)-1]}
	if err == nil {
		err = json.Unmarshal(out, &t.settings)
	}
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case errors.Is(err, exec.ErrNotFound):
		return nil, ErrNoGo
	case err != nil:
		cause := cmp.Or(strings.Join(strings.Fields(stderr.String()), " "), err.Error())
		return nil, schemas.Errorf(schemas.CodeBadSource, "the go command failed: %s%s", cause, toolchainHint(ctx, dir))
	}
	t.build = graph.Build{GOOS: t.settings["GOOS"], GOARCH: t.settings["GOARCH"], Go: t.settings["GOVERSION"]}
	if types.SizesFor("gc", t.build.GOARCH) == nil || !isPlatformWord(t.build.GOOS) || types.SizesFor("gc", t.build.GOOS) != nil {
		return nil, schemas.Errorf(schemas.CodeBadSource, "Go has no platform %s/%s", t.build.GOOS, t.build.GOARCH)
	}
	tags, implied := t.takeFlags()
	t.build.Tags, err = canonicalTags(cmp.Or(want.Tags, tags) + implied)
	return t, err
}

// toolchainHint explains a failure that the installed toolchain does not share.
func toolchainHint(ctx context.Context, dir string) string {
	cmd := exec.CommandContext(ctx, "go", "env", "GOVERSION")
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "GOTOOLCHAIN=local")
	installed, err := cmd.Output()
	module := readModule(dir)
	switch {
	case err != nil || module.Go == nil && module.Toolchain == nil:
		return ""
	case module.Go != nil && version.Compare("go"+module.Go.Version, string(bytes.TrimSpace(installed))) > 0:
		return "; go.mod needs go" + module.Go.Version + ", so install that: GOTOOLCHAIN=local will not do"
	case module.Toolchain != nil:
		return fmt.Sprintf("; go.mod asks for the toolchain %s, so install it, or set GOTOOLCHAIN=local to use %s",
			module.Toolchain.Name, bytes.TrimSpace(installed))
	}
	return ""
}

// language returns go1.26 for go1.26.8, and "" for a version under development.
func language(release string) string {
	release, _, _ = strings.Cut(release, " ")
	return version.Lang(release)
}

// flagWord is a flag in GOFLAGS, where quotes around a whole flag protect its spaces.
var flagWord = regexp.MustCompile(`"[^"]*"|'[^']*'|\S+`)

// takeFlags keeps those of GOFLAGS that choose modules. It returns
// its tags, and after a comma each those that other flags imply.
func (t *toolchain) takeFlags() (tags, implied string) {
	t.flags = []string{"-buildvcs=false"}
	for _, flag := range flagWord.FindAllString(t.settings["GOFLAGS"], -1) {
		switch name, value, _ := strings.Cut(strings.TrimLeft(strings.Trim(flag, `"'`), "-"), "="); {
		case name == "tags":
			tags = strings.Trim(value, `"'`)
		case name == "race", name == "msan", name == "asan":
			if isOn, _ := strconv.ParseBool(cmp.Or(value, "true")); isOn {
				implied += "," + name
			}
		case name == "mod" && value == "mod":
			// This would let the go command rewrite go.mod.
			t.flags = append(t.flags, "-mod=readonly")
		case name == "mod", name == "modfile", name == "modcacherw":
			t.flags = append(t.flags, flag)
		}
	}
	return tags, implied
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
