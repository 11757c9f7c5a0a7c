package schemas

// FirstVersion is the version of text and of frames that every release reads.
const FirstVersion = 1

// The newest versions of text. A reader may be ahead of the writer, never behind it.
const (
	newestTextWritten = 2
	newestTextRead    = 2
)

// The newest versions of frames.
const (
	newestBinaryWritten = 2
	newestBinaryRead    = 2
)

// NewestWritten returns the newest version of [Text] or [Binary] that this release can write, and 0
// for another encoding. An encoder writes the lowest version that can say what is needed.
func (e Encoding) NewestWritten() int {
	switch e {
	case Text:
		return newestTextWritten
	case Binary:
		return newestBinaryWritten
	default:
		return 0
	}
}

// NewestRead returns the newest version of [Text] or [Binary] that this release reads, and 0 for
// another encoding. Each version extends the one before, so all from [FirstVersion] on are read too.
func (e Encoding) NewestRead() int {
	switch e {
	case Text:
		return newestTextRead
	case Binary:
		return newestBinaryRead
	default:
		return 0
	}
}

// Cap returns the newest version that may be written for a reader that knows no
// version after maxVersion. A maxVersion of 0 or less sets no bound.
func (e Encoding) Cap(maxVersion int) int {
	if maxVersion <= 0 {
		return e.NewestWritten()
	}
	return min(maxVersion, e.NewestWritten())
}
