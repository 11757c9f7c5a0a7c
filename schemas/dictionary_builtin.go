package schemas

import (
	_ "embed"
	"strconv"
	"strings"
	"sync"
)

// These two files are constants of the format: the frames that were stored with them need their very bytes.
var (
	//go:embed builtin/text.jsonl
	builtinText []byte
	//go:embed builtin/codes.txt
	builtinCodes string
)

var builtin = sync.OnceValue(func() *Dictionary {
	d := &Dictionary{content: DictionaryContent{Text: builtinText}}
	scanner := entryScanner{DictionaryContent: &d.content, keyNumbers: map[string]uint32{}}
	scanner.scan()
	d.content.Columns = make([]*[3]PrefixCode, 3*(1+len(d.content.Keys)))
	for i, line := range strings.Fields(builtinCodes) {
		// A line has a digit of base 36 for each symbol's length: first the escape's, then those from 0 on.
		code := &d.content.General[i]
		add := func(symbol int, digit string) {
			if bits, _ := strconv.ParseUint(digit, 36, 8); bits > 0 {
				*code = append(*code, CodeWord{uint32(symbol), uint32(bits)})
			}
		}
		for symbol := range len(line) - 1 {
			add(symbol, line[1+symbol:2+symbol])
		}
		add(escapeSymbol, line[:1])
	}
	return d
})

// BuiltinDictionary returns the dictionary of the small frames that name none. It has no file, name or ID.
func BuiltinDictionary() *Dictionary { return builtin() }
