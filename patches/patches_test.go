package patches

import (
	"flag"
	"image"
	"image/color"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/testimage"
)

func TestMain(m *testing.M) {
	flag.Set("rapid.seed", "1") // The command line is parsed later, and may give another.
	os.Exit(m.Run())
}

// drawCase returns a grid, and an image of noise that holds at least one of its blocks.
func drawCase(t *rapid.T) (*raster.Image, Grid) {
	grid := Grid{
		Shape:  Shape{Side: rapid.IntRange(1, 9).Draw(t, "side"), Color: rapid.Bool().Draw(t, "color")},
		Stride: rapid.IntRange(1, 11).Draw(t, "stride"),
		Offset: rapid.IntRange(0, 5).Draw(t, "offset"),
	}
	size := rapid.IntRange(grid.Side+grid.Offset, 40)
	width, height := size.Draw(t, "width"), size.Draw(t, "height")
	return testimage.Noise(width, height, grid.Channels(), 1<<16, rapid.Uint64().Draw(t, "seed")), grid
}

func TestCutTakesEachBlockFromItsPlace(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		img, grid := drawCase(t)
		y, err := Cut(img, grid)
		if err != nil {
			t.Fatal(err)
		}
		block, line := 0, grid.Side*img.Channels
		for top := grid.Offset; top+grid.Side <= img.Height; top += grid.Stride {
			for left := grid.Offset; left+grid.Side <= img.Width; left += grid.Stride {
				for i, got := range mat.Col(nil, block, y) {
					if want := img.Share(img.Row(top + i/line)[left*img.Channels+i%line]); got != want {
						t.Fatalf("sample %d of block %d is %v, want %v", i, block, got, want)
					}
				}
				block++
			}
		}
		if _, count := y.Dims(); count != block {
			t.Fatalf("there are %d blocks, want %d", count, block)
		}
	})
}

func TestSampleIsASubsequenceOfCut(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		img, grid := drawCase(t)
		count, seed := rapid.IntRange(1, 50).Draw(t, "count"), rapid.Uint64().Draw(t, "draw")
		all, _ := Cut(img, grid)
		some, _ := Sample(img, grid, count, seed)
		_, total := all.Dims()
		matched := 0
		for j := 0; j < total && matched < some.RawMatrix().Cols; j++ {
			if mat.Equal(all.ColView(j), some.ColView(matched)) {
				matched++
			}
		}
		if matched != min(count, total) || matched != some.RawMatrix().Cols {
			t.Fatalf("%d of %d drawn blocks are among the %d, in order", matched, some.RawMatrix().Cols, total)
		}
	})
}

func TestLayoutIsRowMajorWhereverBoundsBegin(t *testing.T) {
	img := image.NewGray(image.Rect(7, 9, 12, 11))
	for i := range 10 {
		img.SetGray(7+i%5, 9+i/5, color.Gray{uint8(i)})
	}
	y, _ := Cut(img, Grid{Shape: Shape{Side: 2}})
	y.Scale(255, y)
	if want := mat.NewDense(4, 2, []float64{0, 2, 1, 3, 5, 7, 6, 8}); !mat.EqualApprox(y, want, 1e-12) {
		t.Errorf("got\n%v", mat.Formatted(y))
	}
}

func TestTooSmallNamesBothSizes(t *testing.T) {
	_, err := Cut(raster.New(20, 20, 1), Grid{Shape: Shape{Side: 32}})
	if err == nil || !strings.Contains(err.Error(), "20x20") || !strings.Contains(err.Error(), "32x32") {
		t.Errorf("got %v", err)
	}
}

func TestCenter(t *testing.T) {
	got := Center(mat.NewDense(3, 2, []float64{0.1, 1, 0.1, 2, 0.1, 6}))
	flatIsZero := slices.Equal(mat.Col(nil, 0, got), []float64{0, 0, 0})
	want := mat.NewVecDense(3, []float64{-2, -1, 3})
	if !flatIsZero || !mat.EqualApprox(got.ColView(1), want, 1e-15) { // Thirds are rounded.
		t.Errorf("got\n%v", mat.Formatted(got))
	}
}

func TestSampleIsUniformOverSeeds(t *testing.T) {
	const total, count, seeds = 10, 3, 2000
	img := image.NewGray(image.Rect(0, 0, total, 1))
	for i := range img.Pix {
		img.Pix[i] = uint8(i)
	}
	var drawn [total]float64
	for seed := range uint64(seeds) {
		y, err := Sample(img, Grid{Shape: Shape{Side: 1}}, count, seed)
		if err != nil {
			t.Fatal(err)
		}
		for _, v := range y.RawRowView(0) {
			drawn[int(math.Round(255*v))]++
		}
	}
	for block, times := range drawn {
		if share := times / seeds; math.Abs(share-0.3) > 0.05 { // This is five standard errors.
			t.Errorf("block %d is in a share %v of the samples, want 0.3", block, share)
		}
	}
}

func TestShapeOfKnowsEveryShapeAndNoOther(t *testing.T) {
	shapes := map[int]Shape{}
	for side := 1; side <= 20; side++ {
		shapes[side*side] = Shape{Side: side}
		shapes[3*side*side] = Shape{Side: side, Color: true}
	}
	for n := range 400 {
		want, exists := shapes[n]
		if got, ok := ShapeOf(n); got != want || ok != exists {
			t.Errorf("ShapeOf(%d) is %+v, %v", n, got, ok)
		}
	}
}

func TestRefusesWhatDoesNotFit(t *testing.T) {
	img := raster.New(8, 10, 1)
	for _, grid := range []Grid{{Shape: Shape{Side: -1}}, {Stride: -1}, {Offset: -1}, {Offset: 1}} {
		if _, _, err := grid.Dims(img.Size()); err == nil {
			t.Errorf("accepted %+v", grid)
		}
	}
	if _, err := Sample(img, Grid{}, 0, 1); err == nil {
		t.Error("drew no blocks")
	}
}
