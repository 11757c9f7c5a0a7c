package code

import "strings"

// Span is the lines from First to Last, both included.
type Span struct{ First, Last int }

// Len counts the lines.
func (s Span) Len() int { return max(s.Last-s.First+1, 0) }

// Holds reports whether other lies within s.
func (s Span) Holds(other Span) bool { return s.First <= other.First && other.Last <= s.Last }

// Overlaps reports whether the two share a line.
func (s Span) Overlaps(other Span) bool { return s.First <= other.Last && other.First <= s.Last }

// Without returns what is left of s beside holes, which are in order of their first lines.
func (s Span) Without(holes []Span) (left []Span) {
	next := s.First
	for _, hole := range holes {
		if before := (Span{next, min(hole.First-1, s.Last)}); before.Len() > 0 {
			left = append(left, before)
		}
		next = max(next, hole.Last+1)
	}
	if next <= s.Last {
		left = append(left, Span{next, s.Last})
	}
	return left
}

// Lines is a text that can be cut by the numbers of its lines.
type Lines struct {
	text  string
	first int
	// starts holds the offset of each line, and then the length of the text.
	starts []int
}

// NewLines numbers the lines of a text from first.
func NewLines(text string, first int) *Lines {
	l := &Lines{text: text, first: first, starts: make([]int, 1, strings.Count(text, "\n")+2)}
	offset := 0
	for line := range strings.Lines(text) {
		offset += len(line)
		l.starts = append(l.starts, offset)
	}
	return l
}

// All spans every line.
func (l *Lines) All() Span { return Span{l.first, l.first + len(l.starts) - 2} }

// Text returns those lines of a span that exist, without the last line end.
func (l *Lines) Text(s Span) string {
	all := l.All()
	s = Span{max(s.First, all.First), min(s.Last, all.Last)}
	if s.Len() == 0 {
		return ""
	}
	return strings.TrimSuffix(l.text[l.starts[s.First-l.first]:l.starts[s.Last-l.first+1]], "\n")
}

// Line returns one line, without its end.
func (l *Lines) Line(number int) string { return l.Text(Span{number, number}) }

// Tokens estimates what code costs a model: a token for about four bytes, and one for each line's end and indent.
func Tokens(text string) int {
	quarters := 0
	for line := range strings.Lines(text) {
		quarters += len(strings.TrimSpace(line)) + 5
	}
	return (quarters + 3) / 4
}
