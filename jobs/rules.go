package jobs

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/usage"
	"github.com/patchdict/patchdict/jobs/stored"
	"github.com/patchdict/patchdict/learn"
	"github.com/patchdict/patchdict/photo"
)

// Settle returns the plan for learning from blocks, with the choices made that follow from others. It
// refuses options that contradict each other or take no part in the job. What depends on the length
// of a matrix's signals is left to [Plan.SettledFor].
func Settle(options Options) (Plan, error) {
	o := Plan{options}
	foreign := o.Refuse("any --method but convolutional", HighpassFlag)
	if err := cmp.Or(o.CheckInputs(), foreign); err != nil {
		return o, usage.Error{Cause: err}
	}
	if _, ofBlocks := o.Method.(learn.BlockMethod); o.Method != nil && !ofBlocks {
		return o, usage.Errorf("--method %v does not learn from blocks", o.Method)
	}
	if o.Lambda != 0 && !o.States(MethodFlag) {
		o.Method = learn.Overcomplete
	}
	if o.Init != nil {
		return o.startedFromInit()
	}
	if !o.OnPatches() {
		return o, nil
	}
	o, err := o.SettledFor(o.Shape().Len())
	if err != nil {
		return o, usage.Error{Cause: err}
	}
	return o, nil
}

// SettleReading is [Settle] for a job that takes only the options that say how pictures are read and cut.
func SettleReading(o Options) (Plan, error) {
	return Settle(Options{Patch: o.Patch, Color: o.Color, Size: o.Size, Frames: o.Frames, Channels: o.Channels,
		Black: o.Black, White: o.White, KeepOutliers: o.KeepOutliers, Region: o.Region, Seed: o.Seed,
		SkipRefinement: true})
}

// CheckInputs reports options that cannot say how the inputs are read.
func (o Plan) CheckInputs() error {
	switch {
	case o.Patch < 0 || o.Patch > dict.MaxLen:
		return fmt.Errorf("--patch %d is no side of a block", o.Patch)
	case o.Center && o.KeepMeans:
		return errors.New("--center contradicts --center=false")
	case o.Color && o.Channels == photo.SeparateChannels:
		return o.Refuse("--channels separate", ColorFlag)
	case o.Matrix == "" && (o.KeepOffsets || o.Stream || o.AtomsOnly):
		return errors.New("--keep-offsets, --stream and --atoms-only apply only to a --matrix")
	case (o.Stream || o.AtomsOnly) && o.States(MaxPatchesFlag):
		return errors.New("--max-patches does not apply to --stream or --atoms-only, which learn from every signal")
	case o.Matrix == "" && o.Table().IsStated():
		return errors.New("--use-columns and --header apply only to a --matrix")
	case o.Matrix == "":
		return nil
	case o.Matrix != Rows && o.Matrix != Columns:
		return fmt.Errorf("--matrix is %q, and must be rows or columns", o.Matrix)
	}
	return o.Refuse("--matrix "+string(o.Matrix), SizeFlag, StrideFlag, OffsetFlag, FramesFlag, ChannelsFlag,
		RangeFlag, RegionFlag)
}

// Flag is the command's name for a field of Options.
type Flag string

// The flags that rules speak of.
const (
	AtomsFlag      Flag = "atoms"
	CenterFlag     Flag = "center"
	ChannelsFlag   Flag = "channels"
	ColorFlag      Flag = "color"
	FramesFlag     Flag = "frames"
	HighpassFlag   Flag = "highpass"
	InitFlag       Flag = "init"
	IterationsFlag Flag = "iterations"
	KeepFlag       Flag = "keep"
	LambdaFlag     Flag = "lambda"
	MaxPatchesFlag Flag = "max-patches"
	MethodFlag     Flag = "method"
	OffsetFlag     Flag = "offset"
	PatchFlag      Flag = "patch"
	PositiveFlag   Flag = "positive"
	PruneFlag      Flag = "prune"
	RangeFlag      Flag = "range"
	RegionFlag     Flag = "region"
	SizeFlag       Flag = "size"
	SolverFlag     Flag = "solver"
	StartsFlag     Flag = "starts"
	StrideFlag     Flag = "stride"
)

// States reports whether the caller has made that choice.
func (o Plan) States(choice Flag) bool {
	return map[Flag]bool{
		AtomsFlag:      o.Atoms != 0,
		CenterFlag:     o.Center,
		ChannelsFlag:   o.Channels != photo.AutoChannels,
		ColorFlag:      o.Color,
		FramesFlag:     o.Frames != photo.UsualFrames,
		HighpassFlag:   o.SkipHighpass,
		InitFlag:       o.Init != nil,
		IterationsFlag: o.Iterations != 0,
		KeepFlag:       o.Keep != 0,
		LambdaFlag:     o.Lambda != 0,
		MaxPatchesFlag: o.MaxPatches != 0,
		MethodFlag:     o.Method != nil && o.Method != learn.Sphere || o.Solver != nil,
		OffsetFlag:     o.Offset != 0,
		PatchFlag:      o.Patch != 0,
		PositiveFlag:   o.Positive != "",
		PruneFlag:      o.Prune != learn.PruneSpan,
		RangeFlag:      o.Black != 0 || o.White != 0,
		RegionFlag:     !o.Region.IsZero(),
		SizeFlag:       o.Size != 0,
		SolverFlag:     o.Solver != nil,
		StartsFlag:     o.Starts != 0,
		StrideFlag:     o.Stride != 0,
	}[choice]
}

// Refuse fails if one of the options is stated, though the given choice rules it out.
func (o Plan) Refuse(choice string, options ...Flag) error {
	if i := slices.IndexFunc(options, o.States); i >= 0 {
		return fmt.Errorf("--%s does not apply to %s", options[i], choice)
	}
	return nil
}

// SettledFor is [Settle] once it is known that a block has n samples.
func (o Plan) SettledFor(n int) (Plan, error) {
	if o.Atoms > n && !o.States(MethodFlag) {
		o.Method = learn.Overcomplete
	}
	if err := cmp.Or(o.checkSizes(n), o.Fitting().Validate(), o.checkLasso()); err != nil {
		return o, err
	}
	if o.Atoms == n && o.Method != learn.Overcomplete {
		o.Atoms = 0 // All atoms make the same job whether or not they are asked for.
	}
	return o, nil
}

// checkLasso reports a choice that would change nothing in learning by the lasso.
func (o Plan) checkLasso() error {
	switch {
	case o.Lambda == 0:
	case o.KeepOffsets:
		return errors.New("--keep-offsets does not apply to the lasso, which removes no offsets")
	case o.KeepMeans:
		return errors.New("--center does not apply to the lasso")
	case o.SkipRefinement:
		return errors.New("--refine does not apply to the lasso")
	case o.Stream && o.AtomsOnly:
		return errors.New("--atoms-only does not apply to --stream, which holds nothing out either")
	}
	return nil
}

// checkSizes reports a number that does not fit blocks of n samples.
func (o Plan) checkSizes(n int) error {
	overcomplete, side := o.Method == learn.Overcomplete, o.Shape().Side
	switch {
	case o.OnPatches() && n > dict.MaxLen:
		return stored.TooLong(o.Shape())
	case o.MostPatches() < n && (o.OnPatches() || o.States(MaxPatchesFlag)):
		return fmt.Errorf("--max-patches %d is fewer than the %d samples of a block", o.MostPatches(), n)
	case o.Matrix == "" && o.SizeLimit() != 0 && o.SizeLimit() < side+o.Offset:
		return fmt.Errorf("--size %d leaves no room for --patch %d at --offset %d", o.SizeLimit(), side, o.Offset)
	case o.Atoms > n && !overcomplete:
		return fmt.Errorf("--atoms %d is more than the %d samples of a block, which takes --method overcomplete",
			o.Atoms, n)
	case overcomplete && o.Keep > max(min(n, cmp.Or(o.Atoms, n))-1, 1):
		return fmt.Errorf("--keep %d must be fewer than the atoms and than their %d samples, "+
			"or any atoms would do as well; give a smaller --keep", o.Keep, n)
	case o.Method == learn.Orthonormal && !o.OnPatches():
		return errors.New("--method orthonormal starts from the DCT, so --patch must say that the signals are patches")
	}
	return nil
}

// startedFromInit is [Settle] that takes from o.Init the choices that were left open.
func (o Plan) startedFromInit() (Plan, error) {
	if err := CheckForBlocks(o.Init); err != nil {
		return o, err
	}
	d := o.Init.Dictionary
	n := d.Samples()
	shape, arePatches := d.Shape()
	if arePatches && !o.States(PatchFlag) && !o.States(ColorFlag) {
		o.Patch, o.Color = shape.Side, shape.Color
	}
	if !o.States(MethodFlag) {
		o.Method = learn.Joint
		if d.Kind() != dict.KindBasis || max(d.Len(), o.Atoms) > n {
			o.Method = learn.Overcomplete
		}
	}
	switch o.Method {
	case learn.Overcomplete:
		if o.Keep == 0 && o.Lambda == 0 {
			o.Keep, o.Lambda = d.Coding.Keep, d.Coding.Lambda
		}
		if o.Lambda != 0 {
			o.Positive = cmp.Or(o.Positive, d.Coding.Positive)
		}
	case learn.Joint:
		o.Atoms = cmp.Or(o.Atoms, min(d.Len(), n))
		o.Center = o.Center || d.Centered && !o.KeepMeans
	}

	switch {
	case !o.OnPatches():
		return o, nil
	case !arePatches:
		return o, fmt.Errorf("%s: its atoms are no patches, so the order of their samples is unknown", o.Init.Name)
	case o.Shape().Len() != n:
		return o, fmt.Errorf("%s: its atoms have %d samples, and the blocks %d", o.Init.Name, n, o.Shape().Len())
	}
	return o.SettledFor(n)
}
