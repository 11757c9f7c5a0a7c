package hf

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
)

// noToken stands for a token that the vocabulary lacks.
const noToken = -1

type pair struct{ left, right int32 }

type rule struct{ rank, token int32 }

type model struct {
	vocabulary map[string]int32
	rules      map[pair]rule
	// byteLevel says that pieces arrive as bytes, yet to be spelled by [spellBytes].
	byteLevel    bool
	ignoreMerges bool
	// fallback has the token <0xNN> of each byte, or noToken.
	fallback    [256]int32
	unknownName *string
	unknown     int32
	fuseUnknown bool
}

type modelFile struct {
	typed
	Dropout      float64          `json:"dropout"`
	Unknown      *string          `json:"unk_token"`
	Prefix       string           `json:"continuing_subword_prefix"`
	Suffix       string           `json:"end_of_word_suffix"`
	FuseUnknown  bool             `json:"fuse_unk"`
	ByteFallback bool             `json:"byte_fallback"`
	IgnoreMerges bool             `json:"ignore_merges"`
	Vocabulary   map[string]int32 `json:"vocab"`
	Merges       json.RawMessage  `json:"merges"`
}

func parseModel(raw json.RawMessage) (*model, error) {
	var f modelFile
	err := decode("the model", raw, &f)
	switch {
	// Early files name no type.
	case f.Type != "BPE" && f.Type != "":
		return nil, unsupported("the model %.80q, only BPE", f.Type)
	case err != nil:
		return nil, err
	case len(f.Vocabulary) == 0 || absent(f.Merges):
		return nil, malformed("a BPE model needs a vocab and merges")
	case f.Dropout != 0:
		return nil, unsupported("dropout, which makes counts random")
	case f.Prefix != "":
		return nil, unsupported("continuing_subword_prefix")
	case f.Suffix != "":
		return nil, unsupported("end_of_word_suffix")
	}
	for token, id := range f.Vocabulary {
		if id < 0 {
			return nil, malformed("the token %.80q has a negative id", token)
		}
	}
	m := &model{
		vocabulary: f.Vocabulary, ignoreMerges: f.IgnoreMerges,
		unknownName: f.Unknown, unknown: noToken, fuseUnknown: f.FuseUnknown,
	}
	if f.Unknown != nil {
		m.unknown = m.id(*f.Unknown)
	}
	for b := range m.fallback {
		if m.fallback[b] = noToken; f.ByteFallback {
			m.fallback[b] = m.id(fmt.Sprintf("<0x%02X>", b))
		}
	}
	return m, m.addRules(f.Merges)
}

func (m *model) id(token string) int32 {
	if id, ok := m.vocabulary[token]; ok {
		return id
	}
	return noToken
}

func (m *model) addRules(raw json.RawMessage) error {
	merges, err := parseMerges(raw)
	if err != nil {
		return err
	}
	m.rules = make(map[pair]rule, len(merges))
	for rank, merge := range merges {
		if len(merge) != 2 {
			return malformed("merge %d is not a pair of tokens", rank+1)
		}
		left, right, joined := m.id(merge[0]), m.id(merge[1]), m.id(merge[0]+merge[1])
		if min(left, right, joined) == noToken {
			return malformed("merge %d, of %.80q and %.80q, needs a token that the vocab lacks", rank+1, merge[0], merge[1])
		}
		m.rules[pair{left, right}] = rule{int32(rank), joined}
	}
	return nil
}

// parseMerges reads ["a b"] and [["a","b"]].
func parseMerges(raw json.RawMessage) ([][]string, error) {
	var merges [][]string
	if !bytes.HasPrefix(bytes.TrimSpace(raw[1:]), []byte(`"`)) {
		err := decode("a merge", raw, &merges)
		return merges, err
	}
	var lines []string
	err := decode("a merge", raw, &lines)
	for _, line := range lines {
		if !strings.HasPrefix(line, "#version") {
			merges = append(merges, strings.Split(line, " "))
		}
	}
	return merges, err
}

// checkUnknown refuses an unk_token that the vocabulary lacks, unless no text can need it.
func (m *model) checkUnknown() error {
	if m.unknownName == nil || m.unknown != noToken {
		return nil
	}
	for b, letter := range byteLetters {
		if m.fallback[b] == noToken && (!m.byteLevel || m.id(string(letter)) == noToken) {
			return malformed("the vocab lacks the unk_token %.80q", *m.unknownName)
		}
	}
	return nil
}
