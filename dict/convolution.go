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
	// Scale is the factor by which all pictures were scaled for learning. Where they were scaled by different
	// factors it is 0, and Size is the shorter side to which the larger ones were. Both are 0 if that is not known.
	Scale float64 `json:"scale,omitempty"`
	Size  int     `json:"size,omitempty"`
}

// isScaled reports whether c is known to be for pictures that are scaled down. It may be nil.
func (c *Convolution) isScaled() bool { return c != nil && (c.Scale > 0 && c.Scale < 1 || c.Size > 0) }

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
	if c := d.Convolution; !(c.Scale >= 0 && c.Scale <= 1) || c.Size < 0 {
		return fmt.Errorf("its scale is %v, and its size %d", c.Scale, c.Size)
	}
	for k, norm := range kernel.ColumnNorms(d.Atoms) {
		if math.Abs(norm-1) > tolerance {
			return fmt.Errorf("convolutional atoms have the length 1, and atom %d has %.5g", k+1, norm)
		}
	}
	return nil
}
