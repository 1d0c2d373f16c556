package photo

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"slices"

	"github.com/patchdict/patchdict/internal/format/imagefile"
	"github.com/patchdict/patchdict/internal/num/random"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/sys/ram"
	"github.com/patchdict/patchdict/internal/warning"
	"github.com/patchdict/patchdict/patches"
)

const (
	// blocksPerDimension times n is the number of blocks below which the stride is lowered.
	blocksPerDimension = 10
	// jpegBlock is the side of the blocks in which a JPEG is compressed.
	jpegBlock = 8
)

// plan says how many blocks to take of each picture, and where.
type plan struct {
	files []*imagefile.File
	// frames holds the file of each picture, and so a stack once for each frame.
	frames []*imagefile.File
	// regions has an entry for each picture, which is nil if it has no region.
	regions []*regionCounts
	// grid has the side and the stride that are used, neither of them 0.
	grid patches.Grid
	// heldOutGrid is nil if no block can be held out.
	heldOutGrid *patches.Grid
	// limit is the longest that a shorter side may be, or 0 for any length.
	limit int
	seed  uint64
	// quotas holds the number of blocks to draw from each picture.
	quotas []int
	// poolQuotas holds the same for the pool.
	poolQuotas []int
	warnings   []warning.Warning
}

func newPlan(settings Settings, sources []Source) (*plan, error) {
	if settings.MaxPatches < 0 {
		return nil, fmt.Errorf("photo: cannot draw %d blocks", settings.MaxPatches)
	}
	if settings.Grid.Color && settings.Channels == SeparateChannels {
		return nil, errors.New("photo: separate channels are grey, and give no blocks in colour")
	}
	p := &plan{grid: settings.Grid, limit: max(cmp.Or(settings.Size, DefaultSize), 0), seed: settings.Seed}
	if p.grid.Side == 0 {
		p.grid.Shape, _ = patches.ShapeOf(p.grid.Len()) // This fills in the default side.
	}
	p.grid.Stride = cmp.Or(p.grid.Stride, p.grid.Side)
	var headers []*imagefile.Header
	for _, source := range sources {
		header, err := source.Stat()
		if err != nil {
			return nil, err
		}
		if _, _, err := p.grid.Dims(raster.Shrunk(header.Size, p.limit)); err != nil {
			return nil, fmt.Errorf("%s: %w", header.Name, err)
		}
		headers = append(headers, header)
	}
	var err error
	if p.files, err = imagefile.Agree(settings.reading(), headers...); err != nil {
		return nil, err
	}
	for _, file := range p.files {
		p.frames = append(p.frames, slices.Repeat([]*imagefile.File{file}, file.Frames)...)
	}
	if err := p.countInRegions(); err != nil {
		return nil, err
	}
	p.warnOfScaling()

	budget := cmp.Or(settings.MaxPatches, DefaultMaxPatches)
	wanted := min(blocksPerDimension*p.grid.Len(), budget)
	if err := p.checkRegions(wanted); err != nil {
		return nil, err
	}
	p.lowerStride(wanted)
	if total := sum(p.counts()); total > budget {
		p.warn(warning.OfSampling(budget, total))
	}
	if p.onJPEGGrid(p.grid) {
		p.warn(warning.New(warning.OnJPEGGrid,
			"the blocks lie on a JPEG's own 8x8 grid, so some atoms will just be its DCT functions"))
	}
	p.placeHeldOutGrid()
	p.quotas = share(p.counts(), budget, p.seed)
	p.poolQuotas = make([]int, len(p.frames))
	if !settings.SkipPool {
		p.poolQuotas = share(p.shiftCounts(), poolSize, p.seed)
	}

	const bytesPerSample = 6 * 8 // Learning and measuring hold up to six copies of Y in float64.
	drawn := sum(p.quotas)
	const bytesPerPoolSample = 2 * 4 // At most, the pool is held as pixels and whitened, in float32.
	bytes := float64(p.grid.Len()) * (bytesPerSample*float64(drawn) + bytesPerPoolSample*float64(sum(p.poolQuotas)))
	return p, ram.Check(fmt.Sprintf("learning from %d blocks", drawn), bytes)
}

func (p *plan) warn(w warning.Warning) { p.warnings = append(p.warnings, w) }

func (p *plan) scaledSize(file *imagefile.File) image.Point { return raster.Shrunk(file.Size, p.limit) }

// counts returns how many blocks each picture has on the grid.
func (p *plan) counts() []int {
	counts := make([]int, len(p.frames))
	for i, file := range p.frames {
		across, down, _ := p.grid.Dims(p.scaledSize(file))
		counts[i] = across * down
		if region := p.regions[i]; region != nil {
			counts[i] = region.byStride[p.grid.Stride]
		}
	}
	return counts
}

// shiftCounts returns how many blocks each picture has at all shifts, and 0 for
// one that is not read.
func (p *plan) shiftCounts() []int {
	counts := make([]int, len(p.frames))
	for i := range p.frames {
		if p.quotas[i] > 0 {
			_, counts[i] = p.shiftsOf(i)
		}
	}
	return counts
}

func sum(counts []int) (total int) {
	for _, count := range counts {
		total += count
	}
	return total
}

// lowerStride makes the blocks overlap until there are as many as wanted.
func (p *plan) lowerStride(wanted int) {
	asked, before := p.grid.Stride, sum(p.counts())
	for p.grid.Stride > 1 && sum(p.counts()) < wanted {
		p.grid.Stride = min(p.grid.Stride-1, p.grid.Side)
	}
	after := sum(p.counts())
	if p.grid.Stride != asked {
		p.warn(warning.New(warning.StrideLowered,
			"stride %d gives too few blocks (%d, where %d are wanted), so it was lowered to %d, which gives %d",
			asked, before, wanted, p.grid.Stride, after))
	}
	if after < wanted {
		p.warn(warning.New(warning.FewBlocks,
			"with a block count of %d, below %d, the basis will fit these blocks and little else", after, wanted))
	}
}

// share divides budget equally among pictures that have the given numbers of
// blocks. What a small one cannot use goes to the rest.
func share(counts []int, budget int, seed uint64) []int {
	order := random.New(seed, random.Quotas).Perm(len(counts)) // The last get the odd blocks.
	slices.SortStableFunc(order, func(i, j int) int {
		return cmp.Compare(min(counts[i], budget), min(counts[j], budget))
	})
	quotas := make([]int, len(counts))
	for done, i := range order {
		quotas[i] = min(counts[i], budget/(len(counts)-done))
		budget -= quotas[i]
	}
	return quotas
}

func (p *plan) warnOfScaling() {
	var from, to []image.Point
	for _, file := range p.frames {
		from, to = append(from, file.Size), append(to, p.scaledSize(file))
	}
	p.warnings = append(p.warnings, warning.OfScalingAll(from, to, p.limit)...)
}

// onJPEGGrid reports whether all blocks of grid begin where those of a JPEG do.
func (p *plan) onJPEGGrid(grid patches.Grid) bool {
	unscaledJPEG := func(file *imagefile.File) bool { return file.IsJPEG() && p.scaledSize(file) == file.Size }
	return grid.Offset%jpegBlock == 0 && grid.Stride%jpegBlock == 0 && slices.ContainsFunc(p.frames, unscaledJPEG)
}

// placeHeldOutGrid puts it halfway between the learned blocks. If that is a
// JPEG's own grid, where the DCT has an unfair lead, it goes a quarter of the way.
func (p *plan) placeHeldOutGrid() {
	half := min(p.grid.Stride, p.grid.Side) / 2
	if half == 0 {
		return
	}
	p.heldOutGrid = new(p.grid)
	p.heldOutGrid.Offset += half
	if p.onJPEGGrid(*p.heldOutGrid) && !p.onJPEGGrid(p.grid) {
		p.heldOutGrid.Offset -= half / 2
	}
}
