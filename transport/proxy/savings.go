package proxy

import "fmt"

// Savings counts the results of tools, and the tokens of their text.
type Savings struct {
	// Of the Results, Projected hold a projection, Untouched passed by rule, and Paged came in pages.
	Results, Projected, Untouched, Paged int
	// Sent is what the server wrote, and Minified the same with its JSON minified. Shown is what
	// the client got; it counts every page and note, whether or not the client fetched it.
	Sent, Minified, Shown int
	// Refused counts the calls that held a handle or a projection.
	Refused int
	// LongLines counts the server's lines that were over the limit, and so were not read.
	LongLines int
}

func (s *Savings) add(other Savings) {
	s.Results += other.Results
	s.Projected += other.Projected
	s.Untouched += other.Untouched
	s.Paged += other.Paged
	s.Sent += other.Sent
	s.Minified += other.Minified
	s.Shown += other.Shown
	s.Refused += other.Refused
	s.LongLines += other.LongLines
}

// String words the savings on one line.
func (s Savings) String() string {
	text := fmt.Sprintf("projected %d of %d tool results", s.Projected, s.Results)
	if s.Sent > 0 {
		text += fmt.Sprintf(": %d tokens, which is %.1f%% of the %d that the server sent and %.1f%% of %d as minified JSON",
			s.Shown, 100*float64(s.Shown)/float64(s.Sent), s.Sent, 100*float64(s.Shown)/float64(max(s.Minified, 1)), s.Minified)
	}
	for _, more := range []struct {
		what  string
		count int
	}{{"passed untouched", s.Untouched}, {"paged", s.Paged}, {"calls refused", s.Refused}, {"lines too long to read", s.LongLines}} {
		if more.count > 0 {
			text += fmt.Sprintf("; %s: %d", more.what, more.count)
		}
	}
	return text
}
