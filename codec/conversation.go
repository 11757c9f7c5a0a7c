package codec

import (
	"github.com/pith/pith/codec/internal/source"
	"github.com/pith/pith/codec/internal/text"
	"github.com/pith/pith/schemas"
)

// ConversationOptions says how a conversation is written. The zero value gives legends and an empty binding.
type ConversationOptions struct {
	Binding schemas.Binding
	// Limits apply to all views together.
	Limits schemas.Limits
	// NoLegend leaves the clauses out, for callers who show the model [schemas.Legend] and [schemas.ConversationLegend] once.
	NoLegend bool
}

// Conversation writes the sealed texts of docs/conversations.md. Each is a function of
// the views up to its own. It is not safe for concurrent use.
type Conversation struct {
	texts  text.Conversation
	limits schemas.Limits
	// size is that of the views of all texts.
	size int
}

// NewConversation returns a conversation before its first text.
func NewConversation(opts ConversationOptions) (*Conversation, error) {
	c := &Conversation{limits: opts.Limits.Effective()}
	c.texts.Options = text.Options{Binding: opts.Binding, NoLegend: opts.NoLegend}
	return c, checkBinding(opts.Binding, c.limits)
}

// Turn is one view of a conversation.
type Turn struct {
	// View is the minified JSON.
	View []byte
	// Text is nil if the view is cheaper as it is. It is then no part of the conversation.
	Text   []byte
	Digest schemas.Digest
}

// Add takes JSON. The conversation keeps the turn's view, which must not be changed.
func (c *Conversation) Add(json []byte) (Turn, error) {
	w := workspaces.Get().(*workspace)
	defer w.release(json)
	src, err := source.ReadMinified(&w.parser, json, c.limits)
	if err != nil {
		return Turn{}, err
	}
	if err := c.checkRoom(src.View); err != nil {
		return Turn{}, err
	}
	turn := Turn{View: src.View, Digest: schemas.Sum(c.texts.Options.Binding, src.View)}
	if turn.Text = c.texts.Add(&w.text, src.Tree, turn.Digest); turn.Text != nil {
		c.size += len(src.View)
	}
	return turn, nil
}

// Quote returns a text that holds words as they are. Words need that only if they look like a seal.
// No words need no text.
func (c *Conversation) Quote(words []byte) Turn {
	if len(words) == 0 {
		return Turn{}
	}
	digest := schemas.Sum(c.texts.Options.Binding, words)
	return Turn{View: words, Text: c.texts.Quote(words, digest), Digest: digest}
}

func (c *Conversation) checkRoom(view []byte) error {
	if len(view) > c.limits.ViewBytes-c.size {
		return schemas.Errorf(schemas.CodeViewTooLarge,
			"the conversation has %d bytes, and %d more pass the limit of %d", c.size, len(view), c.limits.ViewBytes)
	}
	return nil
}

// Seal is the first turn of a conversation that will have no other. It leaves a
// close choice between Text and View to the caller, who may count real tokens.
func Seal(json []byte, opts ConversationOptions) (Turn, error) {
	c, err := NewConversation(opts)
	if err != nil {
		return Turn{}, err
	}
	c.texts.IsAlone = true
	return c.Add(json)
}
