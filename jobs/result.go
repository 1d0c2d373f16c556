package jobs

import (
	"errors"
	"fmt"
	"image"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/num/null"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/warning"
	"github.com/patchdict/patchdict/jobs/mosaic"
	"github.com/patchdict/patchdict/learn"
)

// Result is a dictionary with its figures, and with what it was learned from.
//
// To hand any other dictionary to Evaluate or [Options.Init], set only Name and Dictionary.
type Result struct {
	// Name stands for the result in messages and tables: its inputs, or the path that it was loaded from.
	Name       string
	Dictionary *dict.Dictionary
	Summary    Summary
	// Verdict is the sentence that sums the figures up.
	Verdict string
	// Image is the first picture as it was cut up: upright and scaled. It is nil for data matrices.
	Image image.Image
	// Region is white where the scores counted Image, or for convolutional atoms where those were learned.
	// It is nil if that is all of it.
	Region *image.Gray
	// Blocks holds those that were learned from, one a column and with their means. It is nil
	// for convolutional atoms, and where Uncopied holds them.
	Blocks *mat.Dense

	// The remaining fields are not stored, and so [Load] leaves them empty.

	// Finding says in plain words, and without figures, whether the atoms are good.
	Finding string
	// Characters says how each component of a recording's basis differs from noise. A flat atom has none.
	Characters []Character
	// Others holds small copies of the next few pictures.
	Others []image.Image
	// Uncopied stands for Blocks under [Options.AtomsOnly]. It is a view of the data matrices as they were read.
	Uncopied mat.Matrix
	// Stretch holds the first 500 signals of a data matrix, one a column and in their order.
	// It is nil under [Options.AtomsOnly].
	Stretch *mat.Dense
	// Excerpts gives, for each atom, a stretch of the recording that shows it. It is nil if the atoms are patches.
	// Those of [Options.Stream] are from the part that Blocks holds.
	Excerpts func() []Excerpt
	// Codes, if it is not nil, gives the dictionary's own codes of Blocks. It works them out only once.
	Codes func() []dict.Codes
	// Minima are those of the first round of Sphere and Deflate.
	Minima []learn.Minimum
	// Solved is the basis before its refinement.
	Solved *mat.Dense
	// Motifs says how each convolutional atom is used.
	Motifs []Motif
	// Occurrences holds those of the dictionary's motifs in the first picture, which [Summary.Motifs] counts.
	Occurrences []Occurrence
}

// Excerpt is an atom's coefficients in up to 500 signals that follow each other. Those of a silence are 0.
type Excerpt struct {
	// First counts the signals before it, right through all inputs.
	First        int
	Coefficients []float64
}

// Character says how a component differs from Gaussian noise.
type Character = null.Character

// These are the characters.
const (
	LikeNoise = null.LikeNoise
	Sparser   = null.Sparser
	Flatter   = null.Flatter
)

// Warning is one thing that the user should know beside a result. Its Code is a word that
// never changes, such as "scaled". Its Text is a sentence, which ends with what a flag of
// the command can do about it. Its String method leaves that remedy out.
type Warning = warning.Warning

// check refuses a result without a dictionary.
func (r *Result) check() error {
	if r == nil || r.Dictionary == nil || r.Dictionary.Atoms == nil || r.Dictionary.Atoms.IsEmpty() {
		return errors.New("patchdict: the result has no dictionary")
	}
	return nil
}

// CheckForBlocks refuses a result that has no dictionary which codes blocks.
func CheckForBlocks(r *Result) error {
	if r.check() == nil && r.Dictionary.Kind() == dict.KindConvolutional {
		return fmt.Errorf("%s: %w", r.Name, dict.ErrNoBlocks)
	}
	return r.check()
}

// Counted returns r.Image, which is not nil, with the region that was counted.
func Counted(r *Result) *raster.Image {
	if r.Region == nil {
		return raster.Of(r.Image)
	}
	return raster.Of(r.Image).Within(&raster.Region{Gray: *r.Region})
}

// LearnedFrom returns r.Blocks, or what stands for them.
func LearnedFrom(r *Result) mat.Matrix {
	if r.Uncopied != nil {
		return r.Uncopied
	}
	return r.Blocks
}

// Mosaic draws the atoms as the command's atoms.png has them: those of a basis whitened and
// sparsest first, and others by their use while learning. Atoms that are no patches are drawn over their channels.
// Package render draws the dictionary's other arrays, and in other layouts.
func (r *Result) Mosaic() (image.Image, error) {
	if err := r.check(); err != nil {
		return nil, err
	}
	m, err := mosaic.Basis.Mosaic(r.Dictionary)
	if err != nil {
		return nil, err
	}
	return m.Image()
}

// Coefficients returns a list for each atom, or nil if there are no Blocks and no Motifs. For a
// basis it has the coefficients of all blocks, centred first if it was learned so. For an overcomplete
// dictionary it has those that its own coding of the blocks did not leave zero. For
// convolutional atoms it has the weights of the Motifs.
func (r *Result) Coefficients() (lists [][]float64) {
	if r != nil && r.Motifs != nil {
		for _, m := range r.Motifs {
			lists = append(lists, m.Weights)
		}
		return lists
	}
	if r.check() != nil || kernel.IsEmpty(LearnedFrom(r)) {
		return nil
	}
	coder := r.Dictionary.Coder(dict.Coding{})
	if r.Dictionary.Kind() == dict.KindOvercomplete {
		if r.Codes != nil {
			return usedCoefficients(r.Codes(), r.Dictionary.Len())
		}
		return usedCoefficients(coder.Sparse(LearnedFrom(r), dict.Double), r.Dictionary.Len())
	}
	blocks := r.Blocks
	if r.Uncopied != nil {
		blocks = kernel.View(r.Uncopied).Dense()
	}
	x := coder.Encode(coder.AsLearned(blocks)).RawMatrix()
	return slices.Collect(slices.Chunk(x.Data, x.Cols))
}

// usedCoefficients returns, for each atom, its coefficients that are not zero.
func usedCoefficients(parts []dict.Codes, atoms int) [][]float64 {
	used := make([][]float64, atoms)
	for _, codes := range parts {
		for i, atom := range codes.Atoms {
			if codes.Values[i] != 0 {
				used[atom] = append(used[atom], codes.Values[i])
			}
		}
	}
	return used
}

// Motif says how one convolutional atom is used: in the first picture, and in up to a megapixel of the others.
type Motif struct {
	// Share is its part of the sum of all squared weights.
	Share float64
	// Weights has one for each use. The first are those of Places.
	Weights []float64
	// Places holds its uses in the first picture.
	Places []Place
}

// Place is the centre of an atom, in pixels right of and below the picture's first.
type Place struct{ X, Y float32 }

// Occurrence is a shape that recurs, at one of its places.
type Occurrence struct {
	// Motif is its index in the Motifs of the summary and of the dictionary.
	Motif int
	// Place is the centre of its contrast, in the pixels of the file, even if that was scaled.
	Place
	// Weight is its contrast: the root of its summed squared pixels, about their mean and with white at 1.
	Weight float32
}
