package replay_test

import (
	"bytes"
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/pith/pith/replay"
	"github.com/pith/pith/schemas"
)

// vector is a case of schemas/vectors.
type vector struct {
	Name             string
	Projection       string
	ProjectionBase64 []byte `json:"projection_base64"`
	View             string
	ViewBase64       []byte `json:"view_base64"`
	Base             *string
	BaseBase64       []byte `json:"base_base64"`
	Key              *string
	KeyBase64        []byte   `json:"key_base64"`
	Dictionaries     [][]byte `json:"dictionaries_base64"`
	Before           string
	Texts, Results   []string
	Detached         int
	Digest           schemas.Digest
	schemas.Binding
	Code   schemas.Code
	Limits struct {
		ViewBytes  int `json:"view_bytes"`
		Depth      int
		FieldBytes int `json:"field_bytes"`
	}
	Expect struct {
		Profile, Root, Revision *string
		Digest                  string
	}
}

func (v vector) projection() []byte { return append([]byte(v.Projection), v.ProjectionBase64...) }

func (v vector) view() []byte { return append([]byte(v.View), v.ViewBase64...) }

func (v vector) dictionaries() (loaded []*schemas.Dictionary, err error) {
	for _, file := range v.Dictionaries {
		dictionary, err := schemas.ParseDictionary(file)
		if err != nil {
			return nil, err
		}
		loaded = append(loaded, dictionary)
	}
	return loaded, nil
}

func (v vector) options() replay.Options {
	base := v.BaseBase64
	if v.Base != nil {
		base = []byte(*v.Base)
	}
	key := v.KeyBase64
	if v.Key != nil {
		key = []byte(*v.Key)
	}
	dictionaries, _ := v.dictionaries()
	return replay.Options{
		Limits: schemas.Limits(v.Limits), Base: base, Key: key, Dictionaries: dictionaries,
		Profile: v.Expect.Profile, Root: v.Expect.Root, Revision: v.Expect.Revision, Digest: v.Expect.Digest,
	}
}

func textVectors(t testing.TB) []vector {
	return append(readVectors(t, "text.json"), readVectors(t, "text2.json")...)
}

func readVectors(t testing.TB, name string) (vectors []vector) {
	t.Helper()
	data, err := os.ReadFile("../schemas/vectors/" + name)
	if err != nil {
		t.Fatal(err)
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&vectors); err != nil || len(vectors) == 0 {
		t.Fatalf("read %d vectors: %v", len(vectors), err)
	}
	return vectors
}

// The cases run in parallel, which also tries the decoder's shared memory.
func TestVectors(t *testing.T) {
	for _, v := range textVectors(t) {
		t.Run(v.Name, func(t *testing.T) {
			t.Parallel()
			view, header, err := replay.Decode(v.projection(), v.options())
			want := schemas.Header{}
			if v.Code == "" {
				want = schemas.Header{Encoding: schemas.Text, Version: 1, Digest: v.Digest, Size: len(v.view()), Binding: v.Binding, Detached: v.Detached}
			}
			if v.Code == "" && strings.HasPrefix(v.Projection, "pith2") {
				want.Version = 2
			}
			if schemas.CodeOf(err) != v.Code {
				t.Fatalf("error = %v, want code %q", err, v.Code)
			}
			if !bytes.Equal(view, v.view()) || header != want {
				t.Errorf("got %q, %+v\nwant %q, %+v", view, header, v.view(), want)
			}
		})
	}
}

func TestConversationVectors(t *testing.T) {
	for _, v := range readVectors(t, "conversation.json") {
		conversation := replay.NewConversation(v.options())
		for i, text := range v.Texts {
			result, err := conversation.Read([]byte(text))
			switch {
			case v.Code != "" && i == len(v.Texts)-1:
				if schemas.CodeOf(err) != v.Code {
					t.Errorf("%s: got %v", v.Name, err)
				}
			case err != nil || v.Code == "" && string(result) != v.Results[i]:
				t.Errorf("%s: text %d gives %s, %v", v.Name, i+1, result, err)
			}
		}
	}
}

func TestEveryChangeIsRefusedOrHarmless(t *testing.T) {
	// Every vector meets the bytes that mean something; these meet all 256.
	exhaustive := map[string]bool{
		"shape/all kinds of field": true, "header/every field": true, "editor/untouched": true, "exception/escapes": true,
		"detached/everywhere": true,
	}
	allBytes := make([]byte, 256)
	for i := range allBytes {
		allBytes[i] = byte(i)
	}
	for _, v := range textVectors(t) {
		text, view, alphabet := v.projection(), v.view(), []byte("\n \"$-0=]a")
		if v.Code != "" || len(text) > 400 {
			continue
		}
		if exhaustive[v.Name] {
			alphabet = allBytes
			delete(exhaustive, v.Name)
		}
		key := v.options().Key
		check := func(pieces ...[]byte) {
			changed := bytes.Join(pieces, nil)
			got, header, err := replay.Decode(changed, replay.Options{Key: key})
			if err != nil {
				checkRefusal(t, changed, got, err)
			} else if !bytes.Equal(got, view) || header.Binding != v.Binding {
				t.Fatalf("%q replays to %q with %+v", changed, got, header.Binding)
			}
		}
		for i := range len(text) + 1 {
			before, after := text[:i], text[min(i+1, len(text)):]
			check(before)
			check(before, after)
			for j := range alphabet {
				check(before, alphabet[j:j+1], after)
				check(before, alphabet[j:j+1], text[i:])
			}
		}
	}
	if len(exhaustive) > 0 {
		t.Errorf("samples not found: %v", exhaustive)
	}
}

// A cut text should say so, rather than blame what happens to stand at the cut.
func TestCutTextIsTruncated(t *testing.T) {
	const view = `[{"id":"x y/1","k":true,"at":{"l":-1},"u":"x y/1!"},{"id":"a\u0001","k":{"m":"r"},"at":{"l":2},"u":"a\u0001!"}]` + "\n"
	text := seal(view, " layout=end:n x-a=b", schemas.Legend()[:bytes.IndexByte([]byte(schemas.Legend()), '\n')]+
		"\nrec(id k=true at{l} u=${id}!)\n--\n$a \"x y\"\n--\n"+`[rec($a/1 -1) rec("a\u0001" k={m="""r"""} at.l=2)]`)
	if _, _, err := replay.Decode(text, replay.Options{}); err != nil {
		t.Fatal(err)
	}
	for cut := len("pith1"); cut < len(text); cut++ {
		if _, _, err := replay.Decode(text[:cut], replay.Options{}); schemas.CodeOf(err) != schemas.CodeTruncated {
			t.Errorf("%q: %v", text[:cut], err)
		}
	}
}
