// Package redistest starts a Redis of its own for a test, on a free loopback port.
package redistest

import (
	"bufio"
	"crypto/rand"
	"io"
	"net"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"
)

// Server is a Redis that writes every change to the disk, and ends with the test.
type Server struct {
	URL string
	// Client is for looking behind the cache's back.
	Client *redis.Client

	tb      testing.TB
	args    []string
	process *exec.Cmd
}

// New skips the test if there is no redis-server, or fails it if PITH_TEST_REDIS is "required".
func New(tb testing.TB) *Server {
	tb.Helper()
	if _, err := exec.LookPath("redis-server"); err != nil {
		if os.Getenv("PITH_TEST_REDIS") == "required" {
			tb.Fatal(err)
		}
		tb.Skip("redis-server is not installed")
	}
	probe, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		tb.Fatal(err)
	}
	address, password := probe.Addr().(*net.TCPAddr), rand.Text()
	s := &Server{tb: tb, URL: "redis://:" + password + "@" + address.String(), args: []string{
		"--bind", "127.0.0.1", "--port", strconv.Itoa(address.Port), "--requirepass", password,
		"--dir", tb.TempDir(), "--save", "", "--appendonly", "yes", "--appendfsync", "always",
	}}
	_ = probe.Close()
	tb.Cleanup(s.Stop)
	s.Start()
	s.Client = redis.NewClient(&redis.Options{Addr: address.String(), Password: password})
	tb.Cleanup(func() { _ = s.Client.Close() })
	return s
}

// Start brings a stopped server back with its data, and returns when it is ready.
func (s *Server) Start() {
	s.tb.Helper()
	process := exec.Command("redis-server", s.args...)
	log, err := process.StdoutPipe()
	if err == nil {
		err = process.Start()
	}
	if err != nil {
		s.tb.Fatal(err)
	}
	s.process = process
	var said strings.Builder
	for lines := bufio.NewScanner(log); lines.Scan(); {
		if said.WriteString(lines.Text() + "\n"); strings.Contains(lines.Text(), "Ready to accept connections") {
			go func() { _, _ = io.Copy(io.Discard, log) }()
			return
		}
	}
	s.tb.Fatalf("redis-server did not start:\n%s", &said)
}

// Stop kills the server.
func (s *Server) Stop() {
	if s.process != nil {
		_ = s.process.Process.Kill()
		_ = s.process.Wait()
		s.process = nil
	}
}
