package conv

import (
	"context"
	"iter"
	"math"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/raster"
)

// Term is one atom at one place.
type Term struct {
	Atom, X, Y int32
	Weight     float32
}

// Centre returns where the middle of its atom lies on the picture, given the atom's side.
func (t Term) Centre(side int) (x, y float32) {
	return float32(t.X) - float32(side-1)/2, float32(t.Y) - float32(side-1)/2
}

// Code is the code of one picture. It holds the residual and the terms, and nothing for each
// atom at each place, so even a large picture is coded in one piece.
//
// [Code.Solve] takes turns at two things. A scan correlates the residual with all atoms, and
// admits the terms that would lower the cost. A sweep of coordinate descent then settles the
// weights of the few terms that there are. Both work segment by segment, and pass over
// segments where nothing has changed, as in Moreau and Gramfort, "DiCoDiLe: Distributed
// Convolutional Dictionary Learning".
type Code struct {
	atoms  *Atoms
	lambda float32
	// residual is what the terms leave of the picture and of the zeros around it. The first
	// pixel of an atom at place (x, y) lies on its pixel (x, y).
	residual []float32
	stride   int
	// across and down count the places.
	across, down int
	// segments holds the places in rectangles, row after row, which are side wide and height high.
	segments        []segment
	columns, height int
	// reachAcross and reachDown hold the neighbours of each column and each row of places.
	reachAcross, reachDown []reach
}

// segment is a rectangle of places.
type segment struct {
	terms []term
	// highest bounds the correlation of the residual with any atom at any of its places.
	highest float32
	// awake says that a term nearby has changed since the last sweep.
	awake bool
}

// term is a Term, with its weight at the last scan.
type term struct {
	Term
	scanned float32
}

// NewCode returns the empty code of picture, whose channels are those of the atoms.
func NewCode(atoms *Atoms, picture *raster.Image) *Code {
	const kernelRows = 12 // The micro-kernel is fastest on a multiple of this.
	side, margin := atoms.side, atoms.side-1
	c := &Code{atoms: atoms, across: picture.Width + margin, down: picture.Height + margin}
	c.stride = (c.across+margin)*atoms.channels + kernel.TileOverhang
	c.residual = make([]float32, c.stride*(c.down+margin))
	for y := range picture.Height {
		copy(c.under(margin, margin+y), picture.Row(y))
	}
	c.columns, c.height = (c.across+side-1)/side, (side+kernelRows-1)/kernelRows*kernelRows
	c.segments = make([]segment, c.columns*((c.down+c.height-1)/c.height))
	c.reachAcross, c.reachDown = reaches(c.across, side, side), reaches(c.down, side, c.height)
	c.forgetScans()
	return c
}

// forgetScans makes the next scan look at every segment.
func (c *Code) forgetScans() {
	for i := range c.segments {
		c.segments[i].highest = float32(math.Inf(1))
	}
}

// under returns the residual from its pixel (x, y) on.
func (c *Code) under(x, y int) []float32 { return c.residual[y*c.stride+x*c.atoms.channels:] }

// Effort says how exactly a code is solved.
type Effort struct {
	// tolerance is the share of λ by which a weight may still want to move, and rounds the most scans.
	tolerance float32
	rounds    int
	// exact says that only the first scans are coarse.
	exact bool
}

var (
	// Precise brings the cost within about 0.02% of its minimum.
	Precise = Effort{tolerance: 0.02, rounds: 200, exact: true}
	// Rough finds the terms that matter to learning.
	Rough = Effort{tolerance: 0.2, rounds: 5}
)

// Solve goes on from the terms that there are. It reports whether it reached the tolerance, which
// it may not if lambda is so small that the code is not sparse.
func (c *Code) Solve(ctx context.Context, lambda float64, effort Effort) (solved bool, err error) {
	const settling = 0.05 // While strong terms are missing, the others settle only to this share of them.
	const mostCoarse = 10 // Where λ is small beside the residual, coarse scans never get near it.
	c.lambda = float32(lambda)
	least := effort.tolerance * c.lambda
	c.wakeAll()
	c.settle(ctx, least/2)
	coarse := true
	// The minimum has no more terms than there are samples. A code that has more is far from it.
	for round := 0; round < effort.rounds && c.Count() <= len(c.residual); round++ {
		excess := c.scan(ctx, c.lambda+least, coarse)
		if ctx.Err() != nil || excess == 0 && !(coarse && effort.exact) {
			return ctx.Err() == nil, ctx.Err()
		}
		if coarse && effort.exact && (excess <= Rough.tolerance*c.lambda || round == mostCoarse) {
			coarse = false
			c.forgetScans()
		}
		c.settle(ctx, max(least/2, settling*excess))
		if settling*excess > least/2 {
			c.wakeAll()
		}
	}
	return false, ctx.Err()
}

// Unshrink gives the terms the weights that fit best, which the lasso has drawn towards zero.
func (c *Code) Unshrink(ctx context.Context) {
	least := Precise.tolerance * c.lambda
	c.lambda = 0
	c.wakeAll()
	c.settle(ctx, least)
}

func (c *Code) wakeAll() {
	for i := range c.segments {
		c.segments[i].awake = true
	}
}

// Terms yields the terms whose weight is not zero.
func (c *Code) Terms() iter.Seq[Term] {
	return func(yield func(Term) bool) {
		for i := range c.segments {
			for _, t := range c.segments[i].terms {
				if !yield(t.Term) {
					return
				}
			}
		}
	}
}

// Count returns the number of terms.
func (c *Code) Count() (count int) {
	for i := range c.segments {
		count += len(c.segments[i].terms)
	}
	return count
}

// Cost returns the lasso's cost.
func (c *Code) Cost() (cost float64) {
	for y := range len(c.residual) / c.stride {
		row := c.under(0, y)[:c.stride]
		cost += float64(kernel.Dot(row, row)) / 2
	}
	for t := range c.Terms() {
		cost += float64(c.lambda) * math.Abs(float64(t.Weight))
	}
	return cost
}

// Residual returns what the terms leave of row y of the picture. It shares the code's memory.
func (c *Code) Residual(y int) []float32 {
	margin := c.atoms.side - 1
	return c.under(margin, margin+y)[:(c.across-margin)*c.atoms.channels]
}
