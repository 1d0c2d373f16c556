package measure

import (
	"image"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/testimage"
	"github.com/patchdict/patchdict/patches"
)

// Several pictures can be weighed against each other only if each sample stands for
// all blocks of its picture, where white is 1.
func TestTheSampleHasTheEnergyOfAllBlocks(t *testing.T) {
	const side, levels = 2, 1 << 16
	for name, img := range map[string]*raster.Image{
		"colour":   testimage.Noise(100, 100, 3, levels, 1),
		"measured": testimage.Noise(100, 100, 1, levels, 1).WithLevels(raster.Levels{Black: -5000, White: 9000}),
		"in bands": testimage.Noise(2048, 2048, 1, levels, 1),
	} {
		shape := patches.Shape{Side: side, Color: img.Channels == 3}
		got := mat.Trace(covariance(surveyOf(shape, img).blocks, img.Channels))
		variance := math.Pow(levels/(img.White-img.Black), 2) / 12 // The noise is uniform.
		blocks := (img.Width - side + 1) * (img.Height - side + 1)
		want := variance * float64(blocks*(shape.Len()-img.Channels))
		if math.Abs(got/want-1) > 0.03 { // The noise's own energy scatters by a hundredth.
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
}

func TestRoughnessIsTheSumOfSquaredStepsWhereWhiteIsOne(t *testing.T) {
	const side, black, white = 3, -5000, 9000
	img := testimage.Noise(7, 6, 1, 1<<16, 1).WithLevels(raster.Levels{Black: black, White: white})
	step := func(x, y, right, down int) float64 {
		return math.Pow(float64(img.Row(y + down)[x+right]-img.Row(y)[x])/(white-black), 2)
	}
	rows := roughnessOf(img, nil, []image.Rectangle{img.Bounds()}, side).rows
	for top := range img.Height - side + 1 {
		for left := range img.Width - side + 1 {
			want := 0.0
			for y := top; y < top+side-1; y++ {
				for x := left; x < left+side-1; x++ {
					want += step(x, y, 1, 0) + step(x, y+1, 1, 0) + step(x, y, 0, 1) + step(x+1, y, 0, 1)
				}
			}
			if got := float64(rows[top].blocks[left]); math.Abs(got/want-1) > 1e-6 { // It is kept in float32.
				t.Fatalf("the block at %d, %d has %v, want %v", left, top, got, want)
			}
		}
	}
}

func TestPicturesBeyondThoseAnnouncedJoinTheSample(t *testing.T) {
	s := NewSurvey(patches.Shape{Side: 2}, 1)
	s.Add(testimage.Photo(20, 20, 1))
	first := slices.Clone(s.blocks.Data)
	s.Add(testimage.Photo(30, 30, 1))
	if s.blocks.Rows != 2*surveyBlocks || !slices.Equal(s.blocks.Data[:len(first)], first) {
		t.Errorf("there are %d blocks, or the first have changed", s.blocks.Rows)
	}
}

func TestEachChannelOfABlockIsLessItsFirstSample(t *testing.T) {
	img := raster.New(2, 2, 3)
	copy(img.Pix, []float32{10, 20, 30, 11, 22, 33, 14, 25, 36, 17, 28, 39})
	s := NewSurvey(patches.Shape{Side: 2, Color: true}, 1)
	s.addBlocks(img, []drawnPlace{{scale: 2}})
	if got := s.blocks.Row(0); !slices.Equal(got, []float32{0, 0, 0, 2, 4, 6, 8, 10, 12, 14, 16, 18}) {
		t.Errorf("got %v", got)
	}
}
