package denoise

import (
	"context"
	"image"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/sys/parallel"
	"github.com/patchdict/patchdict/restore/internal/oriented"
)

// filter is one pass over a plane. It shrinks the coefficients of each family,
// and averages the overlapping blocks that come of that.
//
// A family is transformed twice: into Haar's basis across the blocks, and each block
// into a basis of its own. That gathers what the blocks share, and leaves their noise spread out.
type filter struct {
	noisy   plane // noisy is the input.
	out     plane // out gathers the filtered blocks, each times its weight, and ends as their average.
	weights plane // weights gathers the weight of each block at its place.
	// lattice says where the heads of families begin. It and matchOn serve only the
	// tiles for which families holds nothing yet.
	lattice lattice
	// matchOn is the plane in which blocks are compared to find families.
	matchOn plane
	// nearEnough is the squared distance within which a nearer member would be no better.
	nearEnough float32
	// families holds those that an earlier pass has found, and keeps those of this one.
	families familyStore
	// variances holds, for each atom of each basis, the square of a coefficient that is taken for noise.
	variances []kernel.Block
	// wiener, if not nil, makes this a Wiener filter. Otherwise it drops the
	// coefficients of the DCT whose squares do not exceed the variances.
	wiener *wienerGuide
}

// wienerGuide is what a Wiener filter knows of the clean plane. Each coefficient, in the
// basis of the head's class, is scaled by p²/(p² + variance), where p is the pilot's.
type wienerGuide struct {
	pilot   plane
	classes []uint8           // classes holds the class of the block at each place.
	bases   []oriented.Packed // bases holds the basis of each class.
	// faintBlock is the pilot's energy up to which a block of a family's Haar transform is dropped
	// whole, in units of the noise that the filter assumes in one atom.
	faintBlock float32
}

// familyStore holds the families of each tile of a plane. The zero familyStore keeps nothing.
type familyStore struct {
	tiles  [][]family // tiles holds them by rows, and nil for a tile that has not been matched.
	across int        // across is the number of tiles in a row.
}

func newFamilyStore(p plane) familyStore {
	across, down := p.width/tileSide+1, p.height/tileSide+1
	return familyStore{tiles: make([][]family, across*down), across: across}
}

// at returns the families of tile, if they have been kept. They may be none.
func (s familyStore) at(tile image.Rectangle) (families []family, known bool) {
	if s.tiles != nil {
		families = s.tiles[s.index(tile)]
	}
	return families, families != nil
}

// keep stores the families of tile.
func (s familyStore) keep(tile image.Rectangle, families []family) {
	if s.tiles != nil {
		s.tiles[s.index(tile)] = families
	}
}

func (s familyStore) index(tile image.Rectangle) int {
	return tile.Min.Y/tileSide*s.across + tile.Min.X/tileSide
}

// These lengths are in pixels.
const (
	// tileSide is the side of a tile: a square whose heads are matched together.
	tileSide = 16
	// searchReach is how far outside its head's tile a member of a family may begin.
	searchReach = 16
	// jobSide is the side of the square of tiles that one goroutine filters at a
	// time. It exceeds 2*searchReach + BlockSide, so two jobs with a third between
	// them never write to the same pixel.
	jobSide = 3 * tileSide
)

// apply filters f.noisy into f.out.
func (f *filter) apply(ctx context.Context, progress parallel.Progress) error {
	parallel.Each(f.out.height, func(y int) {
		clear(f.out.row(y))
		clear(f.weights.row(y))
	})
	phases := jobsByPhase(f.noisy.starts())
	count := float64(len(phases))
	for phase, corners := range phases {
		tick := progress.Part(float64(phase)/count, float64(phase+1)/count).Counter(len(corners))
		err := parallel.For(ctx, len(corners), func(job int) {
			f.filterJob(corners[job])
			tick()
		})
		if err != nil {
			return err
		}
	}
	inRanges(f.out.height, f.divideRows)
	return nil
}

// filterJob filters the tiles of the job that begins at corner.
func (f *filter) filterJob(corner image.Point) {
	s := shrinkers.Get().(*shrinker)
	s.filter = f
	job := image.Rect(0, 0, jobSide, jobSide).Add(corner).Intersect(f.noisy.starts())
	for y := job.Min.Y; y < job.Max.Y; y += tileSide {
		for x := job.Min.X; x < job.Max.X; x += tileSide {
			s.filterTile(image.Rect(x, y, x+tileSide, y+tileSide))
		}
	}
	s.filter = nil
	shrinkers.Put(s)
}

// divideRows turns the sums in the rows from top up to bottom into averages. A pixel's
// weight is that of the blocks that cover it, each times the taper: down and then across.
func (f *filter) divideRows(top, bottom int) {
	columns, weights := make([]float32, f.out.width), make([]float32, f.out.width)
	for y := top; y < bottom; y++ {
		clear(columns)
		for dy := range min(BlockSide, y+1) {
			kernel.AddScaled(columns, float32(taper(dy)), f.weights.row(y-dy))
		}
		clear(weights)
		for dx := range BlockSide {
			kernel.AddScaled(weights[dx:], float32(taper(dx)), columns[:len(columns)-dx])
		}
		row, noisy := f.out.row(y), f.noisy.row(y)
		for x, weight := range weights {
			row[x] /= weight
			if weight == 0 { // The lattice may leave the rim of the margin uncovered.
				row[x] = noisy[x]
			}
		}
	}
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
