package measure

import (
	"image"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/sys/parallel"
)

// drawDetail adds the survey's quota of the blocks that lie in the region of img.
//
// The robust score weighs a block by its energy, which a few edges hold most of.
// So blocks are drawn in proportion to their roughness, a cheap stand-in for that
// energy, and weighted by its inverse. The sums stay unbiased, and scatter far
// less than those of a uniform sample.
func (s *Survey) drawDetail(img *raster.Image, rng *rand.Rand) {
	area, corners := img.Box(), img.Region.Corners(s.shape.Side)
	bands, coverage := bandsOf(area, s.shape.Side, rng)
	rough := roughnessOf(img, corners, bands, s.shape.Side)
	s.detailed += rough.detailed
	across, down := max(area.Dx()-s.shape.Side+1, 0), max(area.Dy()-s.shape.Side+1, 0)
	for tile := range s.places {
		edge := func(k, length int) int { return (k*length + tilesAcross - 1) / tilesAcross }
		x, y := tile%tilesAcross, tile/tilesAcross
		part := image.Rect(edge(x, across), edge(y, down), edge(x+1, across), edge(y+1, down)).Add(area.Min)
		s.places[tile] += float64(corners.CountIn(part))
	}
	if rough.total == 0 {
		return
	}
	// The total is cut into equal parts, and one block is drawn from each.
	part := rough.total / float64(s.quota)
	places := make([]drawnPlace, 0, s.quota)
	reach, target := 0.0, rng.Float64()*part
	for _, row := range rough.rows {
		for x, roughness := range row.blocks {
			reach += float64(roughness)
			for target < reach && len(places) < s.quota {
				weight := part / float64(roughness) / coverage
				scale := float32(math.Sqrt(weight) / (img.White - img.Black))
				first := (row.top*img.Width + area.Min.X + x) * img.Channels
				places = append(places, drawnPlace{first: first, scale: scale})
				tile := (row.top-area.Min.Y)*tilesAcross/down*tilesAcross + x*tilesAcross/across
				s.origins = append(s.origins, origin{weight: float32(weight), tile: uint8(tile)})
				target = (float64(len(places)) + rng.Float64()) * part
			}
		}
	}
	s.addBlocks(img, places)
}

// drawnPlace is where a block begins among the samples of its picture, and the factor that it gets.
type drawnPlace struct {
	first int
	scale float32
}

// addBlocks appends blocks to the sample, each times its scale and each channel less its first sample.
// That spares float32 the brightness, and the covariance is rid of the means later.
func (s *Survey) addBlocks(img *raster.Image, places []drawnPlace) {
	const blocksAJob = 2048
	before, entries := s.blocks.Rows, len(places)*s.blocks.Cols
	s.blocks.Data = slices.Grow(s.blocks.Data, entries)[:len(s.blocks.Data)+entries]
	s.blocks.Rows += len(places)
	parallel.Each((len(places)+blocksAJob-1)/blocksAJob, func(job int) {
		for i := job * blocksAJob; i < min((job+1)*blocksAJob, len(places)); i++ {
			copyDetail(s.blocks.Row(before+i), img, s.shape.Side, places[i])
		}
	})
}

// copyDetail fills one block of the sample.
func copyDetail(block []float32, img *raster.Image, side int, place drawnPlace) {
	pixels, scale := img.Pix[place.first:], place.scale
	width, rowStep := side*img.Channels, img.Width*img.Channels
	for y := range side {
		from, to := pixels[y*rowStep:][:width], block[y*width:][:width]
		if first := pixels[0]; img.Channels == 1 {
			for i, v := range from {
				to[i] = (v - first) * scale
			}
			continue
		}
		red, green, blue := pixels[0], pixels[1], pixels[2]
		for i := 0; i+2 < len(from); i += 3 {
			to[i], to[i+1], to[i+2] = (from[i]-red)*scale, (from[i+1]-green)*scale, (from[i+2]-blue)*scale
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
