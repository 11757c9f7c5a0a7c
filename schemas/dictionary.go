package schemas

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"sync"
)

// Facts of the dictionary file, which docs/small-frames.md specifies.
const (
	// DictionaryMagic starts every dictionary file. The byte after it is the file's version.
	DictionaryMagic = "\x89PTD"
	// MaxDictionaryBytes is the size of the largest dictionary file.
	MaxDictionaryBytes = 8 << 20

	dictionaryVersion = 1
	dictionaryIDBytes = 4
)

// Dictionary is what the writer and the reader of small binary frames know in
// advance. It holds pieces of the samples that it was trained on, so it is as
// private as they are. It never changes, and any number of goroutines may share it.
type Dictionary struct {
	file    []byte
	name    Digest
	id      string
	content DictionaryContent
	// prepared holds one result of Prepare for each type.
	prepared sync.Map
}

// ParseDictionary checks a dictionary file and loads it. It keeps a copy of file.
func ParseDictionary(file []byte) (*Dictionary, error) {
	const start = len(DictionaryMagic) + 1
	end := len(file) - sha256.Size
	switch {
	case !bytes.HasPrefix(file, []byte(DictionaryMagic)):
		return nil, badDictionary(0, "this is not a dictionary; 'pith train' makes one")
	case len(file) >= start && file[start-1] != dictionaryVersion:
		cause := fmt.Sprintf("the dictionary has version %d, and this release reads version %d",
			file[start-1], dictionaryVersion)
		return nil, &Error{Code: CodeUnknownVersion, Cause: cause, Offset: start - 1}
	case len(file) > MaxDictionaryBytes:
		return nil, badDictionary(MaxDictionaryBytes, "a dictionary has at most 8 MiB")
	case end < start || sha256.Sum256(file[:end]) != Digest(file[end:]):
		return nil, badDictionary(NoOffset, "the dictionary was cut off or changed after it was written")
	}
	d := &Dictionary{file: bytes.Clone(file), name: sha256.Sum256(file)}
	d.id = hex.EncodeToString(d.name[:dictionaryIDBytes])
	r := dictionaryReader{data: d.file[:end], at: start}
	d.content = r.content()
	if r.err != nil {
		return nil, r.err
	}
	return d, nil
}

func badDictionary(offset int, cause string) error {
	return &Error{Code: CodeBadDictionary, Cause: cause, Offset: offset}
}

// Name returns the plain SHA-256 of the dictionary's file.
func (d *Dictionary) Name() Digest { return d.name }

// ID returns the first eight hex digits of the name, by which a frame asks for the dictionary.
func (d *Dictionary) ID() string { return d.id }

// Bytes returns a copy of the dictionary's file.
func (d *Dictionary) Bytes() []byte { return bytes.Clone(d.file) }

// Prepare returns the tables that build makes of a dictionary, and keeps them with
// it. It serves encoders and decoders, and build must not change the content.
func Prepare[T any](d *Dictionary, build func(*DictionaryContent) *T) *T {
	var key *T
	tables, ok := d.prepared.Load(key)
	if !ok {
		tables, _ = d.prepared.LoadOrStore(key, sync.OnceValue(func() *T { return build(&d.content) }))
	}
	return tables.(func() *T)()
}
