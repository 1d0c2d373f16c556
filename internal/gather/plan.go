// Package gather draws the blocks to learn from out of any number of image
// files. It plans from their headers, then decodes one at a time.
package gather

import (
	"cmp"
	"fmt"
	"image"
	"math/rand/v2"
	"slices"

	"github.com/patchdict/patchdict/internal/imagefile"
	"github.com/patchdict/patchdict/internal/ram"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/patches"
)

// Settings say how images are cut. Side and Stride are not 0.
type Settings struct {
	Grid       patches.Grid
	Size       int // the limit of an image's shorter side, or 0
	MaxPatches int
	Seed       uint64
}

// blocksPerDimension times n is the number of blocks below which the stride is lowered.
const blocksPerDimension = 10

// plan is how many blocks to take of each file.
type plan struct {
	Settings // with the stride that is used
	files    []*imagefile.File
	quotas   []int
	notices  []string
}

func newPlan(names []string, settings Settings) (*plan, error) {
	p := &plan{Settings: settings}
	for _, name := range names {
		file, err := imagefile.Stat(name)
		if err != nil {
			return nil, err
		}
		if _, _, err := p.Grid.Dims(p.size(file)); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		p.files = append(p.files, file)
	}
	p.noteScaling()

	n, found := p.Grid.Len(), sum(p.counts())
	wanted := min(blocksPerDimension*n, p.MaxPatches)
	for p.Grid.Stride > 1 && sum(p.counts()) < wanted {
		p.Grid.Stride = min(p.Grid.Stride-1, p.Grid.Side)
	}
	total := sum(p.counts())
	if p.Grid.Stride != settings.Grid.Stride {
		p.notices = append(p.notices, fmt.Sprintf("stride %d gives too few blocks (%d, where %d are wanted), so it was lowered to %d, which gives %d",
			settings.Grid.Stride, found, wanted, p.Grid.Stride, total))
	}
	if total < wanted {
		p.notices = append(p.notices, fmt.Sprintf("with a block count of %d, below %d, the basis will fit these blocks and little else", total, wanted))
	}
	if total > p.MaxPatches {
		p.notices = append(p.notices, fmt.Sprintf("a sample of %d of the %d blocks was drawn; --max-patches changes that", p.MaxPatches, total))
	}
	if p.onJPEGGrid(p.Grid) {
		p.notices = append(p.notices, "the blocks lie on a JPEG's own 8x8 grid, so some atoms will just be its DCT functions; --offset 4 avoids that")
	}
	p.quotas = share(p.counts(), p.MaxPatches, p.Seed)
	const copies = 6 // of Y in float64, at most, while learning and measuring
	return p, ram.Check(fmt.Sprintf("learning from %d blocks", sum(p.quotas)), copies*8*float64(n)*float64(sum(p.quotas)))
}

func (p *plan) size(file *imagefile.File) image.Point { return raster.Shrunk(file.Size, p.Size) }

// counts returns how many blocks each file has.
func (p *plan) counts() []int {
	counts := make([]int, len(p.files))
	for i, file := range p.files {
		across, down, _ := p.Grid.Dims(p.size(file))
		counts[i] = across * down
	}
	return counts
}

func sum(counts []int) (total int) {
	for _, count := range counts {
		total += count
	}
	return total
}

// share divides budget equally among images that have the given numbers of
// blocks. What a small one cannot use goes to the rest.
func share(counts []int, budget int, seed uint64) []int {
	order := rand.New(rand.NewPCG(seed, 4)).Perm(len(counts)) // who gets the odd blocks
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(min(counts[i], budget), min(counts[j], budget)) })
	quotas := make([]int, len(counts))
	for done, i := range order {
		quotas[i] = min(counts[i], budget/(len(counts)-done))
		budget -= quotas[i]
	}
	return quotas
}

func (p *plan) count(matches func(*imagefile.File) bool) (count int) {
	for _, file := range p.files {
		if matches(file) {
			count++
		}
	}
	return count
}

func (p *plan) noteScaling() {
	scaled := p.count(func(file *imagefile.File) bool { return p.size(file) != file.Size })
	if first := p.files[0]; scaled > 0 && len(p.files) == 1 {
		p.notices = append(p.notices, ScalingNotice(first.Size, p.size(first)))
	} else if scaled > 0 {
		p.notices = append(p.notices, fmt.Sprintf("%d of the %d images were scaled down to a shorter side of %d; --size 0 keeps every pixel", scaled, len(p.files), p.Size))
	}
}

// ScalingNotice tells the user that one image was scaled.
func ScalingNotice(from, to image.Point) string {
	return fmt.Sprintf("the %dx%d image was scaled down to %dx%d; --size 0 keeps every pixel", from.X, from.Y, to.X, to.Y)
}

// onJPEGGrid reports whether all blocks of grid begin where those of a JPEG do.
func (p *plan) onJPEGGrid(grid patches.Grid) bool {
	native := p.count(func(file *imagefile.File) bool { return file.IsJPEG() && p.size(file) == file.Size })
	return native > 0 && grid.Offset%8 == 0 && grid.Stride%8 == 0
}

// heldOutGrid lies halfway between the learned blocks. If that is a JPEG's own
// grid, where the DCT has an unfair lead, it lies a quarter of the way.
func (p *plan) heldOutGrid() patches.Grid {
	grid, half := p.Grid, min(p.Grid.Stride, p.Grid.Side)/2
	if grid.Offset += half; p.onJPEGGrid(grid) && !p.onJPEGGrid(p.Grid) {
		grid.Offset -= half / 2
	}
	return grid
}
