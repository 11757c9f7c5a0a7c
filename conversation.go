package pith

import (
	"bytes"

	"github.com/pith/pith/codec"
	"github.com/pith/pith/internal/toolresult"
	"github.com/pith/pith/replay"
	"github.com/pith/pith/schemas"
)

// ConversationOptions says how a conversation is written. The zero value gives legends and an empty binding.
type ConversationOptions = codec.ConversationOptions

// Conversation writes the tool results that one model sees, so that later ones reuse what earlier ones showed.
//
// A text depends only on the results up to its own, so a provider's prompt cache stays valid. The model must
// have all earlier texts in view: after a history is cut, start a new conversation with what is left.
// A Conversation is not safe for concurrent use.
type Conversation struct {
	writer *codec.Conversation
	// checker replays each text before it is handed out.
	checker *replay.Conversation
}

// NewConversation returns a conversation before its first result.
func NewConversation(opts ConversationOptions) (*Conversation, error) {
	writer, err := codec.NewConversation(opts)
	if err != nil {
		return nil, err
	}
	return &Conversation{writer, replay.NewConversation(replay.Options{Limits: opts.Limits})}, nil
}

// Shown is one result of a conversation.
type Shown struct {
	// Text is for the model.
	Text []byte
	// Plain is what a [ConversationReader] gives back: the result with its JSON minified.
	Plain []byte
	// Digests has the digest of each sealed text in Text.
	Digests []schemas.Digest
	// Skipped, if not nil, says why some JSON stays as it came: it is beyond the limits.
	Skipped error
}

// Add returns the text for the next result. JSON in it is projected or, where that would not
// be cheaper, minified. All other words stay. It fails only with [schemas.CodeSelfCheck].
func (c *Conversation) Add(result []byte) (shown Shown, err error) {
	// Most results are JSON and nothing else, which needs no search.
	if toolresult.IsEnclosed(result) {
		if turn, notJSON := c.addJSON(toolresult.Segment{Text: result}, false); notJSON == nil {
			return c.checked(c.extended(Shown{}, turn))
		}
	}
	segments := toolresult.Split(result)
	for _, segment := range segments {
		turn := codec.Turn{View: segment.Text}
		if segment.Values > 0 {
			if turn, err = c.addJSON(segment, len(segments) > 1); err != nil {
				turn.View, shown.Skipped = segment.Text, err
			}
		}
		shown = c.extended(shown, turn)
	}
	return c.checked(shown)
}

// extended adds a part to a result, and quotes it if a reader would take it for a sealed text.
func (c *Conversation) extended(shown Shown, turn codec.Turn) Shown {
	if turn.Text == nil && replay.FindSeal(turn.View) >= 0 {
		turn = c.writer.Quote(turn.View)
	}
	shown.Plain = append(shown.Plain, turn.View...)
	if turn.Text == nil {
		shown.Text = append(shown.Text, turn.View...)
	} else {
		shown.Text, shown.Digests = append(shown.Text, turn.Text...), append(shown.Digests, turn.Digest)
	}
	return shown
}

func (c *Conversation) checked(shown Shown) (Shown, error) {
	if shown.Digests == nil {
		return shown, nil
	}
	if plain, err := c.checker.Read(shown.Text); err != nil || !bytes.Equal(plain, shown.Plain) {
		return Shown{}, schemas.Errorf(schemas.CodeSelfCheck,
			"the text of this result does not replay (%v); this is a bug in Pith, please report it", err)
	}
	return shown, nil
}

func (c *Conversation) addJSON(segment toolresult.Segment, isAmongWords bool) (codec.Turn, error) {
	if isAmongWords {
		// Once minified it would count as words, so a second pass over the plain result would differ.
		if view := segment.Minified(schemas.Limits{}); len(view) < toolresult.LeastEmbedded {
			return codec.Turn{View: view}, nil
		}
	}
	turn, err := c.writer.Add(segment.Text)
	turn.View = bytes.TrimSuffix(turn.View, []byte("\n"))
	return turn, err
}

// ConversationReader gives the results of a conversation back. Its Read takes each [Shown.Text]
// in order, and refuses one that is missing, out of order, changed or of another conversation.
type ConversationReader = replay.Conversation

// NewConversationReader returns a reader before the first text. It expects the binding of opts.
func NewConversationReader(opts DecodeOptions) *ConversationReader {
	return replay.NewConversation(opts)
}
