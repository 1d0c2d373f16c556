// Package job describes how a dictionary is learned from pictures or data, and runs that
// description. It is the one place for the defaults, the rules that settings
// must keep, and the record that a dictionary stores. It parses no flags,
// though its errors name each setting as the flag that users know it by.
package job

import (
	"cmp"

	"github.com/patchdict/patchdict/cmd/patchdict/internal/input"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/matrix"
	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/imagefile"
	"github.com/patchdict/patchdict/learn"
	"github.com/patchdict/patchdict/patches"
	"github.com/patchdict/patchdict/photo"
)

// Job is everything about a run but its inputs. Begin with [Default].
type Job struct {
	Method learn.Method
	Prune  learn.Pruning
	Solving
	Cutting
	// MaxPatches is the most blocks that are learned from.
	MaxPatches int
	// Center removes each block's mean.
	Center bool
	// Atoms is the number of atoms. 0 means the method's default.
	Atoms int
	// Refine asks for the last stage, on blocks at every shift, wherever it applies.
	Refine bool
	// Reading says which frames are read, and which values are black and white.
	Reading imagefile.Options
	// Keep is the number of atoms a block for which Overcomplete learns. 0 means its default.
	Keep int
	// Init names the dictionary to go on from. [Job.StartFrom] must be given it.
	Init string
	// Matrix, unless it is empty, says that the inputs are data matrices.
	Matrix matrix.Orientation
	// Stated tells which of the settings the user gave.
	Stated Stated
	// Observe, if not nil, is shown the atoms as they form.
	Observe func(learn.Step)
	// Uploads, if not nil, holds the pictures, and no file is opened for them.
	Uploads input.Uploads

	// start is the dictionary that Init names.
	start *dict.Dictionary
	// patchesFromStart says that Grid has the shape of its atoms.
	patchesFromStart bool
}

// Cutting says how a picture is cut into blocks.
type Cutting struct {
	Grid patches.Grid
	// Size is the length to which a longer shorter side is scaled down. 0 keeps
	// every pixel.
	Size int
}

// DefaultShape is that of a block where nothing else is said.
var DefaultShape = patches.Shape{Side: 8}

// Default returns the job of a plain "patchdict learn".
func Default() Job {
	return Job{
		Method:     learn.Sphere,
		Prune:      learn.PruneSpan,
		Solving:    DefaultSolving(),
		Cutting:    Cutting{Grid: patches.Grid{Shape: DefaultShape}, Size: photo.DefaultSize},
		MaxPatches: photo.DefaultMaxPatches,
		Refine:     true,
	}
}

// Methods lists the methods, the default first.
var Methods = []learn.Method{learn.Sphere, learn.Deflate, learn.Joint, learn.Orthonormal, learn.Overcomplete}

// onPatches reports whether the blocks are patches. The signals of a data matrix
// are only if something says so.
func (j Job) onPatches() bool {
	return j.Matrix == "" || j.Stated.Any(Patch, Color) || j.patchesFromStart
}

// refines reports whether the job ends with refinement. The paper's pruning is
// there to show the paper's basis, which refinement would undo.
func (j Job) refines() bool { return j.Refine && j.Prune != learn.PrunePaper && j.Matrix == "" }

func (j Job) drawSettings() photo.Settings {
	const everyPixel = -1
	settings := photo.Settings{
		Frames:     photo.Frames(j.Reading.Frames),
		Grid:       j.Grid,
		Size:       cmp.Or(j.Size, everyPixel),
		MaxPatches: j.MaxPatches,
		Seed:       j.Seed,
		SkipPool:   !j.refines(),
	}
	if r := j.Reading.Range; r != nil {
		settings.Black, settings.White = r.Black, r.White
	}
	return settings
}

func (j Job) fitSettings() learn.Settings {
	settings := learn.Settings{
		Method: j.Method,
		Prune:  j.Prune,
		Starts: j.Starts,
		Center: j.Center,
		Seed:   j.Seed,
		Atoms:  j.Atoms,
		Keep:   j.Keep,
		Init:   j.start,
		Form:   dict.SignalForm(),
	}
	if j.onPatches() {
		settings.Form = dict.PatchForm(j.Grid.Shape)
	}
	if j.Method == learn.Sphere || j.Method == learn.Deflate {
		settings.Solver = j.NewSolver()
	} else {
		settings.Iterations = j.Iterations
	}
	return settings
}

// Record returns what the job's dictionary stores of it.
func (j Job) Record() dict.Settings {
	record := j.fitSettings().Record()
	record.Refined = j.refines()
	j.recordCutting(&record)
	return record
}

func (j Job) recordCutting(record *dict.Settings) {
	record.MaxPatches = j.MaxPatches
	if j.Matrix == "" {
		record.Size = j.Size
		record.Stride = cmp.Or(j.Grid.Stride, j.Grid.Side)
		record.Offset = j.Grid.Offset
	}
}
