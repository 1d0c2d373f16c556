package denoise

import (
	"context"
	"image"

	"github.com/patchdict/patchdict/internal/kernel"
	"github.com/patchdict/patchdict/internal/parallel"
)

// filter is one pass over a plane. It shrinks the coefficients of each family,
// and averages the overlapping blocks that come of that.
//
// A family is transformed twice: each block into the basis of the head's class,
// then each coefficient into Haar's basis across the blocks. That gathers what
// the blocks share, and leaves their noise spread out.
type filter struct {
	// matchOn is the plane in which blocks are compared to find families.
	matchOn plane
	// bases holds the basis of each class: one atom a column, the flat one first.
	bases []kernel.Matrix[float32]
	// classes holds the class of the block at each place. If it is nil, all are of class 0.
	classes []uint8
	// levels holds, for each atom of each basis, the size of a coefficient that is taken for noise.
	levels [][blockArea]float32
	// pilot, if not nil, makes this a Wiener filter: each coefficient is scaled by
	// p²/(p² + level²), where p is the pilot's. Otherwise those up to the level are dropped.
	pilot *plane
}

// These lengths are in pixels.
const (
	// headStride is the distance between the heads of families.
	headStride = 3
	// tileSide is the side of a tile: a square whose heads are matched together.
	tileSide = 16
	// searchReach is how far outside its head's tile a member of a family may begin.
	searchReach = 16
	// jobSide is the side of the square of tiles that one goroutine filters at a
	// time. It exceeds 2*searchReach + BlockSide, so two jobs with a third between
	// them never write to the same pixel.
	jobSide = 3 * tileSide
)

// apply filters noisy into out. It overwrites weights, a plane of the same size.
func (f filter) apply(ctx context.Context, out, weights, noisy plane, progress parallel.Progress) error {
	clear(out.pix)
	clear(weights.pix)
	phases := jobsByPhase(noisy.starts())
	count := float64(len(phases))
	for phase, corners := range phases {
		tick := progress.Part(float64(phase)/count, float64(phase+1)/count).Counter(len(corners))
		err := parallel.For(ctx, len(corners), func(job int) {
			s := newShrinker(f, out, weights, noisy)
			for y := 0; y < jobSide; y += tileSide {
				for x := 0; x < jobSide; x += tileSide {
					s.filterTile(image.Rect(x, y, x+tileSide, y+tileSide).Add(corners[job]))
				}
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

// jobsByPhase returns the top left corners of the jobs that cover starts, in four
// phases: by whether a job's row and column are even or odd. No two jobs of a
// phase are neighbours, so the sums need no lock and are always added in the
// same order.
func jobsByPhase(starts image.Rectangle) (phases [4][]image.Point) {
	for row := 0; row*jobSide < starts.Dy(); row++ {
		for column := 0; column*jobSide < starts.Dx(); column++ {
			phase := 2*(row%2) + column%2
			phases[phase] = append(phases[phase], image.Pt(column, row).Mul(jobSide))
		}
	}
	return phases
}
