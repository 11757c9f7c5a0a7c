package codec_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/pith/pith/codec"
	"github.com/pith/pith/codec/tokens"
	"github.com/pith/pith/replay"
)

// allTexts returns a view as a text with a header, and as a sealed one if it gets that. Both have been replayed.
func allTexts(t *testing.T, view string) (texts []string) {
	t.Helper()
	whole, err := codec.Encode([]byte(view), codec.Options{})
	if back, _, refusal := replay.Decode(whole, replay.Options{}); err != nil || string(back) != view {
		t.Fatalf("%v, %v: %.300s", err, refusal, whole)
	}
	turn, _ := codec.Seal([]byte(view), codec.ConversationOptions{})
	if turn.Text == nil {
		return []string{string(whole)}
	}
	if back, _, err := replay.Decode(turn.Text, replay.Options{}); !bytes.Equal(back, turn.View) {
		t.Fatalf("%v: %.300s", err, turn.Text)
	}
	return []string{string(whole), string(turn.Text)}
}

func TestLinesAreShortEnoughForGrep(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	wide := func(int) string {
		return "{" + joined(300, func(k int) string { return fmt.Sprintf(`"field_%d":"v%x"`, k, random.Uint64()) }) + "}"
	}
	for name, view := range map[string]string{
		"strings":   "[" + joined(3000, func(i int) string { return fmt.Sprintf(`"w%x"`, random.Uint64()) }) + "]",
		"wide rows": "[" + joined(20, wide) + "]",
		"passages":  "[" + joined(50, func(i int) string { return fmt.Sprintf(`"%s\n%d\nend"`, strings.Repeat("y", 40*i), i) }) + "]",
		"layout":    "[" + joined(3000, func(i int) string { return strings.Repeat(" ", random.IntN(3)) + "1" }) + "]",
	} {
		for _, text := range allTexts(t, view) {
			for line := range strings.SplitSeq(text, "\n") {
				if len(line) > 2000 {
					t.Errorf("%s: a line has %d bytes: %.80s", name, len(line), line)
					break
				}
			}
		}
		old, _ := codec.Encode([]byte(view), codec.Options{MaxVersion: 1})
		if back, header, err := replay.Decode(old, replay.Options{}); string(back) != view || header.Version != 1 {
			t.Errorf("%s, for a reader of version 1: version %d, %v", name, header.Version, err)
		}
	}
}

func TestAStringOfSeveralLinesIsShownWhole(t *testing.T) {
	for _, start := range []string{"import os, sys, json\n\ndef f():\n", "import os, sys\n\"\"\"Doc.\"\"\"\n", "\"a $$ b\"\nand more\n", "def f():\n", "a \n \n"} {
		passage := func(i int) string { return fmt.Sprintf("%s    return name%d", start, i) }
		view := "[" + joined(30, func(i int) string {
			quoted, _ := json.Marshal(passage(i))
			return fmt.Sprintf(`{"name":"name%d","code":%s}`, i, quoted)
		}) + "]"
		for _, text := range allTexts(t, view) {
			if !strings.Contains(text, passage(0)) || !strings.Contains(text, passage(29)) {
				t.Errorf("%q is not there as it stands: %.600s", start, text)
			}
		}
	}
}

func TestRecordsStartEarly(t *testing.T) {
	counter, err := tokens.Load(tokens.Default)
	if err != nil {
		t.Fatal(err)
	}
	view := "[" + joined(3000, func(i int) string {
		random := rand.New(rand.NewPCG(uint64(i%1000), 1))
		return fmt.Sprintf(`{"id":"record%d","hash":"%x%x"}`, i, random.Uint64(), random.Uint64())
	}) + "]"
	for _, text := range allTexts(t, view) {
		head, _, _ := strings.Cut(text, "record0 $a\n")
		if all, before := counter.Count([]byte(text)), counter.Count([]byte(head)); all < 20_000 || before > 5000 {
			t.Errorf("%d of %d tokens come before the first record", before, all)
		}
	}
}

func TestNoDataHidesInDeclarations(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for hidden, view := range map[string]string{
		"item(id sex=MALE)": "[" + joined(100, func(i int) string {
			return fmt.Sprintf(`{"id":%d,"sex":%q}`, i, []string{"MALE", "FEMALE"}[i%9/5])
		}) + "]",
		"left-pad=-": "[" + joined(100, func(i int) string {
			first := random.IntN(3)
			return "{" + joined(4, func(k int) string {
				return fmt.Sprintf(`%q:"^%d.0"`, []string{"left-pad", "is-odd", "is-even", "p-map", "p-limit", "fs-extra"}[first+k], random.IntN(99))
			}) + "}"
		}) + "]",
		"privileged=true secret": "[" + joined(100, func(i int) string {
			if i%3 == 0 {
				return fmt.Sprintf(`{"admin":%d,"privileged":true,"secret":%d}`, i, i)
			}
			return fmt.Sprintf(`{"guest":%d,"privileged":false,"visits":%d}`, i, i)
		}) + "]",
	} {
		if text := allTexts(t, view)[0]; strings.Contains(text, hidden) {
			t.Errorf("%s hides in %.500s", hidden, text)
		}
	}
}
