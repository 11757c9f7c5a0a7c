package pith

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/pith/pith/codec"
	"github.com/pith/pith/schemas"
)

// Dictionary is what both ends know in advance about small messages. Give it to [Options] and to [DecodeOptions].
// It holds pieces of its samples, so it is as private as they are. Any number of goroutines may share one.
type Dictionary = schemas.Dictionary

// ParseDictionary checks and loads a dictionary's file, which is what [Dictionary.Bytes] returns.
func ParseDictionary(file []byte) (*Dictionary, error) { return schemas.ParseDictionary(file) }

// Training is a dictionary, and what to expect of it.
type Training struct {
	Dictionary *Dictionary
	// Messages counts those that it was trained on, and TooLarge those over 64 KiB, which no dictionary serves.
	Messages, TooLarge int
	// HeldBack counts the messages that were measured, with a dictionary that was trained on the others alone.
	// It is 0 if there were too few.
	HeldBack int
	// JSONBytes, BytesWithout and BytesWith are their sizes in all: minified, and as frames without and with that dictionary.
	JSONBytes, BytesWithout, BytesWith int
}

// Train makes a dictionary from samples, each of which is a message or a sequence of them, such as JSON Lines.
// The same messages give the same dictionary, in any order.
func Train(samples [][]byte) (t Training, err error) {
	var messages [][]byte
	for i, sample := range samples {
		canonical, err := codec.Minify(sample, schemas.Limits{})
		if err != nil {
			return Training{}, fmt.Errorf("sample %d: %w", i+1, err)
		}
		for line := range bytes.Lines(canonical) {
			if line = bytes.TrimSuffix(line, []byte("\n")); len(line) > codec.MostSampleBytes {
				t.TooLarge++
			} else {
				messages = append(messages, line)
			}
		}
	}
	if t.Dictionary, err = codec.Train(messages); err != nil {
		return Training{}, err
	}
	t.Messages = len(messages)
	return t, t.measure(messages)
}

// measure holds back a fifth of the messages. Equal ones fall on one side, so that none is measured against itself.
func (t *Training) measure(messages [][]byte) error {
	const share, mostHeld = 5, 2000
	sums := make([]schemas.Digest, len(messages))
	for i, message := range messages {
		sums[i] = sha256.Sum256(message)
	}
	compare := func(a, b schemas.Digest) int { return bytes.Compare(a[:], b[:]) }
	distinct := slices.Compact(slices.SortedFunc(slices.Values(sums), compare))
	if len(distinct) < share {
		return nil
	}
	var held, others [][]byte
	firstHeld := distinct[len(distinct)-min(len(distinct)/share, mostHeld)]
	for i, message := range messages {
		if compare(sums[i], firstHeld) >= 0 {
			held = append(held, message)
		} else {
			others = append(others, message)
		}
	}
	trial, err := codec.Train(others)
	for i := 0; i < len(held) && err == nil; i++ {
		var without, with []byte
		if without, err = codec.Encode(held[i], Options{Encoding: schemas.Binary}); err == nil {
			with, err = codec.Encode(held[i], Options{Encoding: schemas.Binary, Dictionary: trial})
		}
		t.HeldBack, t.JSONBytes = t.HeldBack+1, t.JSONBytes+len(held[i])
		t.BytesWithout, t.BytesWith = t.BytesWithout+len(without), t.BytesWith+len(with)
	}
	return err
}
