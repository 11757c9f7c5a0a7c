package schemas

// The wires of Semaprax, described in docs/semaprax.md. The digest that they
// carry does not cover the binding; [Header.Digest] is always Pith's own.
const (
	SpxText      Encoding = "spx-text"
	SpxBinary    Encoding = "spx-binary"
	SpxModelText Encoding = "spx-model-text"
)
