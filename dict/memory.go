package dict

import (
	"errors"
	"fmt"
	"math"
	"slices"
)

// Memory is what learning by the lasso keeps of the signals so far, so that it can go on with more.
type Memory struct {
	// Signals counts those that were learned from, each as often as it was.
	Signals int `json:"signals"`
	// Firmness holds, for each atom, a running sum of its squared coefficients. The larger, the less the atom moves.
	Firmness []float64 `json:"firmness"`
}

// checkLasso reports why the weight, the constraint or the memory of d cannot be.
func (d *Dictionary) checkLasso() error {
	isSize := func(v float64) bool { return v >= 0 && v <= math.MaxFloat64 }
	switch m := d.Memory; {
	case !isSize(d.Coding.Lambda):
		return fmt.Errorf("its λ is %v", d.Coding.Lambda)
	case d.Coding.Lambda == 0 && (d.Coding.Positive != "" || m != nil):
		return errors.New("it has a constraint or a memory of the lasso, and no λ")
	case m == nil:
	case m.Signals < 0 || len(m.Firmness) != d.Len() ||
		slices.ContainsFunc(m.Firmness, func(v float64) bool { return !isSize(v) }):
		return errors.New("its memory does not fit its atoms")
	}
	return d.Coding.Positive.Validate()
}
