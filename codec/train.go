package codec

import (
	"bytes"
	"fmt"

	"github.com/pith/pith/codec/internal/packed"
	"github.com/pith/pith/schemas"
)

// MostSampleBytes is the size, when minified, of the largest view that a dictionary serves.
const MostSampleBytes = packed.MostViewBytes

// Train makes a dictionary for small binary frames. Each message is one JSON value of at most
// [MostSampleBytes]. The same messages give the same dictionary in any order.
func Train(messages [][]byte) (*schemas.Dictionary, error) {
	if len(messages) == 0 {
		return nil, schemas.Errorf(schemas.CodeEmptyInput,
			"there is no message of up to 64 KiB to train on; each value is one message, so split an array of them with jq -c '.[]'")
	}
	samples := make([][]byte, len(messages))
	for i, message := range messages {
		var err error
		if samples[i], err = Minify(message, schemas.Limits{}); err != nil {
			return nil, fmt.Errorf("message %d: %w", i+1, err)
		}
		if len(samples[i]) > MostSampleBytes || bytes.IndexByte(samples[i], '\n') >= 0 {
			return nil, schemas.Errorf(schemas.CodeViewTooLarge, "message %d is not one value of up to 64 KiB", i+1)
		}
	}
	file, err := packed.Train(samples)
	if err != nil {
		return nil, err
	}
	return schemas.ParseDictionary(file)
}
