package modelpass

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/pith/pith/internal/atomicfile"
	"github.com/pith/pith/internal/input"
	"github.com/pith/pith/internal/table"
	"github.com/pith/pith/schemas"
)

const (
	lockFamily = "pith.model-lock."
	lockSchema = lockFamily + "v1"
)

type lockFile struct {
	Schema  string  `json:"schema"`
	Answers []entry `json:"answers"`
}

// entry has either an answer or the reason why the model's was rejected.
type entry struct {
	Sentence question `json:"sentence"`
	Model    string   `json:"model"`
	Answer   answer   `json:"answer,omitzero"`
	Rejected string   `json:"rejected,omitempty"`
}

type lock map[question]entry

// readLock returns nil if there is no such file.
func readLock(path string) (lock, error) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err == nil && !info.Mode().IsRegular() {
		return nil, about(path, damaged("it is not a regular file"))
	}
	data, err := input.View(path, schemas.Limits{})
	if err != nil {
		return nil, about(path, err)
	}
	entries, err := parseLock(data)
	return entries, about(path, err)
}

func about(path string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", table.Name(path), err)
}

func damaged(format string, args ...any) *schemas.Error {
	return &schemas.Error{Code: schemas.CodeBadModelLock, Offset: schemas.NoOffset, Cause: "this is not a sound model lock: " + fmt.Sprintf(format, args...)}
}

func parseLock(data []byte) (lock, error) {
	text, err := input.Text(data)
	if err != nil {
		return nil, damaged("it is not text")
	}
	var head struct{ Schema string }
	err = json.Unmarshal(text, &head)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		refusal, before := damaged("%v", err), text[:max(syntax.Offset-1, 0)]
		refusal.Offset, refusal.Line = len(before), 1+bytes.Count(before, []byte("\n"))
		refusal.Column = 1 + len(bytes.Runes(before[bytes.LastIndexByte(before, '\n')+1:]))
		return nil, refusal
	}
	switch {
	case head.Schema == lockSchema:
	case strings.HasPrefix(head.Schema, lockFamily):
		return nil, &schemas.Error{
			Code: schemas.CodeUnknownVersion, Offset: schemas.NoOffset,
			Cause: fmt.Sprintf("the model lock is a %.80q, and this release reads %s", head.Schema, lockSchema),
		}
	default:
		return nil, damaged("its schema is not %s", lockSchema)
	}
	// A member that is not read would be lost when the file is written again.
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	var file lockFile
	if err := decoder.Decode(&file); err != nil {
		if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			return nil, damaged("%s cannot be a JSON %s", mismatch.Field, mismatch.Value)
		}
		return nil, damaged("%s", strings.TrimPrefix(err.Error(), "json: "))
	}
	if file.Answers == nil {
		return nil, damaged("it has no list of answers")
	}
	entries := lock{}
	for i, e := range file.Answers {
		if err := entries.insert(e); err != nil {
			return nil, damaged("answer %d: %v", i+1, err)
		}
	}
	return entries, nil
}

func (l lock) insert(e entry) error {
	switch other, repeated := l[e.Sentence]; {
	case e.Sentence.Statement == "":
		return errors.New("it has no sentence")
	case repeated && other != e:
		return errors.New("its sentence has another answer too")
	case e.Rejected != "" && e.Answer != answer{}:
		return errors.New("it is both given and rejected")
	case e.Rejected == "":
		if err := e.Answer.checkWords(); err != nil {
			return err
		}
	}
	l[e.Sentence] = e
	return nil
}

func (l lock) write(path string) error {
	file := lockFile{lockSchema, slices.AppendSeq([]entry{}, maps.Values(l))}
	slices.SortFunc(file.Answers, func(x, y entry) int {
		a, b := x.Sentence, y.Sentence
		return cmp.Or(cmp.Compare(a.Statement, b.Statement), cmp.Compare(a.Heading, b.Heading), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Strength, b.Strength))
	})
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(file)
	if err == nil {
		err = atomicfile.Write(path, text.Bytes(), 0o666, input.Seen()...)
		input.Note(path)
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", table.Name(path), input.IOError(err))
	}
	return nil
}

// extendLock reads the file anew, so that the answers of a run in between stand.
func extendLock(path string, fresh []entry) (lock, error) {
	onDisk, err := readLock(path)
	if err != nil {
		return nil, err
	}
	entries := lock{}
	maps.Copy(entries, onDisk)
	for _, e := range fresh {
		if old, ok := entries[e.Sentence]; !ok || old.Rejected != "" {
			entries[e.Sentence] = e
		}
	}
	return entries, entries.write(path)
}
