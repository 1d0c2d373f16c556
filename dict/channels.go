package dict

import (
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/num/kernel"
)

// Channels returns the name of each sample of a signal, as the header of a table gave them, or nil.
func (d *Dictionary) Channels() []string {
	if d.orZero().channels == nil {
		return nil
	}
	return slices.Clone(*d.channels)
}

// WithChannels returns a copy of d that has those names. It shares the arrays of d.
func (d *Dictionary) WithChannels(names []string) *Dictionary {
	named := *d.orZero()
	named.channels = nil
	if len(names) > 0 {
		named.channels = new(slices.Clone(names))
	}
	return &named
}

// means returns d.Means as a slice, or nil.
func (d *Dictionary) means() []float64 {
	if kernel.IsEmpty(d.orZero().Means) {
		return nil
	}
	return mat.Col(nil, 0, d.Means)
}

// lessMeans returns a view of y without d.Means.
func (d *Dictionary) lessMeans(y mat.Matrix) mat.Matrix { return kernel.Shift(y, d.means(), nil) }
