package middleware

import (
	"bytes"
	"compress/gzip"
	"math"
	"net/http"
	"slices"
	"strconv"
	"sync"

	"github.com/pith/pith"
	"github.com/pith/pith/schemas"
	"github.com/pith/pith/transport/internal/media"
)

// form is one way to send a response.
type form struct {
	header http.Header
	body   []byte
}

// size is what the form takes in HTTP/1.1, apart from Vary.
func (f form) size() int {
	size := len(f.body)
	for name, values := range f.header {
		for _, value := range values {
			if name != "Vary" {
				size += len(name) + len(": \r\n") + len(value)
			}
		}
	}
	return size
}

func withBody(h http.Header, body []byte) form {
	h = h.Clone()
	h.Set("Content-Length", strconv.Itoa(len(body)))
	return form{h, body}
}

// recompression is what middleware further out adds if it compresses a frame, which does not shrink.
const recompression = 48

// smallest returns the frame, the JSON under gzip or the JSON, whichever is the least on the wire.
// It reports false if the response is to be sent as the handler wrote it.
func (w *writer) smallest(held *heldResponse) (best form, ok bool) {
	plain := withBody(held.header, held.body)
	frame, ok := w.framed(plain)
	if !ok || w.wish.only {
		return frame, ok
	}
	least := plain.size()
	if best, ok = frame, frame.size()+recompression < least; ok {
		least = frame.size() + recompression
	}
	if w.wish.takesGzip {
		if zipped, isSmaller := gzipped(plain, least); isSmaller {
			return zipped, true
		}
	}
	return best, ok
}

func (w *writer) framed(plain form) (form, bool) {
	as, err := media.Negotiate(w.wish.accept, media.Binary)
	if err != nil {
		return form{}, false
	}
	result, err := pith.Encode(plain.body, pith.Options{
		Encoding: schemas.Binary, Limits: w.limits, MaxVersion: as.MaxVersion, Dictionary: media.Agree(w.wish.accept, w.dictionaries),
	})
	if err != nil {
		return form{}, false
	}
	f := withBody(plain.header, result.Projection)
	for _, name := range setAside {
		if values, ok := f.header[name]; ok {
			f.header[asidePrefix+name] = values
			delete(f.header, name)
		}
	}
	if as.MaxVersion == schemas.FirstVersion {
		f.header.Set(media.HeaderDigest, result.Header.Digest.String())
	} else {
		f.header[headerOf] = f.header[asidePrefix+"Content-Type"]
		delete(f.header, asidePrefix+"Content-Type")
	}
	if marked, ok := markTag(f.header.Get("Etag")); ok {
		f.header.Set("Etag", marked)
	}
	f.header.Set("Content-Type", as.String())
	return f, true
}

var gzipWriters = sync.Pool{New: func() any { return gzip.NewWriter(nil) }}

// gzipped gives up as soon as it takes least bytes or more.
func gzipped(plain form, least int) (f form, isSmaller bool) {
	var body bytes.Buffer
	writer := gzipWriters.Get().(*gzip.Writer)
	defer gzipWriters.Put(writer)
	writer.Reset(&body)
	for piece := range slices.Chunk(plain.body, math.MaxUint16) {
		if _, err := writer.Write(piece); err != nil || body.Len() >= least {
			return form{}, false
		}
	}
	if writer.Close() != nil {
		return form{}, false
	}
	f = withBody(plain.header, body.Bytes())
	f.header.Set("Content-Encoding", "gzip")
	f.header.Add("Vary", "Accept-Encoding")
	// Ranges would be those of the JSON.
	f.header.Del("Accept-Ranges")
	return f, f.size() < least
}
