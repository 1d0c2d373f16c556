package patchdict

import (
	"context"
	"fmt"
	"image"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/format/imagefile"
	"github.com/patchdict/patchdict/internal/format/matrix"
	"github.com/patchdict/patchdict/internal/input"
	"github.com/patchdict/patchdict/internal/job/stored"
	"github.com/patchdict/patchdict/internal/num/random"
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
	pool     mat.Matrix
	form     dict.Form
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

// cutPictures draws blocks from pictures, and surveys these on the way.
func cutPictures(ctx context.Context, o Options, sources []photo.Source, progress parallel.Progress) (signals, error) {
	const mostOthers, otherSide = 24, 256 // These bound the size of a report.
	p := &pictures{survey: surveyor{shape: o.shape()}}
	settings := o.drawSettings()
	settings.Progress = progress
	settings.Visit = func(img image.Image, count int) {
		p.survey.add(img, count)
		if p.first == nil {
			p.first = img
		} else if len(p.others) < mostOthers {
			p.others = append(p.others, raster.From(img, raster.Channels(img)).Thumbnail(otherSide).Standard())
		}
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
		heldOut:  blocks.HeldOut,
		pool:     blocks.Pool,
		form:     dict.PatchForm(o.shape()),
		warnings: warning.Among(blocks.Warnings),
		pictures: p,
	}, p.survey.finish(ctx)
}

// readMatrices takes the signals from data matrices. It holds a seeded tenth out, and of
// the rest keeps at most MaxPatches.
func readMatrices(o Options, sources []photo.Source) (s signals, err error) {
	s.form = dict.SignalForm()
	var expect matrix.Expect
	if o.onPatches() {
		s.form = dict.PatchForm(o.shape())
		expect = matrix.Expect{Samples: o.shape().Len(), Side: o.shape().Side}
	} else if o.Init != nil {
		expect.Samples = o.Init.Dictionary.Samples()
	}
	var parts []mat.Matrix
	total := 0
	for _, source := range sources {
		part, err := matrix.Read(input.Source(source), o.Matrix, expect)
		if err != nil {
			return s, err
		}
		n, count := part.Dims()
		expect.Samples = n
		total += count
		parts = append(parts, part)
	}

	name, n := input.Source(sources[0]).Name(), expect.Samples
	facts := fmt.Sprintf("--matrix %s makes it %s of %d samples", o.Matrix, warning.Count(total, "signal"), n)
	switch {
	case n > stored.MaxSignalLen:
		return s, fmt.Errorf("%s: %s, and the limit is %d; is it the wrong way round?", name, facts,
			stored.MaxSignalLen)
	case total < n && (o.Atoms == 0 || o.Atoms >= total):
		return s, fmt.Errorf("%s: %s, too few for as many atoms; is it the wrong way round?", name, facts)
	case total < n:
		s.warnings = append(s.warnings, warning.New(warning.FewSignals,
			"there %s only %s of %s, so the matrix may be the wrong way round",
			warning.Form(total, "is", "are"), warning.Count(total, "signal"), warning.Count(n, "sample")))
	}

	order := random.New(o.seed(), random.Signals).Perm(total)
	heldOut, learned := order[:total/10], order[total/10:]
	most := o.maxPatches()
	if len(learned) > most {
		s.warnings = append(s.warnings, warning.OfSampling(most, len(learned)))
	}
	s.y = columnsOf(parts, learned[:min(len(learned), most)])
	s.heldOut = columnsOf(parts, heldOut[:min(len(heldOut), most)])
	return s, nil
}

// columnsOf returns the chosen columns of parts, which are numbered right through,
// in their order there. It sorts chosen, and returns nil if that is empty.
func columnsOf(parts []mat.Matrix, chosen []int) *mat.Dense {
	if len(chosen) == 0 {
		return nil
	}
	slices.Sort(chosen)
	n, _ := parts[0].Dims()
	out := mat.NewDense(n, len(chosen), nil)
	data := out.RawMatrix().Data
	first := 0 // This is the number of the first column of parts[0].
	for at, column := range chosen {
		for {
			_, count := parts[0].Dims()
			if column < first+count {
				break
			}
			first += count
			parts = parts[1:]
		}
		for i := range n {
			data[i*len(chosen)+at] = parts[0].At(i, column-first)
		}
	}
	return out
}
