package sparse

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/patchdict/patchdict/internal/kernel"
)

// Meter finds the errors of a pursuit at nearly the speed of float32, and for
// any atoms and blocks. It codes each block in float32, and again in float64 if
// rounding may have moved the block's error by a thousandth, which is 0.004 dB.
// It serves one goroutine.
type Meter struct {
	single *Coder[float32]
	double *Coder[float64]
	// rounded holds a batch of blocks in float32.
	rounded kernel.Matrix[float32]
	// doubtful holds those of them that must be coded again.
	doubtful kernel.Matrix[float64]
}

// NewMeter returns a meter for at most keep atoms a block. Both dictionaries are
// made of the same atoms.
func NewMeter(single *Dictionary[float32], double *Dictionary[float64], keep int) *Meter {
	return &Meter{
		single:   single.NewCoder(keep),
		double:   double.NewCoder(keep),
		rounded:  kernel.New[float32](batchRows, single.atoms.Cols),
		doubtful: kernel.New[float64](batchRows, single.atoms.Cols),
	}
}

// Each calls use with the Energy and the Gains of the [Code] of each row of
// blocks, in an order that depends on the blocks alone. Their ColStep is 1.
func (m *Meter) Each(blocks kernel.Matrix[float64], use func(energy float64, gains []float64)) {
	for first := 0; first < blocks.Rows; first += batchRows {
		batch := blocks.RowRange(first, batchRows)
		for i := range batch.Rows {
			from := batch.Row(i)
			to := m.rounded.Row(i)[:len(from)]
			for j, v := range from {
				to[j] = float32(v)
			}
		}
		count := 0
		m.single.Each(m.rounded.RowRange(0, batch.Rows), 0, func(i int, code *Code[float32]) {
			energy, ok := m.confirm(batch.Row(i), code)
			if ok {
				use(energy, code.Gains)
				return
			}
			copy(m.doubtful.Row(count), batch.Row(i))
			count++
		})
		m.double.Each(m.doubtful.RowRange(0, count), 0, func(_ int, code *Code[float64]) {
			use(code.Energy, code.Gains)
		})
	}
}

// confirm reports whether the code that m.single has just found can be trusted.
// It takes the block's energy and the first gain again in float64: in a photo
// both are mostly the block's mean, and their difference is far smaller.
func (m *Meter) confirm(block []float64, code *Code[float32]) (energy float64, ok bool) {
	const trusted = 1e-3     // This is the share of its error by which a block may be off.
	const roundoff = 0x1p-25 // This is the typical relative error of one float32 operation.
	c := m.single
	energy = floats.Dot(block, block)
	// An atom whose outside is negative was passed over, and might have been the best.
	if c.keep == 0 || len(code.Atoms) < c.keep || !moderate(energy) || anyNegative(c.outside) {
		return energy, false
	}
	along := floats.Dot(block, m.double.dictionary.atoms.Row(int(code.Atoms[0])))
	code.Gains[0] = along * along
	// Each later gain is the square of an inner product that is off by about slip,
	// and a small pivot magnifies both that and its own error.
	slip := roundoff * math.Sqrt(float64(len(block))*energy)
	left, doubt := energy-code.Gains[0], slip*slip
	for k := 1; k < c.keep; k++ {
		left -= code.Gains[k]
		doubt += 2 * slip * math.Sqrt(code.Gains[k]) * c.scales[k] * c.scales[k]
	}
	return energy, doubt < trusted*left
}

// anyNegative reports whether an entry of a padded row has its sign bit set.
func anyNegative(row []float32) bool {
	var bits uint32
	for ; len(row) >= 8; row = row[8:] {
		bits |= math.Float32bits(row[0]) | math.Float32bits(row[1]) | math.Float32bits(row[2]) |
			math.Float32bits(row[3]) | math.Float32bits(row[4]) | math.Float32bits(row[5]) |
			math.Float32bits(row[6]) | math.Float32bits(row[7])
	}
	return bits>>31 != 0
}
