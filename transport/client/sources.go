package client

import (
	"context"
	"net/http"
	"net/url"
	"strconv"

	"github.com/pith/pith/replay"
	"github.com/pith/pith/schemas"
	"github.com/pith/pith/transport"
)

// Query says which view of a source is wanted, as the flags of `pith project`
// do. A field that is zero takes the server's default. docs/profiles.md explains them.
type Query struct {
	Profile string
	// Roots are stable IDs or unambiguous names. The view's binding has them in full.
	Roots []string
	Goal  string
	// Budget bounds the tokens of the view's text projection, under Tokenizer.
	Budget    int
	Tokenizer string
	// Against names the server's source that is the older side of a diff.
	Against         string
	Direction       string
	Depth, MaxNodes int
	FullDocs        bool
}

func (q Query) values() url.Values {
	values := url.Values{"root": q.Roots}
	for name, text := range map[string]string{"profile": q.Profile, "goal": q.Goal, "tokenizer": q.Tokenizer, "against": q.Against, "direction": q.Direction} {
		if text != "" {
			values.Set(name, text)
		}
	}
	for name, count := range map[string]int{"budget": q.Budget, "depth": q.Depth, "max_nodes": q.MaxNodes} {
		if count != 0 {
			values.Set(name, strconv.Itoa(count))
		}
	}
	if q.FullDocs {
		values.Set("full_docs", "true")
	}
	return values
}

// Project returns a view of one of the server's named sources. base is as for [Client.Pull].
//
// The view is checked against the digest that comes with it, and against the
// profile asked for. That shows integrity: for origin, the server must be trusted.
func (c *Client) Project(ctx context.Context, source string, q Query, base *View) (View, error) {
	// These would lead to another route.
	if source == "" || source == "." || source == ".." {
		return View{}, schemas.Errorf(schemas.CodeUnknownSource, "%q cannot name a source", source)
	}
	var want replay.Options
	if q.Profile != "" {
		want.Profile = &q.Profile
	}
	return c.fetch(ctx, request{path: "sources/" + url.PathEscape(source) + "/view", query: q.values()}, want, base)
}

// Capabilities is what a server says that it can do.
type Capabilities struct {
	// Offers are for [transport.Negotiate].
	Offers                        []transport.Offer
	Profiles, Tokenizers, Sources []string
	// Dictionaries are IDs.
	Dictionaries []string
	Limits       schemas.Limits
}

// Capabilities asks the server. No other call depends on it.
func (c *Client) Capabilities(ctx context.Context) (Capabilities, error) {
	var answer struct {
		Capabilities
		Limits struct {
			ViewBytes  int `json:"view_bytes"`
			Depth      int `json:"depth"`
			FieldBytes int `json:"field_bytes"`
		}
	}
	if err := c.call(ctx, request{path: "capabilities", header: http.Header{}}, &answer); err != nil {
		return Capabilities{}, err
	}
	if len(answer.Offers) == 0 {
		return Capabilities{}, schemas.Errorf(schemas.CodeBadResponse, "the server's answer lists no offer")
	}
	answer.Capabilities.Limits = schemas.Limits(answer.Limits)
	return answer.Capabilities, nil
}
