package conv

import (
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/testimage"
)

func TestACropHoldsTheColoursOfItsArea(t *testing.T) {
	photo := testimage.Noise(9, 8, 3, 60000, 1)
	crop := Crop(photo, image.Rect(2, 3, 7, 7))
	for i := range 5 * 4 {
		if x, y := i%5, i/5; crop.At(x, y) != photo.At(2+x, 3+y) {
			t.Fatalf("pixel (%d, %d) is %v for %v", x, y, crop.At(x, y), photo.At(2+x, 3+y))
		}
	}
}

func TestASampleHasAboutThePixelsAskedForFromEveryPicture(t *testing.T) {
	var pictures []*raster.Image
	for i := range 4 {
		pictures = append(pictures, testimage.Draw(256, 256, func(int, int) uint16 { return uint16(i) }))
	}
	if all := Sample(pictures, 8, 4*256*256); !slices.Equal(all, pictures) {
		t.Error("pictures that are within the limit were cut")
	}
	const asked = 100_000 // This is more than one picture has, and less than all have.
	pixels, shades := 0, map[float32]bool{}
	for _, tile := range Sample(pictures, 8, asked) {
		pixels += len(tile.Pix)
		shades[tile.Pix[0]] = true
	}
	// Tiles come whole, and have 128×128 pixels here.
	if pixels < asked || pixels > asked+128*128 || len(shades) != 4 {
		t.Errorf("the sample has %d pixels, from %d pictures", pixels, len(shades))
	}
}

func TestNoiseHasTheColourAndTheEnergyOfItsSquares(t *testing.T) {
	const side = 16
	// Each channel is uniform over 1000 levels, on a ground of its own that is far above that.
	picture := testimage.Noise(64, 64, 3, 1000, 1)
	for i := range picture.Pix {
		picture.Pix[i] += float32(10000 * (1 + i%3))
	}
	squares := []*raster.Image{
		Crop(picture, square(image.Pt(0, 0), side)), Crop(picture, square(image.Pt(30, 9), side)),
	}
	noise := NoiseLike(squares, []*raster.Image{picture}, 4, rand.New(rand.NewPCG(1, 2)))
	describe := func(squares []*raster.Image) (means [3]float64, variance float64) {
		pixels := float64(len(squares) * side * side)
		for _, s := range squares {
			for i, v := range s.Pix {
				means[i%3] += float64(v) / pixels
				variance += float64(v) * float64(v) / pixels / 3
			}
		}
		return means, variance - (means[0]*means[0]+means[1]*means[1]+means[2]*means[2])/3
	}
	means, variance := describe(noise)
	wantMeans, wantVariance := describe(squares)
	for c, want := range wantMeans {
		// The local strength moves the mean of 512 values that spread by 290 by less than its standard error of 13.
		if math.Abs(means[c]-want) > 13 {
			t.Errorf("channel %d has the mean %.0f for %.0f", c, means[c], want)
		}
	}
	// The blurred energy is matched at each pixel, and so the whole energy nearly is.
	if math.Abs(variance/wantVariance-1) > 0.01 {
		t.Errorf("the variance is %.0f for %.0f", variance, wantVariance)
	}
}

func TestNoiseIsStrongWhereItsSquareIs(t *testing.T) {
	const side = 32
	picture := testimage.Noise(96, 96, 1, 1000, 1)
	own := Crop(picture, square(image.Pt(0, 0), side))
	for i, v := range own.Pix {
		own.Pix[i] = (v - 500) * float32(1+9*(2*i/len(own.Pix)))
	}
	noise := NoiseLike([]*raster.Image{own}, []*raster.Image{picture}, 2, rand.New(rand.NewPCG(1, 2)))[0]
	var top, bottom float64
	for i := range side * side / 4 {
		top += math.Abs(float64(noise.Pix[i]))
		bottom += math.Abs(float64(noise.Pix[side*side-1-i]))
	}
	if ratio := bottom / top; ratio < 8 || ratio > 12 {
		t.Errorf("the bottom is %.1f times as strong as the top, want 10", ratio)
	}
}
