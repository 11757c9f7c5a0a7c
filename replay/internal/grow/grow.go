// Package grow sizes output buffers whose final size is declared by input that
// cannot be trusted.
package grow

// slack keeps a buffer of the declared size from moving when its writer runs a
// few bytes ahead, as with a comma that is taken back.
const slack = 64

// Waste bounds what the discarded buffers of one that grows to limit add up to.
func Waste(limit int) int { return limit / 12 }

// New returns an empty buffer for declared bytes, or a smaller one if input
// bytes are unlikely to yield that many.
func New(declared, input int) []byte {
	return make([]byte, 0, guess(64*int64(input)+4096, declared)+slack)
}

// For returns buf with room for n more bytes, given that they fit in limit.
func For(buf []byte, n, limit int) []byte {
	size := guess(max(int64(len(buf))+int64(n), 4*int64(cap(buf))), limit)
	return append(make([]byte, 0, size+slack), buf...)
}

func guess(size int64, limit int) int {
	if size > int64(limit)/16 {
		return limit
	}
	return int(size)
}

// Block is the size of the blocks that [CopyBlock] copies.
const Block = 64

// CopyBlock copies without a call or a branch on the length, so a short text
// is fastest written as a whole block, of which the writer then keeps a part.
// The blocks may overlap past the end of that part of src.
func CopyBlock(dst, src *[Block]byte) {
	*(*[16]byte)(dst[0:]) = *(*[16]byte)(src[0:])
	*(*[16]byte)(dst[16:]) = *(*[16]byte)(src[16:])
	*(*[16]byte)(dst[32:]) = *(*[16]byte)(src[32:])
	*(*[16]byte)(dst[48:]) = *(*[16]byte)(src[48:])
}
