package recording

import (
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/num/kernel"
)

func TestAnExcerptLiesAboutItsAtomsPeakAndSharesItWhereItCan(t *testing.T) {
	const before = 70
	y := mat.NewDense(4, 6000, nil) // The last atom is never used.
	y.Set(0, 4000, 5)
	y.Set(1, 4100, -4) // This is nearly as high as the next, and lies in the first atom's excerpt.
	y.Set(1, 100, 4.2)
	y.Set(2, 4200, 0.1)
	y.Set(2, 5999, 3)
	timeline := TimelineOf(y, before)
	timeline.heard = timeline.heard.without(func(row int) bool { return row >= 3900 && row < 3950 })
	y.Set(0, 3920, 1) // This is in the silence.
	excerpts := timeline.Excerpts(dict.Orthonormal(kernel.Identity[float64](4).Dense()), nil)
	y.Set(0, 3920, 0)
	for k, first := range []int{3750, 3750, 5500, 3750} {
		got := mat.NewVecDense(500, excerpts[k].Coefficients)
		if excerpts[k].First != before+first || !mat.Equal(got.T(), y.Slice(k, k+1, first, first+500)) {
			t.Errorf("atom %d has the signals after %d, want those after %d", k+1, excerpts[k].First, before+first)
		}
	}
}
