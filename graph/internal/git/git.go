// Package git asks the git command about a repository. It changes nothing in one.
package git

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/pith/pith/schemas"
)

// Repository is the absolute path of the top of a working tree.
type Repository string

// Around returns the repository that holds an absolute path, or "".
func Around(path string) Repository {
	for ; ; path = filepath.Dir(path) {
		if _, err := os.Lstat(filepath.Join(path, ".git")); err == nil {
			return Repository(path)
		}
		if path == filepath.Dir(path) {
			return ""
		}
	}
}

// redirections are set for git's hooks, and would point the command at another repository.
var redirections = []string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX"}

func (r Repository) command(ctx context.Context, args ...string) *exec.Cmd {
	// A file system monitor is a program that the repository's settings name.
	args = append([]string{"--no-optional-locks", "-c", "core.fsmonitor=false"}, args...)
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir = string(r)
	cmd.Env = slices.DeleteFunc(cmd.Environ(), func(setting string) bool {
		name, _, _ := strings.Cut(setting, "=")
		return slices.Contains(redirections, name)
	})
	return cmd
}

func (r Repository) run(ctx context.Context, stdin string, args ...string) (string, error) {
	cmd := r.command(ctx, args...)
	var stderr bytes.Buffer
	cmd.Stdin, cmd.Stderr = strings.NewReader(stdin), &stderr
	out, err := cmd.Output()
	switch {
	case ctx.Err() != nil:
		return "", ctx.Err()
	case errors.Is(err, exec.ErrNotFound):
		return "", schemas.Errorf(schemas.CodeBadSource, "reading a revision needs the git command, which is not in PATH")
	case err != nil:
		cause := strings.Join(strings.Fields(stderr.String()), " ")
		return "", schemas.Errorf(schemas.CodeBadSource, "git failed: %s", cmp.Or(cause, err.Error()))
	}
	return string(out), nil
}

// list runs a command whose output is records that end in a zero byte.
func (r Repository) list(ctx context.Context, args ...string) ([]string, error) {
	out, err := r.run(ctx, "", args...)
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 }), err
}

// Tracked returns the names of the files in the index.
func (r Repository) Tracked(ctx context.Context) ([]string, error) {
	return r.list(ctx, "ls-files", "-z", "--cached")
}

// IgnoredGo returns the names of the Go files that git ignores.
func (r Repository) IgnoredGo(ctx context.Context) ([]string, error) {
	return r.list(ctx, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--", "*.go")
}

// UsersIgnoreFile returns the path of the file that lists what the user ignores in all repositories.
func (r Repository) UsersIgnoreFile(ctx context.Context) (string, error) {
	usual := filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), "~/.config"), "git", "ignore")
	out, err := r.run(ctx, "", "config", "--type=path", "--default", filepath.ToSlash(usual), "--get", "core.excludesFile")
	return strings.TrimSuffix(out, "\n"), err
}

// Tree returns the object name of a revision's tree. The revision
// goes to git on its standard input, so it cannot act as an option.
func (r Repository) Tree(ctx context.Context, revision string) (string, error) {
	if revision == "" || strings.Contains(revision, ":") || strings.ContainsFunc(revision, unicode.IsControl) {
		return "", schemas.Errorf(schemas.CodeUnknownSource, "%.80q is no revision; give a branch, a tag or a commit", revision)
	}
	// Going through the commit keeps a caller from naming just any folder by its hash.
	out, err := r.run(ctx, revision+"^{commit}^{tree}\n", "cat-file", "--batch-check=%(objectname) %(objecttype)")
	if err != nil {
		return "", err
	}
	tree, isTree := strings.CutSuffix(out, " tree\n")
	if !isTree {
		return "", schemas.Errorf(schemas.CodeUnknownSource, "the repository has no revision %.80q", revision)
	}
	return tree, nil
}
