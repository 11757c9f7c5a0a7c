package proxy

import (
	"bytes"
	"crypto/sha256"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/pith/pith/internal/splice"
	"github.com/pith/pith/replay"
	"github.com/pith/pith/schemas"
)

// guard keeps what only a projection's reader can understand from reaching the server.
// It never puts a value in a handle's place: it cannot know which text the model meant.
type guard struct {
	mu sync.Mutex
	// handles holds those of all texts so far, and recent the last of those texts.
	handles     replay.Handles
	recent      [][]byte
	recentBytes int
	seals       remembered
	refused     remembered
}

const mostRecentBytes = 4 << 20

func (g *guard) noteShown(projection []byte, limits schemas.Limits) {
	handles, err := replay.HandlesOf(projection, replay.Options{Limits: limits})
	if err != nil {
		return
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	g.handles = g.handles.Join(handles)
	for _, seal := range replay.Seals(projection) {
		g.seals.add(seal)
	}
	g.recent, g.recentBytes = append(g.recent, projection), g.recentBytes+len(projection)
	for g.recentBytes > mostRecentBytes && len(g.recent) > 1 {
		g.recentBytes -= len(g.recent[0])
		g.recent = slices.Delete(g.recent, 0, 1)
	}
}

// check refuses a call that holds a text that the proxy has shown. What only may be a
// mistake, a handle or a projection from elsewhere, is refused once and then forwarded.
// Keys are left alone: $gt and $in are the operators of several query languages.
func (g *guard) check(tool string, arguments []byte) error {
	const again = "If you do mean these very characters, make the same call again and it is forwarded."
	g.mu.Lock()
	defer g.mu.Unlock()
	var doubt error
	for text, place := range splice.Strings(arguments) {
		seals := replay.Seals([]byte(text))
		switch {
		case slices.ContainsFunc(seals, g.seals.has):
			return schemas.Errorf(schemas.CodeProjectionInCall, "The tool was not called: the argument at %.200q holds the text of "+
				"a projection, a short form of JSON that only you can read. Call again with the JSON written out in full.", place())
		case doubt != nil:
		case len(seals) > 0:
			doubt = schemas.Errorf(schemas.CodeProjectionInCall, "The tool was not called: the argument at %.200q seems to hold the text of "+
				"a projection, a short form of JSON. Call again with the JSON written out in full. "+again, place())
		case g.isReference(text):
			doubt = schemas.Errorf(schemas.CodeHandleAsID, "The tool was not called: the argument at %.200q is %.200q, a handle that "+
				"means something only inside the result that showed it. Call again with the value in full: the handle's entry in "+
				"that result, joined to any text after the handle. "+again, place(), text)
		}
	}
	if doubt == nil {
		return nil
	}
	if normal := splice.Normalize(arguments); normal != nil {
		arguments = normal
	}
	call := append(splice.Quote([]byte(tool)), arguments...)
	if g.refused.has(call) {
		return nil
	}
	g.refused.add(call)
	return doubt
}

// isReference takes an argument that reads like code, as $a++ does, for a reference only if a text had just that.
func (g *guard) isReference(argument string) bool {
	if !g.handles.Refers(argument) {
		return false
	}
	unquoted, _, _ := strings.Cut(argument, `"`)
	last := rune(unquoted[len(unquoted)-1])
	endsLikeName := len(unquoted) < len(argument) || last > unicode.MaxASCII || last == '/' || unicode.IsLetter(last) || unicode.IsDigit(last)
	if endsLikeName && !strings.ContainsAny(unquoted, "+*<>!|&;,^'`") {
		return true
	}
	return slices.ContainsFunc(g.recent, func(text []byte) bool { return bytes.Contains(text, []byte(argument)) })
}

// remembered is a set that holds at least its last mostRemembered members, and at most twice as many.
type remembered struct {
	newer, older map[[sha256.Size]byte]bool
}

const mostRemembered = 1 << 15

func (r *remembered) add(member []byte) {
	if r.newer == nil || len(r.newer) == mostRemembered {
		r.newer, r.older = map[[sha256.Size]byte]bool{}, r.newer
	}
	r.newer[sha256.Sum256(member)] = true
}

func (r *remembered) has(member []byte) bool {
	sum := sha256.Sum256(member)
	return r.newer[sum] || r.older[sum]
}

func isProjection(text []byte) bool {
	_, is := replay.Recognize(text)
	return is
}
