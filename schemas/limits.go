package schemas

// Limits bounds the work that one view may cause. A field that is zero or
// negative takes its default.
type Limits struct {
	// ViewBytes is the size of the largest view: 256 MiB by default, and never
	// more than 1 GiB.
	ViewBytes int
	// Depth is the deepest nesting of arrays and objects: 10,000 by default,
	// and never more than 100,000.
	Depth int
	// FieldBytes is the size of the longest binding field: 4 KiB by default.
	FieldBytes int
}

// Effective returns the limits in force: defaults filled in, ceilings applied.
func (l Limits) Effective() Limits {
	orDefault := func(value, fallback int) int {
		if value <= 0 {
			return fallback
		}
		return value
	}
	// The ceilings keep offsets within 32 bits and recursion within Go's stack.
	return Limits{
		ViewBytes:  min(orDefault(l.ViewBytes, 256<<20), 1<<30),
		Depth:      min(orDefault(l.Depth, 10_000), 100_000),
		FieldBytes: orDefault(l.FieldBytes, 4<<10),
	}
}
