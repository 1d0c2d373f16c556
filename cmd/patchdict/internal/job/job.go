// Package job describes how a dictionary is learned from pictures, and runs that
// description. It is the one place for the defaults, the rules that settings
// must keep, and the record that a dictionary stores. It parses no flags,
// though its errors name each setting as the flag that users know it by.
package job

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/patchdict/patchdict/dict"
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
	// Atoms is the number of atoms. 0 means as many as a block has samples.
	Atoms int
	// Refine asks for the last stage, on blocks at every shift, wherever it applies.
	Refine bool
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
var Methods = []learn.Method{learn.Sphere, learn.Deflate, learn.Joint, learn.Orthonormal}

// Setting names a field of a job as the user knows it.
type Setting string

// The settings that messages name.
const (
	Method     Setting = "method"
	Prune      Setting = "prune"
	Solver     Setting = "solver"
	Starts     Setting = "starts"
	Mu         Setting = "mu"
	Patch      Setting = "patch"
	Color      Setting = "color"
	Center     Setting = "center"
	Size       Setting = "size"
	MaxPatches Setting = "max-patches"
	Atoms      Setting = "atoms"
	Refine     Setting = "refine"
)

// Stated reports whether the user gave a setting, even at its default value.
type Stated func(Setting) bool

// refuse fails if one of the settings was stated, though a choice rules it out.
func (stated Stated) refuse(choice Setting, value fmt.Stringer, settings ...Setting) error {
	for _, setting := range settings {
		if stated != nil && stated(setting) {
			return fmt.Errorf("--%s does not apply to --%s %v", setting, choice, value)
		}
	}
	return nil
}

// Validate reports settings that contradict each other, or that were stated but
// take no part in the job. stated may be nil.
func (j Job) Validate(stated Stated) error {
	n, side := j.Grid.Len(), j.Grid.Side
	switch {
	case n > dict.MaxLen:
		return fmt.Errorf("--patch %d with --color makes blocks of %d samples, and the limit is %d", side, n,
			dict.MaxLen)
	case j.MaxPatches < n:
		return fmt.Errorf("--max-patches %d is fewer than the %d samples of a block", j.MaxPatches, n)
	case j.Size != 0 && j.Size < side+j.Grid.Offset:
		return fmt.Errorf("--size %d leaves no room for --patch %d at --offset %d", j.Size, side, j.Grid.Offset)
	case j.Atoms > n:
		return fmt.Errorf("--atoms %d is more than the %d samples of a block", j.Atoms, n)
	case j.Atoms == 1 && j.Center:
		return errors.New("--atoms 1 with --center leaves only the flat atom")
	}
	var err error
	switch j.Method {
	case learn.Sphere:
		err = j.Solving.Validate(stated)
		if j.Refine && !j.refines() {
			err = cmp.Or(err, stated.refuse(Prune, j.Prune, Refine))
		}
	case learn.Deflate:
		err = cmp.Or(stated.refuse(Method, j.Method, Prune), j.Solving.Validate(stated))
	case learn.Joint:
		err = stated.refuse(Method, j.Method, Prune, Solver, Starts, Mu)
	case learn.Orthonormal:
		err = stated.refuse(Method, j.Method, Prune, Solver, Starts, Mu, Atoms)
	}
	return cmp.Or(err, j.fitSettings().Validate())
}

// refines reports whether the job ends with refinement. The paper's pruning is
// there to show the paper's basis, which refinement would undo.
func (j Job) refines() bool { return j.Refine && j.Prune != learn.PrunePaper }

func (j Job) drawSettings() photo.Settings {
	const everyPixel = -1
	return photo.Settings{
		Grid:       j.Grid,
		Size:       cmp.Or(j.Size, everyPixel),
		MaxPatches: j.MaxPatches,
		Seed:       j.Seed,
		SkipPool:   !j.refines(),
	}
}

func (j Job) fitSettings() learn.Settings {
	settings := learn.Settings{
		Method: j.Method,
		Prune:  j.Prune,
		Starts: j.Starts,
		Center: j.Center,
		Seed:   j.Seed,
		Form:   dict.PatchForm(j.Grid.Shape),
	}
	if j.Atoms != j.Grid.Len() { // All atoms make the same job whether or not they are asked for.
		settings.Atoms = j.Atoms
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
	record.Size = j.Size
	record.Stride = cmp.Or(j.Grid.Stride, j.Grid.Side)
	record.Offset = j.Grid.Offset
	record.MaxPatches = j.MaxPatches
	record.Refined = j.refines()
	return record
}
