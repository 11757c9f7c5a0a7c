package languages

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/graph/internal/store"
	"github.com/pith/pith/graph/languages/internal/outline"
	"github.com/pith/pith/graph/languages/internal/parse"
	"github.com/pith/pith/internal/input"
	"github.com/pith/pith/schemas"
)

const (
	maxFileBytes  = 2 << 20
	maxCacheBytes = 512 << 20
	// minifiedLine is the mean length of line from which JavaScript counts as minified.
	minifiedLine = 300
	// The cache is written again once more than one file in staleShare had to be parsed.
	staleShare = 20
)

// contentKey is the digest of a file's extension and text.
type contentKey = [sha256.Size]byte

// outlines are those of the last load, by content.
type outlines map[contentKey]*outline.Outline

// read returns each file with its outline, or with the reason why it has none.
func (known *outlines) read(ctx context.Context, in graph.Input) ([]*file, error) {
	cache := store.Store{Dir: filepath.Join(in.CacheDir, "languages"), MaxBytes: maxCacheBytes}
	// An entry is safe for any project, so its key need only keep most apart. It
	// leaves out the root, so that revisions and copies of a project share it.
	key := sha256.Sum256(fmt.Appendf(nil, "%q %q %q", store.ThisBuild(), in.Files[0].Name, in.Files[len(in.Files)-1].Name))
	if *known == nil && in.CacheDir != "" {
		if entry, ok := cache.Get(key); ok && gob.NewDecoder(bytes.NewReader(entry)).Decode(known) != nil {
			*known = nil
		}
	}

	files := make([]*file, len(in.Files))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, source := range in.Files {
		files[i] = &file{name: source.Name, syntax: syntaxOf(source.Name)}
		group.Go(func() error { return files[i].load(ctx, in, source, *known) })
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}

	current, parsed := outlines{}, 0
	for _, f := range files {
		if f.Outline != nil {
			if current[f.key] = f.Outline; (*known)[f.key] == nil {
				parsed++
			}
		}
	}
	if *known = current; in.CacheDir != "" && parsed*staleShare > len(current) {
		var entry bytes.Buffer
		if gob.NewEncoder(&entry).Encode(current) == nil {
			cache.Put(key, entry.Bytes())
		}
	}
	return files, nil
}

func (f *file) load(ctx context.Context, in graph.Input, source graph.File, known outlines) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if f.text, f.skipped = readText(in, source); f.skipped != "" || f.syntax == nil {
		return nil
	}
	f.language, f.key = f.syntax.language, sha256.Sum256([]byte(path.Ext(f.name)+"\x00"+f.text))
	if f.Outline = known[f.key]; f.Outline != nil {
		return nil
	}
	var err error
	f.Outline, err = outline.Read(ctx, f.syntax.query, f.language.dialect, f.text)
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		f.skipped = fmt.Sprintf("it takes more than %v to parse", parse.MaxTime)
		return nil
	}
	return err
}

// readText returns a file's text with LF line ends, or else why it is skipped.
func readText(in graph.Input, source graph.File) (text, skipped string) {
	if info, err := os.Stat(source.Path); err == nil && info.Size() > maxFileBytes {
		return "", fmt.Sprintf("it is larger than %d MiB", maxFileBytes>>20)
	}
	data, err := in.Read(source)
	if err == nil {
		data, err = input.Text(data)
	}
	if refusal, ok := errors.AsType[*schemas.Error](err); ok && refusal.Code == schemas.CodeNotUnicode {
		return "", "it is not text in UTF-8, or in UTF-16 with a byte order mark"
	} else if ok {
		return "", fmt.Sprintf("it cannot be read (%s)", refusal.Code)
	} else if err != nil {
		return "", "it cannot be read"
	}
	if bytes.IndexByte(data, 0) >= 0 && bytes.Count(data, []byte{0})*4 > len(data) {
		return "", "it is not text in UTF-8, or in UTF-16 with a byte order mark"
	}
	text = strings.ReplaceAll(strings.ReplaceAll(string(data), "\r\n", "\n"), "\r", "\n")
	if !source.IsNamed && isBundle(source.Name, text) {
		return "", "it is minified or compiled JavaScript"
	}
	return text, ""
}

func isBundle(name, text string) bool {
	if s := syntaxOf(name); s == nil || s.code != "javascript" {
		return false
	}
	trimmed := strings.TrimSpace(text)
	lastLine := trimmed[strings.LastIndexByte(trimmed, '\n')+1:]
	return strings.HasSuffix(name, ".min"+path.Ext(name)) ||
		len(text) > minifiedLine*(strings.Count(text, "\n")+1) ||
		strings.HasPrefix(lastLine, "//# sourceMappingURL=")
}
