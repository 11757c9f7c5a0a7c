package source

import "bytes"

// One program lays out a file, so its start tells the rules. A wrong guess only costs exceptions.
const tokensSampled = 4096

// ballot finds the most common gap; the first to reach a count wins a tie.
type ballot struct {
	votes  map[string]*int
	winner string
	most   int
}

func (b *ballot) vote(gap []byte) {
	if len(gap) > longestRuleGap {
		return
	}
	count := b.votes[string(gap)]
	if count == nil {
		if b.votes == nil {
			b.votes = map[string]*int{}
		}
		count = new(int)
		b.votes[string(gap)] = count
	}
	if *count++; *count > b.most {
		if b.most = *count; b.winner != string(gap) {
			b.winner = string(gap)
		}
	}
}

func inferRules(m *minifier) *rules {
	r := &rules{mark: m.mark, escapes: m.escapes.rules(m.out)}
	r.crlf = 2*bytes.Count(m.text, []byte("\r\n")) > bytes.Count(m.text, []byte("\n"))

	var ballots [places]ballot
	w := walker{text: m.text}
	for range tokensSampled {
		gap, role := w.gap()
		if role == atEnd {
			break
		}
		switch role {
		case inObject, inArray, inList:
			if lineEnd := bytes.LastIndexByte(gap, '\n'); lineEnd >= 0 {
				ballots[role].vote([]byte(indented))
				ballots[inIndent].vote(bytes.TrimPrefix(gap[lineEnd+1:], w.margin))
			} else if w.flatObject() == nil {
				ballots[role].vote(gap)
			}
		case afterComma:
			if !w.top().breaks && !w.top().hadComma {
				ballots[role].vote(gap)
			}
		case beforeComma, beforeClosing:
		default:
			ballots[role].vote(gap)
		}
		w.pass(gap, role)
		w.token()
	}
	ballots[atEnd].vote(m.text[len(bytes.TrimRight(m.text, " \t\r\n")):])

	for _, p := range [...]place{inObject, inArray, inList} {
		r.indents = r.indents || ballots[p].winner == indented
	}
	for p := range places {
		r.gaps[p] = r.fallback(p, m.values)
		if ballots[p].most > 0 && (p != inIndent || r.indents) {
			r.gaps[p] = ballots[p].winner
		}
		// No rule can say that lists are indented while other arrays are not.
		if p == inList && r.gaps[p] == indented {
			r.gaps[inArray] = indented
		}
	}
	return r
}
