package local

import (
	"context"
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/sys/parallel"
)

// Texture holds how the profiles of good samples vary. The profile of a cell is the log of each
// filter's mean |response| around it. One at an edge rests on fewer blocks and varies more by
// chance, so its squared deviation counts only by its share of a whole window.
type Texture struct {
	bank Bank
	// moments is the sum of share·vvᵀ over the cells, where v is the profile followed by 1.
	moments *mat.Dense
	cells   float64
}

// NewTexture returns a texture that has seen no sample yet.
func NewTexture(b Bank) *Texture {
	return &Texture{bank: b, moments: mat.NewDense(b.Len()+1, b.Len()+1, nil)}
}

// eachProfile calls visit for each row of cells. Its argument has √share·v for each of them.
func (t *Texture) eachProfile(ctx context.Context, img *raster.Image, progress parallel.Progress,
	visit func(profiles *mat.Dense)) error {
	const faintest = 0.01 // This keeps the log of a flat place finite.
	count := t.bank.Len()
	magnitudes := gauge{figures: count + 1, add: func(sums []float64, responses []float32) {
		for k, v := range responses {
			sums[k] += math.Abs(float64(v))
		}
	}}
	return t.bank.sweep(ctx, img, magnitudes, progress, func(means *mat.Dense, shares []float64) {
		for x, share := range shares {
			v, root := means.RawRowView(x), math.Sqrt(share)
			for k, mean := range v[:count] {
				v[k] = root * math.Log(mean+faintest)
			}
			v[count] = root
		}
		visit(means)
	})
}

// Add takes in a good sample.
func (t *Texture) Add(ctx context.Context, img *raster.Image, progress parallel.Progress) error {
	return t.eachProfile(ctx, img, progress, func(profiles *mat.Dense) {
		t.moments.Add(t.moments, kernel.Product(profiles.T(), profiles))
		t.cells += float64(profiles.RawMatrix().Rows)
	})
}

// Departure returns the Mahalanobis distance of each cell's profile from the good ones, row by
// row. It is divided by the root of the number of filters, so that good samples have about 1 or less.
// contrast is the geometric mean of the image's responses over that of theirs.
func (t *Texture) Departure(ctx context.Context, img *raster.Image,
	progress parallel.Progress) (cells [][]float64, contrast float64, err error) {
	whitening, err := t.whitening()
	if err != nil {
		return nil, 0, err
	}
	count := t.bank.Len()
	sums := make([]float64, count+1) // This is the last row of the image's own moments.
	err = t.eachProfile(ctx, img, progress, func(profiles *mat.Dense) {
		white := kernel.Product(profiles, whitening)
		row := make([]float64, white.RawMatrix().Rows)
		for x := range row {
			row[x] = math.Sqrt(floats.Dot(white.RawRowView(x), white.RawRowView(x)) / float64(count))
			floats.AddScaled(sums, profiles.At(x, count), profiles.RawRowView(x))
		}
		cells = append(cells, row)
	})
	level := func(sums []float64) float64 { return floats.Sum(sums[:count]) / float64(count) / sums[count] }
	return cells, math.Exp(level(sums) - level(t.moments.RawRowView(count))), err
}

// whitening returns the matrix that takes a row v to its white deviation from the mean profile.
func (t *Texture) whitening() (*mat.Dense, error) {
	// With this much more spread in every direction, a pattern that repeats exactly, or a small
	// sample, does not make the least change a flaw.
	const leastSpread = 0.02
	count := t.bank.Len()
	shares := t.moments.At(count, count)
	centring := mat.NewDense(count+1, count, nil)
	covariance := mat.NewSymDense(count, nil)
	for i := range count {
		mean := t.moments.At(count, i) / shares
		centring.Set(i, i, 1)
		centring.Set(count, i, -mean)
		for j := range i + 1 {
			covariance.SetSym(i, j, (t.moments.At(i, j)-mean*t.moments.At(count, j))/t.cells)
		}
		covariance.SetSym(i, i, covariance.At(i, i)+leastSpread*leastSpread)
	}
	var cholesky mat.Cholesky
	if !cholesky.Factorize(covariance) {
		return nil, errors.New("the good samples have values that are too far apart to measure")
	}
	var inverse mat.TriDense
	err := inverse.InverseTri(cholesky.RawU())
	return kernel.Product(centring, &inverse), err
}
