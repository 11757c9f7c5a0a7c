package replay

import (
	"bytes"
	"regexp"
	"sync"

	"github.com/pith/pith/replay/internal/text"
	"github.com/pith/pith/schemas"
)

// Conversation replays the sealed texts of one conversation, in their order. It
// is not safe for concurrent use. Its views together have the limits of one.
type Conversation struct {
	texts   *text.Conversation
	opts    Options
	binding schemas.Binding
}

// NewConversation returns a conversation before its first text. The limits and
// the expected binding of opts apply to every text; digests are given with each.
func NewConversation(opts Options) *Conversation {
	return &Conversation{texts: text.NewConversation(opts.Limits.Effective()), opts: opts}
}

// Binding returns what the texts read so far are bound to.
func (c *Conversation) Binding() schemas.Binding { return c.binding }

// FindSeal returns where the first seal in data starts, or -1.
func FindSeal(data []byte) int { return text.FindSeal(data) }

// Read returns a tool result with each sealed text in it replaced by its view, less the line end
// after a sequence. All other bytes stay. If digests are given, the result must have just those texts.
// Positions in an error count from the start of result, and after one the conversation is as it was before.
func (c *Conversation) Read(result []byte, digests ...schemas.Digest) ([]byte, error) {
	before := c.texts.Mark()
	plain, binding := []byte{}, c.binding
	for rest, count := result, 0; ; count++ {
		start := FindSeal(rest)
		if len(digests) > 0 && start < 0 != (count == len(digests)) {
			c.texts.Rewind(before)
			return nil, schemas.Errorf(schemas.CodeWrongDigest, "the result does not have the %d sealed texts that were expected", len(digests))
		}
		if start < 0 {
			c.binding = binding
			return append(plain, rest...), nil
		}
		var expected []byte
		if len(digests) > 0 {
			expected = digests[count][:]
		}
		read, size, err := c.texts.Next(rest[start:])
		if err == nil {
			err = c.opts.checkExpectations(read.Header, expected)
		}
		if err != nil {
			c.texts.Rewind(before)
			return nil, text.Shift(err, result, len(result)-len(rest)+start)
		}
		if binding = read.Header.Binding; !read.IsQuote {
			read.View = bytes.TrimSuffix(read.View, []byte("\n"))
		}
		plain = append(append(plain, rest[:start]...), read.View...)
		rest = rest[start+size:]
	}
}

// Seals returns each seal in data, and the start of each header up to its digest. They tell one text from another.
func Seals(data []byte) [][]byte {
	seals := headerStart().FindAll(data, -1)
	for start := FindSeal(data); start >= 0; start = FindSeal(data) {
		size := text.SealSize(data[start:])
		seals, data = append(seals, data[start:start+size]), data[start+size:]
	}
	return seals
}

var headerStart = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`pith[0-9] [0-9a-f]{32}`) })
