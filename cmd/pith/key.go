package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/pith/pith"
	"github.com/pith/pith/cmd/pith/internal/output"
	"github.com/pith/pith/internal/input"
	"github.com/pith/pith/schemas"
)

// keyFlag names the key file of a detached text that is read.
type keyFlag struct{ optional }

func addKeyFlag(command *cobra.Command) *keyFlag {
	key := new(keyFlag)
	command.Flags().Var(key, "key", "read a detached text with the key in `KEYFILE`")
	return key
}

// read returns the key, or nil if there is no flag. Call it after reading the
// text: in a pipe, the key is there only once the text has come.
func (k *keyFlag) read(term *console, inputPath string, limits schemas.Limits) ([]byte, error) {
	path := k.String()
	switch {
	case k.value == nil:
		return nil, nil
	case path == "":
		return nil, misuse("the file name for --key is empty")
	case path == input.Stdin && inputPath == input.Stdin:
		return nil, misuse("the input and --key cannot both be stdin")
	}
	key, err := term.read(input.Key, path, limits, "reading")
	if err != nil {
		return nil, fmt.Errorf("--key %w", err)
	}
	return key, nil
}

// detachFlag names the key file to write. The path is empty if there is no flag.
type detachFlag struct {
	path  outputPath
	force bool
}

func addDetachFlag(command *cobra.Command) *detachFlag {
	detach := new(detachFlag)
	command.Flags().Var(&detach.path, "detach", "move hashes and UUIDs to `KEYFILE`; the text then replays only with that key")
	command.Flags().BoolVar(&detach.force, "force", false,
		"replace another key, or let --detach replace a file that is no key")
	return detach
}

// check refuses flags that do not go with --detach.
func (d *detachFlag) check(encoding schemas.Encoding, out outputPath) error {
	switch {
	case d.path == "":
		return nil
	case encoding != schemas.Text:
		return misuse("--detach needs the text encoding")
	case output.Same(string(d.path), string(out)):
		return misuse("the text and its key cannot go to the same place")
	}
	return nil
}

// write delivers a projection, and its key if it has one.
func (d *detachFlag) write(term *console, out outputPath, result pith.Result) error {
	text := output.File{Path: string(out), Data: result.Projection, GivesBack: term.givenBack, Force: d.force}
	if d.path == "" {
		return term.writeAll(text)
	}
	return term.writeAll(output.File{Path: string(d.path), Data: result.Key, IsKey: true, Force: d.force}, text)
}
