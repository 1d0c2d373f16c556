package local

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/sys/parallel"
)

const (
	// profileSigma is the window of the filters' responses, in pixels. A change of texture needs one so wide to stand
	// out from chance. Thin flaws show in the tones, which need small cells.
	profileSigma, profileCell = 6, 2
	// toneCount is the number of tones in a profile.
	toneCount = 3
)

// Log returns about the log of the brightness of img over its mean. In it, a texture is the same in light and in shade.
// The curve turns straight near black, where a log would magnify the noise without bound.
func Log(img *raster.Image) *raster.Image {
	const knee = 0.2 // This is the share of the mean at which the curve turns.
	counts := func(i int) bool { return img.Region.Has(i/img.Channels%img.Width, i/img.Channels/img.Width) }
	var sum float64
	for i, v := range img.Pix {
		if counts(i) {
			sum += math.Abs(img.Share(v))
		}
	}
	mean := max(sum/float64(img.Area()*img.Channels), math.SmallestNonzeroFloat32)
	out, ground := raster.Levels{White: 1}.New(img.Width, img.Height, img.Channels), math.Asinh(1/knee)
	for i, v := range img.Pix {
		if counts(i) {
			out.Pix[i] = float32(math.Asinh(img.Share(v)/(knee*mean)) - ground)
		}
	}
	return out.Within(img.Region)
}

// tones returns how much brighter each cell is than its neighbours, at three scales: the brightness under a Gaussian of
// 1, 2 or 4 pixels, less that under one four times as wide. A block has the brightness of its middle.
func (c *cells) tones() (tones [toneCount][]float64) {
	img, near, far := c.img, (c.block-1)/2, c.block/2
	sums := c.sum(func(left, top int) (sum float64) {
		for _, y := range [...]int{top + near, top + far} {
			sum += img.Share(img.Luma(left+near, y)) + img.Share(img.Luma(left+far, y))
		}
		return sum / 4
	})
	under := func(sigma float64) []float64 {
		weights := gaussian(sigma / float64(c.side))
		means := c.blur(sums, weights)
		floats.Div(means, c.blur(c.blocks, weights)) // Only a cell without a block may divide by 0.
		return means
	}
	for k, sigma := range [toneCount]float64{1, 2, 4} {
		tones[k] = under(sigma)
		floats.Sub(tones[k], under(4*sigma))
	}
	return tones
}

// profileLen is the number of figures in a profile.
func (b Bank) profileLen() int { return b.Len() + toneCount }

// eachProfile calls visit for each row of cells. The profile of a cell holds the log of each filter's mean |response|
// around it, and then its tones. A cell at an edge rests on fewer blocks and varies more by chance, so it counts only
// by its share of a whole window. visit is given √share·v for each cell, where v is the profile followed by 1.
func (b Bank) eachProfile(ctx context.Context, c *cells, progress parallel.Progress,
	visit func(y int, profiles *mat.Dense)) error {
	const faintest = 0.01 // This keeps the log of a flat place finite.
	count, shares, tones := b.Len(), c.shares(profileSigma), c.tones()
	gain := mat.Norm(b.Filters, 2) / math.Sqrt(float64(count)) // This gives a tone the unit of a response.
	figures := b.profileLen() + 1
	magnitudes := gauge{sigma: profileSigma, figures: figures, add: func(sums []float64, responses []float32) {
		for k, v := range responses {
			sums[k] += math.Abs(float64(v))
		}
	}}
	return b.sweep(ctx, c, magnitudes, progress, func(y int, means *mat.Dense) {
		for x := range c.across {
			v, at := means.RawRowView(x), y*c.across+x
			if c.blocks[at] == 0 {
				continue
			}
			for k, mean := range v[:count] {
				v[k] = math.Log(mean + faintest)
			}
			for k, tone := range tones {
				v[count+k] = gain * tone[at]
			}
			v[count+toneCount] = 1
			floats.Scale(math.Sqrt(shares[at]), v)
		}
		visit(y, means)
	})
}
