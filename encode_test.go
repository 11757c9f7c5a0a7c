package pith

import (
	"testing"

	"github.com/pith/pith/codec"
	"github.com/pith/pith/schemas"
)

func TestEncode(t *testing.T) {
	const input = "{ \"a\": [1, 2] }\n"
	binding := schemas.Binding{Profile: "p", Root: "r", Revision: "v"}
	for minify, want := range map[bool]string{false: input, true: `{"a":[1,2]}`} {
		result, err := Encode([]byte(input), codec.Options{Binding: binding, Minify: minify})
		if err != nil {
			t.Fatal(err)
		}
		if string(result.View) != want || result.Header.Digest != schemas.Sum(binding, []byte(want)) {
			t.Errorf("Minify %v: view %q, header %+v", minify, result.View, result.Header)
		}
	}
	if _, err := Encode([]byte("[1,]"), codec.Options{}); schemas.CodeOf(err) != schemas.CodeJSONComma {
		t.Errorf("bad input: %v", err)
	}
}

func TestCheckRefusesAWrongProjection(t *testing.T) {
	view := []byte("[1,2]")
	projection, err := codec.Encode(view, codec.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct {
		projection, view []byte
		opts             codec.Options
	}{
		"damaged":        {projection[:len(projection)-2], view, codec.Options{}},
		"other view":     {projection, []byte("[1,3]"), codec.Options{}},
		"other binding":  {projection, view, codec.Options{Binding: schemas.Binding{Root: "r"}}},
		"other encoding": {projection, view, codec.Options{Encoding: "other"}},
	} {
		if _, err := check(c.projection, nil, c.view, c.opts); schemas.CodeOf(err) != schemas.CodeSelfCheck {
			t.Errorf("%s: %v", name, err)
		}
	}
}
