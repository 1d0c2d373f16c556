package measure

import (
	"image"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/sys/parallel"
)

// trim returns what is left of img without the rows and columns at its edges
// that are of one colour, such as margins, frames and letterbox bars.
func trim(img *raster.Image) image.Rectangle {
	oneColour := func(left, top, right, bottom int) bool {
		pixel := func(x, y int) []float32 { return img.Row(y)[x*img.Channels:][:img.Channels] }
		for y := top; y < bottom; y++ {
			for x := left; x < right; x++ {
				if !slices.Equal(pixel(x, y), pixel(left, top)) {
					return false
				}
			}
		}
		return true
	}
	r := img.Bounds()
	for !r.Empty() {
		switch {
		case oneColour(r.Min.X, r.Min.Y, r.Max.X, r.Min.Y+1):
			r.Min.Y++
		case oneColour(r.Min.X, r.Max.Y-1, r.Max.X, r.Max.Y):
			r.Max.Y--
		case oneColour(r.Min.X, r.Min.Y, r.Min.X+1, r.Max.Y):
			r.Min.X++
		case oneColour(r.Max.X-1, r.Min.Y, r.Max.X, r.Max.Y):
			r.Max.X--
		default:
			return r
		}
	}
	return r
}

// drawDetail adds the survey's quota of the blocks that lie in area.
//
// The robust score weighs a block by its energy, which a few edges hold most of.
// So blocks are drawn in proportion to their roughness, a cheap stand-in for that
// energy, and weighted by its inverse. The sums stay unbiased, and scatter far
// less than those of a uniform sample.
func (s *Survey) drawDetail(img *raster.Image, area image.Rectangle, rng *rand.Rand) {
	bands, coverage := bandsOf(area, s.shape.Side, rng)
	rough := roughnessOf(img, bands, s.shape.Side)
	s.detailed += rough.detailed
	if rough.total == 0 {
		return
	}
	// The total is cut into equal parts, and one block is drawn from each.
	part := rough.total / float64(s.quota)
	draws := make([]drawn, 0, s.quota)
	reach, target := 0.0, rng.Float64()*part
	for _, row := range rough.rows {
		for x, roughness := range row.blocks {
			reach += float64(roughness)
			for target < reach && len(draws) < s.quota {
				scale := math.Sqrt(part/float64(roughness)/coverage) / (img.White - img.Black)
				draws = append(draws, drawn{left: int32(area.Min.X + x), top: int32(row.top), scale: float32(scale)})
				target = (float64(len(draws)) + rng.Float64()) * part
			}
		}
	}
	s.addBlocks(img, draws)
}

// drawn is the corner of a block, and the factor by which it enters the sample.
type drawn struct {
	left, top int32
	scale     float32
}

// addBlocks appends blocks of img to the sample.
func (s *Survey) addBlocks(img *raster.Image, draws []drawn) {
	const chunk = 1024
	blocks, start := &s.blocks, s.blocks.Rows
	blocks.Rows += len(draws)
	if length := blocks.Rows * blocks.RowStep; length > len(blocks.Data) {
		earlier := blocks.Data
		blocks.Data = make([]float32, max(length, 2*len(earlier), surveyBlocks*blocks.RowStep))
		copy(blocks.Data, earlier)
	}
	parallel.Each((len(draws)+chunk-1)/chunk, func(job int) {
		for i := job * chunk; i < min((job+1)*chunk, len(draws)); i++ {
			copyBlock(blocks.Row(start+i), img, s.shape.Side, draws[i])
		}
	})
}

// copyBlock fills block with a drawn one, each channel less its first sample. That
// spares float32 the brightness, and the covariance is rid of the means later.
func copyBlock(block []float32, img *raster.Image, side int, d drawn) {
	line, stride := side*img.Channels, img.Width*img.Channels
	pix := img.Pix[int(d.top)*stride+int(d.left)*img.Channels:]
	if img.Channels == 1 {
		first := pix[0]
		for y := range side {
			to := block[y*line:][:line]
			for x, v := range pix[y*stride:][:line] {
				to[x] = (v - first) * d.scale
			}
		}
		return
	}
	red, green, blue := pix[0], pix[1], pix[2]
	for y := range side {
		to, from := block[y*line:][:line], pix[y*stride:][:line]
		for x := 2; x < len(to); x += 3 {
			to[x-2] = (from[x-2] - red) * d.scale
			to[x-1] = (from[x-1] - green) * d.scale
			to[x] = (from[x] - blue) * d.scale
		}
	}
}

// bandsOf returns the parts of area whose blocks may be drawn, and their share of
// all. That is the whole of a small area, and every so many bands of a large one.
func bandsOf(area image.Rectangle, side int, rng *rand.Rand) (bands []image.Rectangle, coverage float64) {
	const mostPixels, bandRows = 1 << 21, 16
	every := min(area.Dx()*area.Dy()/mostPixels, area.Dy()/(4*bandRows))
	if every < 2 {
		return []image.Rectangle{area}, 1
	}
	for top := area.Min.Y; top < area.Max.Y; top += every * bandRows {
		first := top + bandRows*rng.IntN(every)
		bands = append(bands, area.Intersect(image.Rect(area.Min.X, first, area.Max.X, first+bandRows+side-1)))
	}
	return bands, 1 / float64(every)
}
