package proxy

import "github.com/pith/pith/replay"

// findShown returns the first string value in arguments that is a shown handle, and its JSON Pointer.
// Keys are left alone: $gt and $in are the operators of several query languages.
func findShown(arguments []byte, shown replay.Handles) (handle, pointer string) {
	if shown == (replay.Handles{}) {
		return "", ""
	}
	for decoder := newDecoder(arguments); ; {
		token, err := decoder.ReadToken()
		if err != nil {
			return "", ""
		}
		within, read := decoder.StackIndex(decoder.StackDepth())
		isKey := within == '{' && read%2 == 1
		if token.Kind() == '"' && !isKey {
			if text := token.String(); shown.Refers(text) {
				return text, string(decoder.StackPointer())
			}
		}
	}
}
