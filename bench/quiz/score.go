package quiz

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/pith/pith/schemas"
)

// Result is a marked file of answers.
type Result struct {
	asked  []Question
	misses []miss
}

type miss struct {
	Question
	given string
}

var answerLine = regexp.MustCompile("^([-*+>\\s]*`?)[QA]?([0-9]+)(\\*\\*)?(:|[.)](?:\\*\\*)?\\s)(.*)$")

// Score marks lines of the form "N: answer" and passes over all others. Of two
// answers to one question the later counts, and none counts as a miss.
func (k Key) Score(answers string) (Result, error) {
	given := make(map[int]string)
	hasColon := make(map[int]bool)
	for line := range strings.Lines(answers) {
		parts := answerLine.FindStringSubmatch(strings.TrimSpace(line))
		if parts == nil {
			continue
		}
		number, err := strconv.Atoi(parts[2])
		// A numbered list of remarks does not replace answers in the form asked for.
		if err != nil || number < 1 || number > len(k.Questions) || hasColon[number] && parts[4] != ":" {
			continue
		}
		answer := parts[5]
		if strings.HasSuffix(parts[1], "`") {
			answer = strings.TrimSuffix(answer, "`")
		} else if strings.HasSuffix(parts[1], "**") && parts[3] == "" && parts[4] == ":" {
			var found bool
			if answer, found = strings.CutPrefix(answer, "**"); !found {
				answer = strings.TrimSuffix(answer, "**")
			}
		}
		given[number], hasColon[number] = strings.TrimSpace(answer), parts[4] == ":"
	}
	if len(given) == 0 {
		return Result{}, schemas.Errorf(schemas.CodeNoAnswers, `no line answers a question; write lines such as 1: "text"`)
	}
	result := Result{asked: k.Questions}
	for _, q := range k.Questions {
		if !agrees(given[q.Number], q.Answer) {
			result.misses = append(result.misses, miss{q, given[q.Number]})
		}
	}
	return result, nil
}

// agrees peels Markdown and punctuation off an answer until it reads as a
// value. What reads as one type is never tried as another.
func agrees(given, answer string) bool {
	want := parseOne(answer)
	const maxWrappings = 4
	for range maxWrappings {
		if given == "" {
			return false
		}
		if strings.EqualFold(given, absent) {
			return answer == absent
		}
		if got := parseOne(given); got != nil {
			return want != nil && got.meaning() == want.meaning()
		}
		if want != nil && want.isString() && given == want.text {
			return true
		}
		given = peel(given)
	}
	return false
}

// peel removes one wrapping, and returns "" if there is none.
func peel(given string) string {
	for _, w := range [][3]string{{"`", "`", ""}, {"**", "**", ""}, {"“", "”", `"`}, {"'", "'", `"`}} {
		if rest, ok := strings.CutPrefix(given, w[0]); ok {
			if inner, ok := strings.CutSuffix(rest, w[1]); ok {
				return strings.TrimSpace(w[2] + inner + w[2])
			}
		}
	}
	if last := len(given) - 1; given[last] == '.' || given[last] == ',' {
		return given[:last]
	}
	return ""
}

// Report shows the score overall and by type, and then each miss.
func (r Result) Report() string {
	asked, missed := make(map[string]int), make(map[string]int)
	for _, q := range r.asked {
		asked[q.Type]++
	}
	for _, m := range r.misses {
		missed[m.Type]++
	}
	var report strings.Builder
	row := func(name string, asked, missed int) {
		if asked > 0 {
			fmt.Fprintf(&report, "%-8s %5d %6d %6.1f%%\n", name, asked-missed, asked, 100*float64(asked-missed)/float64(asked))
		}
	}
	report.WriteString("type     right  asked   score\n")
	for _, questionType := range types {
		row(questionType, asked[questionType], missed[questionType])
	}
	row("all", len(r.asked), len(r.misses))
	for _, m := range r.misses {
		if m.given == "" {
			m.given = "(no answer)"
		}
		fmt.Fprintf(&report, "\nMissed %d (%s): %s\n  expected %s\n  given    %s\n", m.Number, m.Type, printable(m.Text), printable(m.Answer), printable(m.given))
	}
	return report.String()
}

// printable keeps a file's control characters away from the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsPrint(r) {
			return r
		}
		return unicode.ReplacementChar
	}, text)
}
