package bridge

import (
	"fmt"
	"unicode/utf8"

	"github.com/pith/pith"
	"github.com/pith/pith/internal/input"
	"github.com/pith/pith/schemas"
)

func (s *Session) carryOut(c *call, payload []byte) (a answer, err error) {
	switch c.Op {
	case "encode":
		return s.encode(c, payload)
	case "decode":
		return s.decode(c, payload)
	case "messages":
		return rewrite(pith.EncodeMessages, c, payload)
	case "decode-messages":
		return rewrite(pith.DecodeMessages, c, payload)
	case "train":
		return train(c, payload)
	case "dictionary":
		dictionary, err := pith.ParseDictionary(payload)
		if err != nil {
			return a, err
		}
		s.dictionaries[c.Handle] = dictionary
		return answer{payload: []byte(dictionary.ID())}, nil
	case "conversation":
		s.conversations[c.Handle], err = pith.NewConversation(pith.ConversationOptions{Binding: c.binding(), Limits: c.Limits, NoLegend: c.NoLegend})
		return a, err
	case "reader":
		s.readers[c.Handle] = pith.NewConversationReader(s.expectations(c))
		return a, nil
	case "release":
		return a, nil
	case "next":
		return s.next(c, payload)
	}
	return a, schemas.Errorf(schemas.CodeBadRequest, "there is no operation %q", c.Op)
}

func (s *Session) encode(c *call, view []byte) (answer, error) {
	opts := pith.Options{
		Encoding: c.Encoding, Binding: c.binding(), Limits: c.Limits,
		Minify: c.Minify, NoLegend: c.NoLegend, MaxVersion: c.MaxVersion, Base: c.Base,
	}
	if len(c.Dictionaries) > 0 {
		opts.Dictionary = s.dictionaries[c.Dictionaries[0]]
	}
	result, err := pith.Encode(view, opts)
	return answer{payload: result.Projection}, err
}

func (s *Session) expectations(c *call) pith.DecodeOptions {
	opts := pith.DecodeOptions{Limits: c.Limits, Profile: c.Profile, Root: c.Root, Revision: c.Revision, Digest: c.Digest, Base: c.Base, Key: c.Key}
	for _, handle := range c.Dictionaries {
		opts.Dictionaries = append(opts.Dictionaries, s.dictionaries[handle])
	}
	return opts
}

func (s *Session) decode(c *call, projection []byte) (answer, error) {
	view, _, err := pith.Decode(projection, s.expectations(c))
	if err == nil && c.AsText && !utf8.Valid(view) {
		view, err = input.Text(view)
	}
	return answer{payload: view}, err
}

func rewrite(how func([]byte, pith.MessagesOptions) (pith.Messages, error), c *call, request []byte) (a answer, err error) {
	if request, err = input.Text(request); err != nil {
		return a, err
	}
	messages, err := how(request, pith.MessagesOptions{
		Exclude: c.Exclude, Include: c.Include, Binding: c.binding(), Limits: c.Limits, NoLegend: c.NoLegend,
	})
	return answer{payload: messages.Request, Warnings: messages.Warnings()}, err
}

func train(c *call, payload []byte) (a answer, err error) {
	samples := make([][]byte, len(c.Sizes))
	for i, size := range c.Sizes {
		if size < 0 || size > len(payload) {
			return a, schemas.Errorf(schemas.CodeBadRequest, "the samples do not have their sizes")
		}
		samples[i], payload = payload[:size], payload[size:]
	}
	trained, err := pith.Train(samples)
	if err != nil {
		return a, err
	}
	if trained.TooLarge > 0 {
		a.Warnings = []string{fmt.Sprintf("skipped, since no dictionary serves a message over 64 KiB: %d", trained.TooLarge)}
	}
	a.payload = trained.Dictionary.Bytes()
	return a, nil
}

// next gives a conversation its next result, or a reader its next text.
func (s *Session) next(c *call, payload []byte) (a answer, err error) {
	if reader := s.readers[c.Handle]; reader != nil {
		a.payload, err = reader.Read(payload)
		return a, err
	}
	conversation := s.conversations[c.Handle]
	if conversation == nil {
		return a, schemas.Errorf(schemas.CodeBadRequest, "there is no conversation %d", c.Handle)
	}
	shown, err := conversation.Add(payload)
	if a.payload = shown.Text; shown.Skipped != nil {
		a.Warnings = []string{fmt.Sprintf("the result is taken as words: %v", shown.Skipped)}
	}
	return a, err
}
