package commits

import (
	"context"
	"os/exec"
	"regexp"
	"strconv"
	"strings"

	"github.com/pith/pith/schemas"
)

// repository is the top folder of a working tree.
type repository string

func openRepository(ctx context.Context, dir string) (repository, error) {
	top, err := repository(dir).git(ctx, "rev-parse", "--show-toplevel")
	return repository(strings.TrimSuffix(top, "\n")), err
}

func (r repository) git(ctx context.Context, args ...string) (string, error) {
	var complaint strings.Builder
	command := exec.CommandContext(ctx, "git", append([]string{"--literal-pathspecs", "-C", string(r)}, args...)...)
	command.Stderr = &complaint
	out, err := command.Output()
	if err != nil {
		return "", schemas.Errorf(schemas.CodeBadSource, "git %s: %v: %.300q", args[0], err, strings.TrimSpace(complaint.String()))
	}
	return string(out), nil
}

type commit struct {
	hash, parent, goal string
	// edited are the files that it modified.
	edited []string
}

// log returns the newest commits that have one parent and modify a file.
func (r repository) log(ctx context.Context, most int) (commits []commit, err error) {
	// With -z no part holds a NUL, and no name is empty, so an empty part starts a commit.
	out, err := r.git(ctx, "log", "-z", "--min-parents=1", "--max-parents=1", "--no-show-signature", "--no-renames",
		"--diff-filter=M", "--name-only", "--format=%x00%H %P %B", "--max-count="+strconv.Itoa(most), "HEAD", "--")
	for record := range strings.SplitSeq("\x00"+out, "\x00\x00") {
		parts := strings.Split(strings.TrimSuffix(record, "\x00"), "\x00")
		if head := strings.SplitN(parts[0], " ", 3); len(head) == 3 && len(parts) > 1 {
			parts[1] = strings.TrimPrefix(parts[1], "\n")
			commits = append(commits, commit{head[0], head[1], goalOf(head[2]), parts[1:]})
		}
	}
	return commits, err
}

var (
	trailer   = regexp.MustCompile(`(?im)^[ \t]*(?:[\w-]+-by:|(?:fixes|closes|resolves|refs?):? *(?:#|http)|---).*$`)
	reference = regexp.MustCompile(`https?://\S+|\(?#\d+\)?`)
)

// goalOf returns the first words of a message, less what a person with a task would not type: trailers and links.
func goalOf(message string) string {
	const mostWords = 80
	words := strings.Fields(reference.ReplaceAllString(trailer.ReplaceAllString(message, ""), " "))
	return strings.Join(words[:min(len(words), mostWords)], " ")
}

// diff is the commit's patch as git prints it by default, whatever the user has configured.
func (r repository) diff(ctx context.Context, c commit, context string, files ...string) (string, error) {
	args := []string{"diff", "--no-color", "--no-ext-diff", "--no-textconv", "--diff-algorithm=myers",
		"--inter-hunk-context=0", context, c.parent, c.hash, "--"}
	return r.git(ctx, append(args, files...)...)
}

// span is the lines from first to last.
type span struct{ first, last int }

var hunkHeader = regexp.MustCompile(`(?m)^@@ -(\d+)(?:,(\d+))?`)

// hunks returns the lines of the parent's file that a commit touched, with two lines of context.
func (r repository) hunks(ctx context.Context, c commit, file string) (spans []span, err error) {
	patch, err := r.diff(ctx, c, "-U2", file)
	for _, header := range hunkHeader.FindAllStringSubmatch(patch, -1) {
		first, _ := strconv.Atoi(header[1])
		size, err := strconv.Atoi(header[2])
		if err != nil {
			size = 1
		}
		spans = append(spans, span{first, first + size - 1})
	}
	return spans, err
}
