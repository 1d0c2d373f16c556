package measure

import (
	"cmp"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/num/null"
	"github.com/patchdict/patchdict/internal/num/random"
	"github.com/patchdict/patchdict/internal/num/sparse"
)

// scorer returns a figure for each column of y, which does not depend on the column's length, and the column's energy.
type scorer func(y *mat.Dense) (figures, energies []float64)

// sparsityBy scores by the ℓ1/ℓ2 of the filters' responses.
func sparsityBy(filters *mat.Dense) scorer {
	return func(y *mat.Dense) (ratios, energies []float64) {
		norms := sparse.NormsOfProduct(filters, y)
		ratios, energies = norms.Ratios(), make([]float64, len(norms.L1))
		for j, ratio := range ratios {
			if ratio > 0 {
				length := norms.L1[j] / ratio
				energies[j] = length * length
			}
		}
		return ratios, energies
	}
}

// lossBy scores by the share of the energy that keep of the atoms miss.
func lossBy(atoms *mat.Dense, keep int) scorer {
	prepared := sparse.NewDictionary[float64](kernel.View(atoms).Transposed())
	return func(y *mat.Dense) (shares, energies []float64) {
		n, m := y.Dims()
		shares, energies = make([]float64, m), make([]float64, m)
		rows := kernel.New[float64](m, n)
		kernel.Copy(rows, kernel.View(y).Transposed())
		prepared.NewCoder(keep).Each(rows, 0, func(j int, code *sparse.Code[float64]) {
			if code.Energy > 0 {
				shares[j], energies[j] = max(1-floats.Sum(code.Gains)/code.Energy, 0), code.Energy
			}
		})
		return shares, energies
	}
}

// againstNoise holds the mean score of held-out blocks against that of Gaussian noise of their covariance. Each
// counts by its energy. No score depends on a block's length, so noise that is stronger in some places gains nothing.
// The brightness of a patch is no structure either, and is taken off. d was learned from y.
func againstNoise(d *dict.Dictionary, score scorer, y, heldOut *mat.Dense) null.Trial {
	const mostTested, draws = 2048, 2048
	_, isPatch := d.Shape()
	blocks := someColumns(heldOut, mostTested, isPatch)
	own, ownEnergies := score(blocks)
	noise, noiseEnergies := score(noiseLike(blocks, draws, d.Settings.Seed))
	figure, _, tested := weighted(own, ownEnergies)
	ofNoise, spread, drawn := weighted(noise, noiseEnergies)
	if tested == 0 || drawn == 0 {
		return null.Trial{}
	}
	return null.Trial{Figure: figure, Noise: ofNoise, Spread: spread, Tested: 1 / (1/tested + 1/drawn),
		Fitted: fitted(d, y)}
}

// fitted returns [null.Trial.Fitted]. Held-out patches share pixels with those that were learned from, and
// held-out moments share what a recording remembers.
func fitted(d *dict.Dictionary, y *mat.Dense) float64 {
	n, m := y.Dims()
	values := float64(n * d.Len())
	if d.Kind() == dict.KindBasis {
		values /= 2 // The atoms are nearly orthogonal.
	}
	if shape, ok := d.Shape(); ok {
		// A held-out patch is none of the learned ones, and the noise has its very covariance, so little of what the
		// search gains reaches it. This share leaves room on white, blurred and photon noise of 64 pixels and more.
		const leak = 1.0 / 64
		apart := min(float64(cmp.Or(d.Settings.Stride, shape.Side))/float64(shape.Side), 1)
		return leak * leak * values / (float64(m) * apart * apart)
	}
	const mostChannels = 16
	memory, channels := 0.0, min(n, mostChannels)
	for i := range channels {
		memory += null.Memory(y.RawRowView(i*n/channels)) / float64(channels)
	}
	return values * (memory - 1) / float64(m)
}

// weighted returns the weighted mean and deviation of figures, and how many of equal weight would tell as much.
func weighted(figures, weights []float64) (mean, deviation, count float64) {
	total := floats.Sum(weights)
	if !(total > 0) {
		return 0, 0, 0
	}
	var variance, squares float64
	mean = floats.Dot(figures, weights) / total
	for j, figure := range figures {
		share := weights[j] / total
		variance += share * (figure - mean) * (figure - mean)
		squares += share * share
	}
	return mean, math.Sqrt(variance), 1 / squares
}

// someColumns copies up to most columns from all over y, each without its mean if centre is set.
func someColumns(y *mat.Dense, most int, centre bool) *mat.Dense {
	n, m := y.Dims()
	count := min(m, most)
	some, means := mat.NewDense(n, count, nil), make([]float64, count)
	for i := range n {
		from, to := y.RawRowView(i), some.RawRowView(i)
		for j := range to {
			to[j] = from[j*m/count]
		}
		floats.AddScaled(means, 1/float64(n), to)
	}
	for i := 0; centre && i < n; i++ {
		floats.Sub(some.RawRowView(i), means)
	}
	return some
}

// noiseLike returns count Gaussian columns whose covariance is YYᵀ. Each is a random sum of the columns of y, or
// of the fewer columns of a root of YYᵀ.
func noiseLike(y *mat.Dense, count int, seed uint64) *mat.Dense {
	const lift = 1e-12 // This keeps a singular covariance from failing by rounding.
	var terms mat.Matrix = y
	if n, m := y.Dims(); n < m {
		covariance := mat.NewSymDense(n, kernel.Product(y, y.T()).RawMatrix().Data)
		for i := range n {
			covariance.SetSym(i, i, covariance.At(i, i)*(1+lift))
		}
		if root := new(mat.Cholesky); root.Factorize(covariance) {
			terms = mat.DenseCopyOf(root.RawU().T())
		}
	}
	_, columns := terms.Dims()
	weights, rng := kernel.New[float64](columns, count), random.New(seed, random.Noise)
	for i := range weights.Data {
		weights.Data[i] = rng.NormFloat64()
	}
	return kernel.Product(terms, weights)
}
