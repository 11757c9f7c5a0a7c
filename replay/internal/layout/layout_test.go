package layout

import (
	"bytes"
	"encoding/json"
	"testing"

	"github.com/pith/pith/schemas"
)

func TestIndentAgreesWithTheStandardLibrary(t *testing.T) {
	canonical := []byte(`{"a\\":[1,[],{},[[{"b":"]\",:<"}]]],"long key of a string":{"c":null}}`)
	var indented, want bytes.Buffer
	if err := json.Indent(&indented, canonical, "", "\t "); err != nil {
		t.Fatal(err)
	}
	json.HTMLEscape(&want, indented.Bytes())
	rules, err := Parse("indent:ts,html")
	if err != nil {
		t.Fatal(err)
	}
	if got, err := rules.Apply(canonical, "", want.Len(), Spare{}); err != nil || !bytes.Equal(got, want.Bytes()) {
		t.Errorf("got %q, %v\nwant %q", got, err, want.Bytes())
	}
}

// FuzzApply checks the promise to callers that have not validated their
// canonical form: no panic, and no view over the size.
func FuzzApply(f *testing.F) {
	f.Add("crlf,indent:s2,list:,ascii,slash", "1ns4 2u0061", []byte(`{"a":[1,"é/\n"]}`), uint16(99))
	f.Add("utf16be,between:", "", []byte("\n]\"\\u12\"\n[\xff"), uint16(40))
	f.Add("upper", "", []byte(`"\`), uint16(1))
	f.Fuzz(func(t *testing.T, text, exceptions string, canonical []byte, size uint16) {
		rules, err := Parse(text)
		var view []byte
		if err == nil {
			view, err = rules.Apply(canonical, exceptions, int(size), Spare{})
		}
		if len(view) > int(size) || err != nil && schemas.CodeOf(err) == "" {
			t.Fatalf("got %q, %v", view, err)
		}
	})
}
