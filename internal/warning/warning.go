// Package warning holds what the libraries tell their callers beside a result:
// what was decided for them, and what may mislead.
//
// Each kind of warning is a type with the facts as its fields. Its String states
// them and names no flag. The command adds the remedy that its flags offer.
package warning

import (
	"fmt"
	"image"
)

// Transparent says that transparent pixels were laid over white.
type Transparent struct{}

func (Transparent) String() string { return "transparent pixels were laid over white" }

// FittedRange says which values of an array were taken for black and white.
type FittedRange struct{ Black, White float64 }

func (w FittedRange) String() string {
	return fmt.Sprintf("the array's values %.6g to %.6g were mapped to black and white, at 16 bits", w.Black, w.White)
}

// CoarseRange follows a FittedRange that outliers have stretched.
type CoarseRange struct{}

func (CoarseRange) String() string {
	return "that leaves most of its values a few levels only, and loses their differences; clip its outliers first"
}

// Scaled says that the only image was scaled down.
type Scaled struct{ From, To image.Point }

func (w Scaled) String() string {
	return fmt.Sprintf("the %dx%d image was scaled down to %dx%d", w.From.X, w.From.Y, w.To.X, w.To.Y)
}

// SomeScaled says that Count of Total images were scaled down to a shorter Side.
type SomeScaled struct{ Count, Total, Side int }

func (w SomeScaled) String() string {
	return fmt.Sprintf("%d of the %d images were scaled down to a shorter side of %d", w.Count, w.Total, w.Side)
}

// StrideLowered says that the blocks were made to overlap, to have enough.
type StrideLowered struct {
	// From is the stride that was asked for, and To the one that was used.
	From, To int
	// Before and After are the numbers of blocks at those strides.
	Before, After int
	Wanted        int
}

func (w StrideLowered) String() string {
	return fmt.Sprintf("stride %d gives too few blocks (%d, where %d are wanted), "+
		"so it was lowered to %d, which gives %d",
		w.From, w.Before, w.Wanted, w.To, w.After)
}

// FewBlocks says that there are fewer blocks than a basis needs.
type FewBlocks struct{ Count, Wanted int }

func (w FewBlocks) String() string {
	return fmt.Sprintf("with a block count of %d, below %d, the basis will fit these blocks and little else",
		w.Count, w.Wanted)
}

// FewSignals says that a data matrix has fewer signals than each has samples.
type FewSignals struct{ Count, Samples int }

func (w FewSignals) String() string {
	return fmt.Sprintf("there are only %d signals of %d samples, so the matrix may be the wrong way round", w.Count,
		w.Samples)
}

// Sampled says that only some of the blocks were learned from.
type Sampled struct{ Drawn, Total int }

func (w Sampled) String() string {
	return fmt.Sprintf("a sample of %d of the %d blocks was drawn", w.Drawn, w.Total)
}

// OnJPEGGrid says that the blocks are those in which a JPEG was compressed.
type OnJPEGGrid struct{}

func (OnJPEGGrid) String() string {
	return "the blocks lie on a JPEG's own 8x8 grid, so some atoms will just be its DCT functions"
}

// LowRank says that the blocks span fewer directions than they have samples.
type LowRank struct{ Rank, Dimension int }

func (w LowRank) String() string {
	return fmt.Sprintf("the blocks have rank %d, so the basis has %[1]d atoms instead of %d", w.Rank, w.Dimension)
}

// FewMinima says that the paper's pruning left too few atoms for a basis.
type FewMinima struct{ Minima, Independent, Wanted int }

func (w FewMinima) String() string {
	return fmt.Sprintf("only %d distinct minima gave %d independent atoms, fewer than %d; "+
		"the other %d were solved for in their orthogonal complement",
		w.Minima, w.Independent, w.Wanted, w.Wanted-w.Independent)
}

// PaperPruning gives the condition number of a basis from the paper's pruning.
type PaperPruning struct{ Condition float64 }

func (w PaperPruning) String() string {
	return fmt.Sprintf("the paper's pruning gave a basis with condition number %.1f; "+
		"the larger that is, the less its coefficients mean", w.Condition)
}
