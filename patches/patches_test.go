package patches

import (
	"flag"
	"image"
	"image/color"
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
	flag.Set("rapid.seed", "1") // unless the command line, parsed later, gives another
	os.Exit(m.Run())
}

func drawCase(t *rapid.T) (*raster.Image, Grid) {
	grid := Grid{Shape{rapid.IntRange(1, 9).Draw(t, "side"), rapid.Bool().Draw(t, "color")}, rapid.IntRange(1, 11).Draw(t, "stride"), rapid.IntRange(0, 5).Draw(t, "offset")}
	size := rapid.IntRange(grid.Side+grid.Offset, 40)
	return testimage.Noise(size.Draw(t, "width"), size.Draw(t, "height"), grid.Channels(), 1<<16, rapid.Uint64().Draw(t, "seed")), grid
}

func TestAssembleUndoesCut(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		img, grid := drawCase(t)
		y, err := Cut(img, grid)
		if err != nil {
			t.Fatal(err)
		}
		back, err := Assemble(y, grid, img.Size())
		if err != nil {
			t.Fatal(err)
		}
		covered := func(at, length int) bool {
			for start := grid.Offset; start+grid.Side <= length; start += grid.Stride {
				if start <= at && at < start+grid.Side {
					return true
				}
			}
			return false
		}
		for i, got := range raster.From(back, img.Channels).Pix {
			want, pixel := img.Pix[i], i/img.Channels
			if !covered(pixel%img.Width, img.Width) || !covered(pixel/img.Width, img.Height) {
				want = 0
			}
			if got != want {
				t.Fatalf("sample %d is %d, want %d", i, got, want)
			}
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
	if !slices.Equal(mat.Col(nil, 0, got), []float64{0, 0, 0}) || !mat.EqualApprox(got.ColView(1), mat.NewVecDense(3, []float64{-2, -1, 3}), 1e-15) {
		t.Errorf("got\n%v", mat.Formatted(got))
	}
}
