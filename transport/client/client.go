// Package client talks to `pith serve`. It trusts nothing that it receives: a
// view is handed out only once its digest, its binding and the limits hold.
//
// Every error has a [*schemas.Error] in its chain, with the server's code if
// the server refused. docs/client.md is the manual.
package client

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/pith/pith/schemas"
)

// Options configures a Client. The zero value sends no token and takes the default limits.
type Options struct {
	// Token is the bearer token. It goes to the server's own scheme, host and port alone.
	Token string
	// HTTPClient is [http.DefaultClient] if nil.
	HTTPClient *http.Client
	Limits     schemas.Limits
	// Dictionaries shrink small views if the server has one of them too. Push tries the first.
	Dictionaries []*schemas.Dictionary
}

// Client is a connection to one server. It is safe for concurrent use.
type Client struct {
	server       *url.URL
	token        string
	http         http.Client
	limits       schemas.Limits
	dictionaries []*schemas.Dictionary
	// lacksDictionary says that the server has refused a frame for want of ours.
	lacksDictionary atomic.Bool
}

// New returns a client of the server at a URL such as https://host:port, which
// may have the path under which a proxy mounts it. It sends nothing.
func New(server string, opts Options) (*Client, error) {
	// No refusal shows the URL, which may hold a password.
	u, err := url.Parse(server)
	switch {
	case err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "":
		return nil, schemas.Errorf(schemas.CodeBadURL, "the server's URL must look like http://HOST:PORT or https://HOST")
	case u.User != nil || u.RawQuery != "" || u.Fragment != "":
		return nil, schemas.Errorf(schemas.CodeBadURL, "the server's URL can have no user, password, query or fragment")
	case strings.ContainsFunc(opts.Token, func(r rune) bool { return r <= ' ' || r > '~' }):
		return nil, schemas.Errorf(schemas.CodeBadToken, "the token must be printable ASCII, without spaces")
	}
	if opts.HTTPClient == nil {
		opts.HTTPClient = http.DefaultClient
	}
	c := &Client{server: u, token: opts.Token, http: *opts.HTTPClient, limits: opts.Limits.Effective(), dictionaries: opts.Dictionaries}
	c.http.CheckRedirect = guardRedirects(c.http.CheckRedirect)
	return c, nil
}

const mostRedirects = 10

// guardRedirects is stricter than net/http, which lets the token follow to
// subdomains, to other ports and from https to http.
func guardRedirects(callers func(*http.Request, []*http.Request) error) func(*http.Request, []*http.Request) error {
	return func(req *http.Request, via []*http.Request) error {
		for _, earlier := range via {
			if !sameOrigin(req.URL, earlier.URL) {
				req.Header.Del("Authorization")
			}
		}
		switch {
		case req.Method != via[0].Method:
			return schemas.Errorf(schemas.CodeBadResponse, "the server redirects to %.200q in a way that drops the body; use its new URL", req.URL.Redacted())
		case callers != nil:
			return callers(req, via)
		case len(via) >= mostRedirects:
			return schemas.Errorf(schemas.CodeBadResponse, "the server redirects %d times", mostRedirects)
		}
		return nil
	}
}

func sameOrigin(a, b *url.URL) bool { return a.Scheme == b.Scheme && strings.EqualFold(a.Host, b.Host) }

// request is one call of the service.
type request struct {
	// path is escaped, and follows /v1/.
	path   string
	query  url.Values
	header http.Header
	// body is nil for a GET.
	body []byte
}

// A busy server is asked again if it names a short wait.
const (
	mostAttempts = 3
	longestWait  = 5 * time.Second
)

// send returns the last response, whatever its status.
func (c *Client) send(ctx context.Context, r request) (*http.Response, error) {
	for attempt := 1; ; attempt++ {
		req, err := c.newRequest(ctx, r)
		if err != nil {
			return nil, schemas.Errorf(schemas.CodeBadURL, "%v", err)
		}
		resp, err := c.http.Do(req)
		if err != nil {
			return nil, asRefusal(err)
		}
		wait, ok := retryAfter(resp)
		if deadline, has := ctx.Deadline(); !ok || attempt == mostAttempts || has && time.Until(deadline) <= wait {
			return resp, nil
		}
		_ = resp.Body.Close()
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return nil, asRefusal(ctx.Err())
		}
	}
}

func (c *Client) newRequest(ctx context.Context, r request) (*http.Request, error) {
	method, target := http.MethodGet, strings.TrimRight(c.server.String(), "/?")+"/v1/"+r.path
	if r.body != nil {
		method = http.MethodPost
	}
	req, err := http.NewRequestWithContext(ctx, method, target, bytes.NewReader(r.body))
	if err != nil {
		return nil, err
	}
	req.URL.RawQuery, req.Header = r.query.Encode(), r.header.Clone()
	if c.token != "" {
		req.Header.Set("Authorization", "Bearer "+c.token)
	}
	return req, nil
}

func retryAfter(resp *http.Response) (time.Duration, bool) {
	seconds, err := strconv.ParseUint(resp.Header.Get("Retry-After"), 10, 16)
	wait := time.Duration(seconds) * time.Second
	return wait, resp.StatusCode == http.StatusServiceUnavailable && err == nil && wait <= longestWait
}

// asRefusal gives a code to a failure that has none, which is one of the connection.
func asRefusal(err error) error {
	if failed, ok := errors.AsType[*url.Error](err); ok {
		err = failed.Err
	}
	if err == nil || schemas.CodeOf(err) != "" {
		return err
	}
	return unreachable{schemas.Errorf(schemas.CodeUnreachable, "no whole response from the server: %s", printable(err.Error())), err}
}

// unreachable keeps the reason in the chain, for errors.Is(err, context.Canceled) and the like.
type unreachable struct {
	error
	reason error
}

func (u unreachable) Unwrap() []error { return []error{u.error, u.reason} }
