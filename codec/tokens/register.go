package tokens

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/pith/pith/codec/tokens/internal/hf"
	"github.com/pith/pith/schemas"
)

const (
	filePrefix = "hf:"
	nameDigits = 12
	// maxFileBytes is several times the largest vocabulary in use.
	maxFileBytes = 128 << 20
)

// registered maps a name to its *Counter.
var registered sync.Map

// Register reads a Hugging Face BPE tokenizer.json, or a folder that holds one,
// and returns the name by which [Load] then knows it: "hf:" and the start of
// the file's SHA-256.
//
// Nothing else in this package opens a file. Call it only with a path from the
// command line, never with a name from a request or a view.
func Register(path string) (name string, err error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = filepath.Join(path, "tokenizer.json")
	}
	data, err := readAtMost(path, maxFileBytes+1)
	if err != nil {
		return "", &schemas.Error{Code: schemas.CodeIO, Cause: err.Error(), Offset: schemas.NoOffset}
	}
	if len(data) > maxFileBytes {
		return "", badFile(fmt.Sprintf("the file is over %d MiB, too large for a tokenizer.json", maxFileBytes>>20))
	}
	fingerprint := fmt.Sprintf("%x", sha256.Sum256(data))
	if data, _, err = transform.Bytes(unicode.BOMOverride(encoding.Nop.NewDecoder()), data); err != nil {
		return "", badFile(err.Error())
	}
	file, err := hf.Parse(data)
	if err != nil {
		return "", err
	}
	name = filePrefix + fingerprint[:nameDigits]
	registered.LoadOrStore(name, &Counter{name: name, fingerprint: func() string { return fingerprint }, file: file})
	return name, nil
}

func readAtMost(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(io.LimitReader(file, limit))
	return data, errors.Join(err, file.Close())
}

func badFile(cause string) error {
	return &schemas.Error{Code: schemas.CodeBadTokenizer, Cause: cause, Offset: schemas.NoOffset}
}

func findRegistered(name string) *Counter {
	found, _ := registered.Load(name)
	counter, _ := found.(*Counter)
	return counter
}
