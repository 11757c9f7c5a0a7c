package tokens

import (
	"bytes"
	"strings"
	"sync"
	"testing"

	"github.com/pkoukk/tiktoken-go"
	loader "github.com/pkoukk/tiktoken-go-loader"
	"pgregory.net/rapid"

	"github.com/pith/pith/internal/corpus"
	"github.com/pith/pith/schemas"
)

var references = map[string]*tiktoken.Tiktoken{}

func reference(tb testing.TB, name string) *tiktoken.Tiktoken {
	tb.Helper()
	if references[name] == nil {
		// The library's default loader downloads.
		tiktoken.SetBpeLoader(loader.NewOfflineLoader())
		encoding, err := tiktoken.GetEncoding(name)
		if err != nil {
			tb.Fatal(err)
		}
		references[name] = encoding
	}
	return references[name]
}

func load(tb testing.TB, name string) *Counter {
	tb.Helper()
	counter, err := Load(name)
	if err != nil {
		tb.Fatal(err)
	}
	return counter
}

// fragments has each class of character and each special case of a splitter.
var fragments = []string{
	"a", "the", "ing", "Z", "HTTP", "é", "É", "ǅ", "ʰ", "中", "文", "א", "\u0301", "\u093e", "ſ", "\u212a",
	"0", "42", "½", "Ⅷ", "٣", " ", "  ", "\t", "\n", "\r", "\r\n", "\v", "\u0085", "\u00a0", "\u2028", "\u3000",
	"'", "'s", "'S", "'t", "'re", "'rE", "'ve", "'m", "'ll", "'LL", "'l", "'d", "/", "\"", "{", "=", "$", "-",
	"\x00", "\x1c", "\x7f", "😀", "\u200d", "\ufeff", "\ufffd", "\xff", "\xe4\xb8", "<|endoftext|>",
}

func TestCountsAgreeWithTiktoken(t *testing.T) {
	part := rapid.OneOf(rapid.SampledFrom(fragments), rapid.StringN(1, 3, -1))
	for _, name := range Names() {
		t.Run(name, func(t *testing.T) {
			counter, want := load(t, name), reference(t, name)
			check := func(t rapid.TB, text string) {
				if got, want := counter.Count([]byte(text)), len(want.EncodeOrdinary(text)); got != want {
					t.Fatalf("Count(%.200q) = %d, want %d", text, got, want)
				}
			}
			check(t, "")
			for _, a := range fragments {
				check(t, strings.Repeat(a, 301))
				for _, b := range fragments {
					check(t, a+b)
					check(t, a+b+"Ab"+a+a+b+b+"s")
				}
			}
			rapid.Check(t, func(t *rapid.T) {
				check(t, strings.Join(rapid.SliceOfN(part, 20, 200).Draw(t, "parts"), ""))
			})
		})
	}
}

func TestVocabulariesKeepTheLoadersOrder(t *testing.T) {
	for _, name := range Names() {
		ranks, err := loader.NewOfflineLoader().LoadTiktokenBpe(name + ".tiktoken")
		if err != nil {
			t.Fatal(err)
		}
		words := load(t, name).words
		if got := len(words.starts) - 1; got != len(ranks) {
			t.Fatalf("%s has %d tokens, want %d", name, got, len(ranks))
		}
		last := -1
		for rank := range uint32(len(ranks)) {
			token := words.token(rank)
			theirs, ok := ranks[string(token)]
			if !ok || theirs <= last || words.rank(token) != rank {
				t.Fatalf("%s: token %q of rank %d is out of place", name, token, rank)
			}
			last = theirs
		}
	}
}

// The reference needs a minute for each of these, so it counts two short runs:
// past the first tokens, every further block costs the same.
func TestLongRuns(t *testing.T) {
	const block, blocks = 1024, 200
	counter, want := load(t, Default), reference(t, Default)
	for _, unit := range []string{"a", "A", " ", "\n", "=", "!", "7777777777777777777777777777777 "} {
		run := strings.Repeat(unit, block/len(unit))
		one, two := len(want.EncodeOrdinary(run)), len(want.EncodeOrdinary(run+run))
		if got, want := counter.Count(bytes.Repeat([]byte(run), blocks)), one+(blocks-1)*(two-one); got != want {
			t.Errorf("200 KiB of %q: %d tokens, want %d", unit, got, want)
		}
	}
}

func TestConcurrentUse(t *testing.T) {
	text := strings.Repeat(strings.Join(fragments, "unmergeable"), 20)
	want := len(reference(t, Default).EncodeOrdinary(text))
	counter := load(t, Default)
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			for range 20 {
				if got := counter.Count([]byte(text)); got != want {
					t.Errorf("got %d tokens, want %d", got, want)
				}
			}
		})
	}
	group.Wait()
}

func TestLoad(t *testing.T) {
	if first, second := load(t, Default), load(t, Default); first != second {
		t.Error("the vocabulary was read twice")
	}
	for _, name := range []string{"", "gpt-4", "../o200k_base"} {
		if _, err := Load(name); schemas.CodeOf(err) != schemas.CodeUnknownTokenizer {
			t.Errorf("Load(%q): %v", name, err)
		}
	}
}

func FuzzCount(f *testing.F) {
	f.Add(strings.Join(fragments, ""))
	f.Add("{\"id\": \"it's\",\r\n  \"n\": 12345}\n")
	for _, name := range Names() {
		reference(f, name)
	}
	f.Fuzz(func(t *testing.T, text string) {
		text = text[:min(len(text), 2000)]
		for _, name := range Names() {
			if got, want := load(t, name).Count([]byte(text)), len(reference(t, name).EncodeOrdinary(text)); got != want {
				t.Errorf("%s: Count(%q) = %d, want %d", name, text, got, want)
			}
		}
	})
}

func BenchmarkCount(b *testing.B) {
	var text []byte
	for _, file := range corpus.Measured(b) {
		text = append(text, file.Data[:min(len(file.Data), 50_000)]...)
	}
	counter, library := load(b, Default), reference(b, Default)
	run := func(name string, text []byte, count func([]byte) int) {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				count(text)
			}
		})
	}
	run("corpus/pith", text, counter.Count)
	run("corpus/tiktoken-go", text, func(text []byte) int { return len(library.EncodeOrdinary(string(text))) })
	run("one-letter/pith", bytes.Repeat([]byte("a"), 200_000), counter.Count)
}

func BenchmarkLoad(b *testing.B) {
	b.Run("pith", func(b *testing.B) {
		for b.Loop() {
			if _, err := readVocabulary(Default); err != nil {
				b.Fatal(err)
			}
		}
	})
	b.Run("tiktoken-go-loader", func(b *testing.B) {
		for b.Loop() {
			if _, err := loader.NewOfflineLoader().LoadTiktokenBpe(Default + ".tiktoken"); err != nil {
				b.Fatal(err)
			}
		}
	})
}

// These are the hashes that tiktoken expects of its downloads.
func TestFingerprintsAreThePublishedOnes(t *testing.T) {
	for name, want := range map[string]string{
		"o200k_base":  "446a9538cb6c348e3516120d7c08b09f57c36495e2acfffe59a5bf8b0cfb1a2d",
		"cl100k_base": "223921b76ee99bde995b7ff738513eef100fb51d18c93597a113bcffe865b2a7",
		"p50k_base":   "94b5ca7dff4d00767bc256fdd1b27e5b17361d7b8a5f968547f9f23eb70d2069",
		"r50k_base":   "306cd27f03c1a714eca7108e03d66b7dc042abe8c258b44c199a7ed9838dd930",
	} {
		if counter := load(t, name); counter.Name() != name || counter.Fingerprint() != want {
			t.Errorf("%s is %s, %s; want %s", name, counter.Name(), counter.Fingerprint(), want)
		}
	}
}
