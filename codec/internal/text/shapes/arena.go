package shapes

// arena hands out the many short slices of one plan from one block, which the next plan reuses.
type arena[T any] struct {
	block []T
	used  int
}

// take returns n zero elements.
func (a *arena[T]) take(n int) []T {
	if a.used+n > len(a.block) {
		a.block, a.used = make([]T, max(2*len(a.block), n, 256)), 0
	}
	out := a.block[a.used : a.used+n : a.used+n]
	a.used += n
	clear(out)
	return out
}

// mark is a point that an arena can go back to.
type mark struct{ size, used int }

func (a *arena[T]) mark() mark { return mark{len(a.block), a.used} }

// release frees all that was taken since a mark.
func (a *arena[T]) release(m mark) {
	if a.used = m.used; len(a.block) != m.size {
		a.used = 0
	}
}
