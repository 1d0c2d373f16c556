package kernel

// Packed is the right factor of many small products, laid out once as the
// micro-kernel wants it.
type Packed[T Float] struct {
	// strips has one packed strip of the factor in each row.
	strips Matrix[T]
	// depth is the number of rows of the factor.
	depth int
}

// Pack returns a packed copy of b.
func Pack[T Float](b Matrix[T]) Packed[T] {
	width := stripWidth[T]()
	strips := NewPadded[T]((b.Cols+width-1)/width, b.Rows*width)
	for s := range strips.Rows {
		pack(strips.Row(s), b.ColRange(s*width, width))
	}
	return Packed[T]{strips: strips, depth: b.Rows}
}

// Mul sets the first a.Rows rows of c to a times the factor, on one core. c is
// from [NewPadded] for the factor's columns. Those beyond them are set to zero
// where a is finite, or are left alone.
func (p Packed[T]) Mul(c, a Matrix[T]) {
	if a.Cols != p.depth || c.Cols < p.strips.Rows*stripWidth[T]() {
		panic("kernel: the packed factor does not fit the product")
	}
	for s := range p.strips.Rows {
		strip(storeSet, a, p.strips.Row(s), c.Data[s*stripWidth[T]():], c.RowStep)
	}
}

// Part returns a view of the factor's first rows, in cols columns from first on. Both are multiples of [Lanes].
func (p Packed[T]) Part(rows, first, cols int) Packed[T] {
	return Packed[T]{strips: p.strips.RowRange(first/stripWidth[T](), cols/stripWidth[T]()), depth: rows}
}
