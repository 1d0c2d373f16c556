package result

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/cmd/patchdict/internal/wording"
	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/kernel"
	"github.com/patchdict/patchdict/measure"
)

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

// measureOvercomplete fills in the figures of a dictionary that is no basis. The
// ℓ1/ℓ2 of a pursuit's codes means nothing, so it is judged by what they lose.
func (r *Result) measureOvercomplete(heldOut *mat.Dense) error {
	d, s := r.Dictionary, &r.Summary
	keep := d.Settings.Keep
	s.Keep = &keep
	s.Dimension, s.Rank = d.Atoms.Dims()
	s.Coherence = d.Coherence()
	r.Coefficients = usedCoefficients(d, r.Y)
	if heldOut == nil {
		r.Verdict = "No blocks could be held out, so test the dictionary with patchdict evaluate."
		return nil
	}
	learned, err := measure.PSNR(d, heldOut, keep)
	if err != nil {
		return err
	}
	s.PSNRHeldOut = new(Decibels(learned[keep]))
	r.Verdict = fmt.Sprintf("With %s each, held-out blocks have a PSNR of %v", wording.Count(keep, "atom"),
		*s.PSNRHeldOut)
	if shape, ok := d.Shape(); ok {
		fixed, err := measure.PSNR(dict.DCT(shape), heldOut, keep)
		if err != nil {
			return err
		}
		s.PSNRHeldOutDCT = new(Decibels(fixed[keep]))
		r.Verdict += fmt.Sprintf(", against %v with the DCT", *s.PSNRHeldOutDCT)
	}
	r.Verdict += "."
	return nil
}

// usedCoefficients returns, for each atom, its coefficients that are not zero in
// the pursuit of a sample of the blocks y.
func usedCoefficients(d *dict.Dictionary, y *mat.Dense) [][]float64 {
	const mostBlocks, batch = 8192, 512 // The codes of a batch are held in full.
	blocks := kernel.View(y)
	step := (blocks.Cols + mostBlocks - 1) / mostBlocks
	blocks.Cols = (blocks.Cols + step - 1) / step
	blocks.ColStep *= step
	pursuit := dict.NewPursuit(d)
	used := make([][]float64, d.Len())
	for first := 0; first < blocks.Cols; first += batch {
		x := pursuit.Encode(blocks.ColRange(first, batch), d.Settings.Keep)
		for k := range used {
			for _, v := range x.RawRowView(k) {
				if v != 0 {
					used[k] = append(used[k], v)
				}
			}
		}
	}
	return used
}
