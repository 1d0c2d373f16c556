package measure

import (
	"image"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/patchdict/patchdict/internal/raster"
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
	drawn := 0
	reach, target := 0.0, rng.Float64()*part
	for _, row := range rough.rows {
		for x, roughness := range row.blocks {
			reach += float64(roughness)
			for target < reach && drawn < s.quota {
				weight := part / float64(roughness) / coverage
				s.addBlock(img, area.Min.X+x, row.top, float32(math.Sqrt(weight)/(img.White-img.Black)))
				tile := (row.top-area.Min.Y)*tilesAcross/down*tilesAcross + x*tilesAcross/across
				s.origins = append(s.origins, origin{weight: float32(weight), tile: uint8(tile)})
				drawn++
				target = (float64(drawn) + rng.Float64()) * part
			}
		}
	}
}

// addBlock appends a block of img to the sample, times scale and each channel less its first
// sample. That spares float32 the brightness, and the covariance is rid of the means later.
func (s *Survey) addBlock(img *raster.Image, left, top int, scale float32) {
	channels, width := img.Channels, s.shape.Side*img.Channels
	s.blocks.Data = slices.Grow(s.blocks.Data, s.blocks.Cols)[:len(s.blocks.Data)+s.blocks.Cols]
	block := s.blocks.Row(s.blocks.Rows)
	pixels, rowStep := img.Pix[(top*img.Width+left)*channels:], img.Width*channels
	for y := range s.shape.Side {
		from, to := pixels[y*rowStep:][:width], block[y*width:][:width]
		if first := pixels[0]; channels == 1 {
			for i, v := range from {
				to[i] = (v - first) * scale
			}
			continue
		}
		for i, v := range from {
			to[i] = (v - pixels[i%3]) * scale
		}
	}
	s.blocks.Rows++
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
