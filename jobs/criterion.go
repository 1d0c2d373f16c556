package jobs

import (
	"github.com/patchdict/patchdict/measure"
	"github.com/patchdict/patchdict/patches"
)

// Criterion names a figure by which images can be ranked.
type Criterion string

// The scores.
const (
	// ByRobust is measure.Robust, which is about the picture and not its file.
	ByRobust Criterion = "robust"
	// BySparsity is the paper's ℓ1/ℓ2 in the image's own basis.
	BySparsity Criterion = "sparsity"
	// ByAtoms is the number of atoms a block that hold 95% of the picture's energy.
	ByAtoms Criterion = "atoms"
)

// Name returns what a heading calls the score.
func (c Criterion) Name() string {
	switch c {
	case BySparsity:
		return "ℓ1/ℓ2"
	case ByAtoms:
		return "atoms needed"
	}
	return "robust score"
}

// Of returns the score of an image, or nil if it has none that can be compared.
func (c Criterion) Of(e *Entry) *float64 {
	switch {
	case e == nil:
		return nil
	case c == ByAtoms:
		return e.AtomsNeeded
	case c != BySparsity:
		return e.SparsityRobust
	case e.NotComparable != "":
		return nil
	}
	return e.Sparsity
}

// OfNoise returns what white Gaussian noise would score in the place of an image that has the score, and else nil.
func (c Criterion) OfNoise(e *Entry) *float64 {
	switch {
	case c.Of(e) == nil:
		return nil
	case c == ByAtoms:
		shape, _ := patches.ShapeOf(e.Dimension)
		return new(measure.AtomsNeededByNoise(shape))
	case c == BySparsity:
		return e.SparsityNoise
	}
	return e.SparsityRobustNoise
}
