package conv

import (
	"cmp"
	"context"
	"slices"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/sys/parallel"
)

// scan admits terms whose correlation with the residual is above limit. It returns by how much
// the highest of those exceeds λ, or 0 if there is none.
func (c *Code) scan(ctx context.Context, limit float32) float32 {
	excesses := make([]float32, len(c.segments)/c.columns)
	parallel.For(ctx, len(excesses), func(row int) {
		var s *scanner
		for column := range c.columns {
			segment := &c.segments[row*c.columns+column]
			if segment.highest <= limit {
				continue
			}
			if s == nil {
				s = c.newScanner()
			}
			s.scan(segment, column*c.atoms.side, row*c.height, limit)
			if segment.highest > limit {
				excesses[row] = max(excesses[row], segment.highest-c.lambda)
			}
		}
	})
	return slices.Max(excesses)
}

// scanner holds the buffers of one goroutine.
type scanner struct {
	*Code
	// band holds the residual under one column of places, without gaps. The patch under each
	// place is then one run of it.
	band []float32
	// products has a row for each of those places, and a column for each atom.
	products kernel.Matrix[float32]
	found    []Term
}

func (c *Code) newScanner() *scanner {
	const span = 32 // kernel.Largest takes this many at a time.
	a := c.atoms
	return &scanner{
		Code:     c,
		band:     make([]float32, (c.height+a.side-1)*a.side*a.channels),
		products: kernel.New[float32](c.height, (a.rows.Rows+span-1)/span*span),
	}
}

// scan admits the best term of each column of a segment, if that is above limit.
func (s *scanner) scan(segment *segment, left, top int, limit float32) {
	a, rows := s.atoms, min(s.height, s.down-top)
	line := a.side * a.channels
	patches := kernel.Matrix[float32]{Data: s.band, Rows: rows, Cols: a.rows.Cols, RowStep: line, ColStep: 1}
	segment.highest, s.found = 0, s.found[:0]
	for x := left; x < min(left+a.side, s.across); x++ {
		from := s.under(x, top)
		for y := range rows + a.side - 1 {
			copy(s.band[y*line:][:line], from[y*s.stride:])
		}
		a.packed.Mul(s.products, patches)
		best := kernel.Largest(s.products.Data[:rows*s.products.Cols])
		size := max(s.products.Data[best], -s.products.Data[best])
		segment.highest = max(segment.highest, size)
		if size > limit {
			s.found = append(s.found,
				Term{Atom: int32(best % s.products.Cols), X: int32(x), Y: int32(top + best/s.products.Cols), Weight: size})
		}
	}
	// Most are shifted copies of the best, and stay zero if that comes first.
	slices.SortStableFunc(s.found, func(a, b Term) int { return cmp.Compare(b.Weight, a.Weight) })
	for _, t := range s.found {
		segment.awake = true
		if !slices.ContainsFunc(segment.terms, func(o term) bool { return o.Atom == t.Atom && o.X == t.X && o.Y == t.Y }) {
			t.Weight = 0
			segment.terms = append(segment.terms, term{Term: t})
		}
	}
}
