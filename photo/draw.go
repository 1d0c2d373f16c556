package photo

import (
	"context"
	"errors"
	"fmt"
	"image"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/imagefile"
	"github.com/patchdict/patchdict/internal/parallel"
	"github.com/patchdict/patchdict/internal/random"
	"github.com/patchdict/patchdict/patches"
)

// The defaults of [Settings], which are the command's too.
const (
	DefaultSize       = 512
	DefaultMaxPatches = 16384
)

// Settings control [Draw]. The zero value works.
type Settings struct {
	// Grid says where the blocks lie. Its stride is lowered if it gives fewer
	// than ten blocks for each sample of a block.
	Grid patches.Grid
	// Size is the length to which a longer shorter side is scaled down. 0 means
	// DefaultSize, and a negative Size keeps every pixel.
	Size int
	// MaxPatches is the most blocks that are drawn. 0 means DefaultMaxPatches.
	MaxPatches int
	// Seed decides which blocks are drawn. The command's default is 1.
	Seed uint64
	// SkipPool spares the time and the memory of [Blocks.Pool].
	SkipPool bool
	// Visit, if not nil, is shown each picture that is read, upright and scaled.
	Visit func(image.Image)
	// Progress, if not nil, is told the fraction done.
	Progress func(done float64)
}

// Blocks is what [Draw] took from the pictures.
type Blocks struct {
	// Y holds the blocks to learn from, one a column, picture after picture.
	Y *mat.Dense
	// HeldOut holds about as many blocks from a grid that lies between those of
	// Y, to test a basis on. It is nil if there is no such grid.
	HeldOut *mat.Dense
	// Pool holds up to 65,536 blocks at every shift but those of the held-out grid,
	// for learn.Settings.Pool. It takes 4 bytes a sample, however many and large the
	// pictures are.
	Pool mat.Matrix
	// Grid is that of Y, with the stride that was used.
	Grid patches.Grid
	// First is the first picture as it was cut up: upright and scaled.
	First image.Image
	// Warnings say what was decided for the caller, and what may mislead.
	Warnings []fmt.Stringer
}

// Draw takes equally many blocks from each picture, as far as it has them. It
// plans from the headers, and then holds one decoded picture at a time.
func Draw(ctx context.Context, settings Settings, sources ...Source) (*Blocks, error) {
	if len(sources) == 0 {
		return nil, errors.New("photo: there is no picture to draw blocks from")
	}
	p, err := newPlan(settings, sources)
	if err != nil {
		return nil, err
	}
	d := drawing{plan: p, visit: settings.Visit, Blocks: Blocks{Grid: p.grid, Warnings: p.warnings}, allFlat: true}
	d.pool = pool{samples: make([]float32, 0, sum(p.poolQuotas)*p.grid.Len()), shape: p.grid.Shape}
	tick := parallel.Progress(settings.Progress).Counter(len(sources))
	for i := range sources {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if err := d.add(i); err != nil {
			return nil, err
		}
		tick()
	}
	if d.allFlat && len(sources) == 1 {
		return nil, fmt.Errorf("%s: %w", p.headers[0].name, imagefile.ErrFlat)
	}
	if d.allFlat {
		return nil, fmt.Errorf("%s and the other images are flat: each has one colour", p.headers[0].name)
	}
	d.Y = sideBySide(d.learned)
	d.HeldOut = sideBySide(d.heldOut)
	if len(d.pool.samples) > 0 {
		d.Pool = d.pool.matrix()
	}
	return new(d.Blocks), nil
}

// drawing is the state of one call of Draw.
type drawing struct {
	Blocks
	plan  *plan
	visit func(image.Image)
	// learned and heldOut hold the blocks of each picture so far.
	learned, heldOut []*mat.Dense
	pool             pool
	// allFlat is true until a picture has more than one colour.
	allFlat bool
}

// add draws the blocks of picture number i.
func (d *drawing) add(i int) error {
	p := d.plan
	quota := p.quotas[i]
	if quota == 0 && i > 0 {
		return nil
	}
	picture, err := p.headers[i].read(p.grid.Channels(), p.limit)
	if err != nil {
		return err
	}
	for _, w := range picture.Warnings() {
		if !slices.Contains(d.Warnings, w) {
			d.Warnings = append(d.Warnings, w)
		}
	}
	if i == 0 {
		d.First = picture.Image
	}
	if d.visit != nil {
		d.visit(picture.Image)
	}
	d.allFlat = d.allFlat && picture.Flat()
	if quota == 0 {
		return nil
	}

	seed := p.seed + uint64(i)<<32 // Each picture has a seed of its own.
	y, err := patches.Sample(picture.Image, p.grid, quota, seed)
	if err != nil {
		return fmt.Errorf("%s: %w", p.headers[i].name, err)
	}
	d.learned = append(d.learned, y)
	d.pool.add(picture.Image, p.poolQuotas[i], p.heldOutGrid, random.New(seed, random.Pool))
	if p.heldOutGrid == nil {
		return nil
	}
	// This fails only for a picture that is too small to have a shifted block.
	if y, err := patches.Sample(picture.Image, *p.heldOutGrid, quota, seed); err == nil {
		d.heldOut = append(d.heldOut, y)
	}
	return nil
}

// sideBySide joins matrices of equal height. It returns nil if there are none.
func sideBySide(parts []*mat.Dense) *mat.Dense {
	switch len(parts) {
	case 0:
		return nil
	case 1:
		return parts[0]
	}
	total := 0
	for _, part := range parts {
		total += part.RawMatrix().Cols
	}
	n := parts[0].RawMatrix().Rows
	joined := mat.NewDense(n, total, nil)
	filled := 0
	for _, part := range parts {
		_, count := joined.Slice(0, n, filled, total).(*mat.Dense).Copy(part)
		filled += count
	}
	return joined
}
