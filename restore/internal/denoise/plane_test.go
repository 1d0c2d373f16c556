package denoise

import (
	"math"
	"testing"

	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/testimage"
)

func TestAPlaneMixesTheSharesOfTheMirroredImage(t *testing.T) {
	for _, channels := range []int{1, 3} {
		img := testimage.Noise(9, 13, channels, 1<<16, 1).WithLevels(raster.Levels{Black: 9000, White: 50000})
		p, mix := newPlane(img.Size()), usualColours(img)
		for k := range channels {
			p.load(img, k, Growth{}, mix)
			for place, got := range p.pix {
				x, y := raster.Mirror(place%p.width-margin, img.Width), raster.Mirror(place/p.width-margin, img.Height)
				want := 0.0
				for c, weight := range mix.axes[k][:channels] {
					want += float64(weight) * img.Share(img.Row(y)[x*channels+c])
				}
				if math.Abs(float64(got)-want) > 1e-6 { // a few roundings in float32
					t.Fatalf("plane %d of %d has %v at %d, want %v", k, channels, got, place, want)
				}
			}
		}
	}
}
