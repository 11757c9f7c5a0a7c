package spec

import (
	"slices"
	"strings"

	"github.com/pith/pith/graph"
)

// label is an author's name for a requirement, and the statements that it stands over.
type label struct {
	// title is the name in words that follows it in a heading.
	name, title string
	section     *section
	// outer is the label that this one is nested in.
	outer *label
	// own are the statements of the paragraph that it names, and under the other rules below it.
	own, under []*statement
	isHeading  bool
	// isByName is set for "Requirement: Opening", and isCriterion for an item that is numbered under another label.
	isByName, isCriterion bool
	// isBase and isProposal tell a requirement from the proposed changes that repeat its label.
	isBase, isProposal bool
	diagnostics        []graph.Diagnostic
	id                 string
	// group is the section that holds the items that complete its sentence, and head else the statement that bears the label.
	group *section
	head  *statement
}

// obliges reports whether what the label names is a rule, whatever its wording.
func (l *label) obliges() bool {
	return l != nil && !slices.ContainsFunc([]string{"Condition ", "Assumption ", "Definition ", "DEF-", "ADR-", "NOTE-"}, func(p string) bool { return strings.HasPrefix(l.name, p) })
}

func (l *label) isStory() bool { return l != nil && strings.Contains(l.name, "Story ") }

// longestName bounds what an author's words add to an ID.
const longestName = 160

// headingLabel returns the label of a heading, which is a code, a noun and a number, or a noun and a name.
func headingLabel(heading string) (name, title string, isByName bool) {
	if len(heading) <= longestName {
		noun, rest, _ := strings.Cut(heading, ": ")
		if rest != "" && isOneOf(noun, "requirement", "rule", "constraint", "invariant") {
			if code, _ := cutLabel(rest, labelAt(rest)); code == "" {
				return heading, rest, true
			}
			heading = rest
		}
	}
	name, rest := cutLabel(heading, labelAt(heading))
	title, _, _ = strings.Cut(heading[rest:], " (Priority")
	if name == "" || len(title) > longestName {
		title = ""
	}
	return name, title, false
}

var (
	labelNouns = strings.Fields("requirement req rule constraint invariant condition criterion story assumption definition")
	// Names of standards and sizes look like labels.
	notLabels = strings.Fields("UTF UCS SHA MD AES RSA CRC ISO IEC IEEE RFC BCP ECMA ANSI FIPS CVE CWE TLS SSL HTTP IPV OAUTH X H V S P Q EC ES HS RS BASE GPT COVID")
)

func isDigit(c byte) bool { return c >= '0' && c <= '9' }
func isUpper(c byte) bool { return c >= 'A' && c <= 'Z' }

// labelAt returns the length of the label that a text starts with, or 0: a code such as
// "REQ-12" or "R3", or a noun and a number such as "Conditional Requirement 1.2.3".
func labelAt(text string) int {
	if text == "" || !isUpper(text[0]) {
		return 0
	}
	at := 0
	for words := 0; words < 3 && at < len(text); words++ {
		word := text[at:min(len(text), at+48)]
		if end := strings.IndexFunc(word, func(r rune) bool {
			return r > 'z' || !isDigit(byte(r)) && !isUpper(byte(r)) && r < 'a' && r != '-' && r != '_' && r != '.'
		}); end >= 0 {
			word = word[:end]
		}
		word = strings.TrimRight(word, ".-_")
		if word == "" {
			return 0
		}
		if words == 0 && isCode(word) {
			return len(word)
		}
		if isNumber := isDigit(word[0]) || isCode(word); isNumber {
			before := strings.TrimSuffix(text[:at], " ")
			if slices.Contains(labelNouns, strings.ToLower(before[strings.LastIndexByte(before, ' ')+1:])) {
				return at + len(word)
			}
			return 0
		}
		if at += len(word) + 1; at > len(text) || text[at-1] != ' ' || slices.Contains([]string{"See", "The", "Per", "In", "As", "Unlike"}, word) {
			return 0
		}
	}
	return 0
}

func isCode(word string) bool {
	body := strings.TrimRight(word, "abcdefgh")
	if len(body) < 2 || len(word) > len(body)+1 || !isUpper(body[0]) || !isDigit(body[len(body)-1]) || strings.ToUpper(body) != body {
		return false
	}
	prefix := body[:strings.IndexAny(body, "-_.0123456789")]
	return !slices.Contains(notLabels, prefix) && (len(prefix) <= 3 || !isDigit(body[len(prefix)]))
}

// cutLabel returns the label that opens a text, and where the rest starts. A label is set
// off by brackets, a mark or a capital after it; otherwise it is the sentence's subject.
func cutLabel(text string, strong int) (name string, rest int) {
	start := len(text) - len(strings.TrimLeft(text, "[(`"))
	end := start + labelAt(text[start:])
	if end == start {
		return "", 0
	}
	after := strings.TrimLeft(text[end:], "])`:：.-–— ")
	gap := text[end : len(text)-len(after)]
	if strings.HasSuffix(gap, " `") {
		after, gap = text[len(text)-len(after)-1:], gap[:len(gap)-1]
	}
	opensSentence := after != "" && gap != "" && (isUpper(after[0]) && !strings.HasPrefix(after, "MUST") && !strings.HasPrefix(after, "SH") && !strings.HasPrefix(after, "MAY") || after[0] == '(')
	if after == "" || strings.Trim(gap, " `") != "" || opensSentence || strong == end && gap != "" {
		return text[start:end], len(text) - len(after)
	}
	return "", 0
}
