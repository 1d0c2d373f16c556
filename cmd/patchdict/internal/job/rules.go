package job

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/learn"
)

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
	Stride     Setting = "stride"
	Offset     Setting = "offset"
	MaxPatches Setting = "max-patches"
	Atoms      Setting = "atoms"
	Keep       Setting = "keep"
	Refine     Setting = "refine"
	Init       Setting = "init"
	Matrix     Setting = "matrix"
	Frames     Setting = "frames"
	Range      Setting = "range"
)

// Stated reports whether the user gave a setting, even at its default value. If
// it is nil, none was given.
type Stated func(Setting) bool

// Any reports whether one of the settings was given.
func (stated Stated) Any(settings ...Setting) bool {
	return stated != nil && slices.ContainsFunc(settings, stated)
}

// Refuse fails if one of the settings was given, though a choice rules it out.
func (stated Stated) Refuse(choice Setting, value string, settings ...Setting) error {
	for _, setting := range settings {
		if stated.Any(setting) {
			return fmt.Errorf("--%s does not apply to --%s %s", setting, choice, value)
		}
	}
	return nil
}

// foreign lists, for each method, the settings that take no part in it.
var foreign = map[learn.Method][]Setting{
	learn.Sphere:       {Keep, Init},
	learn.Deflate:      {Keep, Init, Prune},
	learn.Joint:        {Keep, Prune, Solver, Starts, Mu},
	learn.Orthonormal:  {Keep, Init, Prune, Solver, Starts, Mu, Atoms},
	learn.Overcomplete: {Prune, Solver, Starts, Mu, Center},
}

// Settle makes the choices that follow from others, and reports settings that
// contradict each other or take no part in the job. What depends on the length
// of a matrix's signals is left to [Job.Run], and what depends on the dictionary to
// start from to [Job.StartFrom].
func (j *Job) Settle() error {
	if j.Matrix != "" {
		if err := j.Stated.Refuse(Matrix, string(j.Matrix), Size, Stride, Offset, Frames, Range); err != nil {
			return err
		}
		if j.Refine && j.Stated.Any(Refine) {
			return errors.New("--refine does not apply to --matrix, whose signals have no other shifts")
		}
	}
	if j.Init != "" && j.start == nil || !j.onPatches() {
		return nil
	}
	return j.settleFor(j.Grid.Len())
}

// settleFor is Settle once it is known that a block has n samples.
func (j *Job) settleFor(n int) error {
	if j.Atoms > n && !j.Stated.Any(Method) {
		j.Method = learn.Overcomplete
	}
	overcomplete, side := j.Method == learn.Overcomplete, j.Grid.Side
	switch {
	case j.onPatches() && n > dict.MaxLen:
		return fmt.Errorf("--patch %d with --color makes blocks of %d samples, and the limit is %d", side, n,
			dict.MaxLen)
	case j.MaxPatches < n:
		return fmt.Errorf("--max-patches %d is fewer than the %d samples of a block", j.MaxPatches, n)
	case j.Matrix == "" && j.Size != 0 && j.Size < side+j.Grid.Offset:
		return fmt.Errorf("--size %d leaves no room for --patch %d at --offset %d", j.Size, side, j.Grid.Offset)
	case j.Atoms > n && !overcomplete:
		return fmt.Errorf("--atoms %d is more than the %d samples of a block, which takes --method overcomplete",
			j.Atoms, n)
	case j.Atoms == 1 && j.Center:
		return errors.New("--atoms 1 with --center leaves only the flat atom")
	case overcomplete && j.Keep > min(n, cmp.Or(j.Atoms, n)):
		return fmt.Errorf("--keep %d is more than the atoms, or the %d samples of a block", j.Keep, n)
	case j.Method == learn.Orthonormal && !j.onPatches():
		return errors.New("--method orthonormal starts from the DCT, so --patch must say that the signals are patches")
	case j.Prune == learn.PrunePaper && j.Method == learn.Sphere && j.Refine && j.Stated.Any(Refine):
		return j.Stated.Refuse(Prune, j.Prune.String(), Refine)
	}
	if j.Atoms == n && !overcomplete {
		j.Atoms = 0 // All atoms make the same job whether or not they are asked for.
	}
	return cmp.Or(
		j.Stated.Refuse(Method, j.Method.String(), foreign[j.Method]...),
		j.Solving.Validate(j.Stated),
		j.fitSettings().Validate())
}

// StartFrom makes the job go on from d, and takes from d the settings that the
// user left open.
func (j *Job) StartFrom(d *dict.Dictionary) error {
	n, atoms := d.Atoms.Dims()
	j.start = d
	if shape, ok := d.Shape(); ok && !j.Stated.Any(Patch, Color) {
		j.Grid.Shape = shape
		j.patchesFromStart = true
	}
	if !j.Stated.Any(Method) {
		j.Method = learn.Joint
		if d.Basis == nil || max(atoms, j.Atoms) > n {
			j.Method = learn.Overcomplete
		}
	}
	if j.Method == learn.Overcomplete {
		j.Keep = cmp.Or(j.Keep, d.Settings.Keep)
	}
	if j.Method == learn.Joint {
		j.Atoms = cmp.Or(j.Atoms, min(atoms, n))
		j.Center = j.Center || d.Settings.Center && !j.Stated.Any(Center)
	}
	if _, arePatches := d.Shape(); j.onPatches() && !arePatches {
		return fmt.Errorf("%s: its atoms are no patches, so the order of their samples is unknown", j.Init)
	}
	if j.onPatches() && j.Grid.Len() != n {
		return fmt.Errorf("%s: its atoms have %d samples, and the blocks %d", j.Init, n, j.Grid.Len())
	}
	return j.Settle()
}
