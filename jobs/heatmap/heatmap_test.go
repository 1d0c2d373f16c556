package heatmap_test

import (
	"context"
	"fmt"
	"image"
	"log"
	"math"
	"slices"
	"testing"

	"github.com/patchdict/patchdict"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/testimage"
	"github.com/patchdict/patchdict/photo"
	"github.com/patchdict/patchdict/samples"
)

// A smudge on one half of a texture is found from the other half.
func ExampleMap() {
	img, err := samples.Image("gravel")
	if err != nil {
		log.Fatal(err)
	}
	gravel := img.(*image.Gray)
	good, part := gravel.SubImage(image.Rect(0, 256, 512, 512)), gravel.SubImage(image.Rect(0, 0, 512, 256))
	smudge := image.Rect(300, 100, 330, 130)
	for y := smudge.Min.Y; y < smudge.Max.Y; y++ {
		for x := smudge.Min.X; x < smudge.Max.X; x++ {
			gravel.SetGray(x, y, gravel.GrayAt(x, y-1))
		}
	}
	heat, err := patchdict.Map(context.Background(), patchdict.Options{}, photo.Image("part", part),
		photo.Image("good", good))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("the peak is on the smudge:", heat.Peak.In(smudge))
	// Output: the peak is on the smudge: true
}

func mapOf(t *testing.T, size int, img *raster.Image, good ...photo.Source) *patchdict.HeatMap {
	t.Helper()
	heat, err := patchdict.Map(t.Context(), patchdict.Options{Patch: 4, Size: size}, photo.Image("part", img), good...)
	if err != nil {
		t.Fatal(err)
	}
	// The median is of the cells, whose values spread a little more than those between them.
	if sorted := slices.Sorted(slices.Values(heat.Values)); len(sorted) != img.Width*img.Height ||
		math.Abs(float64(sorted[len(sorted)/2])/heat.Median-1) > 0.05 {
		t.Fatalf("%d values, whose median is not %v", len(sorted), heat.Median)
	}
	return heat
}

func TestAHotPixelIsMappedAndNotLearned(t *testing.T) {
	part, good := testimage.Noise(120, 90, 1, 500, 1), testimage.Noise(200, 160, 1, 500, 2)
	for _, img := range []*raster.Image{part, good} {
		for i := range img.Pix {
			img.Pix[i] += 3000 // On the log, noise that reaches black would be as strong as a hot pixel.
		}
	}
	part.Row(30)[80], good.Row(50)[50] = raster.White, raster.White
	near := image.Rect(70, 20, 91, 41)
	for _, size := range []int{0, 60} {
		heat := mapOf(t, size, part, photo.Image("good", good))
		if heat.Values[30*120+80] < 5 || heat.Baseline > 3 || !heat.Peak.In(near) || math.Abs(heat.Median-1) > 0.3 {
			t.Errorf("size %d: the peak is %v at %v, the median %v and the baseline %v", size, slices.Max(heat.Values),
				heat.Peak, heat.Median, heat.Baseline)
		}
	}
	if heat := mapOf(t, 0, part); math.Abs(float64(heat.Values[30*120+80])-heat.Median) < 0.01 ||
		heat.Image.At(80, 30) != part.At(80, 30) {
		t.Error("the map of sparsity has lost the hot pixel")
	}
}

func TestAnEdgeIsSparserThanNoise(t *testing.T) {
	img := testimage.Noisy(testimage.Draw(200, 100, func(x, _ int) uint16 { return uint16(20000 + x/150*20000) }), 0.01)
	heat := mapOf(t, 0, img)
	if heat.Peak.X < 140 || heat.Peak.X > 160 {
		t.Errorf("the sparsest place is %v", heat.Peak)
	}
	noise := mapOf(t, 0, testimage.Noisy(testimage.Draw(99, 99, func(int, int) uint16 { return 30000 }), 0.1))
	// The window's few hundred blocks leave about this much to chance.
	if math.Abs(noise.Median-noise.Baseline) > 0.05 {
		t.Errorf("noise has %v, and the baseline is %v", noise.Median, noise.Baseline)
	}
}

func TestAnEvenColourIsNoDetail(t *testing.T) {
	img := testimage.Noise(120, 60, 3, 2000, 1)
	for i := 0; i < len(img.Pix); i += 3 {
		img.Pix[i] += 30000
	}
	heat, err := patchdict.Map(t.Context(), patchdict.Options{Patch: 4, Color: true}, photo.Image("red", img))
	if err != nil {
		t.Fatal(err)
	}
	// The ground would be one more direction, in which all blocks agree.
	if math.Abs(heat.Median-heat.Baseline) > 0.03 {
		t.Errorf("red noise has %v, and the baseline is %v", heat.Median, heat.Baseline)
	}
}
