package conv

import (
	"math"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/sys/parallel"
)

// Shares returns img with black at 0 and white at 1.
func Shares(img *raster.Image) *raster.Image {
	out := raster.Levels{White: 1}.New(img.Width, img.Height, img.Channels)
	for i, v := range img.Pix {
		out.Pix[i] = float32(img.Share(v))
	}
	return out
}

// smoothing is the weight of the gradient in [Detail]. It leaves waves of up to about 14 pixels.
const smoothing = 5

// Detail returns img, on the scale of [Shares], less the s that minimises ‖s − img‖² + 5·‖∇s‖².
// That is the h with (I + 5L)·h = 5L·img, where L is the Laplacian with mirrored edges.
func Detail(img *raster.Image) *raster.Image {
	const steps = 28 // Each step of the heavy ball leaves 0.73 of the error.
	root := math.Sqrt(1 + 8*smoothing)
	rate, inertia := float32(4/((root+1)*(root+1))), float32(math.Pow((root-1)/(root+1), 2))
	levels := raster.Levels{White: 1}
	target := levels.New(img.Width, img.Height, img.Channels)
	eachRow(img, func(y int) {
		// Differences first, since a large brightness would round the detail away.
		row, out, c := img.Row(y), target.Row(y), img.Channels
		above, below := img.Row(max(y-1, 0)), img.Row(min(y+1, img.Height-1))
		gain := float32(smoothing / (img.White - img.Black))
		for i, v := range row {
			sum := (v - above[i]) + (v - below[i])
			if i >= c {
				sum += v - row[i-c]
			}
			if i+c < len(row) {
				sum += v - row[i+c]
			}
			out[i] = gain * sum
		}
	})
	now, before := levels.New(img.Width, img.Height, img.Channels), levels.New(img.Width, img.Height, img.Channels)
	for range steps {
		eachRow(img, func(y int) {
			next, row, c := before.Row(y), now.Row(y), img.Channels
			pull, last := rate*smoothing, len(row)-c
			kernel.Scale(next, -inertia)
			kernel.AddScaled(next, 1+inertia-rate*(1+4*smoothing), row)
			kernel.AddScaled(next, rate, target.Row(y))
			kernel.AddScaled(next, pull, now.Row(max(y-1, 0)))
			kernel.AddScaled(next, pull, now.Row(min(y+1, img.Height-1)))
			kernel.AddScaled(next[c:], pull, row)
			kernel.AddScaled(next[:c], pull, row)
			kernel.AddScaled(next[:last], pull, row[c:])
			kernel.AddScaled(next[last:], pull, row[last:])
		})
		now, before = before, now
	}
	return now
}

// eachRow calls use with the number of each row of img, on all cores.
func eachRow(img *raster.Image, use func(y int)) {
	const samplesAJob = 1 << 17
	rows := samplesAJob/(img.Width*img.Channels) + 1
	parallel.Each((img.Height+rows-1)/rows, func(job int) {
		for y := job * rows; y < min((job+1)*rows, img.Height); y++ {
			use(y)
		}
	})
}
