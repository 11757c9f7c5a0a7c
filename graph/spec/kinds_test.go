package spec_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/pith/pith/graph"
)

// formal opens a document that marks its rules with capitals.
const formal = "# Hub\n\nAs in RFC 2119, hubs MUST sign. Hubs MUST log. Hubs MUST stop.\n\n## Wire\n\n"

func TestKindsInFormalDocuments(t *testing.T) {
	for want, sentences := range map[string][]string{
		"requirement must": {
			"To leave a room, send a `BYE` frame.",
			"If the room is full, the frame is dropped.",
			"The reply will contain the new offset.",
			"The `Size` header will indicate the length.",
			"The default is 8 frames.",
			"The relay forwards each frame to its peers.",
			"When a peer joins, previously queued frames are replayed.",
			"If the room is full, the frame is not forwarded.",
			"The relay reads frames from its socket.",
			"Order is determined by the sequence number.",
			"Each reply is a list of rooms.",
			"Frames sent to that room will return an error.",
			"A value from a before hook will overwrite the old one.",
			"Renewal is the responsibility of the host.",
			"A second call MUST have no effect.",
			"A hub with this limit MUST answer with status 413.",
			"Names MUST be merged in order to load each only once.",
			"The reply MUST consist of a header and a body.",
			"The digest MUST match the body.",
			"The term MUST, if set, be short.",
			"In other words, the relay forwards each frame.",
			"That is to say, the relay forwards each frame.",
		},
		"requirement should": {"It is important that clocks agree.", "This guide recommends that clocks agree."},
		"constraint should":  {"Peers SHOULD avoid long names."},
		"requirement may": {
			"A peer may close the stream at any point.",
			"A `PING` may be used to test the link.",
			"Peers need not wait for the reply.",
			"A peer is free to leave.",
			"The link does not have to be served by the hub.",
			"The mode MAY be one of the old ones.",
			"The use of OPTIONAL fields is up to the peer.",
		},
		"constraint must": {
			"Valid values are positive.",
			"The batch MUST be less than or equal to the queue.",
			"The mode MUST be one of `fast` or `safe`.",
			"Names MUST consist of letters and digits.",
			"Names MUST be composed of ASCII characters.",
			"Names MUST match the regular expression `[a-z]+`.",
			"The hub MUST limit rooms to 8 peers.",
			"It is unacceptable to reuse a key.",
		},
		"definition": {
			"Here, `<room>` refers to the name of the room.",
			`A "burst" is one where frames share a header.`,
			`A "session" consists of related frames.`,
			`The "size" of a frame is its length on the wire.`,
			`We call this a "burst".`,
			"A relay is responsible for moving frames.",
			"`ttl` specifies the lifetime of a frame.",
			"The first peer is referred to as the host in later sections.",
			"Relays are the link between two hubs.",
			"The hub's `stop` function provides a means of leaving cleanly.",
			"The room key uniquely identifies a room.",
			"Here, `<n>` is the size the hub should use.",
		},
		"context": {
			"Many relays drop large frames.",
			"The relay drops frames because memory is scarce.",
			"Note: a peer may send frames twice.",
			"The header allows peers to resume.",
			"Details can be found in the primer.",
			"Tuning can be difficult.",
			"Peers may encounter old relays.",
			"It is also possible to merge them, but peers may stall.",
			"The network is a messy place to work in.",
			"A single `PING` request",
			"See the primer for the meaning of OPTIONAL.",
			"The word MUST is in capitals.",
			"Peers can reasonably assume a fast link.",
			"Relays are the best choice for large rooms.",
		},
	} {
		for _, sentence := range sentences {
			if got := readings(build(t, formal+sentence)); !slices.Contains(got, want+": "+sentence) {
				t.Errorf("got %q, want %s", got, want)
			}
		}
	}
}

func TestPlaceKeepsBehaviorContext(t *testing.T) {
	const sentence = "The relay forwards each frame."
	for _, place := range []string{"## Use cases\n\n### Chat\n\n", "## Historical context\n\n", "## Is it fast?\n\n", "### Condition 1.2\n\n", "For example:\n\n- "} {
		if n := saying(t, build(t, formal+place+sentence), sentence); n.Kind != graph.Context {
			t.Errorf("after %q it is a %s", place, n.Kind)
		}
	}
}

func TestAdviceUnderInformativeHeadings(t *testing.T) {
	for sentence, want := range map[string]graph.Kind{
		"Relays should sign each frame.":              graph.Requirement,
		"Relays may merge frames.":                    graph.Requirement,
		"Keys should not be reused.":                  graph.Constraint,
		"Relays may be slow.":                         graph.Context,
		"Relays should probably sign each frame.":     graph.Context,
		"For example, relays should sign each frame.": graph.Context,
	} {
		if n := saying(t, build(t, formal+"## Overview\n\n"+sentence), sentence); n.Kind != want {
			t.Errorf("%q is a %s, want %s", sentence, n.Kind, want)
		}
	}
}

func TestGlossaryEntriesGoOn(t *testing.T) {
	g := build(t, "# Glossary\n\n## Room\n\nA place to talk, including:\n\n- its seats\n\nRooms have one host. It keeps a log. "+
		"Rooms are described in the primer. Most rooms are small. Hosts pay monthly. Rooms must close at night.")
	for text, want := range map[string]graph.Kind{
		"its seats": graph.Definition, "one host": graph.Definition, "a log": graph.Definition,
		"primer": graph.Context, "small": graph.Context, "monthly": graph.Context, "at night": graph.Requirement,
	} {
		n := saying(t, g, text)
		if n.Kind != want || want == graph.Definition && n.Name != "Room" || len(n.Edges[graph.Defines]) > 0 {
			t.Errorf("%q: got %+v, want a %s that defines nothing further", text, n, want)
		}
	}
}

func TestEntries(t *testing.T) {
	for text, want := range map[string]string{
		"| Name | Description |\n|-|-|\n| depth | Maximum of 8 levels |":               "depth",
		"| Flag | Does |\n|-|-|\n| `--all` | Lists hidden rooms |":                     "--all",
		"| ID | Code | Meaning |\n|-|-|-|\n| e-1 | `FULL` | no seat left |":            "FULL",
		"- `held`: waiting for approval. Owners must answer.":                          "held",
		formal + "- Discovery - Peers are able to list rooms":                          "Discovery",
		formal + "### ttl\n\n- Description: Lifetime of a frame. It MUST be positive.": "ttl",
		"| # | Description |\n|-|-|\n| 1 | Rooms with a view |":                        "",
		"| Plan | Price |\n|-|-|\n| Team | $5 |":                                       "",
		"| Ref | Title | Description |\n|-|-|-|\n| a | Primer | The first draft |":     "",
		"For example:\n\n| In | Out |\n|-|-|\n| `a` | `b` |":                           "",
		"## Examples\n\n- `held`: waiting for approval":                                "",
		"## Features\n\n- `export`: rooms as CSV":                                      "",
		"- `title`: at most 200 characters":                                            "",
		"- `title`: must be unique":                                                    "",
		formal + "- Author: Ana Ruiz of Lima":                                          "",
	} {
		var names []string
		for _, n := range build(t, text).Nodes {
			if n.Kind == graph.Definition {
				names = append(names, n.Name)
			}
		}
		if !slices.Equal(names, strings.Fields(want)) {
			t.Errorf("%q defines %q, want %q", text, names, want)
		}
	}
}

func TestNamesLinkOnlyWhereTheyAreMeant(t *testing.T) {
	g := build(t, "# A\n\n- `name`: text on the door\n- `room_id`: key of the room\n- `size`: seats in all\n\n`<id>` is the number of a room.\n\n"+
		"The `name` must be short. Guests must give a name. The room_id must exist. The `size` must be even. Doors must show `<id>`.\n\n"+
		"# B\n\n- `size`: bytes on disk\n\n`<id>` is the hash of a file.\n\nFiles must state their `size`. Paths must end in `<id>`.\n\n# C\n\nKeys must omit `<id>` and `size`.")
	for definition, user := range map[string]string{
		"on the door": "be short", "key of": "must exist", "seats": "be even", "bytes": "Files must", "number of": "Doors", "hash of": "Paths",
	} {
		if got := saying(t, g, definition).Edges[graph.Defines]; !slices.Equal(got, []string{saying(t, g, user).ID}) {
			t.Errorf("%q defines %q, want only %q", definition, got, user)
		}
	}
}

func TestInstructionsAreNotLinkedByTheirFormula(t *testing.T) {
	g := build(t, formal+"To open a room, send a signed frame to the relay in this form.\n\n## Files\n\nTo drop a file, send a signed frame to the relay in this form.")
	if n := saying(t, g, "To drop"); n.Kind != graph.Requirement || len(n.Edges) != 0 {
		t.Errorf("got %+v", n)
	}
}
