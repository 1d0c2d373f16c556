package local

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/sys/parallel"
)

// mostFolds is the number of parts into which the good samples are split, so that each can be held out.
const mostFolds = 5

// Texture holds how the profiles of good samples vary.
type Texture struct {
	bank    Bank
	samples int
	folds   []fold
	gain    edgeGain
	// peaks holds the deviations of the held-out cells that may turn out the largest, once the gain is known.
	peaks []deviation
}

// fold is a part of the good samples.
type fold struct {
	// moments is the sum of share·vvᵀ over its cells, as [Bank.eachProfile] defines them.
	moments *mat.Dense
	cells   float64
}

// NewTexture returns a texture that will be given that many good samples.
func NewTexture(b Bank, samples int) *Texture {
	t := &Texture{bank: b, samples: samples, folds: make([]fold, mostFolds)}
	for i := range t.folds {
		t.folds[i] = t.newFold()
	}
	return t
}

func (t *Texture) newFold() fold {
	return fold{moments: mat.NewDense(t.bank.profileLen()+1, t.bank.profileLen()+1, nil)}
}

// piece is a run of the cells in a row, from left up to right, that belong to one fold.
type piece struct{ fold, left, right int }

// split returns the function that gives the pieces of a row of a sample. Several samples are dealt out to the folds
// whole. An only sample is cut across its longer side, into strips with equally many blocks.
func (t *Texture) split(sample int, c *cells) func(y int) []piece {
	if t.samples > 1 {
		return func(int) []piece { return []piece{{sample % mostFolds, 0, c.across}} }
	}
	columns, rows := make([]float64, c.across), make([]float64, c.down)
	for at, blocks := range c.blocks {
		columns[at%c.across] += blocks
		rows[at/c.across] += blocks
	}
	if box := c.img.Box(); box.Dx() <= box.Dy() {
		folds := strips(rows)
		return func(y int) []piece { return []piece{{folds[y], 0, c.across}} }
	}
	var pieces []piece
	for x, fold := range strips(columns) {
		if x == 0 || fold != pieces[len(pieces)-1].fold {
			pieces = append(pieces, piece{fold: fold, left: x})
		}
		pieces[len(pieces)-1].right = x + 1
	}
	return func(int) []piece { return pieces }
}

// strips returns the fold of each line of cells, given the number of its blocks.
func strips(blocks []float64) []int {
	folds, before, total := make([]int, len(blocks)), 0.0, floats.Sum(blocks)
	for i, count := range blocks {
		folds[i] = min(int(mostFolds*before/total), mostFolds-1)
		before += count
	}
	return folds
}

func (p piece) of(profiles *mat.Dense) *mat.Dense {
	return profiles.Slice(p.left, p.right, 0, profiles.RawMatrix().Cols).(*mat.Dense)
}

// Add takes in the good sample of the given number.
func (t *Texture) Add(ctx context.Context, sample int, img *raster.Image, progress parallel.Progress) error {
	c := t.bank.cellsOf(img, profileCell)
	pieces := t.split(sample, c)
	return t.bank.eachProfile(ctx, c, progress, func(y int, profiles *mat.Dense) {
		for _, p := range pieces(y) {
			f, some := &t.folds[p.fold], p.of(profiles)
			f.moments.Add(f.moments, kernel.Product(some.T(), some))
			for _, blocks := range c.blocks[y*c.across:][p.left:p.right] {
				f.cells += min(blocks, 1)
			}
		}
	})
}

// without returns the sum of all folds but one. With -1 it is the sum of all.
func (t *Texture) without(heldOut int) fold {
	sum := t.newFold()
	for i, f := range t.folds {
		if i != heldOut {
			sum.moments.Add(sum.moments, f.moments)
			sum.cells += f.cells
		}
	}
	return sum
}

// HoldOut measures how a good sample's cells depart from the folds that they are not in. It must be called for each
// sample, once all have been added.
func (t *Texture) HoldOut(ctx context.Context, sample int, img *raster.Image, progress parallel.Progress) (err error) {
	whitenings := make([]*mat.Dense, mostFolds)
	for i := range whitenings {
		if whitenings[i], err = t.without(i).whitening(); err != nil {
			return err
		}
	}
	c := t.bank.cellsOf(img, profileCell)
	pieces := t.split(sample, c)
	all := make([]deviation, len(c.blocks))
	_, err = t.bank.eachDeviation(ctx, c, pieces, whitenings, progress, func(at int, d deviation) { all[at] = d })
	if err == nil && sample < mostFolds { // A few samples tell the gain well enough.
		_, err = t.bank.eachDeviation(ctx, t.bank.cellsOf(withLanes(img), profileCell), pieces, whitenings, nil,
			func(at int, d deviation) { t.gain.add(all[at], d) })
	}
	t.keepPeaks(all)
	return err
}

// keepPeaks drops the deviations that, even without an edge's discount, lie below that of a cell with a whole window.
func (t *Texture) keepPeaks(more []deviation) {
	const nearlyWhole = 1 - 1e-9
	total := func(d deviation) float64 { return d[ofResponses].squared + d[ofTones].squared }
	least := math.SmallestNonzeroFloat64
	more = append(more, t.peaks...)
	for _, d := range more {
		if d[ofResponses].share > nearlyWhole {
			least = max(least, total(d))
		}
	}
	t.peaks = slices.Clone(slices.DeleteFunc(more, func(d deviation) bool { return total(d) < least }))
}

// HeldOutPeak returns the largest distance of any cell that was held out.
func (t *Texture) HeldOutPeak() (peak float64) {
	for _, d := range t.peaks {
		peak = max(peak, t.gain.distance(d))
	}
	return peak
}

// Departure returns the distance of each cell's profile from the good ones, which is about 1 or less for those.
// contrast is the geometric mean of the image's responses over that of theirs.
func (t *Texture) Departure(ctx context.Context, img *raster.Image,
	progress parallel.Progress) (field *Field, contrast float64, err error) {
	all := t.without(-1)
	whitening, err := all.whitening()
	if err != nil {
		return nil, 0, err
	}
	c, filters, last := t.bank.cellsOf(img, profileCell), t.bank.Len(), t.bank.profileLen()
	field = c.newField()
	wholeRows := func(int) []piece { return []piece{{right: c.across}} }
	sums, err := t.bank.eachDeviation(ctx, c, wholeRows, []*mat.Dense{whitening}, progress, func(at int, d deviation) {
		field.Cells.Pix[at] = float32(t.gain.distance(d))
	})
	level := func(sums []float64) float64 { return floats.Sum(sums[:filters]) / float64(filters) / sums[last] }
	return field, math.Exp(level(sums) - level(all.moments.RawRowView(last))), err
}

// whitening returns the matrix that takes a row v to its white deviation from the mean profile.
// It whitens the responses and the tones apart. A part that varies in k directions has a squared distance of k, give or
// take √(2k). So each is divided by its √k, which makes the two vary alike by chance, and both by the
// sum of those roots.
func (f fold) whitening() (*mat.Dense, error) {
	// With this much more spread in every direction, a pattern that repeats exactly, or a small
	// sample, does not make the least change a flaw.
	const leastSpread = 0.02
	count := f.moments.RawMatrix().Rows - 1
	weights := f.moments.At(count, count)
	centring := mat.NewDense(count+1, count, nil)
	covariance := mat.NewSymDense(count, nil)
	for i := range count {
		mean := f.moments.At(count, i) / weights
		centring.Set(i, i, 1)
		centring.Set(count, i, -mean)
		for j := range i + 1 {
			switch scatter := f.moments.At(i, j) - mean*f.moments.At(count, j); {
			case i < count-toneCount:
				covariance.SetSym(i, j, scatter/f.cells)
			case j >= count-toneCount: // A tone has a far narrower window than the share is of.
				covariance.SetSym(i, j, scatter/weights)
			}
		}
		covariance.SetSym(i, i, covariance.At(i, i)+leastSpread*leastSpread)
	}
	var cholesky mat.Cholesky
	if !cholesky.Factorize(covariance) {
		return nil, errors.New("the good samples have values that are too far apart to measure")
	}
	var inverse mat.TriDense
	if err := inverse.InverseTri(cholesky.RawU()); err != nil {
		return nil, err
	}
	whitening, bounds := kernel.Product(centring, &inverse), [parts + 1]int{0, count - toneCount, count}
	var columns [parts]*mat.Dense
	var roots [parts]float64
	for i := range parts {
		columns[i] = whitening.Slice(0, count+1, bounds[i], bounds[i+1]).(*mat.Dense)
		// Directions in which leastSpread outweighs the samples' own do not count, as long as a quarter remains.
		length := float64(bounds[i+1] - bounds[i])
		floored := leastSpread * mat.Norm(columns[i].Slice(0, count, 0, int(length)), 2)
		roots[i] = math.Sqrt(max(length-floored*floored, length/4))
	}
	for i, part := range columns {
		part.Scale(1/math.Sqrt(roots[i]*floats.Sum(roots[:])), part)
	}
	return whitening, nil
}
