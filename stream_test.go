package pith_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/pith/pith"
	"github.com/pith/pith/schemas"
)

// streamOf writes plain in parts of the given size, and checks that it comes back.
func streamOf(t fataler, plain string, part int) (stream []byte, kept int) {
	var out bytes.Buffer
	writer, err := pith.NewStreamWriter(&out, pith.StreamOptions{})
	for data := range slices.Chunk([]byte(plain), part) {
		if err == nil {
			_, err = writer.Write(data)
		}
	}
	if err = errors.Join(err, writer.Close()); err != nil {
		t.Fatal(err)
	}
	if got, err := readAll(out.Bytes()); got != plain || err != nil {
		t.Fatal(fmt.Errorf("%.300q comes back as %.300q: %w", plain, got, err))
	}
	return out.Bytes(), int(writer.Kept())
}

func readAll(stream []byte) (string, error) {
	reader, err := pith.NewStreamReader(bytes.NewReader(stream), pith.DecodeOptions{})
	if err != nil {
		return "", err
	}
	plain, err := io.ReadAll(reader)
	return string(plain), err
}

func logLines(count int, format string) string {
	var log strings.Builder
	for i := range count {
		fmt.Fprintf(&log, format, i, i%7)
	}
	return log.String()
}

func TestStreamsCutBetweenValuesOfAnyLayout(t *testing.T) {
	for name, format := range map[string]string{
		"lines":    `{"request":%d,"level":"info","worker":%d}` + "\n",
		"CRLF":     `{"request":%d,"level":"info","worker":%d}` + "\r\n",
		"indented": "{\n  \"request\": %d,\n  \"workers\": [\n    %d\n  ]\n}\n",
		"one line": `{"request":%d,"level":"info","worker":%d}`,
	} {
		plain := logLines(60_000, format)
		stream, kept := streamOf(t, plain, 1<<22)
		if again, _ := streamOf(t, plain, 999); kept > 0 || len(stream) > len(plain)/200 || !bytes.Equal(again, stream) {
			t.Errorf("%s: %d bytes became %d or %d, and %d were kept", name, len(plain), len(stream), len(again), kept)
		}
	}
}

func TestOnlyWhatIsNotJSONIsKept(t *testing.T) {
	const line = `{"a":1}` + "\n"
	for _, c := range []struct{ before, bad, after string }{
		{line, `{"a":`, ""}, {"", "starting up\n", line}, {line, `{"a":"cut` + "\n", line + line}, {line, "\"\xff\"\n", line},
		{line, `{"a":1} and more` + "\n", line}, {"", "", ""}, {"\n\n", "", ""},
	} {
		if _, kept := streamOf(t, c.before+c.bad+c.after, 5); kept != len(c.bad) {
			t.Errorf("%q: %d bytes were kept", c, kept)
		}
	}
	array := "[\n" + logLines(100_000, `{"a":%d,"b":%d},`+"\n") + "1]\n"
	if _, kept := streamOf(t, array, 1<<20); kept > 0 {
		t.Errorf("of an array with an element on each line, %d bytes were kept", kept)
	}
	huge := `"` + strings.Repeat("a", schemas.MaxPieceBytes) + `"` + "\n"
	if _, kept := streamOf(t, line+huge+line, 1<<20); kept != len(huge) {
		t.Errorf("of a value of %d bytes, %d were kept", len(huge), kept)
	}
}

func TestAnyBytesComeBackFromAStream(t *testing.T) {
	parts := []string{`{"a":[1,"é"]}`, "\n", "\r\n", " ", "{", "]", `"`, "12", "null", "\xff\xfe", "\xef\xbb\xbf", "\x00", `\ud800`, "pith1 "}
	rapid.Check(t, func(t *rapid.T) {
		streamOf(t, strings.Join(rapid.SliceOf(rapid.SampledFrom(parts)).Draw(t, "parts"), ""), 7)
	})
}

func TestFlushGivesAReaderAllButTheEnd(t *testing.T) {
	var out bytes.Buffer
	writer, _ := pith.NewStreamWriter(&out, pith.StreamOptions{})
	_, err := io.WriteString(writer, "[1]\n{\n  \"half\": 1\n")
	if err = errors.Join(err, writer.Flush()); err != nil {
		t.Fatal(err)
	}
	if got, err := readAll(out.Bytes()); got != "[1]\n" || schemas.CodeOf(err) != schemas.CodeMissingEnd {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestAStreamReportsAFailedWrite(t *testing.T) {
	reading, writing := io.Pipe()
	_ = reading.Close()
	writer, _ := pith.NewStreamWriter(writing, pith.StreamOptions{})
	_, _ = io.WriteString(writer, "1\n")
	if err := writer.Close(); schemas.CodeOf(err) != schemas.CodeIO || !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("error = %v", err)
	}
}
