package listen

import (
	"context"
	"crypto/tls"
	"io"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"
)

const (
	mostConnections = 8192
	// How long a connection may wait for its client, before a request and within one, while others need its place.
	idleGrace     = 200 * time.Millisecond
	transferGrace = time.Second
	crowdPause    = 10 * time.Millisecond
)

// crowd is a listener that bounds its connections. At the bound a newcomer takes
// the place of the connection that has waited longest for its client, so silent clients lock nobody out.
type crowd struct {
	*net.TCPListener
	limit int

	mu   sync.Mutex
	open map[*member]bool
}

type member struct {
	*net.TCPConn
	crowd *crowd
	// The connection may be closed from these times on, in Unix nanoseconds. Zero means that it does not wait.
	reading, writing atomic.Int64
}

func newCrowd(listener *net.TCPListener, limit int) *crowd {
	return &crowd{TCPListener: listener, limit: limit, open: map[*member]bool{}}
}

func after(grace time.Duration) int64 { return time.Now().Add(grace).UnixNano() }

func (c *crowd) Accept() (net.Conn, error) {
	conn, err := c.AcceptTCP()
	if err != nil {
		return nil, err
	}
	newcomer := &member{TCPConn: conn, crowd: c}
	for {
		admitted, overdue := c.admit(newcomer)
		switch {
		case admitted:
			return newcomer, nil
		case overdue != nil:
			_ = overdue.Close()
		default:
			time.Sleep(crowdPause)
		}
	}
}

// admit gives a place, or else names the connection that is most overdue, if any is.
func (c *crowd) admit(newcomer *member) (admitted bool, overdue *member) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.open) < c.limit {
		c.open[newcomer] = true
		return true, nil
	}
	earliest := after(0)
	for m := range c.open {
		for _, due := range [...]int64{m.reading.Load(), m.writing.Load()} {
			if due != 0 && due < earliest {
				earliest, overdue = due, m
			}
		}
	}
	return false, overdue
}

func (m *member) Close() error {
	m.crowd.mu.Lock()
	delete(m.crowd.open, m)
	m.crowd.mu.Unlock()
	return m.TCPConn.Close()
}

func (m *member) Write(data []byte) (int, error) {
	m.writing.Store(after(transferGrace))
	defer m.writing.Store(0)
	return m.TCPConn.Write(data)
}

func memberOf(conn net.Conn) *member {
	if secure, ok := conn.(*tls.Conn); ok {
		conn = secure.NetConn()
	}
	return conn.(*member)
}

type memberKey struct{}

// watch has server tell its connections when they wait for a request or its body.
func watch(server *http.Server) {
	server.ConnContext = func(ctx context.Context, conn net.Conn) context.Context {
		return context.WithValue(ctx, memberKey{}, memberOf(conn))
	}
	server.ConnState = func(conn net.Conn, state http.ConnState) {
		due := int64(0)
		if state == http.StateNew || state == http.StateIdle {
			due = after(idleGrace)
		}
		memberOf(conn).reading.Store(due)
	}
	handler := server.Handler
	server.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.ContentLength != 0 {
			m := r.Context().Value(memberKey{}).(*member)
			m.reading.Store(after(transferGrace))
			watched := *r
			watched.Body = &watchedBody{ReadCloser: r.Body, member: m}
			r = &watched
		}
		handler.ServeHTTP(w, r)
	})
}

// strideBytes of a body earn its connection another grace.
const strideBytes = 16 << 10

type watchedBody struct {
	io.ReadCloser
	member *member
	stride int
}

func (b *watchedBody) Read(buffer []byte) (int, error) {
	n, err := b.ReadCloser.Read(buffer)
	b.stride += n
	switch {
	case err != nil:
		b.member.reading.Store(0)
	case b.stride >= strideBytes:
		b.stride = 0
		b.member.reading.Store(after(transferGrace))
	}
	return n, err
}
