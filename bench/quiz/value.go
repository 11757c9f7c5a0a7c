package quiz

import (
	"bytes"
	"encoding/json"
	"math/big"
	"slices"
	"strings"
)

// value is a JSON value with its member order and its spelling.
type value struct {
	raw []byte
	// text is the content of a string.
	text string
	// keys is parallel to children in an object.
	keys     []string
	children []*value
}

func (v *value) isObject() bool { return v.raw[0] == '{' }
func (v *value) isArray() bool  { return v.raw[0] == '[' }
func (v *value) isString() bool { return v.raw[0] == '"' }
func (v *value) isNull() bool   { return v.raw[0] == 'n' }
func (v *value) isNumber() bool { return v.raw[0] == '-' || '0' <= v.raw[0] && v.raw[0] <= '9' }
func (v *value) isScalar() bool { return !v.isObject() && !v.isArray() }

func (v *value) member(key string) *value {
	if at := slices.Index(v.keys, key); at >= 0 {
		return v.children[at]
	}
	return nil
}

func (v *value) repeatsKey() bool {
	return len(slices.Compact(slices.Sorted(slices.Values(v.keys)))) < len(v.keys)
}

// parse reads every value of a valid JSON text.
func parse(text []byte) ([]*value, error) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	var values []*value
	for decoder.More() {
		v, err := parseValue(decoder, text)
		if err != nil {
			return nil, err
		}
		values = append(values, v)
	}
	return values, nil
}

func parseValue(decoder *json.Decoder, text []byte) (*value, error) {
	start := decoder.InputOffset()
	token, err := decoder.Token()
	if err != nil {
		return nil, err
	}
	v := new(value)
	v.text, _ = token.(string)
	if opening, ok := token.(json.Delim); ok {
		for decoder.More() {
			child, err := parseValue(decoder, text)
			if err != nil {
				return nil, err
			}
			if opening == '{' && len(v.keys) == len(v.children) {
				v.keys = append(v.keys, child.text)
			} else {
				v.children = append(v.children, child)
			}
		}
		if _, err := decoder.Token(); err != nil {
			return nil, err
		}
	}
	v.raw = bytes.TrimLeft(text[start:decoder.InputOffset()], ",: \t\r\n")
	return v, nil
}

// parseOne returns nil unless text is exactly one JSON value.
func parseOne(text string) *value {
	if !json.Valid([]byte(text)) {
		return nil
	}
	values, err := parse([]byte(text))
	if err != nil {
		return nil
	}
	return values[0]
}

// meaning is the same for two values that differ only in member order,
// whitespace, escapes and the spelling of numbers.
func (v *value) meaning() string {
	switch {
	case v.isString():
		return quote(v.text)
	case v.isNumber():
		return normalNumber(string(v.raw))
	case v.isScalar():
		return string(v.raw)
	}
	parts := make([]string, len(v.children))
	for i, child := range v.children {
		if parts[i] = child.meaning(); v.isObject() {
			parts[i] = quote(v.keys[i]) + ":" + parts[i]
		}
	}
	if v.isArray() {
		return "[" + strings.Join(parts, ",") + "]"
	}
	slices.Sort(parts)
	return "{" + strings.Join(parts, ",") + "}"
}

// normalNumber works on digits: a float would merge long IDs, and a fraction
// would expand 1e999999999.
func normalNumber(number string) string {
	mantissa, power, _ := strings.Cut(strings.ToLower(number), "e")
	whole, fraction, _ := strings.Cut(mantissa, ".")
	digits := strings.TrimLeft(whole+fraction, "-0")
	significant := strings.TrimRight(digits, "0")
	if significant == "" {
		return "0"
	}
	exponent := big.NewInt(int64(len(digits) - len(significant) - len(fraction)))
	if written, ok := new(big.Int).SetString(power, 10); ok {
		exponent.Add(exponent, written)
	}
	if number[0] == '-' {
		significant = "-" + significant
	}
	return significant + "e" + exponent.String()
}

func quote(text string) string {
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // A string always encodes.
	return strings.TrimSuffix(quoted.String(), "\n")
}
