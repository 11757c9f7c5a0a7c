package graph

import (
	"encoding/json"
	"fmt"
	"strings"
)

// Origin says how a part of a graph was made.
type Origin struct {
	// Producer is a name and a version, such as "go/1". The version rises whenever
	// the same source would give another graph.
	Producer string `json:"producer"`
	// Revision is the source's own, if it has one.
	Revision string `json:"revision,omitempty"`
	Build    Build  `json:"build,omitzero"`
	// Extra is a JSON object with what the source says about itself beyond this model.
	Extra json.RawMessage `json:"extra,omitempty"`
	// Files are the files of code that were read, in order of their names.
	Files []Text `json:"files,omitempty"`
	// Skipped is what the source holds that was not read.
	Skipped []Skip `json:"skipped,omitempty"`
}

// Build is the context in which Go code was read.
type Build struct {
	GOOS   string `json:"goos,omitempty"`
	GOARCH string `json:"goarch,omitempty"`
	// Tags are sorted and joined by commas.
	Tags string `json:"tags,omitempty"`
	// Go is the language and library version, such as "go1.26.8".
	Go string `json:"go,omitempty"`
}

// BuildOf returns the build context that origins record, or an empty one.
func BuildOf(origins []Origin) Build {
	for _, origin := range origins {
		if origin.Build != (Build{}) {
			return origin.Build
		}
	}
	return Build{}
}

// Mismatch says why the producers of a current graph cannot make o's part again: they are of
// another version, or use another toolchain. It returns "" if nothing speaks against it.
func (o Origin) Mismatch(current []Origin) string {
	name, _, _ := strings.Cut(o.Producer, "/")
	why := ""
	for _, now := range current {
		switch {
		case !strings.HasPrefix(now.Producer, name+"/"):
		case now.Producer != o.Producer:
			why = fmt.Sprintf("was made by %.80q, and the source's by %q", o.Producer, now.Producer)
		case now.Build.Go != o.Build.Go:
			why = fmt.Sprintf("was made with %.80q, and the source's with %q", o.Build.Go, now.Build.Go)
		default:
			return ""
		}
	}
	return why
}
