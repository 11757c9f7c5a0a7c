// Package proxy stands between an MCP client and a server, shrinks the JSON in
// tool results, and gives a result that is too large in pages. Start with [Run]
// for a server that is a command, or [RunRemote] for one that has a URL.
//
// It relays lines, not decoded messages, so whatever it does not rewrite keeps
// its bytes. docs/mcp.md states the rules.
package proxy

import (
	"cmp"
	"io"
	"sync"

	"github.com/pith/pith/codec/tokens"
	"github.com/pith/pith/internal/toolresult"
	"github.com/pith/pith/schemas"
	"github.com/pith/pith/transport/internal/paging"
)

// The defaults and bounds of [Options].
const (
	DefaultMaxTokens = 20_000
	LeastMaxTokens   = paging.LeastTokens
	DefaultLineBytes = 32 << 20
)

// Options says what the proxy may change. The zero value has the defaults.
type Options struct {
	// Tokenizer is a name for [tokens.Load].
	Tokenizer string
	// Exclude has patterns of the names of tools whose results pass untouched. Include has
	// those whose results are changed even if they may be a file's text or a widget's data.
	Exclude, Include []string
	// MaxTokens is the size over which a result comes in pages.
	MaxTokens int
	// KeepStructured leaves structuredContent and outputSchema in place.
	KeepStructured bool
	// Limits bounds the JSON that is encoded. A line longer than its ViewBytes,
	// by default [DefaultLineBytes], is streamed through unread.
	Limits schemas.Limits
}

func (o Options) rule() toolresult.Rule {
	return toolresult.Rule{Exclude: o.Exclude, Include: o.Include}
}

// Check refuses options that no proxy can run with.
func (o Options) Check() error {
	if o.MaxTokens != 0 && o.MaxTokens < LeastMaxTokens {
		return schemas.Errorf(schemas.CodeBudgetTooSmall, "a page needs at least %d tokens", LeastMaxTokens)
	}
	return cmp.Or(o.rule().Check(), tokens.Check(o.withDefaults().Tokenizer))
}

func (o Options) withDefaults() Options {
	o.Tokenizer = cmp.Or(o.Tokenizer, tokens.Default)
	o.MaxTokens = cmp.Or(o.MaxTokens, DefaultMaxTokens)
	if o.Limits.ViewBytes <= 0 {
		o.Limits.ViewBytes = DefaultLineBytes
	}
	return o
}

// relay is the client's side of the proxy, whatever way the server is reached.
type relay struct {
	session   *session
	lineLimit int
	// writing keeps one message out of the middle of another.
	writing sync.Mutex
	client  io.Writer
}

func newRelay(client io.Writer, opts Options) (*relay, error) {
	if err := opts.Check(); err != nil {
		return nil, err
	}
	s := newSession(opts)
	go func() { _, _ = tokens.Load(s.opts.Tokenizer) }()
	return &relay{session: s, lineLimit: s.opts.Limits.ViewBytes, client: client}, nil
}

// relayClient passes the client's lines on until they end, or either side is gone.
func (r *relay) relayClient(in io.Reader, toServer lineHandler) {
	eachLine(in, r.lineLimit, func(line []byte, rest io.Reader) error {
		if rest != nil {
			return toServer(line, rest)
		}
		forward, answer := r.session.fromClient(line)
		if len(forward) > 0 {
			if err := toServer(forward, nil); err != nil {
				return err
			}
		}
		return r.write(answer, nil)
	})
}

// toClient passes on a line of the server's.
func (r *relay) toClient(line []byte, rest io.Reader) error {
	if rest == nil {
		line = r.session.fromServer(line)
	} else {
		r.session.count(Savings{LongLines: 1})
	}
	return r.write(line, rest)
}

func (r *relay) write(line []byte, rest io.Reader) error {
	if len(line) == 0 {
		return nil
	}
	r.writing.Lock()
	defer r.writing.Unlock()
	return writeLine(r.client, line, rest)
}
