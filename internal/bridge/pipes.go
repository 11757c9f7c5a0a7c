package bridge

import (
	"bufio"
	"encoding/binary"
	"errors"
	"io"
)

// Serve answers calls until r ends. Each call and each answer is the lengths of
// its header and its payload, as 64 bits in little-endian order, and then those two.
func Serve(r io.Reader, w io.Writer) error {
	const pipeBytes = 64 << 10
	session, from, to := NewSession(), bufio.NewReaderSize(r, pipeBytes), bufio.NewWriterSize(w, pipeBytes)
	for lengths := make([]byte, 16); ; {
		if _, err := io.ReadFull(from, lengths); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		headerSize, payloadSize := binary.LittleEndian.Uint64(lengths), binary.LittleEndian.Uint64(lengths[8:])
		if max(headerSize, payloadSize) > mostBytes {
			return errors.New("this command takes only the calls of the Python package, of up to 8 GiB")
		}
		message := make([]byte, headerSize+payloadSize)
		if _, err := io.ReadFull(from, message); err != nil {
			return err
		}
		header, payload := session.Answer(message[:headerSize], message[headerSize:])
		binary.LittleEndian.PutUint64(lengths, uint64(len(header)))
		binary.LittleEndian.PutUint64(lengths[8:], uint64(len(payload)))
		for _, part := range [...][]byte{lengths, header, payload} {
			_, _ = to.Write(part) // Flush reports a failure.
		}
		if err := to.Flush(); err != nil {
			return err
		}
	}
}

// mostBytes is above the largest projection that any limits allow.
const mostBytes = 8 << 30
