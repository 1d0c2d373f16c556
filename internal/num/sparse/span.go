package sparse

import "math"

// The greedy choice favours an atom that is nearly in the span of those chosen, since its small part outside that
// span may point anywhere. The atoms must then cancel each other, with coefficients far larger than the block.
// So the pursuit chooses again if both of these limits are crossed. Either alone is crossed by sound codes.
const (
	// nearSpan is the square of the sine of about 6°, the angle below which an atom is nearly in a span.
	nearSpan = 0.01
	// mostInflation is the largest coefficient of a unit atom, in lengths of the block.
	mostInflation = 5
)

// inflates reports whether adding atom to the count chosen ones gives any of them a coefficient above mostInflation.
func (c *Coder[T]) inflates(inner []T, count, atom int, energy float64) bool {
	limit := mostInflation * math.Sqrt(energy)
	along := c.trial[:copy(c.trial, c.along[:count])]
	value := float64(inner[atom]) / (float64(c.outside[atom]) + c.dictionary.resolution)
	for k := count - 1; k >= 0 && math.Abs(value) <= limit; k-- {
		c.substitute(along[:k+1], atom, value)
		atom, value = int(c.code.Atoms[:count][k]), along[k]*c.scales[k]
	}
	return math.Abs(value) > limit
}

// bestDamped is the greedy choice with nearSpan added to the square of each atom's part outside the span, as a ridge
// would add it. That takes away the favour and bars no atom, so enough atoms still rebuild a block exactly.
func (c *Coder[T]) bestDamped(inner []T) (best int) {
	var highest T
	for k, outside := range c.outside[:c.dictionary.atoms.Rows] {
		if score := inner[k] * inner[k] / (outside + nearSpan); outside > 0 && score > highest {
			best, highest = k, score
		}
	}
	return best
}
