package denoise

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/restore/internal/oriented"
)

func TestFaintStripesOnABrightGroundGiveTheSameAtoms(t *testing.T) {
	strongestAtoms := func(ground, height float64) *mat.Dense {
		p := drawPlane(24, func(x, y float64) float64 { return ground + height*math.Sin(0.9*x+0.6*y) })
		return oriented.Learn(p.pix, p.width, placesIn(p, p.starts())).ColRange(blockArea-2, 2).Dense()
	}
	var overlaps mat.Dense
	overlaps.Mul(strongestAtoms(0, 1).T(), strongestAtoms(1, 1e-4))
	if got := math.Abs(mat.Det(&overlaps)); got < 0.999 { // It is 1 if they span one plane.
		t.Errorf("the atoms overlap by %v", got)
	}
}

func TestSmearedNoiseFollowsTheAtomsOfEachBasis(t *testing.T) {
	noise := whiteSpectrum(0.1)
	noise[1] = 0.3
	swapped := oriented.DCT().Clone()
	for pixel := range blockArea {
		row := swapped.Row(pixel)
		row[1], row[2] = row[2], row[1]
	}
	got := noise.variances([]kernel.Matrix[float32]{oriented.DCT(), swapped}, 2)
	for class, atom := range []int{1, 2} {
		if math.Abs(float64(got[class][atom])-0.6*0.6) > 1e-5 { // sums of 64 terms in float32
			t.Errorf("atom %d of basis %d has the variance %v", atom, class, got[class][atom])
		}
	}
}
