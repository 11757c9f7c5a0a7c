package binary

import (
	"slices"
	"strings"

	"github.com/pith/pith/replay/internal/layout"
	"github.com/pith/pith/replay/internal/packed"
	"github.com/pith/pith/schemas"
)

func expandPacked(frame []byte, e *envelope, dictionaries []*schemas.Dictionary, limits schemas.Limits) Result {
	canonical, refusal := packed.Expand(frame[e.start:], findDictionary(e.Dictionary, dictionaries), packed.Bounds{
		Values: e.values, Bytes: e.mostCanonical(), Depth: limits.Depth,
	})
	if refusal != nil {
		refuse(refusal.Code, e.start+refusal.Offset, "%s", refusal.Cause)
	}
	result := Result{View: canonical, Header: e.Header, Shown: e.shown}
	result.Parts[0], result.Parts[1] = Part{partNames[0], frame[:e.start]}, Part{"packed", frame[e.start:]}
	switch {
	case e.layout == "" && e.exceptions == "":
	case e.layout == lineFeedRules && e.exceptions == "" && e.values == 0:
		result.View = append(canonical, '\n')
	default:
		rules, err := layout.Parse(e.layout)
		refuseLayout(err, preamble)
		result.View, err = rules.Apply(canonical, e.exceptions, e.Size, layout.Spare{})
		refuseLayout(err, preamble)
	}
	result.View = slices.Clip(result.View)
	if len(result.View) > e.Size {
		refuse(schemas.CodeExpansion, e.start, "the view grows past its declared size")
	}
	return result
}

func findDictionary(id string, given []*schemas.Dictionary) *schemas.Dictionary {
	if id == "" {
		return schemas.BuiltinDictionary()
	}
	var others []string
	for _, dictionary := range given {
		if dictionary == nil {
			continue
		}
		if dictionary.ID() == id {
			return dictionary
		}
		others = append(others, dictionary.ID())
	}
	if others == nil {
		refuse(schemas.CodeMissingDictionary, schemas.NoOffset, "the frame needs the dictionary %s, and none was given", id)
	}
	refuse(schemas.CodeWrongDictionary, schemas.NoOffset, "the frame needs the dictionary %s, not %s", id, strings.Join(others, " or "))
	return nil
}
