package media

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/pith/pith/schemas"
)

var all = []Type{JSON, Text, Binary}

var negotiations = []struct {
	accept string
	want   Type
	code   schemas.Code
}{
	{"", JSON, ""},
	{" , ", JSON, ""},
	{"*/*", JSON, ""},
	{"text/*", Text, ""},
	{"application/*", JSON, ""},
	{"APPLICATION/VND.PITH", Binary, ""},
	{string(Text), Text, ""},
	{string(Binary), Binary, ""},
	{`application/vnd.pith;Version="1"`, Binary, ""},
	{"application/json; charset=UTF-8", JSON, ""},
	{"*/*, text/vnd.pith", Text, ""},
	{"application/json, text/vnd.pith, application/vnd.pith", Binary, ""},
	{"application/vnd.pith;q=0.5, text/vnd.pith;q=0.501", Text, ""},
	{"application/vnd.pith;q=0.9, */*", JSON, ""},
	{"application/json;q=0, */*", Text, ""},
	{"application/*;q=0, application/vnd.pith;q=0.1", Binary, ""},
	{"application/vnd.pith;version=9, application/json;q=0.1", JSON, ""},
	{"application/vnd.pith;version=9, application/vnd.pith;version=1;q=0.1", Binary, ""},
	{"text/html, image/gif, image/jpeg, *; q=.2, */*; q=.2", JSON, ""},
	{`text/html;x="a, application/json, b", text/vnd.pith;q=0.1`, Text, ""},
	{"application/vnd.pith, application/vnd.pith;version=1;q=0", "", schemas.CodeNoCommonOffer},
	{"application/vnd.pith;version=9", "", schemas.CodeUnknownVersion},
	{"application/vnd.pith;version=01", "", schemas.CodeUnknownVersion},
	{"application/vnd.pith;dictionary=7", "", schemas.CodeNoCommonOffer},
	{"text/vnd.pith;charset=utf-16", "", schemas.CodeNoCommonOffer},
	{"text/html", "", schemas.CodeNoCommonOffer},
	{"*/*;q=0", "", schemas.CodeNoCommonOffer},
	{"*/*;q=2, */*;q=NaN, */*;q=-1, */*;q=1e0, */*;q=", "", schemas.CodeNoCommonOffer},
	{"garbage", "", schemas.CodeNoCommonOffer},
}

func TestNegotiate(t *testing.T) {
	for _, c := range negotiations {
		got, err := Negotiate([]string{c.accept}, all...)
		if got.Type != c.want || got.MaxVersion > schemas.FirstVersion || schemas.CodeOf(err) != c.code {
			t.Errorf("%q: got %q, %v", c.accept, got, err)
		}
		if err != nil && !strings.Contains(err.Error(), string(Text)) {
			t.Errorf("%q: %v does not list the offers", c.accept, err)
		}
	}
	if got, _ := Negotiate([]string{"text/html", "application/vnd.pith"}, all...); got.Type != Binary {
		t.Errorf("a second line gives %q", got)
	}
}

func TestTheNewestNamedVersionIsChosen(t *testing.T) {
	for _, as := range []Type{Text, Binary} {
		newest := Choice{as, as.Encoding().NewestWritten()}
		for accept, want := range map[string]Choice{
			as.Readable(): newest, "application/json, " + as.Readable(): newest, newest.String(): newest,
			newest.String() + ";q=0.5, */*;q=0.1": newest, as.Name(): {as, 1}, string(as): {as, 1},
		} {
			if got, err := Negotiate([]string{accept}, all...); got != want {
				t.Errorf("%q: got %v, %v", accept, got, err)
			}
		}
	}
	if got := (Choice{Text, 2}).String(); got != "text/vnd.pith; version=2; charset=utf-8" {
		t.Errorf("version 2 is spelled %s", got)
	}
}

func FuzzAccept(f *testing.F) {
	for _, c := range negotiations {
		f.Add(c.accept)
	}
	f.Fuzz(func(t *testing.T, line string) {
		accept := []string{line}
		got, err := Negotiate(accept, all...)
		admitted := slices.DeleteFunc(slices.Clone(all), func(t Type) bool { return !Admits(accept, t) })
		if (err == nil) != (len(admitted) > 0) || err == nil && !slices.Contains(admitted, got.Type) || err != nil && schemas.CodeOf(err) == "" {
			t.Fatalf("chose %q, %v from %q", got, err, admitted)
		}
		if Asks(accept, Binary) && !strings.Contains(strings.ToLower(line), Binary.Name()) {
			t.Fatal("binary counts as asked for, but is not named")
		}
		if rest := Without(accept, Binary); Names([]string{strings.Join(rest, ", ")}, Binary) {
			t.Fatalf("%q still names binary", rest)
		}
		if again, _ := Negotiate(slices.Collect(Elements(accept)), all...); again != got {
			t.Fatalf("%q as one line, %q as several", got, again)
		}
	})
}

func TestParseContentType(t *testing.T) {
	for value, want := range map[string]string{
		"application/json":                    string(JSON),
		"Application/JSON; charset=utf-8":     string(JSON),
		"application/vnd.api+json":            string(JSON),
		string(Text):                          string(Text),
		"application/vnd.pith":                string(Binary),
		"application/vnd.pith; version=9":     "unknown-version",
		"text/vnd.pith; charset=latin1":       "unknown-media-type",
		"application/x-ndjson":                "unknown-media-type",
		"application/json; charset":           "unknown-media-type",
		"application/vnd.pith; version=1; =2": "unknown-media-type",
		"":                                    "unknown-media-type",
	} {
		if got, err := ParseContentType(value); string(got)+string(schemas.CodeOf(err)) != want {
			t.Errorf("%q: got %q, %v", value, got, err)
		}
	}
}

func TestAnyBindingSurvivesAsHeaders(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		binding := schemas.Binding{Profile: rapid.String().Draw(t, "profile"), Root: " a+b%41\r\n,é ", Revision: rapid.String().Draw(t, "revision")}
		digest, h := schemas.Sum(binding, nil), http.Header{}
		SetIdentity(h, digest, binding)
		if h.Get(HeaderRoot) != "%20a+b%2541%0D%0A%2C%C3%A9%20" || (h[HeaderProfile] == nil) != (binding.Profile == "") {
			t.Fatalf("wrote %q", h)
		}
		if d, b, err := Identity(h); d != digest || b != binding || err != nil {
			t.Fatalf("read %v, %q, %v", d, b, err)
		}
	})
}

func TestBadHeadersAreRefused(t *testing.T) {
	sound := strings.Repeat("ab", 32)
	for _, values := range [][]string{{""}, {sound[:32]}, {sound, sound}} {
		if _, err := Base(http.Header{HeaderBase: values}); schemas.CodeOf(err) != schemas.CodeBadDigest {
			t.Errorf("%q: %v", values, err)
		}
	}
	for _, values := range [][]string{{"%zz"}, {"a", "b"}} {
		if _, _, err := Identity(http.Header{HeaderDigest: {sound}, HeaderRoot: values}); schemas.CodeOf(err) != schemas.CodeBadBinding {
			t.Errorf("%q: %v", values, err)
		}
	}
}
