package patchdict

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/job/motif"
	"github.com/patchdict/patchdict/internal/job/stored"
	"github.com/patchdict/patchdict/internal/usage"
	"github.com/patchdict/patchdict/learn"
	"github.com/patchdict/patchdict/photo"
)

// settled returns o with the choices made that follow from others. It refuses options that
// contradict each other or take no part in the job. What depends on the length of a matrix's
// signals is left to [Options.settledFor].
func (o Options) settled() (Options, error) {
	if err := cmp.Or(learn.Settings{Method: o.Method}.Validate(), o.checkInputs()); err != nil {
		return o, usage.Error{Cause: err}
	}
	if o.Method == learn.Convolutional {
		if err := o.checkConvolutional(); err != nil {
			return o, usage.Error{Cause: err}
		}
		return o, nil
	}
	if err := o.refuse("any --method but convolutional", lambdaOption, highpassOption); err != nil {
		return o, usage.Error{Cause: err}
	}
	if o.Init != nil {
		return o.startedFromInit()
	}
	if !o.onPatches() {
		return o, nil
	}
	o, err := o.settledFor(o.shape().Len())
	if err != nil {
		return o, usage.Error{Cause: err}
	}
	return o, nil
}

// checkInputs reports options that cannot say how the inputs are read.
func (o Options) checkInputs() error {
	switch {
	case o.Patch < 0 || o.Patch > dict.MaxLen:
		return fmt.Errorf("--patch %d is no side of a block", o.Patch)
	case o.Color && o.Channels == photo.SeparateChannels:
		return o.refuse("--channels separate", colorOption)
	case o.Matrix == "" && o.KeepOffsets:
		return errors.New("--keep-offsets applies only to a --matrix")
	case o.Matrix == "":
		return nil
	case o.Matrix != Rows && o.Matrix != Columns:
		return fmt.Errorf("--matrix is %q, and must be rows or columns", o.Matrix)
	}
	return o.refuse("--matrix "+string(o.Matrix), sizeOption, strideOption, offsetOption, framesOption, channelsOption,
		rangeOption)
}

// option is the flag that stands for a field of Options.
type option string

const (
	atomsOption      option = "atoms"
	centerOption     option = "center"
	channelsOption   option = "channels"
	colorOption      option = "color"
	framesOption     option = "frames"
	highpassOption   option = "highpass"
	initOption       option = "init"
	iterationsOption option = "iterations"
	keepOption       option = "keep"
	lambdaOption     option = "lambda"
	maxPatchesOption option = "max-patches"
	methodOption     option = "method"
	offsetOption     option = "offset"
	patchOption      option = "patch"
	pruneOption      option = "prune"
	rangeOption      option = "range"
	sizeOption       option = "size"
	solverOption     option = "solver"
	startsOption     option = "starts"
	strideOption     option = "stride"
)

// states reports whether the caller has made that choice.
func (o Options) states(choice option) bool {
	return map[option]bool{
		atomsOption:      o.Atoms != 0,
		centerOption:     o.Center,
		channelsOption:   o.Channels != photo.AutoChannels,
		colorOption:      o.Color,
		framesOption:     o.Frames != photo.UsualFrames,
		highpassOption:   o.SkipHighpass,
		initOption:       o.Init != nil,
		iterationsOption: o.Iterations != 0,
		keepOption:       o.Keep != 0,
		lambdaOption:     o.Lambda != 0,
		maxPatchesOption: o.MaxPatches != 0,
		methodOption:     o.Method != learn.Sphere || o.Solver != nil,
		offsetOption:     o.Offset != 0,
		patchOption:      o.Patch != 0,
		pruneOption:      o.Prune != learn.PruneSpan,
		rangeOption:      o.Black != 0 || o.White != 0,
		sizeOption:       o.Size != 0,
		solverOption:     o.Solver != nil,
		startsOption:     o.Starts != 0,
		strideOption:     o.Stride != 0,
	}[choice]
}

// refuse fails if one of the options is stated, though the given choice rules it out.
func (o Options) refuse(choice string, options ...option) error {
	if i := slices.IndexFunc(options, o.states); i >= 0 {
		return fmt.Errorf("--%s does not apply to %s", options[i], choice)
	}
	return nil
}

// foreign lists, for each method, the options that take no part in it.
var foreign = map[learn.Method][]option{
	learn.Sphere:       {keepOption, initOption},
	learn.Deflate:      {keepOption, initOption, pruneOption},
	learn.Joint:        {keepOption, pruneOption, solverOption, startsOption},
	learn.ICA:          {keepOption, initOption, pruneOption, solverOption, startsOption},
	learn.Orthonormal:  {keepOption, initOption, pruneOption, solverOption, startsOption, atomsOption},
	learn.Overcomplete: {pruneOption, solverOption, startsOption, centerOption},
}

// settledFor is [Options.settled] once it is known that a block has n samples.
func (o Options) settledFor(n int) (Options, error) {
	if o.Atoms > n && !o.states(methodOption) {
		o.Method = learn.Overcomplete
	}
	if err := cmp.Or(o.checkSizes(n), o.refuse("--method "+o.Method.String(), foreign[o.Method]...)); err != nil {
		return o, err
	}
	if o.Atoms == n && o.Method != learn.Overcomplete {
		o.Atoms = 0 // All atoms make the same job whether or not they are asked for.
	}
	return o, o.fitSettings().Validate()
}

// checkSizes reports a number that does not fit blocks of n samples.
func (o Options) checkSizes(n int) error {
	overcomplete, side := o.Method == learn.Overcomplete, o.shape().Side
	switch {
	case o.onPatches() && n > dict.MaxLen:
		return stored.TooLong(o.shape())
	case o.maxPatches() < n:
		return fmt.Errorf("--max-patches %d is fewer than the %d samples of a block", o.maxPatches(), n)
	case o.Matrix == "" && o.limit() != 0 && o.limit() < side+o.Offset:
		return fmt.Errorf("--size %d leaves no room for --patch %d at --offset %d", o.limit(), side, o.Offset)
	case o.Atoms > n && !overcomplete:
		return fmt.Errorf("--atoms %d is more than the %d samples of a block, which takes --method overcomplete",
			o.Atoms, n)
	case o.Atoms == 1 && o.Center:
		return errors.New("--atoms 1 with --center leaves only the flat atom")
	case overcomplete && o.Keep > min(n, cmp.Or(o.Atoms, n)):
		return fmt.Errorf("--keep %d is more than the atoms, or the %d samples of a block", o.Keep, n)
	case o.Method == learn.Orthonormal && !o.onPatches():
		return errors.New("--method orthonormal starts from the DCT, so --patch must say that the signals are patches")
	}
	return nil
}

// checkConvolutional reports an option that does not fit that method.
func (o Options) checkConvolutional() error {
	switch side := o.shape().Side; {
	case o.Matrix != "":
		return errors.New("--method convolutional learns from images, and not from a --matrix")
	case side < 2 || side > motif.MaxSide:
		return fmt.Errorf("--patch %d is no side of a convolutional atom, which has 2 to %d", side, motif.MaxSide)
	case o.limit() != 0 && o.limit() < side:
		return fmt.Errorf("--size %d leaves no room for --patch %d", o.limit(), side)
	case min(o.Atoms, o.Keep, o.Iterations) < 0 || o.Atoms > learn.MaxAtoms:
		return fmt.Errorf("--atoms, --keep and --iterations must not be negative, nor --atoms above %d", learn.MaxAtoms)
	case o.Lambda != 0 && !(1e-30 <= o.Lambda && o.Lambda <= 1e30):
		return fmt.Errorf("--lambda %v is not from 1e-30 to 1e30", o.Lambda)
	case o.Lambda != 0 && o.Keep != 0:
		return errors.New("--keep chooses λ, so it does not go with --lambda")
	}
	return cmp.Or(motif.CheckKeep(o.Keep, o.shape()), o.refuse("--method convolutional", centerOption, initOption,
		maxPatchesOption, offsetOption, pruneOption, solverOption, startsOption, strideOption))
}

// startedFromInit is [Options.settled] that takes from o.Init the choices that were left open.
func (o Options) startedFromInit() (Options, error) {
	if err := o.Init.checkForBlocks(); err != nil {
		return o, err
	}
	d := o.Init.Dictionary
	n := d.Samples()
	shape, arePatches := d.Shape()
	if arePatches && !o.states(patchOption) && !o.states(colorOption) {
		o.Patch, o.Color = shape.Side, shape.Color
	}
	if !o.states(methodOption) {
		o.Method = learn.Joint
		if d.Kind() != dict.KindBasis || max(d.Len(), o.Atoms) > n {
			o.Method = learn.Overcomplete
		}
	}
	switch o.Method {
	case learn.Overcomplete:
		o.Keep = cmp.Or(o.Keep, d.Settings.Keep)
	case learn.Joint:
		o.Atoms = cmp.Or(o.Atoms, min(d.Len(), n))
		o.Center = o.Center || d.Settings.Center
	}

	switch {
	case !o.onPatches():
		return o, nil
	case !arePatches:
		return o, fmt.Errorf("%s: its atoms are no patches, so the order of their samples is unknown", o.Init.Name)
	case o.shape().Len() != n:
		return o, fmt.Errorf("%s: its atoms have %d samples, and the blocks %d", o.Init.Name, n, o.shape().Len())
	}
	return o.settledFor(n)
}
