package schemas

// Facts of a stream, which docs/streams.md specifies.
const (
	// StreamMagic starts every stream. The byte after it is the stream's version.
	StreamMagic = "\x89PTS"
	// MaxPieceBytes is the most that one piece of a stream may give back.
	MaxPieceBytes = 8 << 20
	// PieceCheckBytes is the size of the check that ends a piece.
	PieceCheckBytes = 16
)
