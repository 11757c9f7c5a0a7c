package server

import (
	"bytes"
	"io"
	"net/http"
	"sync"
)

// delegate mounts another protocol's handler, which must not stream, under the service's guards and bounds.
func (s *service) delegate(path string, handler http.Handler, bodyBytes int64) {
	s.handle(path, func(x *exchange) error {
		body, err := x.readBody(bodyBytes)
		if err != nil {
			return err
		}
		if err := x.workers.take(x.request.Context()); err != nil {
			return err
		}
		reply := &delegated{exchange: x, done: sync.OnceFunc(x.workers.giveBack)}
		defer reply.done()
		request := *x.request
		request.Body = io.NopCloser(bytes.NewReader(body))
		handler.ServeHTTP(reply, &request)
		reply.WriteHeader(http.StatusOK)
		return nil
	})
}

// delegated gives the worker back when the response begins, since from then on the client sets the pace.
type delegated struct {
	*exchange
	done func()
}

func (d *delegated) WriteHeader(status int) {
	if d.done(); d.status == 0 {
		d.begin(status)
	}
}

func (d *delegated) Write(data []byte) (int, error) {
	d.WriteHeader(http.StatusOK)
	return d.exchange.Write(data)
}
