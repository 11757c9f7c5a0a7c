package binary

import (
	"encoding/binary"
	"math"

	"github.com/pith/pith/schemas"
)

// header has the fields in the order of their keys. Only version 1 writes the first two, and only version 2 the last two.
type header struct {
	Size                    int
	Digests                 []byte
	Profile, Root, Revision string
	Values                  int
	Layout                  string
	Base                    []byte
	Exceptions              string
}

// CBOR's major types, as the top bits of an item's first byte.
const (
	majorUnsigned = 0x00
	majorBytes    = 0x40
	majorText     = 0x60
	majorMap      = 0xa0
)

// encode writes the fields that are set. A CBOR library would add a tenth to the WebAssembly build.
func (h header) encode() ([]byte, error) {
	fields := append(make([]byte, 0, 128), majorMap)
	for i, field := range [...]struct {
		major   byte
		number  int
		content string
	}{
		{majorUnsigned, h.Size, ""}, {majorBytes, 0, string(h.Digests)},
		{majorText, 0, h.Profile}, {majorText, 0, h.Root}, {majorText, 0, h.Revision},
		{majorUnsigned, h.Values, ""}, {majorText, 0, h.Layout}, {majorBytes, 0, string(h.Base)}, {majorText, 0, h.Exceptions},
	} {
		if argument := field.number + len(field.content); argument > 0 {
			fields = append(appendHead(append(fields, byte(i+1)), field.major, uint32(argument)), field.content...)
			fields[0]++
		}
	}
	if len(fields) > math.MaxUint16 {
		return nil, schemas.Errorf(schemas.CodeFieldTooLong, "the binding does not fit in the 64 KiB of a binary header")
	}
	return fields, nil
}

func appendHead(to []byte, major byte, argument uint32) []byte {
	switch {
	case argument < 24:
		return append(to, major|byte(argument))
	case argument <= math.MaxUint8:
		return append(to, major|24, byte(argument))
	case argument <= math.MaxUint16:
		return binary.BigEndian.AppendUint16(append(to, major|25), uint16(argument))
	}
	return binary.BigEndian.AppendUint32(append(to, major|26), argument)
}
