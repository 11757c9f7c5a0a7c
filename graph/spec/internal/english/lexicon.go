// Package english reads what a sentence of a specification asks for, by rules of wording.
package english

import (
	"strings"

	"github.com/pith/pith/internal/stem"
)

// Class is a set of the parts that a word can play.
type Class uint32

// Classes of word.
const (
	// Common words say nothing of a sentence's topic.
	Common Class = 1 << iota
	Article
	Determiner
	Preposition
	// Subordinator opens a condition, and Relative a clause about a noun.
	Subordinator
	Relative
	Pronoun
	Copula
	Negation
	Modal
	// Verb is a plain form, and VerbS one with the ending -s.
	Verb
	VerbS
	Participle
	Adverb
	Number
	Mark
	// Hedge marks a sentence that explains or guesses.
	Hedge
	// Opinion words judge a thing, and neither define it nor ask for it.
	Opinion
	// obliging words, like modals, may make a sentence a rule.
	obliging
	// alien words belong to other languages.
	alien
)

var classes = map[string]Class{}

func init() {
	for class, words := range map[Class]string{
		Common | Article | Determiner: "a an the",
		Common | Determiner:           "all any each every its their this these those some both no another such either his her our your my",
		Common | Preposition:          "of in on at to for from by with without within into onto over under between through via per as than about across against during upon among",
		Common | Subordinator:         "if when whenever unless while once until before after where because although though since whether except",
		Common | Relative:             "that which who whom whose what how why",
		Common | Pronoun:              "it they this these those them we i you he she there it's they're there's",
		Common | Copula:               "is are isn't aren't",
		Common | Negation:             "not no never cannot can't won't don't doesn't isn't aren't mustn't shouldn't shan't neither nor none nobody nothing",
		Common | Modal:                "must shall should may can cannot can't mustn't shouldn't shan't will won't ought",
		Common | Adverb:               "also then only always never still just not otherwise further instead again already first now therefore thus however",
		Common:                        "and or but be been being was were has have had do does did so other more most less least same following e.g i.e etc very own s would could might here above below use used using uses required recommended optional",
		Number:                        "zero one two three four five six seven eight nine ten eleven twelve fifteen twenty thirty forty fifty sixty ninety hundred thousand million twice",
		Hedge:                         "might could would typically usually often generally probably perhaps currently historically previously sometimes commonly frequently likely reasonably was were today",
		Opinion:                       "good bad best better worse ideal great useful helpful handy convenient difficult hard easy easier tricky messy important normal common popular primary main sole big huge hugely very meaningful significant possible necessary",
		obliging:                      "has have need needs important essential required mandatory recommended encouraged optional allowed permitted able forbidden prohibited disallowed discouraged free unacceptable responsibility recommends",
		alien:                         foreignWords,
		Participle:                    "sent kept shown written built made held given taken set read run put hidden done known chosen paid sold told split reset drawn thrown bound left lost found",
		Verb: `abort accept acknowledge add adhere alert allocate allow append apply approve archive ask assign attach authenticate authorize
			become begin belong bill block browse build cache calculate call cancel capture carry change charge check choose clear close collect come
			compare complete comply compress compute configure confirm conform connect consist contain continue convert copy count cover create decide
			declare decode decrypt default define delete deliver deny depend derive detect determine disable discard display do download drop edit
			email emit enable encode encrypt end enforce ensure enter equal evaluate exceed execute expire export expose fail fall fetch filter finish flag
			follow forward generate get give go grant handle hash have hide hold ignore implement import include increase increment indicate inherit initialize invalidate
			invite invoke issue join keep last launch leave let limit list load lock log maintain make manage mark match merge move name notify obtain offer omit open
			override overwrite own parse pass pay perform permit persist pick place populate prevent print process produce prompt propagate provide publish purge put queue raise
			reach read receive record redirect refresh refund refuse register reject release reload remain remove rename render replace reply report
			request require reserve reset resolve respond restart restore resume retain retry return revoke rotate run save schedule search see select send serve set
			share show sign skip sort specify start stay stop store submit support suspend sync take terminate throw track treat trigger turn
			update upload use validate verify view wait warn work write`,
	} {
		for word := range strings.FieldsSeq(words) {
			classes[word] |= class
		}
	}
	classes["has"] |= VerbS
	classes["does"] |= VerbS
}

// Word is one spelling of a word.
type Word struct {
	Lower string
	// Single is Lower without a plural ending.
	Single string
	// Root is Single without any other ending.
	Root  string
	Class Class
	// Lemma numbers Single, and Stem numbers Root.
	Lemma, Stem int32
	// IsUpper is set for a word of two or more capitals and no small letter.
	IsUpper bool
}

// Lexicon remembers the words that it has met, so that each is studied once.
type Lexicon struct {
	words   map[string]*Word
	numbers map[string]int32
}

// NewLexicon returns an empty lexicon, for one goroutine.
func NewLexicon() *Lexicon {
	return &Lexicon{map[string]*Word{}, map[string]int32{}}
}

func (l *Lexicon) number(form string) int32 {
	n, ok := l.numbers[form]
	if !ok {
		n = int32(len(l.numbers))
		l.numbers[form] = n
	}
	return n
}

func (l *Lexicon) word(spelling string) *Word {
	if w := l.words[spelling]; w != nil {
		return w
	}
	lower := strings.ReplaceAll(strings.ToLower(spelling), "’", "'")
	w := &Word{Lower: lower, Single: singular(lower), Class: classes[lower]}
	w.IsUpper = len(spelling) > 1 && lower != spelling && strings.ToUpper(spelling) == spelling
	switch {
	case lower[0] >= '0' && lower[0] <= '9':
		w.Class = Number
	case runeSize(spelling, 0) == 0:
		w.Class = Mark | Common
	case w.Single != lower && !strings.Contains(lower, "'") && classes[w.Single]&Verb != 0:
		w.Class |= VerbS
	case len(lower) > 3 && strings.HasSuffix(lower, "ed") && !strings.HasSuffix(lower, "eed"):
		w.Class |= Participle
	case len(lower) > 5 && strings.HasSuffix(lower, "ly") && w.Class&Verb == 0:
		w.Class |= Adverb
	}
	w.Root = stem.Root(w.Single)
	w.Lemma, w.Stem = l.number(w.Single), l.number(w.Root)
	l.words[spelling] = w
	return w
}

// singular leaves common words such as "this" alone.
func singular(word string) string {
	word = strings.TrimSuffix(word, "'s")
	if classes[word]&Common != 0 && word != "uses" {
		return word
	}
	return stem.Singular(word)
}

func roots(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[stem.Root(word)] = true
	}
	return set
}
