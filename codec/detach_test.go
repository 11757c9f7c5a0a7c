package codec_test

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/pith/pith/codec"
	"github.com/pith/pith/internal/corpus"
	"github.com/pith/pith/replay"
	"github.com/pith/pith/schemas"
)

// detachedTrip checks that text and key give a view back exactly, and that the text alone does not.
func detachedTrip(t failer, view []byte, opts codec.Options) (text, key []byte) {
	t.Helper()
	text, key, err := codec.Detach(view, opts)
	if err != nil {
		t.Fatalf("detaching %.2000q: %v", view, err)
	}
	replayed, header, err := replay.Decode(text, replay.Options{Key: key})
	if err != nil || !bytes.Equal(replayed, view) || header.Binding != opts.Binding || header.Detached != bytes.Count(key, []byte("\n"))-1 {
		t.Fatalf("view %.2000q\nreplays as %.2000q, %+v, %v\nfrom %.4000s\nand %.2000s", view, replayed, header, err, text, key)
	}
	if _, _, err := replay.Decode(text, replay.Options{}); header.Detached > 0 && schemas.CodeOf(err) != schemas.CodeMissingKey {
		t.Fatalf("without its key, %.4000s gives %v", text, err)
	}
	if header.Detached == 0 && !bytes.Equal(text, roundTrip(t, view, opts)) {
		t.Fatalf("with no IDs, %.4000s is not the ordinary text", text)
	}
	return text, key
}

func TestWhatIsAnOpaqueID(t *testing.T) {
	const hash, uuid = "9f86d081884c7d659a2feaa0c55ad015a3bf4f1b", "c16e571b-9f71-e740-fda5-018a37c10f17"
	shown := map[string]string{
		hash: "$A", strings.ToUpper(hash): "$A", hash[:16]: "$A", "0x" + hash: "$A", uuid: "$A", "01ARZ3NDEKTSV4RRFFQ69G5FAV": "$A",
		"sha256:" + hash: "$A", "urn:uuid:" + uuid: "$A", "sha1-qUqP5cyxm6YcTAhz05Hph5gvu9M=": "$A", strings.Repeat("a1", 128): "$A",
		"user:" + uuid: "user:$A", "https://example.com/" + uuid + "/" + hash + ".json": "https://example.com/$B/$A.json",
		"?id=" + hash + "&x=": `"?id="$A"&x="`, "-" + hash: "-$A",
	}
	for _, kept := range []string{
		hash[:15], "12345678901234567890123456789012", "1234567890123456e789", "2026-12-25T08:50:41.123456789Z", "0x00007ffee3b4a5c8",
		"deadbeefdeadbeef", "Donaudampfschifffahrtsgesellschaft", "0000000000000000000000000Z", "sha256-withRSAEncryptionAndPadding1x",
		"x" + hash, hash + "é", uuid[:35], uuid + "0", "fixed in " + hash, `\n` + hash, strings.Repeat("a1", 128) + "b",
	} {
		if _, key := detachedTrip(t, []byte(`"`+kept+`"`), codec.Options{}); bytes.Contains(key, []byte("$")) {
			t.Errorf("%s is detached", kept)
		}
	}
	for id, want := range shown {
		text, _ := detachedTrip(t, fmt.Appendf(nil, `{"%s":1}`, id), codec.Options{})
		if !strings.HasSuffix(string(text), "kept elsewhere; pass it on as it is.\n--\n--\n{"+want+"=1}\n") {
			t.Errorf("%s gives %s, want %s", id, text, want)
		}
	}
}

func TestKnownDetachedText(t *testing.T) {
	view := []byte(`{"ffffffffffffff01":["00000000000000aa","ffffffffffffff01"]}`)
	text, key := detachedTrip(t, view, codec.Options{NoLegend: true})
	digest := schemas.Sum(schemas.Binding{}, view)
	want := fmt.Sprintf("pith1 %x 60 detached=2\n--\n--\n{$B=[$A $B]}\npithkey1 %s 2\n$A 00000000000000aa\n$B ffffffffffffff01\n", digest[:16], digest)
	if got := string(text) + string(key); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestOnlyTextIsDetached(t *testing.T) {
	for _, opts := range []codec.Options{{Encoding: schemas.Binary}, {Encoding: schemas.SpxText}, {Base: []byte("1")}} {
		if text, key, err := codec.Detach([]byte("1"), opts); schemas.CodeOf(err) != schemas.CodeUnknownEncoding || text != nil || key != nil {
			t.Errorf("%+v gives %q, %q, %v", opts, text, key, err)
		}
	}
}

// withIDs puts opaque IDs in place of some keys and values, so that they meet every mechanism.
func (g *generator) withIDs(canonical string) (view string, ids []string) {
	swaps := map[string]string{}
	for range 1 + g.IntN(12) {
		sum := sha256.Sum256([]byte{byte(g.IntN(8))})
		id := g.pick([]string{fmt.Sprintf("e%x", sum[:12]), fmt.Sprintf("0190a1b2-c3dd-7abc-%x-%x", sum[:2], sum[2:8])})
		ids = append(ids, id)
		around := g.pick([]string{"@", "@", "sha256:@", "https://example.com/@", "@/a", "k=@&l=", "@:@"})
		old := g.pick([]string{g.pick(keys[:7]), g.pick([]string{"null", "12", "k=v", "f(1)", "$a", "--"})})
		swaps[`"`+old+`"`] = `"` + strings.ReplaceAll(around, "@", id) + `"`
	}
	return jsonString.ReplaceAllStringFunc(canonical, func(old string) string {
		if strings.ContainsAny(old, ` \`) {
			return old
		}
		// These parts lie in shared prefixes and around derived values.
		return cmp.Or(swaps[old], strings.NewReplacer("/shop/", "/"+ids[0]+"/", "//example.com/", "//"+ids[len(ids)-1]+"/").Replace(old))
	}), ids
}

var jsonString = regexp.MustCompile(`"(\\.|[^"\\])*"`)

func TestGeneratedViewsDetachExactly(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := newGenerator(t)
		opts := codec.Options{NoLegend: g.IntN(2) == 0, Binding: schemas.Binding{Revision: g.pick(awkwardStrings)}}
		for range 10 {
			canonical, ids := g.withIDs(g.canonical())
			view := g.layOut(canonical)
			text, key := detachedTrip(t, view, opts)
			if again, keyAgain := detachedTrip(t, view, opts); !bytes.Equal(text, again) || !bytes.Equal(key, keyAgain) {
				t.Fatalf("two texts of one view:\n%s\n%s", text, again)
			}
			for _, id := range ids {
				if bytes.Contains(text, []byte(id)) || strings.Contains(canonical, id) != bytes.Contains(key, []byte(id)) {
					t.Fatalf("%s belongs in the key alone:\n%s\n%s", id, text, key)
				}
			}
		}
	})
}

func TestCorpusDetachesExactly(t *testing.T) {
	hash := regexp.MustCompile(`[0-9a-f]{64}`)
	for _, set := range []string{"corpus/json", "corpus/semaprax", "corpus/phoenix", "traps"} {
		for _, file := range corpus.Files(t, set) {
			if text, _ := detachedTrip(t, file.Data, codec.Options{}); set == "corpus/phoenix" && hash.Match(text) {
				t.Errorf("%s: the text shows %s", file.Name, hash.Find(text))
			}
		}
	}
}
