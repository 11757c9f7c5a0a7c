package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/pith/pith/codec"
	"github.com/pith/pith/internal/input"
	"github.com/pith/pith/replay"
	"github.com/pith/pith/schemas"
)

const readBaseUsage = "read a delta against the view or projection in `FILE`"

// baseFlag names the file that holds the base of a delta.
type baseFlag struct {
	optional
	// dictionaries serve to read the base, and whatever else the command reads or writes.
	dictionaries *dictionaryFlag
}

func addBaseFlag(command *cobra.Command, usage string) *baseFlag {
	base := &baseFlag{dictionaries: addDictionaryFlag(command)}
	command.Flags().Var(base, "base", usage)
	return base
}

// read returns the base view for the input at inputPath, or nil if there is no flag.
func (b *baseFlag) read(term *console, inputPath string, limits schemas.Limits) ([]byte, error) {
	path := b.String()
	switch {
	case b.value == nil:
		return nil, nil
	case path == "":
		return nil, misuse("the file name for --base is empty")
	case path == input.Stdin && inputPath == input.Stdin:
		return nil, misuse("the input and --base cannot both be stdin")
	}
	view, err := term.read(b.readView, path, limits, "reading")
	if err != nil {
		return nil, fmt.Errorf("--base %w", err)
	}
	return view, nil
}

// readView returns the view that a file is, or is a projection of.
func (b *baseFlag) readView(path string, limits schemas.Limits) ([]byte, error) {
	data, err := input.Either(path, limits)
	if err != nil {
		return nil, err
	}
	if _, ok := replay.Recognize(data); ok {
		view, _, err := replay.Decode(data, replay.Options{Limits: limits, Dictionaries: b.dictionaries.loaded})
		return view, err
	}
	// A delta against a gzip file, say, would need a base that the other end does not have.
	_, err = codec.Minify(data, limits)
	return data, err
}
