package quiz

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/pith/pith/schemas"
)

const keyVersion = 1

// Key holds the questions of a quiz with their answers.
type Key struct {
	Version   int        `json:"pith_quiz"`
	Seed      uint64     `json:"seed"`
	Questions []Question `json:"questions"`
}

// Question is one question and its answer.
type Question struct {
	Number int    `json:"number"`
	Type   string `json:"type"`
	Text   string `json:"question"`
	// Answer is JSON text, or "absent".
	Answer string `json:"answer"`
}

// File returns the key as [ReadKey] reads it.
func (k Key) File() []byte {
	var file bytes.Buffer
	encoder := json.NewEncoder(&file)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(k) // Strings and integers always encode.
	return file.Bytes()
}

// ReadKey reads and checks a key file.
func ReadKey(file []byte) (Key, error) {
	var key Key
	if err := json.Unmarshal(file, &key); err != nil || key.Version == 0 || len(key.Questions) == 0 {
		return Key{}, schemas.Errorf(schemas.CodeBadQuizKey, "this is not a key.json written by 'pith bench quiz'")
	}
	if key.Version != keyVersion {
		return Key{}, schemas.Errorf(schemas.CodeBadQuizKey, "the key has version %d and this release reads version %d", key.Version, keyVersion)
	}
	for i, q := range key.Questions {
		if q.Number != i+1 || !slices.Contains(types, q.Type) || q.Answer != absent && parseOne(q.Answer) == nil {
			return Key{}, schemas.Errorf(schemas.CodeBadQuizKey, "question %d has a wrong number, an unknown type or an answer that is not JSON", i+1)
		}
	}
	return key, nil
}
