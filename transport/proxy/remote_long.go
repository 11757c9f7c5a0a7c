package proxy

import (
	"io"
	"regexp"
	"sync"

	"github.com/pith/pith/internal/splice"
)

// headOf reads the members of a message as far as its start goes. A response has neither method nor params.
func headOf(start []byte) (id []byte, isResponse bool) {
	decoder := splice.NewDecoder(start)
	isResponse = true
	if opening, err := decoder.ReadToken(); err != nil || opening.Kind() != '{' {
		return nil, true
	}
	for {
		token, err := decoder.ReadToken()
		if err != nil || token.Kind() != '"' {
			return id, isResponse
		}
		name := token.String()
		isResponse = isResponse && name != "method" && name != "params"
		value, err := decoder.ReadValue()
		if err != nil {
			return id, isResponse
		}
		if name == "id" {
			id = value.Clone()
		}
	}
}

// longBody is the rest of a message over the limit. It keeps the end, where some clients write the ID.
type longBody struct {
	mu   sync.Mutex
	rest io.Reader
	end  []byte
}

func (b *longBody) Read(p []byte) (int, error) {
	const kept = 256
	b.mu.Lock()
	defer b.mu.Unlock()
	n, err := b.rest.Read(p)
	b.end = append(b.end, p[max(0, n-kept):n]...)
	b.end = b.end[max(0, len(b.end)-kept):]
	return n, err
}

var lastID = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`"id"\s*:\s*(-?[0-9][0-9.eE+-]*|"[^"\\]*")\s*(,\s*"jsonrpc"\s*:\s*"2.0"\s*)?}\s*$`)
})

// requestID reads what is left, and returns the ID of the message with this start, or nil if it is no request.
func (b *longBody) requestID(start []byte) []byte {
	_, _ = io.Copy(io.Discard, b)
	id, isResponse := headOf(start)
	if isResponse {
		return nil
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(b.end) == 0 {
		b.end = start
	}
	if found := lastID().FindSubmatch(b.end); id == nil && found != nil {
		return found[1]
	}
	return id
}
