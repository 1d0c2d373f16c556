package jobs

import (
	"cmp"

	"github.com/patchdict/patchdict/internal/format/imagefile"
	"github.com/patchdict/patchdict/internal/format/matrix"
	"github.com/patchdict/patchdict/internal/sys/parallel"
	"github.com/patchdict/patchdict/learn"
	"github.com/patchdict/patchdict/learn/sphere"
	"github.com/patchdict/patchdict/patches"
	"github.com/patchdict/patchdict/photo"
)

// Plan is [Options] as the jobs read them: its methods fill in the defaults.
type Plan struct{ Options }

// Shape returns that of a block, with its side filled in.
func (o Plan) Shape() patches.Shape {
	shape, _ := patches.ShapeOf(patches.Shape{Side: o.Patch, Color: o.Color}.Len())
	return shape
}

// Table returns what the options state of a table.
func (o Plan) Table() matrix.Table { return matrix.Table{UseColumns: o.UseColumns, Header: o.Header} }

// OnPatches reports whether the signals are patches of an image.
func (o Plan) OnPatches() bool { return o.Matrix == "" || o.Patch != 0 || o.Color }

// RandomSeed returns the seed of all random choices.
func (o Plan) RandomSeed() uint64 { return *cmp.Or(o.Seed, new(uint64(1))) }

// MostPatches returns the most blocks that are learned from.
func (o Plan) MostPatches() int { return cmp.Or(o.MaxPatches, photo.DefaultMaxPatches) }

// SizeLimit returns the longest that a shorter side may be, or 0 for any length.
func (o Plan) SizeLimit() int { return max(cmp.Or(o.Size, photo.DefaultSize), 0) }

// refines reports whether the job ends with refinement. The paper's pruning is
// there to show the paper's basis, which refinement would undo.
func (o Plan) refines() bool {
	return !o.SkipRefinement && o.Prune != learn.PrunePaper && o.Matrix == ""
}

// Reading returns how pictures are read.
func (o Plan) Reading() imagefile.Options {
	return imagefile.Options{
		Frames:   o.Frames,
		Channels: o.Channels.ForBlocks(o.Color),
		Range:    imagefile.Range{Black: o.Black, White: o.White},
		Regions:  true,
	}
}

// WithReading returns o with the options that say how pictures are read.
func WithReading(o Options, reading imagefile.Options) Options {
	o.Frames, o.Channels = reading.Frames, reading.Channels
	o.Black, o.White = reading.Black, reading.White
	return o
}

// Drawing returns how blocks are drawn from pictures.
func (o Plan) Drawing() photo.Settings {
	return photo.Settings{
		Grid:         patches.Grid{Shape: o.Shape(), Stride: o.Stride, Offset: o.Offset},
		Size:         o.Size,
		MaxPatches:   o.MaxPatches,
		Seed:         o.RandomSeed(),
		Frames:       o.Frames,
		Channels:     o.Channels,
		Black:        o.Black,
		White:        o.White,
		KeepOutliers: o.KeepOutliers,
		SkipPool:     !o.refines(),
	}
}

// Fitting returns how atoms are learned from blocks.
func (o Plan) Fitting() learn.Settings {
	method, _ := o.Method.(learn.BlockMethod) // No method means Sphere, which is zero.
	settings := learn.Settings{
		Method:       method,
		Solver:       o.Solver,
		Prune:        o.Prune,
		Starts:       o.Starts,
		Iterations:   o.Iterations,
		Center:       o.Center,
		Seed:         o.RandomSeed(),
		Atoms:        o.Atoms,
		Keep:         o.Keep,
		Lambda:       o.Lambda,
		Positive:     o.Positive,
		Stream:       o.Stream,
		KeepOffsets:  o.KeepOffsets,
		KeepUnits:    o.AtomsOnly,
		KeepOutliers: o.KeepOutliers,
	}
	if o.Init != nil {
		settings.Init = o.Init.Dictionary
	}
	if o.Solver == nil && (method == learn.Sphere || method == learn.Deflate) {
		settings.Solver, settings.Iterations = sphere.Momentum{Iterations: o.Iterations}, 0
	}
	return settings
}

// ProgressParts divides Progress between reading that many inputs and learning from them.
func (o Plan) ProgressParts(inputs int) (reading, learning parallel.Progress) {
	const learningInInputs = 5 // Learning takes about as long as reading this many pictures.
	share, whole := float64(inputs-1)/float64(inputs-1+learningInInputs), parallel.Progress(o.Progress)
	if o.Matrix != "" {
		share = max(share, 0.2) // A matrix is far larger than a picture.
	}
	return whole.Part(0, share), whole.Part(share, 1)
}
