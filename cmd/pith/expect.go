package main

import (
	"github.com/spf13/cobra"

	"github.com/pith/pith/internal/input"
	"github.com/pith/pith/replay"
	"github.com/pith/pith/schemas"
)

// expectations holds the flags with which a caller says which projection it wants.
type expectations struct {
	profile, root, revision, digest optional
	limits                          *schemas.Limits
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
	e := &expectations{limits: addAllLimitFlags(command)}
	flags := command.Flags()
	flags.Var(&e.profile, "profile", "refuse unless the profile is `NAME`")
	flags.Var(&e.root, "root", "refuse unless the root is `ID`")
	flags.Var(&e.revision, "revision", "refuse unless the revision is `REVISION`")
	flags.Var(&e.digest, "digest", "refuse unless the digest is `HEX`, of 64 digits or the first 32")
	return e
}

// replay reads the projection at path and replays it.
func (e *expectations) replay(term *console, path string) ([]byte, schemas.Header, error) {
	// To replay.Options this means no expectation, so an unset shell variable
	// would turn the check off.
	if e.digest.value != nil && *e.digest.value == "" {
		return nil, schemas.Header{}, &schemas.Error{
			Code:   schemas.CodeBadDigest,
			Cause:  "--digest is empty; give 64 hex digits or the first 32",
			Offset: schemas.NoOffset,
		}
	}
	projection, err := term.read(input.Projection, path, *e.limits, "replaying")
	if err != nil {
		return nil, schemas.Header{}, err
	}
	view, header, err := replay.Decode(projection, replay.Options{
		Limits:   *e.limits,
		Profile:  e.profile.value,
		Root:     e.root.value,
		Revision: e.revision.value,
		Digest:   e.digest.String(),
	})
	return view, header, about(path, err)
}
