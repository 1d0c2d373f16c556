package fit_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/testimage"
	"github.com/patchdict/patchdict/learn"
	"github.com/patchdict/patchdict/photo"
)

// faintFrame returns a photo that fills only the lowest 64 counts of 16 bits.
func faintFrame(channels int) *raster.Image {
	frame := testimage.Photo(256, 256, channels)
	for i, v := range frame.Pix {
		frame.Pix[i] = float32(int(v) / 1024)
	}
	return frame
}

func withHotPixels(frame *raster.Image, count int) *raster.Image {
	for _, pixel := range rand.New(rand.NewPCG(1, 2)).Perm(frame.Width * frame.Height)[:count] {
		frame.Pix[pixel*frame.Channels] = raster.White
	}
	return frame
}

func TestOutliersLeaveTheFiguresOfTheFrameWithoutThem(t *testing.T) {
	for name, c := range map[string]struct {
		frame *raster.Image
		hot   int
	}{
		"one hot pixel":  {withHotPixels(faintFrame(1), 1), 1},
		"200 hot pixels": {withHotPixels(faintFrame(1), 200), 200},
		"hot red pixels": {withHotPixels(faintFrame(3), 5), 5},
	} {
		options := patchdict.Options{Method: learn.Joint, Patch: 4, Color: c.frame.Channels == 3}
		summary := func(frame *raster.Image) patchdict.Summary {
			r, err := patchdict.Learn(t.Context(), options, photo.Image(name, frame))
			if err != nil {
				t.Fatal(err)
			}
			return r.Summary
		}
		before := slices.Clone(c.frame.Pix)
		want, got := summary(faintFrame(c.frame.Channels)), summary(c.frame)
		// Another seed moves the held-out figure by 0.02.
		if math.Abs(*got.SparsityHeldOut-*want.SparsityHeldOut) > 0.03 ||
			math.Abs(*got.SparsityRobust-*want.SparsityRobust) > 0.02 {
			t.Errorf("%s: got %v and %v for %v and %v", name, *got.SparsityHeldOut, *got.SparsityRobust,
				*want.SparsityHeldOut, *want.SparsityRobust)
		}
		if len(want.Warnings) != 0 || len(got.Warnings) != 1 || got.Warnings[0].Code != "outliers" ||
			!strings.HasPrefix(got.Warnings[0].Text, fmt.Sprint(c.hot, " outlying")) {
			t.Errorf("%s: the warnings are %v, and without it %v", name, got.Warnings, want.Warnings)
		}
		if !slices.Equal(before, c.frame.Pix) {
			t.Errorf("%s: the caller's picture was changed", name)
		}
	}
}

func TestOutliersCanBeKept(t *testing.T) {
	frame := withHotPixels(faintFrame(1), 1)
	r, err := patchdict.Learn(t.Context(), patchdict.Options{Patch: 4, KeepOutliers: true}, photo.Image("a", frame))
	if err != nil || slices.Max(r.Blocks.RawMatrix().Data) != 1 {
		t.Fatalf("the hot pixel is gone: %v", err)
	}
}

func TestDotsOnAFlatGroundAreNoOutliers(t *testing.T) {
	dots := withHotPixels(raster.New(256, 256, 1), 30)
	blocks, err := photo.Draw(t.Context(), photo.Settings{}, photo.Image("dots", dots))
	if err != nil || len(blocks.Warnings) != 0 {
		t.Errorf("got %v, %v", blocks, err)
	}
}

func TestTheBlocksOfAStarAreShrunkAndStoredSo(t *testing.T) {
	star := faintFrame(1)
	for i := range star.Pix {
		distance := math.Hypot(float64(i%256-90), float64(i/256-150))
		star.Pix[i] = min(star.Pix[i]+float32(int(1e6*math.Exp(-distance*distance/3))), raster.White)
	}
	learned := func(frame *raster.Image, keep bool) *patchdict.Result {
		options := patchdict.Options{Method: learn.Joint, Patch: 4, KeepOutliers: keep}
		r, err := patchdict.Learn(t.Context(), options, photo.Image("a", frame))
		if err != nil {
			t.Fatal(err)
		}
		return r
	}
	plain, got, kept := learned(faintFrame(1), false), learned(star, false), learned(star, true)
	// Another seed moves the held-out figure by 0.02.
	if math.Abs(*got.Summary.SparsityHeldOut-*plain.Summary.SparsityHeldOut) > 0.03 {
		t.Errorf("the star moves the figure from %v to %v", *plain.Summary.SparsityHeldOut, *got.Summary.SparsityHeldOut)
	}
	if mat.Max(kept.Blocks) != 1 || mat.Max(got.Blocks) > 0.1 || !slices.Equal(raster.Of(got.Image).Pix, star.Pix) {
		t.Errorf("the blocks reach %v, and %v if kept, or the picture was changed", mat.Max(got.Blocks), mat.Max(kept.Blocks))
	}

	folder := t.TempDir()
	if err := got.Save(folder); err != nil {
		t.Fatal(err)
	}
	stored, err := patchdict.Load(t.Context(), folder)
	if err != nil {
		t.Fatal(err)
	}
	x := stored.Dictionary.Encode(stored.Blocks)
	n, m := x.Dims()
	var l1, squares float64
	for _, v := range x.RawMatrix().Data {
		l1, squares = l1+math.Abs(v)/float64(n*m), squares+v*v/float64(n*m)
	}
	if math.Abs(l1-*stored.Summary.L1) > 1e-6 || math.Abs(squares-1) > 1e-6 {
		t.Errorf("the stored blocks have an ℓ1 of %v for %v, and a mean square of %v", l1, *stored.Summary.L1, squares)
	}
}
