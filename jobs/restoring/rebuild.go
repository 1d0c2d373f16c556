package restoring

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/format/imagefile"
	"github.com/patchdict/patchdict/internal/input"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/measure"
	"github.com/patchdict/patchdict/patches"
)

// Rebuilder makes a picture in memory of a few atoms a block, again and again. It is safe for concurrent use.
type Rebuilder struct {
	Photo      *imagefile.Picture
	Dictionary *dict.Dictionary
	Shape      patches.Shape
	// pursuit prepares the atoms when it is first called.
	pursuit func() *dict.Pursuit
}

// NewRebuilder returns that of the first frame of source, in a dictionary of patches.
func NewRebuilder(source input.Source, d *dict.Dictionary) (*Rebuilder, error) {
	shape, _ := d.Shape()
	file, err := source.Open(imagefile.Options{})
	if err != nil {
		return nil, err
	}
	photo, err := file.Read(shape.Channels(), 0)
	if err != nil {
		return nil, err
	}
	return &Rebuilder{Photo: photo, Dictionary: d, Shape: shape,
		pursuit: sync.OnceValue(func() *dict.Pursuit { return dict.NewPursuit(d) })}, nil
}

// Rebuilt is the picture in one dictionary.
type Rebuilt struct {
	Image *raster.Image
	PSNR  measure.Decibels
}

// Rebuild gives the pictures and the PSNRs that an [Approximation] gives, in the dictionary and in the DCT.
func (b *Rebuilder) Rebuild(ctx context.Context, keep int) (own, dct Rebuilt, err error) {
	if own, err = b.rebuild(ctx, b.Dictionary, keep); err == nil {
		dct, err = b.rebuild(ctx, dict.DCT(b.Shape), keep)
	}
	return own, dct, err
}

func (b *Rebuilder) rebuild(ctx context.Context, d *dict.Dictionary, keep int) (Rebuilt, error) {
	c := contender{Dictionary: d, stored: errorTally{frames: 1}}
	picture, err := c.approximate(ctx, b.Photo, 1, keep, nil)
	if err != nil {
		return Rebuilt{}, err
	}
	return Rebuilt{Image: picture.Image, PSNR: c.stored.psnr()}, nil
}

// Term is one atom's part in a block.
type Term struct {
	// Atom counts from 1, as the report does.
	Atom        int     `json:"atom"`
	Coefficient float64 `json:"coefficient"`
}

// Terms lists the keep atoms that make the block in a column and a row, the largest part first.
func (b *Rebuilder) Terms(column, row, keep int) []Term {
	terms := []Term{}
	for k, coefficient := range mat.Col(nil, 0, b.pursuit().Encode(b.block(column, row), keep)) {
		if coefficient != 0 {
			terms = append(terms, Term{Atom: k + 1, Coefficient: coefficient})
		}
	}
	length := func(t Term) float64 {
		return math.Abs(t.Coefficient) * mat.Norm(b.Dictionary.Atoms.ColView(t.Atom-1), 2)
	}
	slices.SortStableFunc(terms, func(a, b Term) int { return cmp.Compare(length(b), length(a)) })
	return terms
}

// block returns one block as a column. Beyond the border it mirrors the photo, as
// [restore.Approximate] does.
func (b *Rebuilder) block(column, row int) *mat.Dense {
	side, photo := b.Shape.Side, b.Photo
	var samples []float64
	for y := range side {
		line := photo.Row(raster.Mirror(row*side+y, photo.Height))
		for x := range side {
			pixel := raster.Mirror(column*side+x, photo.Width) * photo.Channels
			for _, sample := range line[pixel : pixel+photo.Channels] {
				samples = append(samples, photo.Share(sample))
			}
		}
	}
	return mat.NewDense(len(samples), 1, samples)
}
