package measure

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/pith/pith/bench/internal/result"
	"github.com/pith/pith/codec"
	"github.com/pith/pith/replay"
	"github.com/pith/pith/schemas"
)

// Form is a way to write a view down, and how to measure it.
type Form struct {
	result.Form
	run func(context.Context, view) (output, error)
}

// output is what a form made of a view, and the seconds that each way took.
type output struct {
	data           []byte
	encode, decode float64
}

// view is one input in the spellings that forms start from.
type view struct {
	file []byte
	// json is minified, and takes a sequence as one array, since most formats have no sequences.
	json []byte
	// text is what Pith's text encodes: the file, or its minified form.
	text    []byte
	binding schemas.Binding
	limits  schemas.Limits
	window  time.Duration
}

func newView(file []byte, binding schemas.Binding, opts Options) (view, error) {
	minified, err := codec.Minify(file, opts.Limits)
	v := view{file, minified, minified, binding, opts.Limits, opts.Window}
	if lines, isSequence := bytes.CutSuffix(minified, []byte("\n")); isSequence {
		v.json = bytes.Join([][]byte{[]byte("["), bytes.ReplaceAll(lines, []byte("\n"), []byte(",")), []byte("]")}, nil)
	}
	if opts.KeepLayout {
		v.text = file
	}
	return v, err
}

func asFile(v view) []byte { return v.file }
func asJSON(v view) []byte { return v.json }
func asText(v view) []byte { return v.text }

// Core is Pith's text and its baseline.
func Core() []Form {
	return []Form{
		projection(result.PithText, result.Text, schemas.Text, asText),
		{result.Form{Name: result.JSON, Group: result.Text, Check: result.Exact}, func(_ context.Context, v view) (output, error) {
			return timeJSON(v, v.json, json.Marshal), nil
		}},
	}
}

// TextPeers is the other built-in forms that a model can read.
func TextPeers() []Form {
	return []Form{
		{result.Form{Name: "pretty JSON", Group: result.Text, Check: result.Exact}, prettyJSON},
		projection(string(schemas.SpxText), result.Text, schemas.SpxText, asJSON),
		projection(string(schemas.SpxModelText), result.Text, schemas.SpxModelText, asJSON),
	}
}

func prettyJSON(_ context.Context, v view) (output, error) {
	const indent = "  "
	// Indenting multiplies the size by the depth.
	if len(indent)*indentation(v.json) > 64*len(v.json) {
		return output{}, errors.New("the view is nested too deeply to indent")
	}
	var pretty, back bytes.Buffer
	if err := json.Indent(&pretty, v.json, "", indent); err != nil {
		return output{}, err
	}
	if err := json.Compact(&back, pretty.Bytes()); err != nil || !bytes.Equal(back.Bytes(), v.json) {
		return output{}, errors.New("it does not give the view back")
	}
	return timeJSON(v, pretty.Bytes(), func(value any) ([]byte, error) { return json.MarshalIndent(value, "", indent) }), nil
}

// indentation bounds the sum of the depths of the lines that minified JSON would take.
func indentation(minified []byte) (total int) {
	depth, inString := 0, false
	for i := 0; i < len(minified); i++ {
		switch c := minified[i]; {
		case c == '\\':
			i++
		case c == '"':
			inString = !inString
		case inString:
		case c == '[', c == '{':
			depth++
			total += depth
		case c == ']', c == '}':
			depth--
			total += depth
		case c == ',':
			total += depth
		}
	}
	return total
}

// timeJSON takes the times of encoding/json, where it can hold the values.
func timeJSON(v view, text []byte, marshal func(any) ([]byte, error)) output {
	var value any
	_, decode, err := v.timed(func(text []byte) ([]byte, error) {
		value = nil
		return nil, json.Unmarshal(text, &value)
	}, text)
	if err != nil {
		return output{data: text}
	}
	_, encode, err := v.timed(func([]byte) ([]byte, error) { return marshal(value) }, nil)
	if err != nil {
		return output{data: text}
	}
	return output{text, encode, decode}
}

func projection(name string, group result.Group, encoding schemas.Encoding, input func(view) []byte) Form {
	form := result.Form{Name: name, Group: group, Check: result.Exact}
	return Form{form, func(_ context.Context, v view) (output, error) {
		return v.roundTrip(form, input(v), func(data []byte) ([]byte, error) {
			return codec.Encode(data, codec.Options{Encoding: encoding, Binding: v.binding, Limits: v.limits})
		}, func(data []byte) ([]byte, error) {
			replayed, _, err := replay.Decode(data, replay.Options{Limits: v.limits})
			return replayed, err
		})
	}}
}

type transform func([]byte) ([]byte, error)

// roundTrip fails with [schemas.CodeSelfCheck] if an exact form does not give back what it took.
func (v view) roundTrip(form result.Form, data []byte, encode, decode transform) (out output, err error) {
	if out.data, out.encode, err = v.timed(encode, data); err != nil {
		return output{}, err
	}
	var back []byte
	back, out.decode, err = v.timed(decode, out.data)
	switch {
	case form.Check == result.Values && (err != nil || !sameValues(back, data)):
		return output{}, errors.New("it does not give the values back")
	case form.Check == result.Exact && (err != nil || !bytes.Equal(back, data)):
		cause := fmt.Sprintf("%s does not give this file back (error: %v); this is a bug, please report it", form.Name, err)
		return output{}, &schemas.Error{Code: schemas.CodeSelfCheck, Cause: cause, Offset: schemas.NoOffset}
	}
	return out, nil
}
