//go:build unix

package bench

import (
	"strings"
	"testing"
	"time"

	"github.com/pith/pith/bench/internal/result"
)

func TestPeers(t *testing.T) {
	enterFolderWith(t, map[string]string{"d/$(x).json": "[1, 2]", "d/b.json": "[3]"})
	report := reportOf(t, "d", Options{NoBinary: true, Tokenizers: []string{o200k}, Peers: []string{
		"same=cat", `words=printf %s| 'a b' "" $HOME\*`, `raw=printf \377`,
		`fails=sh -c "echo why >&2; exit 3"`, "missing=./no-such-program", "silent=true", "endless=yes",
	}})
	forms := report.Sets[0].Files[0].Forms
	if same := forms["same"]; same.Bytes != len("[1,2]") || same.Tokens[o200k] != forms[result.JSON].Tokens[o200k] {
		t.Errorf("cat gave %+v", same)
	}
	if words, raw := forms["words"], forms["raw"]; words.Bytes != len(`a b||$HOME\*|`) || raw.Bytes != 1 || raw.Tokens != nil {
		t.Errorf("printf gave %+v and %+v", words, raw)
	}
	for name, want := range map[string]string{"fails": "exit status 3: why", "missing": "no such file", "silent": "wrote nothing", "endless": "64 times"} {
		if got := forms[name].Error; !strings.Contains(got, want) || report.All.Forms[name].Failures != 2 {
			t.Errorf("%s: %q, want %q", name, got, want)
		}
	}
}

func TestAPeerThatHangsIsRunOnce(t *testing.T) {
	enterFolderWith(t, map[string]string{"d/a.json": "1", "d/b.json": "2"})
	opts := Options{NoBinary: true, Tokenizers: []string{o200k}, Peers: []string{"slow=sleep 60"}, PeerTimeout: 50 * time.Millisecond}
	files := reportOf(t, "d", opts).Sets[0].Files
	if first, second := files[0].Forms["slow"].Error, files[1].Forms["slow"].Error; first != "it timed out after 50ms" || !strings.HasPrefix(second, "not run") {
		t.Errorf("got %q, then %q", first, second)
	}
}
