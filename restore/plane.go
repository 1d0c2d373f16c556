package restore

import (
	"math"

	"github.com/patchdict/patchdict/internal/parallel"
	"github.com/patchdict/patchdict/internal/raster"
)

// margin is how far a plane is continued beyond each side of its image: enough
// for the smallest image to have 16 patches side by side.
const margin = 8

// plane is one channel on 0..1, margins included.
type plane struct {
	pix           []float32
	width, height int
}

func newPlane(width, height int) plane {
	return plane{make([]float32, width*height), width, height}
}

// opponent holds, by rows, brightness and two colour differences. It is
// orthonormal, so white noise in red, green and blue stays white.
var opponent = [3][3]float32{
	{1 / sqrt3, 1 / sqrt3, 1 / sqrt3},
	{1 / math.Sqrt2, 0, -1 / math.Sqrt2},
	{1 / (math.Sqrt2 * sqrt3), -2 / (math.Sqrt2 * sqrt3), 1 / (math.Sqrt2 * sqrt3)},
}

const sqrt3 = 1.7320508075688772

// mixture returns the weight of each of src's channels in plane number k.
func mixture(src *raster.Image, k int) []float32 {
	if src.Channels == 1 {
		return []float32{1}
	}
	return opponent[k][:]
}

// load fills p, which is larger than src by the margins, with plane number k of src.
func (p plane) load(src *raster.Image, k int) {
	weights := mixture(src, k)
	parallel.Each(p.height, func(y int) {
		from := src.Row(mirror(y-margin, src.Height))
		for x := range p.width {
			var sum float32
			for c, weight := range weights {
				sum += weight * float32(from[mirror(x-margin, src.Width)*src.Channels+c])
			}
			p.pix[y*p.width+x] = sum / raster.White
		}
	})
}

// merge undoes load for all planes of out, and passes each sample through finish.
func merge(out *raster.Image, planes []plane, finish func(float64) float64) {
	parallel.Each(out.Height, func(y int) {
		row := out.Row(y)
		for c := range out.Channels {
			for x := range out.Width {
				var sum float32
				for k, p := range planes {
					sum += mixture(out, k)[c] * p.pix[(y+margin)*p.width+x+margin]
				}
				row[x*out.Channels+c] = raster.Sample(finish(float64(sum)))
			}
		}
	})
}

// patch copies the side×side patch whose first pixel is pix[at] to every
// step-th place of to.
func (p plane) patch(to []float32, step, at, side int) {
	i := 0
	for y := range side {
		for _, v := range p.pix[at+y*p.width:][:side] {
			to[i] = v
			i += step
		}
	}
}
