package english

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// foreignWords are the small words of other languages in Latin letters. None is a common word of English.
const foreignWords = "der die das und nicht muss müssen darf soll ein eine ist wird mit für " +
	"le les des une doit doivent ne pas est et dans pour " +
	"el los las una debe deben puede que del por " +
	"deve devem não uma os il di non essere che " +
	"het een moet niet worden ska måste inte och att musi nie się jest"

// IsForeign reports whether a sentence is in another language: most of its letters are
// not Latin, or it has more of another language's small words than of English ones.
func (p Phrase) IsForeign() bool {
	latin, others, english, foreign := 0, 0, 0, 0
	for _, t := range p.Tokens {
		switch {
		case t.Code || t.Quoted || t.Class&(Mark|Number) != 0:
			continue
		case t.Class&alien != 0:
			foreign++
		case t.Class&Common != 0 && len(t.Lower) > 2:
			english++
		}
		if first, _ := utf8.DecodeRuneInString(t.Lower); first < utf8.RuneSelf || unicode.Is(unicode.Latin, first) {
			latin += len(t.Lower)
		} else {
			others += len(t.Lower)
		}
	}
	return others > latin || foreign >= 2 && foreign > english || foreign == 1 && english == 0 && p.Words() >= 4
}

// Topics returns up to so many stems of the words by which a heading or lead-in narrows what stands under it.
func (p Phrase) Topics(most int) (stems []int32) {
	const neutral = " requirement rule constraint invariant criteria acceptance functional general specification "
	for _, t := range p.Tokens {
		if t.IsTopic() && len(stems) < most && !strings.Contains(neutral, " "+t.Single+" ") {
			stems = append(stems, t.Stem)
		}
	}
	return stems
}
