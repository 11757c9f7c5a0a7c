package codec_test

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"github.com/pith/pith/codec"
	"github.com/pith/pith/schemas"
)

func order(i int) []byte {
	r := rand.New(rand.NewPCG(uint64(i), 0))
	items := joined(1+r.IntN(3), func(int) string {
		return fmt.Sprintf(`{"sku":%q,"quantity":%d,"price":%d.%d5}`, []string{"MUG-350", "BEANS-250", "KETTLE-1L"}[r.IntN(3)], r.IntN(5), r.IntN(90), r.IntN(9))
	})
	return fmt.Appendf(nil, `{"id":"ord_%d","status":%q,"url":"https://api.example.com/v1/orders/ord_%[1]d","created_at":"2026-03-%02[3]dT10:00:00Z",`+
		`"shipping":{"carrier":"parcel post","note":"Leave it with a neighbour if nobody is home."},"items":[%s]}`,
		7000+i, []string{"paid", "shipped"}[r.IntN(2)], 1+r.IntN(28), items)
}

func train(t failer, messages [][]byte) *schemas.Dictionary {
	t.Helper()
	dictionary, err := codec.Train(messages)
	if err != nil {
		t.Fatalf("training on %q: %v", messages, err)
	}
	return dictionary
}

func orders(count int) (messages [][]byte) {
	for i := range count {
		messages = append(messages, order(i))
	}
	return messages
}

func TestSmallFramesBeatGzipAndADictionaryBeatsThem(t *testing.T) {
	dictionary := train(t, orders(50))
	var group sync.WaitGroup
	for i := 100; i < 120; i++ {
		group.Go(func() {
			var zipped bytes.Buffer
			writer := gzip.NewWriter(&zipped)
			_, _ = writer.Write(order(i))
			_ = writer.Close()
			without := roundTrip(t, order(i), codec.Options{Encoding: schemas.Binary})
			with := roundTrip(t, order(i), codec.Options{Encoding: schemas.Binary, Dictionary: dictionary})
			if len(without) >= zipped.Len() || 2*len(with) > len(without) {
				t.Errorf("gzip takes %d bytes, a frame %d, and one with the dictionary %d", zipped.Len(), len(without), len(with))
			}
		})
	}
	group.Wait()
}

func TestADictionaryDoesNoHarmToOtherMessages(t *testing.T) {
	dictionary := train(t, orders(50))
	for _, view := range []string{`{"ok":true}`, `{"error":{"message":"The requested resource was not found on this server.","code":404}}`} {
		without := roundTrip(t, []byte(view), codec.Options{Encoding: schemas.Binary})
		if with := roundTrip(t, []byte(view), codec.Options{Encoding: schemas.Binary, Dictionary: dictionary}); !bytes.Equal(with, without) {
			t.Errorf("%s takes %d bytes with the dictionary, and %d without", view, len(with), len(without))
		}
	}
}

func TestTrainingIgnoresOrderAndLayout(t *testing.T) {
	messages := orders(60)
	want := train(t, messages).Name()
	slices.Reverse(messages)
	messages[0] = append([]byte("\xef\xbb\xbf "), messages[0]...)
	if train(t, messages).Name() != want || train(t, messages[1:]).Name() == want {
		t.Error("the name does not follow the messages alone")
	}
}

func TestTrainingRefusesWhatIsNoMessage(t *testing.T) {
	for code, messages := range map[schemas.Code][][]byte{
		schemas.CodeEmptyInput:   nil,
		schemas.CodeJSONSyntax:   {order(0), []byte("{]")},
		schemas.CodeViewTooLarge: {[]byte(`"` + strings.Repeat("a", codec.MostSampleBytes) + `"`)},
	} {
		if _, err := codec.Train(messages); schemas.CodeOf(err) != code {
			t.Errorf("error = %v, want code %s", err, code)
		}
	}
}

func TestGeneratedViewsReplayUnderGeneratedDictionaries(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := newGenerator(t)
		record := g.records(2)
		next := func() string { return []string{record(), record(), g.value(3)}[g.IntN(3)] }
		messages := [][]byte{[]byte("0")}
		for range g.IntN(8) {
			if message := next(); len(message) <= codec.MostSampleBytes {
				messages = append(messages, []byte(message))
			}
		}
		opts := codec.Options{Encoding: schemas.Binary, Dictionary: train(t, messages)}
		for range 4 {
			roundTrip(t, messages[g.IntN(len(messages))], opts)
			roundTrip(t, g.layOut(next()), opts)
			roundTrip(t, []byte(next()+"\n"+next()), opts)
		}
	})
}

func TestViewsAtTheBoundsOfPacking(t *testing.T) {
	opts := codec.Options{Encoding: schemas.Binary, Dictionary: train(t, orders(5))}
	for _, view := range []string{"1e999", "-0", "123456789012345678901234", `""`, strings.Repeat("[", 9000) + strings.Repeat("]", 9000)} {
		roundTrip(t, []byte(view), opts)
	}
	for size := codec.MostSampleBytes - 5; size < codec.MostSampleBytes+3; size++ {
		roundTrip(t, []byte(`"`+strings.Repeat("a", size-2)+`"`), opts)
		roundTrip(t, []byte(`"`+strings.Repeat("a", size-4)+`" 1`), opts)
	}
}

func TestCoordinatesAndBase64NeedVersion2AndGain(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	x, y := 6121000, -3560000
	points := joined(4000, func(int) string {
		x, y = x+r.IntN(200)-100, y+r.IntN(200)-100
		return "[" + strconv.FormatFloat(float64(x)/1e5, 'f', -1, 64) + "," + strconv.FormatFloat(float64(y)/1e5, 'f', -1, 64) + "]"
	})
	files := joined(80, func(i int) string {
		return `"data:text/plain;base64,\n` + base64.StdEncoding.EncodeToString(bytes.Join(orders(i/20 + 2)[i/20:], order(i))[i%3:]) + `"`
	})
	for name, view := range map[string]string{"points": "[" + points + ",[0.10,-0,1e3]]", "files": "[" + files + "]"} {
		first := roundTrip(t, []byte(view), codec.Options{Encoding: schemas.Binary, MaxVersion: 1})
		second := roundTrip(t, []byte(view), codec.Options{Encoding: schemas.Binary})
		if roundTrip(t, []byte(view), codec.Options{Encoding: schemas.Binary, Quick: true}); first[4] != 1 || second[4] != 2 || len(second) > len(first)*9/10 {
			t.Errorf("%s: %d bytes in version %d, and %d in version %d", name, len(first), first[4], len(second), second[4])
		}
	}
}
