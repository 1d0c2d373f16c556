package dict

import (
	"errors"
	"fmt"
	"math"

	"github.com/patchdict/patchdict/internal/num/kernel"
)

// MaxSide is the largest side of a convolutional atom, in grey and in colour.
const MaxSide = 32

// ErrNoBlocks is the cause for which work on blocks refuses convolutional atoms.
var ErrNoBlocks = errors.New("the dictionary is convolutional, and its atoms are not made for blocks; " +
	"only encode and approx code with it")

// Convolution says how the atoms of [KindConvolutional] code a picture s. The code is the
// set of maps z that minimises ½‖Σₖ atomₖ ∗ zₖ − s‖² + λ·Σₖ‖zₖ‖₁.
type Convolution struct {
	// Lambda is the λ that the atoms were learned for, or 0 if that is not known.
	Lambda float64 `json:"lambda"`
	// Highpass says that s is the picture's detail, and not its pixels.
	Highpass bool `json:"highpass"`
}

// checkConvolution reports why d is no convolutional dictionary, if it claims to be one.
func (d *Dictionary) checkConvolution() error {
	const tolerance = 1e-4 // This allows for single precision.
	if d.Convolution == nil {
		return nil
	}
	if _, arePatches := d.Shape(); !arePatches || d.Basis != nil || d.Filters != nil {
		return errors.New("convolutional atoms must be patches, without a basis or filters")
	}
	if lambda := d.Convolution.Lambda; !(lambda >= 0 && lambda < math.MaxFloat32) {
		return fmt.Errorf("its λ is %v", lambda)
	}
	for k, norm := range kernel.ColumnNorms(d.Atoms) {
		if math.Abs(norm-1) > tolerance {
			return fmt.Errorf("convolutional atoms have the length 1, and atom %d has %.5g", k+1, norm)
		}
	}
	return nil
}
