package sparse

import (
	"sync"

	"github.com/patchdict/patchdict/internal/num/kernel"
)

// SingleCoder codes blocks of float32, for one goroutine. It works in float32, which halves the time of coding
// a data matrix. It codes a block again in float64 if rounding may have decided its atoms or spoiled their weights.
type SingleCoder struct {
	single *Coder[float32]
	double func() *Coder[float64]
	// widened is the block that is coded again, and values holds its coefficients.
	widened kernel.Matrix[float64]
	values  []float32
}

// NewSingleCoder returns a coder for keep atoms a block. double returns the same atoms in float64, and is
// called only if a block needs them.
func NewSingleCoder(single *Dictionary[float32], double func() *Dictionary[float64], keep int) *SingleCoder {
	return &SingleCoder{single: single.NewCoder(keep), widened: kernel.New[float64](1, single.atoms.Cols),
		double: sync.OnceValue(func() *Coder[float64] { return double().NewCoder(keep) })}
}

// Each calls use with the code of each row of blocks in turn, which is valid until use returns. Their ColStep is 1.
func (c *SingleCoder) Each(blocks kernel.Matrix[float32], use func(atoms []int32, values []float32)) {
	c.single.Each(blocks, 0, func(i int, code *Code[float32]) {
		if c.isSound(code) {
			use(code.Atoms, code.Values)
			return
		}
		kernel.Copy(c.widened, blocks.RowRange(i, 1))
		c.double().Each(c.widened, 0, func(_ int, code *Code[float64]) {
			c.values = c.values[:0]
			for _, value := range code.Values {
				c.values = append(c.values, float32(value))
			}
			use(code.Atoms, c.values)
		})
	})
}

// isSound reports whether the code that was last found in float32 is full, leaves a residual that float32
// resolves, has no atom that was nearly in the span of the others or gained next to nothing, and has passed over none.
func (c *SingleCoder) isSound(code *Code[float32]) bool {
	const leastGain = 1e-8 // This share of a block's energy is the square of a thousand rounding errors.
	count := len(code.Atoms)
	if count == 0 || count < c.single.keep || kernel.AnyNegative(c.single.outside) {
		return false
	}
	left := code.Energy
	for k, gain := range code.Gains {
		if scale := c.single.scales[k]; scale*scale*nearSpan > 1 || gain <= leastGain*code.Energy {
			return false
		}
		left -= gain
	}
	return left > c.single.dictionary.resolution*code.Energy
}
