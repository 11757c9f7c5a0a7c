// Package listen runs an HTTP handler as a process: its socket, TLS and shutdown.
package listen

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/pith/pith/internal/input"
)

const (
	headerTime = 10 * time.Second
	idleTime   = 2 * time.Minute
	// maxHeaderBytes has room for a whole binding in the query, percent-encoded.
	maxHeaderBytes = 64 << 10
)

// Address is where to listen, and how.
type Address struct {
	tcp *net.TCPAddr
	tls *tls.Config
}

// Resolve reads HOST:PORT. Only a server that has a token may leave loopback.
func Resolve(hostPort string, hasToken bool) (Address, error) {
	tcp, err := net.ResolveTCPAddr("tcp", hostPort)
	if err != nil {
		return Address{}, fmt.Errorf("--listen takes HOST:PORT: %w", err)
	}
	if !hasToken && !tcp.IP.IsLoopback() {
		return Address{}, fmt.Errorf("%q can be reached from other machines, so it needs a token from --token-file or PITH_TOKEN", hostPort)
	}
	return Address{tcp: tcp}, nil
}

// UseTLS loads a certificate chain and its key from PEM files.
func (a *Address) UseTLS(certFile, keyFile string) error {
	certificate, err := tls.LoadX509KeyPair(certFile, keyFile)
	if err != nil {
		return fmt.Errorf("cannot load the TLS certificate: %w", input.IOError(err))
	}
	a.tls = &tls.Config{Certificates: []tls.Certificate{certificate}}
	return nil
}

// Warn logs a warning if the token would leave the machine unencrypted.
func (a Address) Warn(log *slog.Logger) {
	if a.tls == nil && !a.tcp.IP.IsLoopback() {
		log.Warn("the token and all views travel unencrypted; use --tls-cert and --tls-key, or a proxy that ends TLS")
	}
}

// Socket is an address that is listened on.
type Socket struct {
	listener *net.TCPListener
	tls      *tls.Config
}

// Listen takes the address. Clients wait until [Socket.Serve].
func (a Address) Listen() (Socket, error) {
	listener, err := net.ListenTCP("tcp", a.tcp)
	if err != nil {
		return Socket{}, fmt.Errorf("cannot listen on %s: %w", a.tcp, input.IOError(err))
	}
	return Socket{listener, a.tls}, nil
}

// Port returns the port that was taken.
func (s Socket) Port() int { return s.listener.Addr().(*net.TCPAddr).Port }

// URL is where clients find the socket.
func (s Socket) URL() string {
	if s.tls != nil {
		return "https://" + s.listener.Addr().String()
	}
	return "http://" + s.listener.Addr().String()
}

// Serve answers requests until SIGINT or SIGTERM, and then gives those under way the time of grace
// to finish. A second signal ends the process at once. It calls ready when signals are heeded.
func (s Socket) Serve(ctx context.Context, handler http.Handler, grace time.Duration, log *slog.Logger, ready func()) error {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	server := &http.Server{
		Handler: handler, TLSConfig: s.tls,
		ReadHeaderTimeout: min(headerTime, grace), IdleTimeout: idleTime, MaxHeaderBytes: maxHeaderBytes,
		ErrorLog: slog.NewLogLogger(log.Handler(), slog.LevelWarn),
	}
	watch(server)
	serve := server.Serve
	if s.tls != nil {
		serve = func(l net.Listener) error { return server.ServeTLS(l, "", "") }
	}
	ready()
	failed := make(chan error, 1)
	go func() { failed <- serve(newCrowd(s.listener, connectionLimit())) }()
	select {
	case err := <-failed:
		return input.IOError(err)
	case <-ctx.Done():
	}
	stop()
	log.Info("stopping")
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), grace)
	defer cancel()
	if err := server.Shutdown(ctx); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	log.Warn("cut off requests that did not finish in time")
	return server.Close()
}
