package quiz

import (
	"math/rand/v2"
	"slices"
	"strings"
)

// favoured members carry meaning in program graphs and are nearly always
// defaulted, so a misreading of them costs most.
var favoured = []string{"effects", "ownership_mode"}

// draw takes up to count questions, going round the types and the documents.
func draw(surveys []survey, seed uint64, count int) []Question {
	random := rand.New(rand.NewPCG(seed, 0))
	var drawn []Question
	for round, before := 0, -1; len(drawn) > before && len(drawn) < count; round++ {
		before = len(drawn)
		for t, questionType := range types {
			var pools []*pool
			for d := range surveys {
				pools = append(pools, surveys[(round+t+d)%len(surveys)][questionType])
			}
			// Each favoured member has a round, and then any member has one.
			var favour []string
			if turn := round % (len(favoured) + 1); turn < len(favoured) && (questionType == typeUsual || questionType == typeUnusual) {
				favour = favoured[turn : turn+1]
			}
			for len(drawn) < count {
				q, ok := take(pools, favour, random)
				if !ok {
					break
				}
				clashes := func(other Question) bool { return q.givesAway(other) || other.givesAway(q) }
				if !clashes(q) && !slices.ContainsFunc(drawn, clashes) {
					drawn = append(drawn, q)
					break
				}
			}
		}
	}
	random.Shuffle(len(drawn), func(i, j int) { drawn[i], drawn[j] = drawn[j], drawn[i] })
	for i := range drawn {
		drawn[i].Number = i + 1
	}
	return drawn
}

// givesAway reports whether q spells out an ID that other asks for.
func (q Question) givesAway(other Question) bool {
	return other.Type == typeID && strings.Contains(q.Text, other.Answer)
}

// take removes a question from the first pool that has one, on the favoured topic if it can.
func take(pools []*pool, favour []string, random *rand.Rand) (Question, bool) {
	for _, p := range pools {
		if len(favour) > 0 && len(p.questions[favour[0]]) > 0 {
			return p.take(favour, random), true
		}
	}
	for _, p := range pools {
		if len(p.topics) > 0 {
			return p.take(p.topics, random), true
		}
	}
	return Question{}, false
}

func (p *pool) take(topics []string, random *rand.Rand) Question {
	topic := topics[random.IntN(len(topics))]
	questions := p.questions[topic]
	at := random.IntN(len(questions))
	q := questions[at]
	if p.questions[topic] = slices.Delete(questions, at, at+1); len(questions) == 1 {
		p.topics = slices.DeleteFunc(p.topics, func(t string) bool { return t == topic })
	}
	return q
}
