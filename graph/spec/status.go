package spec

import (
	"slices"
	"strings"
	"unicode"

	"github.com/pith/pith/graph/spec/internal/markdown"
)

// documentStatuses are the words that a document may give as its status.
var documentStatuses = strings.Fields("draft proposed accepted approved active final stable experimental implemented " +
	"deferred deprecated superseded superceded rejected declined withdrawn abandoned obsolete")

// statusOfHeading holds the headings and captions that give what is under them a status. They are whole
// titles, since "Rejected payments" is a subject like any other.
var statusOfHeading = func() map[string]string {
	all := map[string]string{}
	for status, titles := range map[string]string{
		"added":    "added requirements",
		"modified": "modified requirements",
		"removed":  "removed requirements",
		"renamed":  "renamed requirements",
		"out-of-scope": "non goals,non goal,nongoals,out of scope,not in scope,non requirements,explicit non goals," +
			"explicitly out of scope,out of scope items,non goals out of scope,won t have",
		"considered": "considered options,options considered,alternatives considered,considered alternatives," +
			"other options considered,pros and cons of the options,alternative approaches,alternative designs," +
			"alternative solutions",
		"rejected": "rejected ideas,rejected alternatives,rejected options,rejected approaches,rejected proposals," +
			"rejected designs,abandoned ideas,discarded alternatives,discarded options",
	} {
		for title := range strings.SplitSeq(titles, ",") {
			all[title] = status
		}
	}
	return all
}()

// isVoid reports whether what has a status asks for nothing.
func isVoid(status string) bool {
	switch status {
	case "removed", "renamed", "out-of-scope", "considered", "rejected",
		"superseded", "superceded", "declined", "withdrawn", "abandoned", "obsolete", archived:
		return true
	}
	return false
}

// isDelta reports whether a status is that of a proposed change to another document.
func isDelta(status string) bool {
	return status == "added" || status == "modified" || status == "removed"
}

// plainTitle returns a title's words in lower case, without its number and what it has in brackets.
func plainTitle(title string) string {
	title, _, _ = strings.Cut(shortened(title), "(")
	return strings.Join(strings.FieldsFunc(strings.ToLower(title), func(r rune) bool { return !unicode.IsLetter(r) }), " ")
}

// statusUnder returns the status of what stands under a heading or caption.
func statusUnder(title, outer string) string {
	if own := statusOfHeading[plainTitle(title)]; own != "" && !isVoid(outer) {
		return own
	}
	return outer
}

// afterStatus are the words that may follow a status. Any other makes it an adjective, as in "rejected orders".
var afterStatus = strings.Fields("by on in as at for with per since because due after until and but see")

// statusIn returns the status that a text starts with, or "".
func statusIn(text string) string {
	title := plainTitle(text)
	word, rest, _ := strings.Cut(title, " ")
	next, _, _ := strings.Cut(rest, " ")
	isAdjective := next != "" && strings.Contains(strings.ToLower(text), word+" "+next) && !slices.Contains(afterStatus, next)
	switch {
	case title == "not accepted", title == "not approved":
		return "rejected"
	case !slices.Contains(documentStatuses, word) || isAdjective && isVoid(word):
		return ""
	case next == "superseded", strings.HasPrefix(rest, "now superseded"):
		return "superseded"
	}
	return word
}

// archived is the status of OpenSpec's finished changes, whose rules have moved to its specifications.
const archived = "archived"

// documentStatus finds a document's status in its front matter, in a field before its first section,
// or under a heading "Status" of a decision record. Further down, a status is more often that of an order.
func documentStatus(blocks []markdown.Block) string {
	headings := 0
	for i := range blocks {
		status := ""
		switch block := &blocks[i]; {
		case block.Why == markdown.FrontMatter:
			_, value, _ := strings.Cut(strings.ToLower(block.Raw), "\nstatus")
			value, _, _ = strings.Cut(value, "\n")
			status = statusIn(value)
		case block.Kind == markdown.Heading:
			headings++
			if block.Level > 1 {
				headings++
			}
			if plainTitle(block.Plain) == "status" && i+1 < len(blocks) && isStatusSection(block, &blocks[i+1], blocks) {
				// Tools for decision records add the later status as a paragraph of its own.
				if status = statusIn(blocks[i+1].Plain); i+2 < len(blocks) && strings.HasPrefix(plainTitle(blocks[i+2].Plain), "superseded by") {
					status = "superseded"
				}
			}
		case headings <= 1:
			status = statusField(block)
		}
		if status != "" {
			return status
		}
	}
	return ""
}

// isStatusSection tells a record's status from a section about statuses, such as "Rejected orders are kept".
func isStatusSection(heading, first *markdown.Block, all []markdown.Block) bool {
	words := strings.Fields(plainTitle(first.Plain))
	if heading.Level <= 2 && (len(words) == 1 || len(words) > 1 && (words[1] == "by" || words[1] == "on")) {
		return true
	}
	return len(words) > 0 && heading.Level <= 2 && len(first.Plain) < longestCarried && hasDecision(all)
}

func hasDecision(blocks []markdown.Block) bool {
	const early = 200
	return slices.ContainsFunc(blocks[:min(len(blocks), early)], func(b markdown.Block) bool {
		return b.Kind == markdown.Heading && isDecision(b.Plain)
	})
}

func isDecision(title string) bool {
	title = plainTitle(title)
	return title == "decision" || title == "decision outcome"
}

// statusField reads `Status: Accepted` in a run of fields, in an item or in a row.
func statusField(block *markdown.Block) string {
	if block.Kind == markdown.Row && len(block.Children) == 2 && plainTitle(block.Children[0].Plain) == "status" {
		return statusIn(block.Children[1].Plain)
	}
	before, value, found := strings.Cut(block.Plain, "Status:")
	if found && (before == "" || strings.Contains(before, ": ")) {
		return statusIn(value)
	}
	for i := range block.Children {
		if status := statusField(&block.Children[i]); status != "" {
			return status
		}
	}
	return ""
}
