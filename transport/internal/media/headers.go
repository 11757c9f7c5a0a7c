package media

import (
	"net/http"
	"net/url"

	"github.com/pith/pith/schemas"
)

// The headers of a response that carries a view. The three of the binding are
// percent-encoded, and absent where the field is empty.
const (
	HeaderDigest   = "Pith-Digest"
	HeaderProfile  = "Pith-Profile"
	HeaderRoot     = "Pith-Root"
	HeaderRevision = "Pith-Revision"
)

// HeaderBase is the request header that names a view which the client holds.
const HeaderBase = "Pith-Base"

func fieldsOf(binding *schemas.Binding) [3]field {
	return [...]field{{HeaderProfile, &binding.Profile}, {HeaderRoot, &binding.Root}, {HeaderRevision, &binding.Revision}}
}

type field struct {
	header string
	value  *string
}

// SetIdentity writes a view's digest and binding to h.
func SetIdentity(h http.Header, digest schemas.Digest, binding schemas.Binding) {
	h.Set(HeaderDigest, digest.String())
	for _, f := range fieldsOf(&binding) {
		if *f.value == "" {
			h.Del(f.header)
		} else {
			h.Set(f.header, url.PathEscape(*f.value))
		}
	}
}

// Identity reads what [SetIdentity] wrote. It is a claim, which the caller must
// check against the view. The refusals are [schemas.CodeBadDigest] and
// [schemas.CodeBadBinding].
func Identity(h http.Header) (schemas.Digest, schemas.Binding, error) {
	digest, err := digestIn(h, HeaderDigest)
	if err != nil {
		return schemas.Digest{}, schemas.Binding{}, err
	}
	var binding schemas.Binding
	for _, f := range fieldsOf(&binding) {
		if *f.value, err = url.PathUnescape(h.Get(f.header)); err != nil || len(h[f.header]) > 1 {
			return schemas.Digest{}, schemas.Binding{}, schemas.Errorf(schemas.CodeBadBinding, "the header %s must be one percent-encoded value", f.header)
		}
	}
	return digest, binding, nil
}

// Base reads Pith-Base, and returns nil if there is none. The refusal is [schemas.CodeBadDigest].
func Base(h http.Header) (*schemas.Digest, error) {
	if len(h[HeaderBase]) == 0 {
		return nil, nil
	}
	digest, err := digestIn(h, HeaderBase)
	if err != nil {
		return nil, err
	}
	return &digest, nil
}

func digestIn(h http.Header, name string) (digest schemas.Digest, err error) {
	if values := h[name]; len(values) != 1 || digest.UnmarshalText([]byte(values[0])) != nil {
		return schemas.Digest{}, schemas.Errorf(schemas.CodeBadDigest, "the header %s must be one digest of 64 hex digits", name)
	}
	return digest, nil
}
