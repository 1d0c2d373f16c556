package heatmap

import (
	"image"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/testimage"
)

func TestACellHasTheMeansOfItsBlocks(t *testing.T) {
	img := testimage.Photo(6, 4, 1) // Its 3×2 blocks of 2×2 make two cells, of four blocks and of two.
	u, err := UsageOf(dict.Orthonormal(kernel.Identity[float64](4).Dense()), img, 2)
	if err != nil || u.Across != 2 || u.Down != 1 || u.Area != image.Rect(0, 0, 8, 4) {
		t.Fatalf("got %+v, %v", u, err)
	}
	for cell, corners := range [][]image.Point{{{0, 0}, {2, 0}, {0, 2}, {2, 2}}, {{4, 0}, {4, 2}}} {
		want, ratio := make([]float64, 4), 0.0
		for _, corner := range corners {
			block := make([]float64, 4)
			for k := range block {
				block[k] = img.Share(img.Row(corner.Y + k/2)[corner.X+k%2])
			}
			floats.AddScaled(want, 1/float64(len(corners)), block)
			ratio += floats.Norm(block, 1) / floats.Norm(block, 2) / float64(len(corners))
		}
		got := []float64{u.Atoms[0][cell], u.Atoms[1][cell], u.Atoms[2][cell], u.Atoms[3][cell], u.Ratios[cell]}
		if !floats.EqualApprox(got, append(want, ratio), 1e-6) { // The ratios are summed in float32.
			t.Errorf("cell %d has %v, want %v and %v", cell, got, want, ratio)
		}
	}
}
