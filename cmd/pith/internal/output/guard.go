package output

import (
	"bytes"
	"io"
	"io/fs"
	"os"
	"slices"

	"github.com/pith/pith/internal/input"
	"github.com/pith/pith/schemas"
)

// keyStart is how the key of a detached text begins.
const keyStart = "pithkey"

// Check tells whether [Write] would refuse to replace one of the files at paths, and names that one.
func Check(paths ...string) (failed string, err error) {
	for _, path := range paths {
		to, err := locate(File{Path: path})
		if err == nil {
			err = to.check()
		}
		if err != nil {
			return path, err
		}
	}
	return "", nil
}

// check refuses to write where that would lose something: an input, or a key or dictionary that some projection needs.
func (to destination) check() error {
	if to.old == nil || !to.old.Mode().IsRegular() || to.old.Size() == 0 {
		return nil
	}
	replaces := to.target != ""
	if replaces && to.IsKey && to.holdsSameKey() {
		return nil
	}
	isOld := func(file fs.FileInfo) bool { return os.SameFile(file, to.old) }
	isGivenBack := replaces && to.GivesBack != nil && isOld(to.GivesBack)
	switch {
	case slices.ContainsFunc(input.Seen(), isOld) && !isGivenBack:
		return wouldOverwrite("it is an input, which the result needs or cannot give back; choose another name")
	case !replaces, to.Force:
		return nil
	}
	switch holdsKey := bytes.HasPrefix(to.oldText(64), []byte(keyStart)); {
	case holdsKey && to.IsKey:
		return wouldOverwrite("it is the key of another text, which cannot be replayed without it; " +
			"choose another name, or give --force")
	case holdsKey:
		return wouldOverwrite("it is the key of a detached text, which cannot be replayed without it; " +
			"choose another name, or remove it first")
	case to.holdsOtherDictionary():
		return wouldOverwrite("it is a dictionary, without which its frames cannot be replayed; " +
			"choose another name, or remove it first")
	case to.IsKey:
		return wouldOverwrite("it exists and is not a key; choose another name, or give --force")
	}
	return nil
}

func wouldOverwrite(cause string) error {
	return schemas.Errorf(schemas.CodeWouldOverwrite, "%s", cause)
}

func (to destination) holdsOtherDictionary() bool {
	return string(to.oldText(int64(len(schemas.DictionaryMagic)))) == schemas.DictionaryMagic &&
		!bytes.Equal(to.oldText(schemas.MaxDictionaryBytes), to.Data)
}

// holdsSameKey disregards line ends, which a checkout may have changed.
func (to destination) holdsSameKey() bool {
	// CRLF in UTF-16 takes four bytes for one.
	most := 4 * int64(len(to.Data))
	return to.old.Size() <= most && slices.EqualFunc(bytes.Fields(to.oldText(most)), bytes.Fields(to.Data), bytes.Equal)
}

// oldText returns the start of the file to be replaced in UTF-8, or nil if it cannot be read.
func (to destination) oldText(most int64) []byte {
	file, err := os.Open(to.target)
	if err != nil {
		return nil
	}
	defer file.Close()
	data, _ := io.ReadAll(io.LimitReader(file, most)) // What was read is enough to judge by.
	if text, err := input.Text(data); err == nil {
		data = text
	}
	return bytes.TrimPrefix(data, []byte("\ufeff"))
}
