package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/pith/pith/cmd/pith/internal/report"
	"github.com/pith/pith/replay"
	"github.com/pith/pith/schemas"
)

// expectations holds the flags with which a caller says which projection it wants.
type expectations struct {
	profile, root, revision, digest optional
	limits                          *schemas.Limits
	base                            *baseFlag
	key                             *keyFlag
}

// optional is a string flag for which empty and absent differ.
type optional struct{ value *string }

func (o *optional) Type() string { return "string" }

func (o *optional) String() string {
	if o.value == nil {
		return ""
	}
	return *o.value
}

func (o *optional) Set(value string) error {
	o.value = &value
	return nil
}

func addExpectationFlags(command *cobra.Command) *expectations {
	e := &expectations{limits: addAllLimitFlags(command), base: addBaseFlag(command, readBaseUsage), key: addKeyFlag(command)}
	flags := command.Flags()
	flags.Var(&e.profile, "profile", "refuse unless the profile is `NAME`")
	flags.Var(&e.root, "root", "refuse unless the root is `ID`")
	flags.Var(&e.revision, "revision", "refuse unless the revision is `REVISION`")
	flags.Var(&e.digest, "digest", "refuse unless the digest is `HEX`, of 64 digits or the first 32")
	return e
}

// bindingWarning says which fields of a replayed binding nothing has checked, or returns "".
func (e *expectations) bindingWarning(header schemas.Header) string {
	if e.digest.value != nil {
		// Pith's own digest covers the binding.
		return ""
	}
	given := replay.Options{Profile: e.profile.value, Root: e.root.value, Revision: e.revision.value}
	return report.BindingWarning(header.Encoding, given)
}

// replay reads the projection at path, or its frames in turn, and passes on each view. A stream is passed on unread.
func (e *expectations) replay(term *console, path string, each func([]byte, schemas.Header) error, stream func(streams) error) error {
	// To replay.Options this means no expectation, so an unset shell variable
	// would turn the check off.
	if e.digest.value != nil && *e.digest.value == "" {
		return &schemas.Error{
			Code:   schemas.CodeBadDigest,
			Cause:  "--digest is empty; give 64 hex digits or the first 32",
			Offset: schemas.NoOffset,
		}
	}
	base, err := e.base.read(term, path, *e.limits)
	if err != nil {
		return err
	}
	source, err := term.open(path)
	if err != nil {
		return err
	}
	defer source.Close()
	key, err := e.key.read(term, path, *e.limits)
	if err != nil {
		return err
	}
	opts := replay.Options{
		Key:          key,
		Dictionaries: e.base.dictionaries.loaded,
		Limits:       *e.limits,
		Base:         base,
		Profile:      e.profile.value,
		Root:         e.root.value,
		Revision:     e.revision.value,
		Digest:       e.digest.String(),
	}
	if replay.IsStream(source.Start) {
		return stream(streams{term, path, source, opts})
	}
	projection, err := source.Projection(*e.limits)
	if err != nil {
		return about(path, err)
	}
	term.hasRead(path, projection, "replaying")
	if encoding, _ := replay.Recognize(projection); encoding == schemas.Binary {
		return about(path, replayFrames(projection, opts, each))
	}
	view, header, err := replay.Decode(projection, opts)
	if err != nil {
		return about(path, err)
	}
	return each(view, header)
}

func replayFrames(frames []byte, opts replay.Options, each func([]byte, schemas.Header) error) error {
	reader := bytes.NewReader(frames)
	for number := 1; ; number++ {
		view, header, err := replay.ReadFrame(reader, opts)
		if err == nil {
			err = each(view, header)
		}
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil && number > 1:
			return fmt.Errorf("frame %d: %w", number, err)
		case err != nil:
			return err
		}
	}
}
