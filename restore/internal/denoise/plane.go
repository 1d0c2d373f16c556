package denoise

import (
	"image"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/sys/parallel"
)

// margin is how far a plane is continued beyond each side of its image. It is
// enough for the smallest image to have the kernel.Lanes places in a row that
// the matcher needs.
const margin = 8

// plane is the brightness or a colour difference of an image, with mirrored
// margins. The white of one channel is 1.
type plane struct {
	pix    []float32 // pix holds pixel (x, y) at y*width+x.
	width  int       // width includes the margins.
	height int       // height includes the margins.
}

// newPlane returns a zero plane for an image of the given size.
func newPlane(size image.Point) plane {
	width, height := size.X+2*margin, size.Y+2*margin
	return plane{pix: make([]float32, width*height), width: width, height: height}
}

// starts returns the pixels at which a whole block can begin.
func (p plane) starts() image.Rectangle {
	return image.Rect(0, 0, p.width-BlockSide+1, p.height-BlockSide+1)
}

// place returns the index of a pixel.
func (p plane) place(pixel image.Point) int { return pixel.Y*p.width + pixel.X }

// row returns the pixels of row y.
func (p plane) row(y int) []float32 { return p.pix[y*p.width:][:p.width] }

// inRanges cuts the numbers below count into short ranges, and calls job for each, in parallel.
func inRanges(count int, job func(from, to int)) {
	const length = 64
	parallel.Each((count+length-1)/length, func(i int) { job(i*length, min((i+1)*length, count)) })
}

// planeReader returns the function that fills pixels with plane number k of img, from
// the samples of as many pixels in a row, with the growth of the noise evened out.
func planeReader(img *raster.Image, k int, growth Growth, mix colours) func(pixels, samples []float32) {
	all := mix.into(k)
	weights := all[:img.Channels]
	if growth.Gain > 0 {
		black := growth.even(0) // It is taken off, or float32 would lose a faint growth.
		return func(pixels, samples []float32) {
			clear(pixels)
			for c, weight := range weights {
				for x := range pixels {
					pixels[x] += weight * float32(growth.even(img.Share(samples[x*len(weights)+c]))-black)
				}
			}
		}
	}
	black, span := float32(img.Black), float32(img.White-img.Black)
	return func(pixels, samples []float32) {
		for x := range pixels {
			var sum float32
			for c, weight := range weights {
				sum += weight * (samples[x*len(weights)+c] - black)
			}
			pixels[x] = sum / span
		}
	}
}

// load fills p with plane number k of img, with the growth of the noise evened out.
func (p plane) load(img *raster.Image, k int, growth Growth, mix colours) {
	read := planeReader(img, k, growth, mix)
	parallel.Each(p.height, func(y int) {
		row := p.row(y)
		inside := row[margin:][:img.Width]
		read(inside, img.Row(raster.Mirror(y-margin, img.Height)))
		for x := range margin {
			row[x] = inside[raster.Mirror(x-margin, img.Width)]
			row[margin+img.Width+x] = inside[raster.Mirror(img.Width+x, img.Width)]
		}
	})
}

// correction turns the mean of a channel of the pixel (x, y), as the planes hold it, into its value.
type correction func(mean float64, x, y int) float64

// merge fills out from all its planes, which undoes load. It passes each sample
// through the correction of its channel before rounding it.
func merge(out *raster.Image, planes []plane, mix colours, corrections []correction) {
	inRanges(out.Height, func(top, bottom int) {
		means := make([]float32, out.Width)
		for y := top; y < bottom; y++ {
			row := out.Row(y)
			for c, correct := range corrections {
				clear(means)
				for k, p := range planes {
					kernel.AddScaled(means, float32(mix.outOf(k)[c]), p.row(y + margin)[margin:])
				}
				for x, mean := range means {
					row[x*out.Channels+c] = out.Sample(correct(float64(mean), x, y))
				}
			}
		}
	})
}
