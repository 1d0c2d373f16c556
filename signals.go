package patchdict

import (
	"context"
	"image"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/format/imagefile"
	"github.com/patchdict/patchdict/internal/input"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/sys/parallel"
	"github.com/patchdict/patchdict/internal/warning"
	"github.com/patchdict/patchdict/patches"
	"github.com/patchdict/patchdict/photo"
)

// signals are what a dictionary is learned from: the blocks of pictures, or the rows or
// columns of data matrices.
type signals struct {
	// y holds one signal a column. heldOut holds others to test on, and may be nil.
	y, heldOut *mat.Dense
	// pool holds many more for the refinement, and may be nil.
	pool mat.Matrix
	// count is the number of signals that are learned from, which for ICA may be more than y holds.
	count int
	// stretch holds the first signals of a data matrix, in their order.
	stretch *mat.Dense
	form    dict.Form
	// channels holds the names that a table gives the samples, or is nil.
	channels []string
	warnings []Warning
	// pictures is nil for data matrices.
	pictures *pictures
}

// pictures says where blocks were cut from.
type pictures struct {
	// grid has the stride that was used.
	grid patches.Grid
	// count takes each frame of a stack as one.
	count int
	// first is the first picture as it was cut up, and file is its header.
	first image.Image
	file  *imagefile.File
	// others holds small copies of the next few.
	others []image.Image
	survey surveyor
}

// show keeps what a report shows of the next picture.
func (p *pictures) show(img image.Image) {
	const mostOthers, otherSide = 24, 256 // These bound the size of a report.
	if p.first == nil {
		p.first = img
	} else if len(p.others) < mostOthers {
		p.others = append(p.others, raster.From(img, raster.Channels(img)).Thumbnail(otherSide).Standard())
	}
}

// cutPictures draws blocks from pictures, and surveys these on the way.
func cutPictures(ctx context.Context, o Options, sources []photo.Source, progress parallel.Progress) (signals, error) {
	p := &pictures{survey: surveyor{shape: o.shape()}}
	settings := o.drawSettings()
	settings.Progress = progress
	settings.VisitUnscaled = func(img image.Image, count int) { p.survey.begin(count).AddUnscaled(img) }
	settings.Visit = func(img image.Image, count int) {
		p.survey.begin(count).Add(img)
		p.show(img)
	}
	blocks, err := photo.Draw(ctx, settings, sources...)
	if err != nil {
		return signals{}, err
	}
	p.grid, p.count = blocks.Grid, blocks.Pictures
	p.file, err = input.Source(sources[0]).Stat()
	if err != nil {
		return signals{}, err
	}
	return signals{
		y:        blocks.Y,
		count:    blocks.Y.RawMatrix().Cols,
		heldOut:  blocks.HeldOut,
		pool:     blocks.Pool,
		form:     dict.PatchForm(o.shape()),
		warnings: warning.Among(blocks.Warnings),
		pictures: p,
	}, p.survey.finish(ctx)
}
