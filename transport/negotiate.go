// Package transport holds what two ends of a connection need to exchange projections.
package transport

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/pith/pith/schemas"
)

// Offer is one kind of projection that an end can handle.
type Offer struct {
	Version  int              `json:"version"`
	Encoding schemas.Encoding `json:"encoding"`
	// Profile is matched exactly. The empty one is that of plain JSON, not a wildcard.
	Profile string `json:"profile"`
}

// String returns the offer as in `binary v1 "outline"`.
func (o Offer) String() string {
	// An offer may come from a peer, so what we don't know is quoted and cut.
	text := fmt.Sprintf("%.40q v%d", o.Encoding, o.Version)
	if isKnown(o.Encoding) {
		text = fmt.Sprintf("%s v%d", o.Encoding, o.Version)
	}
	if o.Profile != "" {
		text += fmt.Sprintf(" %.80q", o.Profile)
	}
	return text
}

// formats lists what this release reads, the preferred first. Among Semaprax's
// wires the order is Semaprax's own, so both make the same choice.
var formats = slices.Concat(
	Offers(schemas.Binary, schemas.Binary.NewestRead()),
	Offers(schemas.Text, schemas.Text.NewestRead()),
	[]Offer{
		{Version: 1, Encoding: schemas.SpxBinary},
		{Version: 1, Encoding: schemas.SpxText},
		{Version: 2, Encoding: schemas.SpxModelText},
	},
)

// Offers lists the versions of an encoding from newest down to the first, without a profile.
// A reader passes [schemas.Encoding.NewestRead], and a writer [schemas.Encoding.NewestWritten].
func Offers(encoding schemas.Encoding, newest int) []Offer {
	var offers []Offer
	for version := newest; version >= schemas.FirstVersion; version-- {
		offers = append(offers, Offer{Version: version, Encoding: encoding})
	}
	return offers
}

func isKnown(encoding schemas.Encoding) bool {
	return slices.ContainsFunc(formats, func(f Offer) bool { return f.Encoding == encoding })
}

// rank is the offer's place in formats, or len(formats) if it has none.
func (o Offer) rank() int {
	if i := slices.Index(formats, Offer{Version: o.Version, Encoding: o.Encoding}); i >= 0 {
		return i
	}
	return len(formats)
}

// Negotiate chooses an offer that is in both lists, and whose encoding and
// version this release knows. It prefers binary, then text, spx-binary,
// spx-text and spx-model-text, then the newest version, and then the profile that
// sorts first. So the choice depends neither on the order of a list nor on
// which end makes it.
//
// A refusal is a [*schemas.Error] that shows both lists. Its code is
// [schemas.CodeNoCommonOffer], or, if the lists share only what this release
// does not know, [schemas.CodeUnknownVersion] or [schemas.CodeUnknownEncoding].
func Negotiate(ours, theirs []Offer) (Offer, error) {
	ours, theirs = sorted(ours), sorted(theirs)
	code, cause := schemas.CodeNoCommonOffer, "no offer is in both lists"
	for _, offer := range ours {
		switch _, shared := slices.BinarySearchFunc(theirs, offer, compare); {
		case !shared:
		case offer.rank() < len(formats):
			return offer, nil
		case isKnown(offer.Encoding):
			code, cause = schemas.CodeUnknownVersion, "the lists share no version that this release knows"
		case code == schemas.CodeNoCommonOffer:
			code, cause = schemas.CodeUnknownEncoding, "the lists share no encoding that this release knows"
		}
	}
	return Offer{}, &schemas.Error{
		Code:   code,
		Cause:  fmt.Sprintf("%s; ours: %s; theirs: %s", cause, show(ours), show(theirs)),
		Offset: schemas.NoOffset,
	}
}

func compare(a, b Offer) int {
	return cmp.Or(cmp.Compare(a.rank(), b.rank()), cmp.Compare(a.Encoding, b.Encoding),
		cmp.Compare(a.Version, b.Version), cmp.Compare(a.Profile, b.Profile))
}

func sorted(offers []Offer) []Offer {
	return slices.Compact(slices.SortedFunc(slices.Values(offers), compare))
}

// mostShown keeps a peer's long list from filling a log.
const mostShown = 64

func show(offers []Offer) string {
	if len(offers) == 0 {
		return "none"
	}
	var shown []string
	for _, offer := range offers[:min(len(offers), mostShown)] {
		shown = append(shown, offer.String())
	}
	if more := len(offers) - len(shown); more > 0 {
		shown = append(shown, fmt.Sprintf("and %d more", more))
	}
	return strings.Join(shown, ", ")
}
