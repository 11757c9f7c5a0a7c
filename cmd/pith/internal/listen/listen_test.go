package listen

import (
	"crypto/tls"
	"log/slog"
	"strings"
	"testing"
)

// Nothing here opens a socket.
func TestLeavingLoopbackNeedsATokenAndWarnsWithoutTLS(t *testing.T) {
	for hostPort, isLoopback := range map[string]bool{
		"127.0.0.1:0": true, "[::1]:0": true, "localhost:0": true,
		"": false, ":0": false, "0.0.0.0:0": false, "[::]:0": false, "192.0.2.1:0": false,
	} {
		if _, err := Resolve(hostPort, false); (err == nil) != isLoopback {
			t.Errorf("%q without a token: %v", hostPort, err)
		}
		address, err := Resolve(hostPort, true)
		if err != nil {
			t.Fatal(err)
		}
		for _, address.tls = range []*tls.Config{nil, {}} {
			var log strings.Builder
			address.Warn(slog.New(slog.NewTextHandler(&log, nil)))
			if warned := strings.Contains(log.String(), "unencrypted"); warned != (!isLoopback && address.tls == nil) {
				t.Errorf("%q, TLS %v: %q", hostPort, address.tls != nil, &log)
			}
		}
	}
}
