package paging

import (
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/pith/pith/internal/splice"
	"github.com/pith/pith/schemas"
)

// The MCP tool that fetches further pages.
const (
	ToolName        = "pith_more"
	ToolDescription = "Get more of a tool result that came in parts: the next part, one value by JSON Pointer, or the text as the tool wrote it."

	CursorDescription   = "What follows cursor= at the end of a part."
	PointerDescription  = "Get only the value at this JSON Pointer of the whole result, such as /items/40."
	OriginalDescription = "Get the text as the tool wrote it, from its start."

	ToolInputSchema = `{"type":"object","properties":{` +
		`"cursor":{"type":"string","description":"` + CursorDescription + `"},` +
		`"pointer":{"type":"string","description":"` + PointerDescription + `"},` +
		`"original":{"type":"boolean","description":"` + OriginalDescription + `"}},` +
		`"required":["cursor"]}`
)

// Request holds the arguments of the tool.
type Request struct {
	Cursor   string `json:"cursor"`
	Pointer  string `json:"pointer"`
	Original bool   `json:"original"`
}

// More answers a call of the tool. A value or an original that is large comes in pages of its own.
func (s *Store) More(request Request) (Page, error) {
	k, index, err := s.find(request.Cursor)
	if err != nil {
		return Page{}, err
	}
	var wanted Result
	switch {
	case request.Pointer != "":
		value, err := k.valueAt(jsontext.Pointer(request.Pointer))
		if err != nil {
			return Page{}, err
		}
		wanted = Result{Items: []Item{{Text: value, IsJSON: !request.Original}}, Original: [][]byte{value}}
		if text := splice.Unquote(value); text != nil && request.Original {
			wanted.Items[0].Text = text
		}
	case request.Original:
		wanted.Original = k.Original
		for _, text := range k.Original {
			wanted.Items = append(wanted.Items, Item{Text: text})
		}
	default:
		return k.pages[index], nil
	}
	pages, err := s.Paginate(wanted, k.opts)
	if err != nil {
		return Page{}, err
	}
	return pages[0], nil
}

// valueAt looks in the largest JSON of the result that has such a value.
func (k *kept) valueAt(pointer jsontext.Pointer) (value []byte, err error) {
	if !pointer.IsValid() {
		return nil, schemas.Errorf(schemas.CodeBadQuery, "%.200q is not a JSON Pointer, such as /items/40", pointer)
	}
	largest := 0
	for _, item := range k.Items {
		if !item.IsJSON || len(item.Text) <= largest {
			continue
		}
		found := item.Text
		for token := range pointer.Tokens() {
			found = child(found, token)
		}
		if found != nil {
			value, largest = found, len(item.Text)
		}
	}
	if value == nil {
		return nil, schemas.Errorf(schemas.CodeNoMatch, "the result has no value at %.200q", pointer)
	}
	return value, nil
}

// child returns a member or element of a value, or nil. Of equal keys the last counts.
func child(value []byte, token string) (found []byte) {
	decoder := splice.NewDecoder(value)
	opening, err := decoder.ReadToken()
	kind := opening.Kind()
	if err != nil || kind != '{' && kind != '[' {
		return nil
	}
	for index := 0; decoder.PeekKind() != '}' && decoder.PeekKind() != ']'; index++ {
		name := strconv.Itoa(index)
		if kind == '{' {
			key, err := decoder.ReadToken()
			if err != nil {
				return nil
			}
			name = key.String()
		}
		item, err := decoder.ReadValue()
		if err != nil {
			return nil
		}
		if end := int(decoder.InputOffset()); name == token {
			found = value[end-len(item) : end]
		}
	}
	return found
}
