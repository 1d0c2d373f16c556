package imagefile

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/patchdict/patchdict/internal/format/npyfile/entries"
)

// looksSeparate tells from the first frame whether 3 or 4 channels are no colours.
func (f *File) looksSeparate() (separate bool, err error) {
	err = f.eachFrame(func(first frame) (more bool, err error) {
		return false, f.decode(func() (err error) {
			switch {
			case f.layout.planes == 3:
				separate, err = f.areNoColours(first)
			case f.layout.volume:
				separate, err = isNoAlphaOfArray(first)
			default:
				separate, err = f.isNoAlpha(first.plane(3))
			}
			return err
		})
	})
	return separate, err
}

// isNoAlphaOfArray reports whether at most half of what the fourth channel shows is exactly opaque.
func isNoAlphaOfArray(whole frame) (bool, error) {
	shown, opaque := 0, 0
	err := whole.values(func(first, step int, values []float64) {
		for i, v := range values {
			if (first+i*step)%4 != 3 || v == 0 {
				continue
			}
			shown++
			if v == 1 || v == math.MaxUint8 || v == math.MaxUint16 {
				opaque++
			}
		}
	})
	return 2*opaque <= shown, err
}

// isNoAlpha reports whether less than a quarter of what the channel shows would be half opaque or more.
func (f *File) isNoAlpha(channel frame) (bool, error) {
	opaque := 1.0
	if f.layout.numbers == "" {
		opaque = rangeOfType(entries.Uint16).White
	}
	shown, solid := 0, 0
	err := channel.values(func(_, _ int, values []float64) {
		for _, v := range values {
			if v != 0 {
				shown++
			}
			if opaque/2 <= v && v <= opaque {
				solid++
			}
		}
	})
	return 4*solid < shown || shown == 0, err
}

// areNoColours reports whether three channels show different things, or have noise of very different
// strengths. The colours of a photo share their edges, and its finest detail unless that is noise.
func (f *File) areNoColours(whole frame) (bool, error) {
	const (
		fewestTiles = 64  // With fewer, chance would decide.
		unrelated   = 0.3 // This is a correlation.
		aboveNoise  = 2   // Coarse detail that is this many times the fine is a picture.
		unequal     = 2.5 // From this ratio on, the cleanest channel of a photo is better denoised by itself.
	)
	coarse, fine, err := f.detailOfTiles(whole)
	if err != nil || len(fine[0]) < fewestTiles {
		return false, err
	}
	for a, b := range []int{1, 2, 0} {
		strengths := []float64{floats.Norm(fine[a], 1), floats.Norm(fine[b], 1)}
		sharesFine := stat.Correlation(fine[a], fine[b], nil) > unrelated
		showsMore := max(stat.StdDev(coarse[a], nil)/stat.StdDev(fine[a], nil),
			stat.StdDev(coarse[b], nil)/stat.StdDev(fine[b], nil)) > aboveNoise
		differ := showsMore && stat.Correlation(coarse[a], coarse[b], nil) < unrelated
		if !sharesFine && (differ || slices.Max(strengths) > unequal*slices.Min(strengths)) {
			return true, nil
		}
	}
	return false, nil
}

// detailOfTiles returns two figures for each channel of each square tile that lacks no pixel.
// The coarse one is its left half less its right, in which noise cancels. The fine one is the
// difference of the diagonals of its first 2×2 pixels, in which little but noise is left.
// White noise alone makes the two equally large.
func (f *File) detailOfTiles(whole frame) (coarse, fine [3][]float64, err error) {
	size := f.layout.size
	side := min(max(min(size.X, size.Y)/16&^1, 4), 16) // A small image gets small tiles, so that it has enough.
	across, down := size.X/side, size.Y/side
	tiles := make([]struct{ coarse, fine [3]float64 }, across*down)
	err = whole.values(func(first, step int, values []float64) {
		for i, v := range values {
			at := first + i*step
			x, y, c := at/3%size.X, at/3/size.X, at%3
			if x >= across*side || y >= down*side {
				continue
			}
			if isMissing(v) || f.mask != nil && f.mask[at/3] > 0 {
				v = math.NaN()
			}
			tile := &tiles[y/side*across+x/side]
			tile.coarse[c] += v * float64(1-2*(x%side/(side/2))) / float64(side/2)
			if x%side < 2 && y%side < 2 {
				tile.fine[c] += v * float64(1-2*((x+y)%2))
			}
		}
	})
	for _, tile := range tiles {
		if math.IsNaN(floats.Sum(tile.coarse[:])) {
			continue
		}
		for c := range 3 {
			coarse[c] = append(coarse[c], tile.coarse[c])
			fine[c] = append(fine[c], tile.fine[c])
		}
	}
	return coarse, fine, err
}
