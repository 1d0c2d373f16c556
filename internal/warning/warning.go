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

// GuessedRange says which values of measured data were taken for black and white.
type GuessedRange struct {
	// Low and High are the least and the largest value in the data.
	Low, High    float64
	Black, White float64
}

func (w GuessedRange) String() string {
	return fmt.Sprintf("the values run from %.6g to %.6g, so black was taken to be %.6g and white %.6g", w.Low, w.High,
		w.Black, w.White)
}

// OutsideRange says that values lie far outside the range that was stated for them.
type OutsideRange struct {
	// Low and High are the least and the largest value in the data.
	Low, High    float64
	Black, White float64
}

func (w OutsideRange) String() string {
	return fmt.Sprintf("the values run from %.6g to %.6g, far outside the stated range from %.6g to %.6g", w.Low,
		w.High,
		w.Black, w.White)
}

// FirstFrame says that the later frames of a stack were not read.
type FirstFrame struct{ Frames int }

func (w FirstFrame) String() string {
	return fmt.Sprintf("only the first of %d frames was read", w.Frames)
}

// Animation says that a file has more frames, which cannot be read.
type Animation struct{ Frames int }

func (w Animation) String() string {
	return fmt.Sprintf("only the first of the animation's %d frames can be read; convert it to TIFF", w.Frames)
}

// ThreePlanes says that an array of MATLAB's was taken for colour, not for a stack.
type ThreePlanes struct{}

func (ThreePlanes) String() string {
	return "the array's three planes were taken for red, green and blue"
}

// LikeMatrix says that an array which was read as an image has the shape of a data matrix.
type LikeMatrix struct{ Rows, Columns int }

func (w LikeMatrix) String() string {
	return fmt.Sprintf("the %dx%d array was read as an image, but looks like a data matrix", w.Rows, w.Columns)
}

// Scaled says that the only image was scaled down.
type Scaled struct{ From, To image.Point }

func (w Scaled) String() string {
	return fmt.Sprintf("the %dx%d image was scaled down to %dx%d", w.From.X, w.From.Y, w.To.X, w.To.Y)
}

// SomeScaled says that Count of Total images were scaled down to a shorter Side.
type SomeScaled struct{ Count, Total, Side int }

func (w SomeScaled) String() string {
	return fmt.Sprintf("%d of the %d images %s scaled down to a shorter side of %d",
		w.Count, w.Total, Form(w.Count, "was", "were"), w.Side)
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
	return fmt.Sprintf("there %s only %s of %s, so the matrix may be the wrong way round",
		Form(w.Count, "is", "are"), Count(w.Count, "signal"), Count(w.Samples, "sample"))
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
	return fmt.Sprintf("the blocks have rank %d, so the basis has %s instead of %d",
		w.Rank, Count(w.Rank, "atom"), w.Dimension)
}

// FewMinima says that the paper's pruning left too few atoms for a basis.
type FewMinima struct{ Minima, Independent, Wanted int }

func (w FewMinima) String() string {
	return fmt.Sprintf("only %d distinct %s gave %s, fewer than %d; "+
		"the other %d %s solved for in their orthogonal complement",
		w.Minima, Form(w.Minima, "minimum", "minima"), Count(w.Independent, "independent atom"), w.Wanted,
		w.Wanted-w.Independent, Form(w.Wanted-w.Independent, "was", "were"))
}

// PaperPruning gives the condition number of a basis from the paper's pruning.
type PaperPruning struct{ Condition float64 }

func (w PaperPruning) String() string {
	return fmt.Sprintf("the paper's pruning gave a basis with condition number %.1f; "+
		"the larger that is, the less its coefficients mean", w.Condition)
}
