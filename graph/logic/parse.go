package logic

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pith/pith/schemas"
)

type tokenKind uint8

// The kinds up to tokenNot are in order of binding, loosest first.
const (
	tokenOpen tokenKind = iota
	tokenIff
	tokenImplies
	tokenOr
	tokenAnd
	tokenNot
	tokenClose
	tokenTrue
	tokenFalse
	tokenAtom
	tokenQuantifier
	tokenUnknown
	tokenEnd
)

type spelling struct {
	text string
	kind tokenKind
}

// A symbol comes before any that it starts with.
var symbols = []spelling{
	{"(", tokenOpen}, {")", tokenClose},
	{"&&", tokenAnd}, {"&", tokenAnd}, {"∧", tokenAnd},
	{"!", tokenNot}, {"~", tokenNot}, {"¬", tokenNot},
	{"||", tokenOr}, {"|", tokenOr}, {"∨", tokenOr},
	{"->", tokenImplies}, {"→", tokenImplies}, {"⊃", tokenImplies},
	{"<->", tokenIff}, {"↔", tokenIff}, {"≡", tokenIff},
	{"∀", tokenQuantifier}, {"∃", tokenQuantifier},
}

var keywords = []spelling{
	{"iff", tokenIff}, {"implies", tokenImplies}, {"or", tokenOr}, {"and", tokenAnd}, {"not", tokenNot},
	{"true", tokenTrue}, {"false", tokenFalse}, {"forall", tokenQuantifier}, {"exists", tokenQuantifier},
}

type token struct {
	kind       tokenKind
	start, end int
}

// wordLength returns the bytes of the identifier that text starts with.
func wordLength(text string) int {
	for i, r := range text {
		if r != '_' && !unicode.IsLetter(r) && (i == 0 || !unicode.IsDigit(r)) {
			return i
		}
	}
	return len(text)
}

func scan(text string, from int) token {
	rest := strings.TrimLeftFunc(text[from:], unicode.IsSpace)
	start := len(text) - len(rest)
	if rest == "" {
		return token{tokenEnd, from, from}
	}
	if n := wordLength(rest); n > 0 {
		for _, keyword := range keywords {
			// Equal lengths keep out the letters that only fold to ASCII, such as ſ.
			if n == len(keyword.text) && strings.EqualFold(rest[:n], keyword.text) {
				return token{keyword.kind, start, start + n}
			}
		}
		return token{tokenAtom, start, start + n}
	}
	for _, symbol := range symbols {
		if strings.HasPrefix(rest, symbol.text) {
			return token{symbol.kind, start, start + len(symbol.text)}
		}
	}
	_, size := utf8.DecodeRuneInString(rest)
	return token{tokenUnknown, start, start + size}
}

func refusalAt(text string, offset int, code schemas.Code, cause string) error {
	before := text[:offset]
	return &schemas.Error{
		Code: code, Cause: cause, Offset: offset,
		Line:   1 + strings.Count(before, "\n"),
		Column: 1 + utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:]),
	}
}

// parser keeps its own stacks, so that nesting has no limit.
type parser struct {
	text      string
	token     token
	operators []token
	operands  []Formula
}

// Parse reads a formula. It refuses with the code [schemas.CodeLogicSyntax],
// [schemas.CodeLogicQuantifier] or [schemas.CodeLogicPredicate], and a position.
func Parse(text string) (Formula, error) {
	if strings.TrimSpace(text) == "" {
		return Formula{}, refusalAt(text, 0, schemas.CodeLogicSyntax, "the formula is empty")
	}
	p := parser{text: text}
	for {
		if err := p.readOperand(); err != nil {
			return Formula{}, err
		}
		for ; p.token.kind == tokenClose; p.advance() {
			if p.reduce(tokenIff); len(p.operators) == 0 {
				return Formula{}, p.refuse(p.token, schemas.CodeLogicSyntax, "%q closes nothing")
			}
			pop(&p.operators)
		}
		switch p.token.kind {
		case tokenIff, tokenOr, tokenAnd:
			p.reduce(p.token.kind)
		case tokenImplies:
			p.reduce(tokenOr)
		case tokenEnd:
			if p.reduce(tokenIff); len(p.operators) > 0 {
				return Formula{}, p.refuse(pop(&p.operators), schemas.CodeLogicSyntax, "%q is never closed")
			}
			return p.operands[0], nil
		default:
			return Formula{}, p.unexpected("an operator")
		}
		p.operators = append(p.operators, p.token)
	}
}

func (p *parser) advance() { p.token = scan(p.text, p.token.end) }

// readOperand reads up to an atom or a constant, and the token after it.
func (p *parser) readOperand() error {
	for p.advance(); p.token.kind == tokenNot || p.token.kind == tokenOpen; p.advance() {
		p.operators = append(p.operators, p.token)
	}
	operand := p.token
	switch operand.kind {
	case tokenAtom:
		p.operands = append(p.operands, Atom(p.text[operand.start:operand.end]))
	case tokenTrue, tokenFalse:
		p.operands = append(p.operands, Const(operand.kind == tokenTrue))
	default:
		return p.unexpected(`an atom, a constant, a negation or "("`)
	}
	if p.advance(); operand.kind == tokenAtom && p.token.kind == tokenOpen {
		return p.refuse(operand, schemas.CodeLogicPredicate, "%.40q is used as a predicate, and propositional logic has none")
	}
	return nil
}

// reduce applies the waiting operators that bind at least as tightly as loosest.
func (p *parser) reduce(loosest tokenKind) {
	for len(p.operators) > 0 && p.operators[len(p.operators)-1].kind >= loosest {
		f := pop(&p.operands)
		switch pop(&p.operators).kind {
		case tokenNot:
			f = Not(f)
		case tokenAnd:
			f = And(pop(&p.operands), f)
		case tokenOr:
			f = Or(pop(&p.operands), f)
		case tokenImplies:
			f = Implies(pop(&p.operands), f)
		default:
			f = Iff(pop(&p.operands), f)
		}
		p.operands = append(p.operands, f)
	}
}

func (p *parser) unexpected(wanted string) error {
	switch p.token.kind {
	case tokenQuantifier:
		return p.refuse(p.token, schemas.CodeLogicQuantifier, "%q is a quantifier, and propositional logic has none")
	case tokenEnd:
		return refusalAt(p.text, p.token.start, schemas.CodeLogicSyntax, "expected "+wanted+", found the end of the formula")
	default:
		return p.refuse(p.token, schemas.CodeLogicSyntax, "expected "+wanted+", found %.40q")
	}
}

// refuse formats the cause with the text of the token.
func (p *parser) refuse(at token, code schemas.Code, format string) error {
	return refusalAt(p.text, at.start, code, fmt.Sprintf(format, p.text[at.start:at.end]))
}
