package conv

import (
	"cmp"
	"context"
	"slices"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/sys/parallel"
)

// scan admits terms whose correlation with the residual is above limit. It returns by how much
// the highest of those exceeds λ, or 0 if there is none. A coarse scan rounds both to bytes.
func (c *Code) scan(ctx context.Context, limit float32, coarse bool) float32 {
	excesses := make([]float32, len(c.segments)/c.columns)
	parallel.Seldom(ctx, len(excesses), func(row int) {
		var s *scanner
		for column := range c.columns {
			segment := &c.segments[row*c.columns+column]
			if segment.highest <= limit {
				continue
			}
			if s == nil {
				s = c.newScanner(coarse)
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
	// window holds the residual under a segment. It is nil unless the scan is coarse.
	window *kernel.Window
	// band holds the residual under one column of places, without gaps. The patch under each
	// place is then one run of it.
	band []float32
	// products has a row for each of those places, and a column for each atom.
	products kernel.Matrix[float32]
	found    []Term
}

func (c *Code) newScanner(coarse bool) *scanner {
	const span = 32 // kernel.Largest takes this many at a time.
	a := c.atoms
	s := &scanner{Code: c, found: make([]Term, 0, a.side)}
	if coarse {
		s.window = a.coarse.NewWindow(c.height+a.side-1, (2*a.side-1)*a.channels)
		return s
	}
	s.band = make([]float32, (c.height+a.side-1)*a.side*a.channels)
	s.products = kernel.New[float32](c.height, (a.rows.Rows+span-1)/span*span)
	return s
}

// scan admits the best term of each column of a segment, if that is above limit.
func (s *scanner) scan(segment *segment, left, top int, limit float32) {
	a := s.atoms
	rows, columns := min(s.height, s.down-top), min(a.side, s.across-left)
	if s.window != nil {
		s.window.Set(s.under(left, top), s.stride, rows+a.side-1, (columns+a.side-1)*a.channels)
	}
	segment.highest, s.found = 0, s.found[:0]
	for x := range columns {
		var atom, y int
		var size float32
		if s.window != nil {
			atom, y, size = s.window.Best(x * a.channels)
		} else {
			atom, y, size = s.best(left+x, top, rows)
		}
		segment.highest = max(segment.highest, size)
		if size > limit {
			s.found = append(s.found, Term{Atom: int32(atom), X: int32(left + x), Y: int32(top + y), Weight: size})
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

// best returns the largest correlation among the places from (x, top) down, with its atom and its row from there.
func (s *scanner) best(x, top, rows int) (atom, row int, size float32) {
	a, from := s.atoms, s.under(x, top)
	line := a.side * a.channels
	for y := range rows + a.side - 1 {
		copy(s.band[y*line:][:line], from[y*s.stride:])
	}
	patches := kernel.Matrix[float32]{Data: s.band, Rows: rows, Cols: a.rows.Cols, RowStep: line, ColStep: 1}
	a.packed.Mul(s.products, patches)
	best := kernel.Largest(s.products.Data[:rows*s.products.Cols])
	return best % s.products.Cols, best / s.products.Cols, max(s.products.Data[best], -s.products.Data[best])
}
