// Package directive reads the comments by which code in any language speaks to Pith.
package directive

import "strings"

// ClaimedIDs splits a list at commas and spaces, but keeps a label such as "Requirement 1.2.3" whole.
// A name, as in "Requirement: Session Expiry" or "Session Expiry", runs to the next comma.
func ClaimedIDs(list string) (ids []string) {
	for item := range strings.SplitSeq(list, ",") {
		words := strings.Fields(item)
		if len(words) > 1 && (strings.HasSuffix(words[0], ":") || !strings.ContainsAny(item, "0123456789:./_")) {
			ids, words = append(ids, strings.Join(words, " ")), nil
		}
		for len(words) > 0 {
			size := 1
			for i := 1; i < min(len(words), 3) && !isNumbered(words[i-1]); i++ {
				if words[i][0] >= '0' && words[i][0] <= '9' {
					size = i + 1
				}
			}
			ids, words = append(ids, strings.Join(words[:size], " ")), words[size:]
		}
	}
	return ids
}

// isNumbered reports whether a word has a digit after the name of its document, as v2:REQ-1 has and v2:Rule has not.
func isNumbered(word string) bool {
	return strings.ContainsAny(word[strings.LastIndexByte(word, ':')+1:], "0123456789")
}
