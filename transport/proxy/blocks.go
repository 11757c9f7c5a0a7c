package proxy

import (
	"bytes"
	"slices"

	"github.com/pith/pith/internal/splice"
	"github.com/pith/pith/internal/toolresult"
	"github.com/pith/pith/replay"
)

// block is one element of a result's content.
type block struct {
	raw []byte
	// frame is raw with an empty text. It is nil for a block that must stay as it is.
	frame    []byte
	text     []byte
	segments []toolresult.Segment
}

const plainFrame = `{"type":"text","text":""}`

func readBlock(raw []byte) block {
	members := splice.Object(raw)
	text := splice.Unquote(members.Get("text"))
	if members.Text("type") != "text" || text == nil || !isForModel(members) {
		return block{raw: raw}
	}
	members.Set("text", []byte(`""`))
	b := block{raw: raw, frame: members.Join(), text: text, segments: toolresult.Split(text)}
	// JSON may stand inside a server's own projection, which must keep every byte.
	if len(b.segments) > 1 && len(replay.Seals(text)) > 0 {
		return b.asWords()
	}
	return b
}

// asWords returns a block in which no JSON will be rewritten.
func (b block) asWords() block {
	if b.frame != nil {
		b.segments = []toolresult.Segment{{Text: b.text}}
	}
	return b
}

func isForModel(members *splice.Container) bool {
	audience := members.Object("annotations").Array("audience").Items
	return len(audience) == 0 || slices.ContainsFunc(audience, func(role splice.Item) bool {
		return string(splice.Unquote(role.Value)) == "assistant"
	})
}

// fill returns the block of a frame and a text.
func fill(frame, text []byte) []byte {
	members := splice.Object(frame)
	members.Set("text", splice.Quote(text))
	return members.Join()
}

func textBlock(text []byte) []byte { return fill([]byte(plainFrame), text) }

func (b block) isRecord() bool { return len(b.segments) == 1 && b.segments[0].Values == 1 }

func (b block) hasJSON() bool {
	return slices.ContainsFunc(b.segments, func(segment toolresult.Segment) bool { return segment.Values > 0 })
}

// runs groups blocks. Neighbours that hold one JSON value each and are alike in all
// else make one run, since servers send a list that way. Any other block is a run alone.
func runs(blocks []block) (grouped [][]block) {
	for len(blocks) > 0 {
		length := 1
		for blocks[0].isRecord() && length < len(blocks) && blocks[length].isRecord() && bytes.Equal(blocks[length].frame, blocks[0].frame) {
			length++
		}
		grouped, blocks = append(grouped, blocks[:length]), blocks[length:]
	}
	return grouped
}

// wrapperKeys say nothing of their value. A key such as deleted_rows does.
var wrapperKeys = []string{"result", "results", "content", "text", "data", "value", "items", "output"}

// isWrapper holds for an object whose one key adds nothing. Records name their own members.
func isWrapper(object *splice.Container) bool {
	if len(object.Items) != 1 {
		return false
	}
	if slices.ContainsFunc(wrapperKeys, object.Has) {
		return true
	}
	list := splice.Array(object.Items[0].Value)
	return list.Valid() && !slices.ContainsFunc(list.Items, func(item splice.Item) bool { return item.Value[0] != '{' })
}

// repeats reports whether the blocks say all that structured says. Servers wrap an
// array or a string in an object of one member, and may give each element a block.
func repeats(blocks []block, structured []byte) bool {
	forms := [][]byte{structured}
	if wrapper := splice.Object(structured); isWrapper(wrapper) {
		forms = append(forms, wrapper.Items[0].Value)
	}
	for _, form := range forms {
		if slices.ContainsFunc(blocks, says(form)) {
			return true
		}
		elements := splice.Array(form).Items
		if len(elements) > 0 && slices.EqualFunc(elements, blocks, func(element splice.Item, b block) bool { return says(element.Value)(b) }) {
			return true
		}
	}
	return false
}

// says returns a test for a block that holds a value, as its text or as JSON in its text.
func says(value []byte) func(block) bool {
	asText, asJSON := splice.Unquote(value), splice.Normalize(value)
	return func(b block) bool {
		if asText != nil {
			return b.frame != nil && bytes.Equal(asText, b.text)
		}
		return asJSON != nil && slices.ContainsFunc(b.segments, func(segment toolresult.Segment) bool {
			return bytes.Equal(asJSON, splice.Normalize(segment.Text))
		})
	}
}
