package graph

// Line is one block of a specification's text: a heading, a paragraph, an item, a row or some code.
// It has no line breaks or emphasis, so two lines differ only if their authors wrote different things.
type Line struct {
	// Number is the line of the file on which the block starts.
	Number int `json:"number"`
	// Depth counts the lines of its section that it stands under: an item is under its lead-in, a row under its header.
	Depth int `json:"depth,omitempty"`
	// Mark is empty for a paragraph, "##" or the like for a heading, "3." or the like for a step, or one of those below.
	Mark string `json:"mark,omitempty"`
	Text string `json:"text,omitempty"`
	// Label is the ID that the author gave to what starts here.
	Label string `json:"label,omitempty"`
	// Nodes are the statements that have words from it, in their order.
	Nodes []string `json:"nodes,omitempty"`
}

// Marks of a [Line].
const (
	ItemLine   = "-"
	QuotedLine = ">"
	RowLine    = "|"
	// CodeLine has its fences and line breaks in its text.
	CodeLine = "code"
	// MarkupLine is what a reader does not see as text: front matter, comments, tags and the targets of links.
	MarkupLine = "markup"
)
