package middleware_test

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/pith/pith/transport/middleware"
)

func TestAStreamThatIsNeverFlushedArrivesBeforeItsEnd(t *testing.T) {
	lines, read := strings.Repeat(`{"event":"tick"}`+"\n", 2000), make(chan struct{})
	server := httptest.NewServer(middleware.Handler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, lines)
		for {
			header.Set(http.TrailerPrefix+"Count", "2000")
			select {
			case <-read:
				return
			case <-r.Context().Done():
				return
			case <-time.After(time.Millisecond):
			}
		}
	})))
	defer server.Close()
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Second)
	defer cancel()
	request, _ := http.NewRequestWithContext(ctx, http.MethodGet, server.URL, nil)
	response, err := (&http.Client{Transport: middleware.Transport(nil)}).Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	start := make([]byte, 1000)
	_, err = io.ReadFull(response.Body, start)
	close(read)
	rest, _ := io.ReadAll(response.Body)
	if err != nil || string(start)+string(rest) != lines || response.Trailer.Get("Count") != "2000" {
		t.Errorf("%v: got %d bytes and the trailers %v", err, len(start)+len(rest), response.Trailer)
	}
}
