package pith

import (
	"bytes"
	"cmp"
	"fmt"

	"github.com/pith/pith/codec"
	"github.com/pith/pith/internal/modelrequest"
	"github.com/pith/pith/internal/toolresult"
	"github.com/pith/pith/replay"
	"github.com/pith/pith/schemas"
)

// MessagesOptions says which results of a request may change, and how they are written.
type MessagesOptions struct {
	// Exclude and Include are patterns of tools' names, with * and ? as in a shell. They overrule the
	// default, by which a result stays as it is if it may be the text of a file.
	Exclude, Include []string
	// Binding is recorded by [EncodeMessages]. [DecodeMessages] expects those of its fields that are set.
	Binding  schemas.Binding
	Limits   schemas.Limits
	NoLegend bool
}

// Messages is a request to a model, and what became of the results of tools in it.
type Messages struct {
	Request []byte
	Results []ToolResult
}

// Warnings says of each result that was taken as mere words, though it looks like more, why that was.
func (m Messages) Warnings() (warnings []string) {
	for i, result := range m.Results {
		for _, reason := range []error{result.Foreign, result.Skipped} {
			if reason != nil {
				warnings = append(warnings, fmt.Sprintf("result %d, of the call %.80q, is taken as words: %v", i+1, result.CallID, reason))
			}
		}
	}
	return warnings
}

// ToolResult is one text of a tool's result.
type ToolResult struct {
	CallID, Tool string
	Shown
	// IsVerbatim says that the text was left alone, by rule.
	IsVerbatim bool
	// Foreign, if not nil, says why seals in the text were taken for mere words.
	Foreign error
}

// EncodeMessages writes the tool results of a request as one [Conversation]. The request is one of OpenAI's
// Chat Completions or Responses, one of Anthropic's Messages, or a bare list of messages. No other byte of it changes.
//
// Results that it has written before are read back first, so its own output passes unchanged, also with new messages after it.
// They keep their binding unless opts has one.
func EncodeMessages(request []byte, opts MessagesOptions) (Messages, error) {
	writing := ConversationOptions{Binding: opts.Binding, Limits: opts.Limits, NoLegend: opts.NoLegend}
	conversation, err := NewConversation(writing)
	if err != nil {
		return Messages{}, err
	}
	earlier := NewConversationReader(DecodeOptions{Limits: opts.Limits})
	hasWritten, hasRead := false, false
	return rewriteResults(request, opts, func(result *ToolResult) (text []byte, err error) {
		if result.IsVerbatim {
			return result.Text, nil
		}
		plain := result.Plain
		switch {
		case replay.FindSeal(plain) < 0:
		case hasWritten && !hasRead:
			result.Foreign = schemas.Errorf(schemas.CodeForeignText, "it holds a seal of another conversation")
		default:
			if read, err := earlier.Read(plain); err == nil {
				plain, hasRead = read, true
			} else {
				result.Foreign = err
			}
		}
		if bound := earlier.Binding(); !hasWritten && writing.Binding == (schemas.Binding{}) && bound != writing.Binding {
			writing.Binding = bound
			if conversation, err = NewConversation(writing); err != nil {
				return nil, err
			}
		}
		result.Shown, err = conversation.Add(plain)
		hasWritten = hasWritten || result.Digests != nil
		return result.Text, err
	})
}

// DecodeMessages gives back the request that [EncodeMessages] was given, with the JSON of its results minified.
func DecodeMessages(request []byte, opts MessagesOptions) (Messages, error) {
	decoded, err := decodeMessages(request, opts, false)
	if err == nil {
		return decoded, nil
	}
	// The writer may have included tools whose results stay by default.
	if decoded, failed := decodeMessages(request, opts, true); failed == nil {
		return decoded, nil
	}
	return Messages{}, err
}

func decodeMessages(request []byte, opts MessagesOptions, readsAll bool) (Messages, error) {
	ifSet := func(field string) *string {
		if field == "" {
			return nil
		}
		return &field
	}
	reader := NewConversationReader(DecodeOptions{
		Limits: opts.Limits, Profile: ifSet(opts.Binding.Profile), Root: ifSet(opts.Binding.Root), Revision: ifSet(opts.Binding.Revision),
	})
	return rewriteResults(request, opts, func(result *ToolResult) (plain []byte, err error) {
		if !result.IsVerbatim || readsAll {
			result.Plain, err = reader.Read(result.Text)
		} else if replay.FindSeal(result.Text) == 0 {
			result.Foreign = schemas.Errorf(schemas.CodeForeignText, "it starts with a seal, but its tool's results stay as they are unless it is included")
		}
		return result.Plain, err
	})
}

// rewriteResults replaces each result's text by what rewrite returns.
func rewriteResults(request []byte, opts MessagesOptions, rewrite func(*ToolResult) ([]byte, error)) (m Messages, err error) {
	rule := toolresult.Rule{Exclude: opts.Exclude, Include: opts.Include}
	if err := rule.Check(); err != nil {
		return Messages{}, err
	}
	// This gives a fault its position. The limit on size is for the results.
	if _, err := codec.Minify(request, schemas.Limits{}); err != nil {
		return Messages{}, err
	}
	var failure error
	var judged modelrequest.Call
	m.Request, err = modelrequest.Rewrite(bytes.TrimPrefix(request, []byte("\ufeff")), func(call modelrequest.Call, text []byte) []byte {
		if failure != nil {
			return text
		}
		result := ToolResult{CallID: call.ID, Tool: call.Tool, Shown: Shown{Text: text, Plain: text}}
		// The texts of one result come in a row, and its call's arguments may be long.
		if len(m.Results) > 0 && call.ID == judged.ID && call.Tool == judged.Tool && bytes.Equal(call.Arguments, judged.Arguments) {
			result.IsVerbatim = m.Results[len(m.Results)-1].IsVerbatim
		} else {
			_, isOverruled := rule.Overrules(call.Tool)
			result.IsVerbatim = rule.Judge(call.Tool, call.Arguments) != toolresult.Free ||
				!isOverruled && (call.IsFromProgram || call.IsElsewhere)
		}
		judged = call
		rewritten, err := rewrite(&result)
		if err != nil {
			failure = fmt.Errorf("result %d, of the call %.80q: %w", len(m.Results)+1, call.ID, err)
		}
		m.Results = append(m.Results, result)
		return rewritten
	})
	if err = cmp.Or(err, failure); err != nil {
		return Messages{}, err
	}
	return m, nil
}
