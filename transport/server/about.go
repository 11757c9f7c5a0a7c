package server

import (
	"net/http"

	"github.com/pith/pith/codec/tokens"
	"github.com/pith/pith/profiles"
	"github.com/pith/pith/schemas"
	"github.com/pith/pith/transport"
	"github.com/pith/pith/transport/internal/media"
)

type capabilities struct {
	Versions     []int              `json:"versions"`
	MediaTypes   []string           `json:"media_types"`
	Offers       []transport.Offer  `json:"offers"`
	Profiles     []profiles.Profile `json:"profiles"`
	Tokenizers   []string           `json:"tokenizers"`
	Sources      []string           `json:"sources"`
	Dictionaries []string           `json:"dictionaries,omitempty"`
	Limits       limits             `json:"limits"`
}

type limits struct {
	ViewBytes       int   `json:"view_bytes"`
	ProjectionBytes int64 `json:"projection_bytes"`
	Depth           int   `json:"depth"`
	FieldBytes      int   `json:"field_bytes"`
}

func (x *exchange) capabilities() error {
	if _, err := x.negotiate(media.JSON); err != nil {
		return err
	}
	c := capabilities{
		MediaTypes: contentTypes(media.JSON, media.Text, media.Binary),
		Profiles:   profiles.All(),
		Tokenizers: tokens.Names(),
		Sources:    x.sourceNames(),
		Limits:     limits{x.limits.ViewBytes, x.projectionBytes(), x.limits.Depth, x.limits.FieldBytes},
	}
	for _, dictionary := range x.dictionaries {
		c.Dictionaries = append(c.Dictionaries, dictionary.ID())
	}
	newest := max(schemas.Text.NewestWritten(), schemas.Binary.NewestWritten())
	for version := schemas.FirstVersion; version <= newest; version++ {
		c.Versions = append(c.Versions, version)
	}
	for _, profile := range append([]profiles.Profile{""}, c.Profiles...) {
		for _, encoding := range []schemas.Encoding{schemas.Binary, schemas.Text} {
			for _, offer := range transport.Offers(encoding, encoding.NewestWritten()) {
				offer.Profile = string(profile)
				c.Offers = append(c.Offers, offer)
			}
		}
	}
	return sendJSON(x, http.StatusOK, c)
}

type health struct {
	Status string `json:"status"`
	Cache  string `json:"cache"`
}

// health is 200 even without the cache: a balancer that dropped every server
// when Redis fails would also stop the routes that still work.
func (x *exchange) health() error {
	if x.cache.Ping(x.request.Context()) != nil {
		return sendJSON(x, http.StatusOK, health{"degraded", "unavailable"})
	}
	return sendJSON(x, http.StatusOK, health{"ok", "ok"})
}

func (x *exchange) openAPI() error {
	x.send(http.StatusOK, string(media.JSON), []byte(schemas.OpenAPI()))
	return nil
}
