package measure

import (
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/num/sparse"
)

// PSNR returns, at index k, how well k atoms of d a block give the blocks y, for k
// from 0 to keep. The atoms are chosen by [dict.Pursuit]. The figure is in decibels
// for a peak of 1, and +Inf where nothing but rounding errors is left.
//
// It is the fair test of any dictionary, where ℓ1/ℓ2 suits only a basis.
func PSNR(d *dict.Dictionary, y mat.Matrix, keep int) ([]float64, error) {
	n, m := kernel.Dims(y)
	switch {
	case m == 0 || keep < 0:
		return nil, fmt.Errorf("measure: cannot code %d blocks with %d atoms each", m, keep)
	case d == nil || kernel.IsEmpty(d.Atoms):
		return nil, errors.New("measure: the dictionary has no atoms")
	case d.Kind() == dict.KindConvolutional:
		return nil, fmt.Errorf("measure: %w", dict.ErrNoBlocks)
	case n != d.Atoms.RawMatrix().Rows:
		return nil, fmt.Errorf("measure: the blocks have %d samples and the atoms %d", n, d.Atoms.RawMatrix().Rows)
	}
	return sparse.Decibels(dict.NewPursuit(d).ErrorsUpTo(y, keep))
}

// Decibels is a PSNR. It is infinite where nothing is lost, which is null in JSON.
type Decibels float64

func (d Decibels) String() string {
	if math.IsInf(float64(d), 1) {
		return "infinite (exact)"
	}
	return fmt.Sprintf("%.2f dB", float64(d))
}

// MarshalJSON writes a number, or null.
func (d Decibels) MarshalJSON() ([]byte, error) {
	if math.IsInf(float64(d), 1) {
		return []byte("null"), nil
	}
	return fmt.Append(nil, float64(d)), nil
}
