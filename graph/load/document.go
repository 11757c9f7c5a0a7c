package load

import (
	"errors"
	"io"
	"os"
	"path/filepath"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/graph/internal/sums"
	"github.com/pith/pith/internal/input"
	"github.com/pith/pith/schemas"
)

// parsed is what became of a document: a source that is a graph by itself, known by its content.
type parsed struct {
	sum   sums.Sum
	graph *graph.Graph
	err   error
}

// document returns the graph of a file or of standard input. What is no regular file is read only once.
func (l *Loader) document(source string) (*graph.Graph, error) {
	path := l.opts.path(source)
	last, isKnown := l.documents[source]
	if info, err := os.Stat(path); source == input.Stdin || err == nil && !info.Mode().IsRegular() {
		if !isKnown {
			last.graph, last.err = l.opts.readDocument(source)
			l.documents[source] = last
		}
		return last.graph, last.err
	}
	sum := l.sums.Of(path)
	if isKnown && last.sum == sum {
		return last.graph, last.err
	}
	g, err := l.opts.readDocument(source)
	if (err == nil || errors.Is(err, errGo)) && sum == l.sums.Of(path) {
		l.documents[source] = parsed{sum, g, err}
	}
	return g, err
}

func (o Options) readDocument(source string) (*graph.Graph, error) {
	if source == input.Stdin {
		data, err := o.readStdin()
		if err != nil {
			return nil, err
		}
		return recognise(data, "", o.Limits)
	}
	data, err := input.Either(o.path(source), o.Limits)
	if err != nil {
		return nil, err
	}
	return recognise(data, filepath.Base(source), o.Limits)
}

func (o Options) readStdin() ([]byte, error) {
	if o.Stdin == nil {
		return input.Either(input.Stdin, o.Limits)
	}
	limit := o.Limits.Effective().ViewBytes
	data, err := io.ReadAll(io.LimitReader(o.Stdin, int64(limit)+1))
	if err != nil {
		return nil, input.IOError(err)
	}
	if len(data) > limit {
		return nil, schemas.Errorf(schemas.CodeViewTooLarge, "the input is larger than the limit of %d bytes", limit)
	}
	return data, nil
}
