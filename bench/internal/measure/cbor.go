package measure

import (
	"bytes"
	"encoding/json"
	"errors"
	"math"
	"reflect"

	"github.com/fxamacker/cbor/v2"
)

// cborTransforms convert as a program would that knows no schema: through
// encoding/json and generic values.
func cborTransforms() (to, from transform, err error) {
	encoder, encoderErr := cbor.CoreDetEncOptions().EncMode()
	decoder, decoderErr := cbor.DecOptions{
		DefaultMapType:   reflect.TypeFor[map[string]any](),
		MaxNestedLevels:  math.MaxUint16,
		MaxArrayElements: math.MaxInt32,
		MaxMapPairs:      math.MaxInt32,
	}.DecMode()
	to = func(text []byte) ([]byte, error) {
		value, err := parseValue(text)
		if err != nil {
			return nil, err
		}
		return encoder.Marshal(value)
	}
	from = func(data []byte) ([]byte, error) {
		var value any
		if err := decoder.Unmarshal(data, &value); err != nil {
			return nil, err
		}
		return json.Marshal(value)
	}
	return to, from, errors.Join(encoderErr, decoderErr)
}

func parseValue(text []byte) (any, error) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	var value any
	err := decoder.Decode(&value)
	return withNumbers(value), err
}

// withNumbers keeps integers as integers, which CBOR writes in fewer bytes than floats.
func withNumbers(value any) any {
	switch v := value.(type) {
	case json.Number:
		if integer, err := v.Int64(); err == nil {
			return integer
		}
		// Out of range gives an infinity, which then fails the way back.
		float, _ := v.Float64()
		return float
	case []any:
		for i := range v {
			v[i] = withNumbers(v[i])
		}
	case map[string]any:
		for key := range v {
			v[key] = withNumbers(v[key])
		}
	}
	return value
}

func sameValues(a, b []byte) bool {
	var first, second any
	return json.Unmarshal(a, &first) == nil && json.Unmarshal(b, &second) == nil && reflect.DeepEqual(first, second)
}
