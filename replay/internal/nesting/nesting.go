// Package nesting measures the depth of canonical JSON.
package nesting

// Depth returns how deep a canonical value nests.
func Depth(value []byte) (deepest int) {
	if value[0] != '[' && value[0] != '{' {
		return 0
	}
	for i, depth, quoted := 0, 0, false; i < len(value); i++ {
		switch c := value[i]; {
		case c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '[' || c == '{':
			depth++
			deepest = max(deepest, depth)
		case c == ']' || c == '}':
			depth--
		}
	}
	return deepest
}
