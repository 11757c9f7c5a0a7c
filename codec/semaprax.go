package codec

import "github.com/pith/pith/codec/internal/spx"

func encodeSemaprax(view []byte, opts Options) ([]byte, error) {
	limits := opts.Limits.Effective()
	if err := checkBinding(opts.Binding, limits); err != nil {
		return nil, spx.NameCode(err)
	}
	wire, err := spx.Encode(view, opts.Encoding, opts.Binding, limits, opts.Minify)
	return wire, spx.NameCode(err)
}
