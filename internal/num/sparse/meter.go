package sparse

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/patchdict/patchdict/internal/num/kernel"
)

// ManyBlocksAnAtom is the number of blocks for each atom from which a [Meter] repays preparing the atoms again.
const ManyBlocksAnAtom = 16

// Meter finds the gains of a pursuit, for one goroutine. It codes a block in float32, and
// again in float64 if rounding may have moved its error by a thousandth, which is 0.004 dB.
// That takes a third off evaluating an overcomplete dictionary on a data matrix.
//
// In a photo most of a block is its mean, so the first gain is always found in float64.
type Meter struct {
	single *Coder[float32]
	double *Coder[float64]
	// apart is the last atom if it is orthogonal to all others, as a learned flat atom is. Otherwise it is zero.
	apart []float64
	// rounded holds a batch of blocks in float32, and doubtful those that must be coded again.
	rounded  kernel.Matrix[float32]
	doubtful kernel.Matrix[float64]
	gains    []float64
}

// NewMeter returns a meter for keep > 0 atoms a block. Both dictionaries are made of the same atoms.
func NewMeter(single *Dictionary[float32], double *Dictionary[float64], keep int) *Meter {
	r, n := double.atoms.Dims()
	m := &Meter{
		single:   single.NewCoder(keep),
		double:   double.NewCoder(keep),
		apart:    make([]float64, n),
		rounded:  kernel.New[float32](batchRows, n),
		doubtful: kernel.New[float64](batchRows, n),
	}
	m.gains = make([]float64, m.double.keep)
	if floats.Norm(m.double.gram(r - 1)[:r-1], math.Inf(1)) <= orthogonalCosine {
		m.apart = double.atoms.Row(r - 1)
	}
	return m
}

// Each calls use with the Energy and the Gains of the [Code] of each row of
// blocks, in an order that depends on the blocks alone. Their ColStep is 1.
func (m *Meter) Each(blocks kernel.Matrix[float64], use func(energy float64, gains []float64)) {
	for first := 0; first < blocks.Rows; first += batchRows {
		batch := blocks.RowRange(first, batchRows)
		var energies, taken [batchRows]float64
		for i := range batch.Rows {
			energies[i], taken[i] = m.round(m.rounded.Row(i), batch.Row(i))
		}
		m.single.dictionary.packed.Mul(m.single.inner, m.rounded.RowRange(0, batch.Rows))
		count := 0
		for i := range batch.Rows {
			if m.setGains(batch.Row(i), m.single.inner.Row(i), energies[i], taken[i]) {
				use(energies[i], m.gains)
				continue
			}
			copy(m.doubtful.Row(count), batch.Row(i))
			count++
		}
		m.double.Each(m.doubtful.RowRange(0, count), 0, func(_ int, code *Code[float64]) {
			use(code.Energy, code.Gains)
		})
	}
}

// round copies block to rounded. If m.apart holds most of the block's energy, it is
// sure to be chosen first. It is then left out of the copy, and taken is its gain.
func (m *Meter) round(rounded []float32, block []float64) (energy, taken float64) {
	energy = floats.Dot(block, block)
	along := floats.Dot(block, m.apart)
	if !(2*along*along > energy) {
		along = 0
	}
	rounded, apart := rounded[:len(block)], m.apart[:len(block)]
	for j, v := range block {
		rounded[j] = float32(v - along*apart[j])
	}
	return energy, along * along
}

// setGains sets m.gains from what round gave and from its inner products with the
// atoms. It reports whether they can be trusted.
func (m *Meter) setGains(block []float64, inner []float32, energy, taken float64) bool {
	const trusted = 1e-3     // This is the share of its error by which a block may be off.
	const roundoff = 0x1p-25 // This is the typical relative error of one float32 operation.
	c, rest, known := m.single, energy-taken, 0
	if taken > 0 {
		known = 1
	}
	// An atom whose outside is negative was passed over, and might have been the best.
	if !moderate(rest) || known+c.choose(inner, c.keep-known, rest, 0) < c.keep || kernel.AnyNegative(c.outside) {
		return false
	}
	if known == 0 {
		along := floats.Dot(block, m.double.dictionary.atoms.Row(int(c.code.Atoms[0])))
		taken = along * along
	}
	m.gains[0] = taken
	// Each later gain is the square of an inner product that is off by about slip,
	// and a small pivot magnifies both that and its own error.
	slip := roundoff * math.Sqrt(float64(len(block))*rest)
	left, doubt := energy-taken, slip*slip
	for k := 1; k < c.keep; k++ {
		along, scale := c.along[k-known], c.scales[k-known]
		m.gains[k] = along * along
		left -= m.gains[k]
		doubt += 2 * slip * math.Abs(along) * scale * scale
	}
	return doubt < trusted*left
}
