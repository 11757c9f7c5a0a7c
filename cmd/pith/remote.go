package main

import (
	"cmp"
	"context"
	"net/netip"
	"net/url"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/pith/pith/schemas"
	"github.com/pith/pith/transport/client"
)

// remoteFlags holds the flags of a command that calls a server.
type remoteFlags struct {
	token   *tokenFlag
	timeout *time.Duration
	limits  *schemas.Limits
}

func addRemoteFlags(command *cobra.Command) remoteFlags {
	return remoteFlags{
		token:   addTokenFlag(command),
		timeout: command.Flags().Duration("timeout", 5*time.Minute, "give up after this long; 0 waits for ever"),
		limits:  addAllLimitFlags(command),
	}
}

// open returns a client of the server. It sends nothing.
func (f remoteFlags) open(term *console, server string, dictionaries *dictionaryFlag) (*client.Client, error) {
	if *f.timeout < 0 {
		return nil, misuse("--timeout cannot be negative")
	}
	token, err := f.token.read()
	if err != nil {
		return nil, err
	}
	if u, err := url.Parse(server); err == nil && token == "" && isLoopback(u.Hostname()) {
		token = findOwnToken(cmp.Or(u.Port(), map[string]string{"http": "80", "https": "443"}[u.Scheme]))
	}
	remote, err := client.New(server, client.Options{Token: token, Limits: *f.limits, Dictionaries: dictionaries.loaded})
	if err == nil && token != "" && isExposed(server) {
		term.tell("pith: warning: the token travels without TLS; use an https:// URL\n")
	}
	return remote, err
}

func (f remoteFlags) deadline(ctx context.Context) (context.Context, context.CancelFunc) {
	if *f.timeout == 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, *f.timeout)
}

// isExposed reports whether a request to server leaves this machine in the clear.
func isExposed(server string) bool {
	u, err := url.Parse(server)
	return err == nil && u.Scheme == "http" && !isLoopback(u.Hostname())
}

func isLoopback(host string) bool {
	address, _ := netip.ParseAddr(host)
	return address.IsLoopback() || strings.EqualFold(host, "localhost")
}
