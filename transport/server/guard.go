package server

import (
	"crypto/sha256"
	"crypto/subtle"
	"net/netip"
	"net/url"
	"strings"

	"github.com/pith/pith/schemas"
)

// checkOrigin keeps web pages out. A page shows itself by Origin or
// Sec-Fetch-Site, unless it has pointed its own DNS name at us: then Host gives
// it away. With a token, which no page has, a proxy may use any Host.
func (x *exchange) checkOrigin() error {
	r := x.request
	if x.tokenHash == nil && !isLoopback(r.Host) {
		return schemas.Errorf(schemas.CodeForeignOrigin, "without a token this server answers only to localhost and loopback addresses, not to %.200q", r.Host)
	}
	for _, origin := range r.Header["Origin"] {
		if parsed, err := url.Parse(origin); err != nil || parsed.Host == "" || !strings.EqualFold(parsed.Host, r.Host) {
			return schemas.Errorf(schemas.CodeForeignOrigin, "a web page (%.200q) may not use this server", origin)
		}
	}
	for _, site := range r.Header["Sec-Fetch-Site"] {
		if site != "none" && site != "same-origin" {
			return schemas.Errorf(schemas.CodeForeignOrigin, "a web page may not use this server")
		}
	}
	return nil
}

func isLoopback(hostPort string) bool {
	host := (&url.URL{Host: hostPort}).Hostname()
	if strings.EqualFold(host, "localhost") {
		return true
	}
	address, err := netip.ParseAddr(host)
	return err == nil && address.IsLoopback()
}

func (x *exchange) checkToken() error {
	if x.tokenHash == nil {
		return nil
	}
	scheme, token, _ := strings.Cut(x.request.Header.Get("Authorization"), " ")
	// Hashes have one length, so the comparison does not give away the token's.
	hash := sha256.Sum256([]byte(strings.TrimSpace(token)))
	if strings.EqualFold(scheme, "Bearer") && subtle.ConstantTimeCompare(hash[:], x.tokenHash[:]) == 1 {
		return nil
	}
	x.Header().Set("WWW-Authenticate", `Bearer realm="pith"`)
	return schemas.Errorf(schemas.CodeUnauthorized, "this server needs its token, as in Authorization: Bearer TOKEN")
}
