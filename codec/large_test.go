package codec_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"

	"github.com/pith/pith/codec"
	"github.com/pith/pith/replay"
	"github.com/pith/pith/schemas"
)

// dense starts an array with more nodes than the encoders keep for its size.
func dense() string {
	var start strings.Builder
	for i := range 60 {
		fmt.Fprintf(&start, "%s%d%s,", strings.Repeat("[", 5000), i, strings.Repeat("]", 5000))
	}
	return "[" + start.String()
}

// Values that occur both before and after the budget runs out must not become two entries.
func TestValuesPastTheNodeBudgetReplay(t *testing.T) {
	g := generator{Rand: rand.New(rand.NewPCG(1, 2))}
	var values []string
	for range 300 {
		values = append(values, g.value(3))
	}
	var view strings.Builder
	view.WriteString(dense())
	for i := range 3000 {
		fmt.Fprintf(&view, "%s,%s%d%s,", g.pick(values), strings.Repeat("[", 40), i, strings.Repeat("]", 40))
	}
	for _, encoding := range exactEncodings {
		roundTrip(t, []byte(view.String()+"0]"), codec.Options{Encoding: encoding})
	}
}

func TestFaultsPastTheNodeBudgetAreRefused(t *testing.T) {
	for rest, want := range map[string]schemas.Code{
		`[{"a":1,}]]`: schemas.CodeJSONComma,
		strings.Repeat("[", 10_000) + strings.Repeat("]", 10_001): schemas.CodeTooDeep,
	} {
		if _, err := codec.Encode([]byte(dense()+rest), codec.Options{}); schemas.CodeOf(err) != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestLargeViewsGiveTheSameBytesOnOneCore(t *testing.T) {
	g := generator{Rand: rand.New(rand.NewPCG(3, 4))}
	var view []byte
	for len(view) < 400<<10 {
		view = append(view, g.value(3)+"\n"...)
	}
	for _, opts := range []codec.Options{{}, {Encoding: schemas.Binary}, {Encoding: schemas.Binary, Base: view[999:]}} {
		onAll, err := codec.Encode(view, opts)
		cores := runtime.GOMAXPROCS(1)
		onOne, _ := codec.Encode(view, opts)
		runtime.GOMAXPROCS(cores)
		if replayed, _, _ := replay.Decode(onAll, replay.Options{Base: opts.Base}); err != nil || !bytes.Equal(onAll, onOne) || !bytes.Equal(replayed, view) {
			t.Errorf("%s: %d and %d bytes, %v", opts.Encoding, len(onAll), len(onOne), err)
		}
	}
}
