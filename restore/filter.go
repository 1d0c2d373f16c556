package restore

import (
	"context"
	"image"

	"github.com/patchdict/patchdict/internal/kernel"
	"github.com/patchdict/patchdict/internal/parallel"
)

// filter shrinks the coefficients of families of similar patches, and averages
// the patches again. A family is transformed twice: each patch into the basis
// of the first one's class, then each coefficient by Haar's basis across the
// patches, which gathers what they share and leaves their noise spread out.
type filter struct {
	likeness plane                    // by which patches are matched
	bases    []kernel.Matrix[float32] // one atom a column, the flat one first
	classes  []uint8                  // of the patch that begins at each pixel; nil means 0
	// Without a guide, coefficients below level are dropped. With one, each is
	// scaled by Wiener's g²/(g² + level²), where g is the guide's coefficient.
	level float32
	guide *plane
}

const (
	side   = 8
	area   = side * side
	stride = 3 // between the patches that head a family

	tile   = 16             // the families that begin in one tile are matched together,
	reach  = 16             // among the patches that begin no further from it than this
	window = tile + 2*reach // in all
	// A block of tiles is one job. It is wide enough for the patches of two blocks
	// with a third between them never to meet.
	block = 3 * tile
)

// apply filters noisy into out. weights is workspace of the same size.
func (f filter) apply(ctx context.Context, out, weights, noisy plane, progress parallel.Progress) error {
	clear(out.pix)
	clear(weights.pix)
	starts := image.Rect(0, 0, noisy.width-side+1, noisy.height-side+1)
	// In four phases, like the corners of a 2×2 pattern, so that the sums need no
	// lock and are always added in the same order.
	var phases [4][]image.Point
	for y := 0; y < starts.Dy(); y += block {
		for x := 0; x < starts.Dx(); x += block {
			phase := &phases[y/block%2*2+x/block%2]
			*phase = append(*phase, image.Pt(x, y))
		}
	}
	for phase, corners := range phases {
		tick := progress.Part(float64(phase)/4, float64(phase+1)/4).Counter(len(corners))
		err := parallel.For(ctx, len(corners), func(i int) {
			s := newShrinker(f, out, weights, noisy)
			for k := range block / tile * block / tile {
				corner := corners[i].Add(image.Pt(k%(block/tile), k/(block/tile)).Mul(tile))
				s.filterTile(image.Rectangle{Min: corner, Max: corner.Add(image.Pt(tile, tile))}, starts)
			}
			tick()
		})
		if err != nil {
			return err
		}
	}
	for i, weight := range weights.pix {
		out.pix[i] /= weight
	}
	return nil
}
