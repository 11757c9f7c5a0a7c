// Package bridge carries the calls of the packages in bindings/ to the root package.
//
// A call and its answer are each a JSON header and a payload of bytes. Both ends are
// built from one commit, so the protocol has no version and may change freely.
package bridge

import (
	"encoding/json"
	"errors"

	"github.com/pith/pith"
	"github.com/pith/pith/schemas"
)

// call has the options of all operations.
type call struct {
	Op string
	// Handle names what the call makes or uses. The caller picks it.
	Handle int
	// Release lists the handles that the caller has done with.
	Release []int

	Profile, Root, Revision *string
	Digest                  string
	Limits                  schemas.Limits
	Encoding                schemas.Encoding
	Minify, NoLegend        bool
	MaxVersion              int
	Base, Key               []byte
	Dictionaries            []int
	Exclude, Include        []string
	// Sizes divides the payload into samples.
	Sizes []int
	// AsText asks for a view in UTF-8.
	AsText bool
}

func (c *call) binding() schemas.Binding {
	orEmpty := func(field *string) string {
		if field == nil {
			return ""
		}
		return *field
	}
	return schemas.Binding{Profile: orEmpty(c.Profile), Root: orEmpty(c.Root), Revision: orEmpty(c.Revision)}
}

// answer has no header at all if it is only a payload.
type answer struct {
	payload  []byte
	Warnings []string `json:"warnings,omitempty"`
	Error    *refusal `json:"error,omitempty"`
}

type refusal struct {
	Code    schemas.Code `json:"code"`
	Message string       `json:"message"`
	Line    int          `json:"line,omitempty"`
	Column  int          `json:"column,omitempty"`
	Offset  *int         `json:"offset,omitempty"`
}

func refusalOf(err error) *refusal {
	cause, ok := errors.AsType[*schemas.Error](err)
	if !ok {
		return refusalOf(schemas.Errorf(schemas.CodeBadRequest, "an option has the wrong type: %v", err))
	}
	r := &refusal{Code: cause.Code, Message: err.Error(), Line: cause.Line, Column: cause.Column}
	if cause.Offset != schemas.NoOffset {
		r.Offset = &cause.Offset
	}
	return r
}

// Session holds what one caller has made. It is not safe for concurrent use.
type Session struct {
	dictionaries  map[int]*pith.Dictionary
	conversations map[int]*pith.Conversation
	readers       map[int]*pith.ConversationReader
}

// NewSession returns a session that holds nothing.
func NewSession() *Session {
	return &Session{map[int]*pith.Dictionary{}, map[int]*pith.Conversation{}, map[int]*pith.ConversationReader{}}
}

// Answer carries out a call. It may keep the payload.
func (s *Session) Answer(header, payload []byte) (answerHeader, answerPayload []byte) {
	var c call
	var a answer
	err := json.Unmarshal(header, &c)
	for _, handle := range c.Release {
		delete(s.dictionaries, handle)
		delete(s.conversations, handle)
		delete(s.readers, handle)
	}
	if err == nil {
		a, err = s.carryOut(&c, payload)
	}
	if err != nil {
		a = answer{Error: refusalOf(err)}
	}
	if a.Error != nil || a.Warnings != nil {
		// Strings and integers always have a JSON form.
		answerHeader, _ = json.Marshal(a)
	}
	return answerHeader, a.payload
}
