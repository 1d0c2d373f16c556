package measure

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/num/random"
)

// standIns returns a column of noise for each of the blocks, and the ground that it shares with its block. The ground
// of signals is their offsets, and that of patches is what their brightness foretells. With a flat atom, patches have
// lost their brightness, and have no ground.
//
// The covariance of photon noise changes with the brightness, and so does the cost of detail. So patches that have
// their brightness are sorted into bands by it, and each band gets noise of its own.
func standIns(d *dict.Dictionary, blocks *mat.Dense) (ground, noise *mat.Dense) {
	const mostBands, leastInBand = 4, 16
	n, m := blocks.Dims()
	_, arePatches := d.Shape()
	ground = mat.NewDense(n, m, nil)
	if arePatches && d.HasFlatAtom() {
		return ground, noiseAsStrong(blocks, d.Settings.Seed)
	}
	brightness, order, bands := make([]float64, m), make([]int, m), 1
	if arePatches {
		bands = min(max(m/leastInBand, 1), mostBands)
		for i := range n {
			floats.AddScaled(brightness, 1/float64(n), blocks.RawRowView(i))
		}
	}
	floats.ArgsortStable(brightness, order)
	noise = mat.NewDense(n, m, nil)
	for band := range bands {
		first, end := band*m/bands, (band+1)*m/bands
		detail := mat.NewDense(n, end-first, nil)
		for k, j := range order[first:end] {
			detail.SetCol(k, mat.Col(nil, j, blocks))
		}
		shared := foretold(detail, brightness[first:end])
		detail.Sub(detail, shared)
		drawn := noiseAsStrong(detail, d.Settings.Seed+uint64(band))
		for k, j := range order[first:end] {
			ground.SetCol(j, mat.Col(nil, k, shared))
			noise.SetCol(j, mat.Col(nil, k, drawn))
		}
	}
	noise.Add(noise, ground)
	return ground, noise
}

// foretold returns, for each row of y, the straight line in x that fits it best. For a constant x that is its mean.
func foretold(y *mat.Dense, x []float64) *mat.Dense {
	n, m := y.Dims()
	lines, centred := mat.NewDense(n, m, nil), slices.Clone(x)
	floats.AddConst(-x[0], centred) // This leaves no rounding of a constant.
	floats.AddConst(-stat.Mean(centred, nil), centred)
	energy := cmp.Or(floats.Dot(centred, centred), 1)
	for i := range n {
		row, line := y.RawRowView(i), lines.RawRowView(i)
		floats.AddConst(stat.Mean(row, nil), line)
		floats.AddScaled(line, floats.Dot(row, centred)/energy, centred)
	}
	return lines
}

// noiseAsStrong returns Gaussian noise with the covariance of y, each column as strong as that of y.
//
// Strength is the length after whitening. To match plain lengths would make the covariance rounder, so that atoms
// which have learned nothing but the covariance would beat the noise. With too few columns for a whitening, a draw is
// multiplied by its column's relative length. That keeps the covariance too, and spreads the strengths more.
func noiseAsStrong(y *mat.Dense, seed uint64) *mat.Dense {
	const (
		columnsPerSample = 8    // With fewer, the whitening would even out the strong columns.
		ridge            = 1e-9 // Directions with less than this share of the energy are rounding.
	)
	n, m := y.Dims()
	noise := noiseLike(y, m, seed)
	wanted := kernel.ColumnNorms(y)
	total := floats.Norm(wanted, 2)
	drawn := slices.Repeat([]float64{total}, m)
	if m >= columnsPerSample*n {
		covariance := mat.NewSymDense(n, kernel.Product(y, y.T()).RawMatrix().Data)
		for i := range n {
			covariance.SetSym(i, i, covariance.At(i, i)+ridge*total*total)
		}
		var root mat.Cholesky
		var inverse mat.TriDense
		if root.Factorize(covariance) && inverse.InverseTri(root.RawU()) == nil {
			whitening := mat.DenseCopyOf(inverse.T())
			wanted = kernel.ColumnNorms(kernel.Product(whitening, y))
			drawn = kernel.ColumnNorms(kernel.Product(whitening, noise))
		}
	}
	noise.Apply(func(_, j int, v float64) float64 { return v * wanted[j] / cmp.Or(drawn[j], 1) }, noise)
	return noise
}

// shuffledRows returns y with the values of each row in a random order of its own.
func shuffledRows(y *mat.Dense, seed uint64) *mat.Dense {
	shuffled, rng := mat.DenseCopyOf(y), random.New(seed, random.Noise)
	n, m := y.Dims()
	for i := range n {
		row := shuffled.RawRowView(i)
		rng.Shuffle(m, func(a, b int) { row[a], row[b] = row[b], row[a] })
	}
	return shuffled
}
