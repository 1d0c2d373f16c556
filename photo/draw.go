package photo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"slices"

	"golang.org/x/sync/errgroup"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/format/imagefile"
	"github.com/patchdict/patchdict/internal/num/random"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/sys/parallel"
	"github.com/patchdict/patchdict/internal/warning"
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
	// Frames says which frames of a stack are pictures to draw from.
	Frames Frames
	// Channels says whether the channels of a pixel are colours, or each a picture to draw from.
	Channels Channels
	// Black and White are the values that stand for those, in the files' own units.
	// If both are 0, an ordinary picture has the range of its type, and all measured
	// data gets one range that is guessed from its values.
	Black, White float64
	// KeepOutliers leaves the pixels that are both extreme and sharper than optics can draw, such
	// as hot pixels. Otherwise they are mended, with a warning. Beads and stars always stay.
	KeepOutliers bool
	// SkipPool spares the time and the memory of [Blocks.Pool].
	SkipPool bool
	// Visit, if not nil, is shown each picture as it is cut up,
	// and told how many there are. It must not change the picture.
	Visit func(img image.Image, pictures int)
	// VisitUnscaled is like Visit, and is shown a picture that will be scaled down before that happens.
	VisitUnscaled func(img image.Image, pictures int)
	// Progress, if not nil, is told the fraction done.
	Progress func(done float64)
}

// Frames is a choice among the frames of a stack.
type Frames = imagefile.Frames

// The choices.
const (
	// UsualFrames is all frames of an array, and the first of a TIFF or a GIF.
	UsualFrames Frames = imagefile.UsualFrames
	FirstFrame  Frames = imagefile.FirstFrame
	AllFrames   Frames = imagefile.AllFrames
)

// Channels is a choice of what the channels of a pixel are.
type Channels = imagefile.Channels

// The choices.
const (
	// AutoChannels follows the file, and guesses where that says nothing. For blocks in
	// colour it is ColorChannels.
	AutoChannels Channels = imagefile.AutoChannels
	// ColorChannels takes three for red, green and blue, and the fourth of an array for alpha.
	ColorChannels Channels = imagefile.ColorChannels
	// SeparateChannels takes each for a grey picture.
	SeparateChannels Channels = imagefile.SeparateChannels
)

func (s Settings) reading() imagefile.Options {
	return imagefile.Options{
		Frames:   s.Frames,
		Channels: s.Channels.ForBlocks(s.Grid.Color),
		Range:    imagefile.Range{Black: s.Black, White: s.White},
		Regions:  true,
	}
}

// Blocks is what [Draw] took from the pictures.
type Blocks struct {
	// Y holds the blocks to learn from, one a column, picture after picture.
	Y *mat.Dense
	// HeldOut holds about as many blocks from a grid that lies between those of
	// Y, to test a basis on. It is nil if there is no such grid.
	HeldOut *mat.Dense
	// Pool holds up to 65,536 blocks at every shift but those of the held-out grid,
	// for learn.Settings.Pool. It takes little more than 4 bytes a sample, however many and
	// large the pictures are.
	Pool mat.Matrix
	// Grid is that of Y, with the stride that was used.
	Grid patches.Grid
	// Pictures counts the pictures, each frame of a stack as one.
	Pictures int
	// First is the first picture as it was cut up: upright and scaled.
	First image.Image
	// Warnings say what was decided for the caller, and what may mislead.
	Warnings []warning.Warning
}

// Draw takes equally many blocks from each picture, as far as it has them. It
// plans from the headers, and then holds one decoded picture at a time. It takes no block that has
// NaN or a mark for no data in it.
func Draw(ctx context.Context, settings Settings, sources ...Source) (*Blocks, error) {
	if len(sources) == 0 {
		return nil, errors.New("photo: there is no picture to draw blocks from")
	}
	p, err := newPlan(settings, sources)
	if err != nil {
		return nil, err
	}
	d := drawing{plan: p, visit: settings.Visit, Blocks: Blocks{Grid: p.grid, Warnings: p.warnings}, allFlat: true}
	d.pool = pool{blocks: make([]pooledBlock, 0, sum(p.poolQuotas)), shape: p.grid.Shape}
	tick := parallel.Progress(settings.Progress).Counter(len(p.frames))
	outliers := 0
	// Scaling would blur a hot pixel and sharpen a bead, so they are told apart before it.
	prepare := func(img *raster.Image, willBeScaled bool) *raster.Image {
		if willBeScaled && settings.VisitUnscaled != nil {
			settings.VisitUnscaled(img, len(p.frames))
		}
		if settings.KeepOutliers {
			return img
		}
		mended, count := withoutHotPixels(img)
		outliers += count
		return mended
	}
	for _, file := range p.files {
		if d.Pictures > 0 && sum(p.quotas[d.Pictures:][:file.Frames]) == 0 {
			d.Pictures += file.Frames
			continue
		}
		for picture, err := range file.EachPrepared(p.grid.Channels(), p.limit, prepare) {
			if err = cmp.Or(err, ctx.Err()); err != nil {
				return nil, err
			}
			if err := d.add(picture); err != nil {
				return nil, err
			}
			tick()
		}
	}
	if d.allFlat && p.files[0].Drawn != nil {
		return nil, fmt.Errorf("%s: all pixels of the region have one colour, so there is nothing to learn", p.files[0].Name)
	}
	if d.allFlat && len(sources) == 1 {
		return nil, fmt.Errorf("%s: %w", p.files[0].Name, imagefile.ErrFlat)
	}
	if d.allFlat {
		return nil, fmt.Errorf("%s and the other images are flat: each has one colour", p.files[0].Name)
	}
	if outliers > 0 {
		d.Warnings = append(d.Warnings, warning.New(warning.Outliers,
			"%s, sharper than optics can draw, would outweigh all the rest, and %s mended as a fault of the sensor",
			warning.Count(outliers, "outlying pixel"), warning.Form(outliers, "was", "were")))
	}
	d.Y = sideBySide(d.learned)
	d.HeldOut = sideBySide(d.heldOut)
	if len(d.pool.blocks) > 0 {
		d.Pool = new(d.pool).T() // The copy does not keep the rest of the drawing alive.
	}
	return new(d.Blocks), nil
}

// drawing is the state of one call of Draw.
type drawing struct {
	Blocks
	plan  *plan
	visit func(img image.Image, pictures int)
	// learned and heldOut hold the blocks of each picture so far.
	learned, heldOut []*mat.Dense
	pool             pool
	// allFlat is true until a picture has more than one colour.
	allFlat bool
}

// add takes in the next picture.
func (d *drawing) add(picture *imagefile.Picture) error {
	p, i := d.plan, d.Pictures
	d.Pictures++
	for _, w := range picture.Warnings() {
		if !slices.Contains(d.Warnings, w) {
			d.Warnings = append(d.Warnings, w)
		}
	}
	if i == 0 {
		d.First = picture.Within(nil)
	}
	d.allFlat = d.allFlat && (picture.Area() == 0 || picture.Flat())
	var sampling errgroup.Group
	if p.quotas[i] > 0 {
		sampling.Go(func() error { return d.sample(picture, i) })
	}
	if d.visit != nil {
		d.visit(picture.Image, len(p.frames))
	}
	return sampling.Wait()
}

// sample draws the blocks of picture number i.
func (d *drawing) sample(picture *imagefile.Picture, i int) error {
	p, quota := d.plan, d.plan.quotas[i]
	seed := p.seed + uint64(i)<<32 // Each picture has a seed of its own.
	y, err := patches.Sample(picture.Image, p.grid, quota, seed)
	if err != nil {
		return fmt.Errorf("%s: %w", p.frames[i].Name, err)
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
