package main

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/patchdict/patchdict"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/folder"
	"github.com/patchdict/patchdict/internal/format/imagefile"
	"github.com/patchdict/patchdict/internal/format/matrix"
	"github.com/patchdict/patchdict/jobs"
	"github.com/patchdict/patchdict/learn"
	"github.com/patchdict/patchdict/learn/sphere"
	"github.com/patchdict/patchdict/photo"
)

// defaultPatch is the side of a block where nothing else is said.
const defaultPatch = 8

// methods lists those of learn, the default first.
var methods = []learn.Method{learn.Sphere, learn.Deflate, learn.Joint, learn.Orthonormal, learn.Overcomplete, learn.ICA,
	learn.Convolutional}

// optionFlags are the flags that stand for [patchdict.Options]. One that is not given
// leaves its option zero, so the defaults and the rules are the library's.
type optionFlags struct {
	patchdict.Options
	flags   *pflag.FlagSet
	solving solvingFlags
	reading imagefile.Options
	refine  bool
}

// addOptionFlags gives cmd the flags of a job on images.
func addOptionFlags(cmd *cobra.Command, methods ...learn.Method) *optionFlags {
	flags := cmd.Flags()
	f := &optionFlags{flags: flags}
	choiceFlag(cmd, &f.Method, "method", "how the basis is found", methods...)
	intFlag(flags, &f.Atoms, "atoms", 1, learn.MaxAtoms,
		"the number of atoms (default: as many as a block has samples)")
	addShapeFlags(flags, &f.Patch, &f.Color)
	addPlacementFlags(flags, &f.Size, &f.Stride, &f.Offset)
	intFlag(flags, &f.MaxPatches, "max-patches", 1, large, "learn from a sample if there are more blocks")
	flags.BoolVar(&f.Center, "center", false, "remove each block's mean")
	flags.BoolVar(&f.KeepOutliers, "keep-outliers", false, "mend no hot pixel, and shrink no outlying signal")
	addReadingFlags(cmd, &f.reading)
	addRegionFlag(flags, &f.Region)
	flags.BoolVar(&f.refine, "refine", true, "end on the blocks at every shift; --refine=false leaves that out")
	choiceFlag(cmd, &f.Prune, "prune", "how atoms are chosen among the solutions", learn.PruneSpan, learn.PrunePaper)
	f.solving.register(cmd)
	cmd.Flag("size").DefValue = strconv.Itoa(photo.DefaultSize)
	cmd.Flag("max-patches").DefValue = strconv.Itoa(photo.DefaultMaxPatches)
	return f
}

// options returns what the parsed flags say. A flag that is given at its default
// becomes an option that is stated, where the library can tell those apart.
func (f *optionFlags) options() (patchdict.Options, error) {
	o, given := jobs.WithReading(f.Options, f.reading), f.flags.Changed
	o.Starts, o.Seed, o.SkipRefinement = f.solving.starts, &f.solving.seed, !f.refine
	if given("solver") || given("method") && o.Method == learn.Sphere {
		o.Solver = f.solving.solver()
	} else {
		o.Iterations = f.solving.iterations
	}
	if given("size") && o.Size == 0 {
		o.Size = -1
	}
	switch refines := f.refine && given("refine"); {
	case refines && o.Matrix != "":
		return o, errors.New("--refine does not apply to --matrix, whose signals have no other shifts")
	case refines && o.Method == learn.Convolutional:
		return o, errors.New("--refine does not apply to --method convolutional")
	case refines && o.Prune == learn.PrunePaper:
		return o, errors.New("--refine does not apply to --prune paper")
	}
	return o, f.solving.check()
}

// solvingFlags choose a solver on the sphere. A number that is 0 leaves the choice to it.
type solvingFlags struct {
	name               string
	starts, iterations int
	mu                 float64
	seed               uint64
}

func (s *solvingFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	choiceFlag(cmd, &s.name, "solver", "the solver on the sphere", "momentum", "subgradient", "bfgs", "logcosh")
	intFlag(flags, &s.starts, "starts", 1, 1_000_000,
		"random starts (default round(5·n·ln n), up to 1331 for momentum if refined; for deflate, 32 an atom)")
	intFlag(flags, &s.iterations, "iterations", 1, large, "steps of a solve (default: the solver's or method's own)")
	floatFlag(flags, &s.mu, "mu", 1e-6, 100, "logcosh's smoothing (default 0.05)")
	addSeedFlag(flags, &s.seed)
}

func (s *solvingFlags) check() error {
	if s.mu != 0 && s.name != "logcosh" {
		return fmt.Errorf("--mu does not apply to --solver %s", s.name)
	}
	return nil
}

func (s *solvingFlags) solver() sphere.Solver {
	switch s.name {
	case "subgradient":
		return sphere.Subgradient{Iterations: s.iterations}
	case "bfgs":
		return sphere.BFGS{Evaluations: s.iterations}
	case "logcosh":
		return sphere.LogCosh{Mu: s.mu, Iterations: s.iterations}
	}
	return sphere.Momentum{Iterations: s.iterations}
}

func addRegionFlag(flags *pflag.FlagSet, region *photo.Source) {
	flags.Var(sourceValue{region}, "region", "an image that is white where to look, or a folder with one for each input")
}

// sourceValue is the value of a flag that names an input.
type sourceValue struct{ to *photo.Source }

func (v sourceValue) Set(name string) error {
	if name == "" {
		return errors.New("it must name a file or a folder")
	}
	*v.to = photo.File(name)
	return nil
}

func (v sourceValue) String() string { return v.to.Name() }
func (v sourceValue) Type() string   { return "file" }

func addSeedFlag(flags *pflag.FlagSet, seed *uint64) {
	flags.Uint64Var(seed, "seed", 1, "the seed of all random choices")
}

func addShapeFlags(flags *pflag.FlagSet, side *int, color *bool) {
	intFlag(flags, side, "patch", 2, 32, "the side of a block, in pixels")
	flags.Lookup("patch").DefValue = strconv.Itoa(defaultPatch)
	flags.BoolVar(color, "color", false, "use RGB blocks instead of grey")
}

func addSizeFlag(flags *pflag.FlagSet, size *int) {
	intFlag(flags, size, "size", 0, large, "scale a larger shorter side down to this; 0 keeps every pixel")
}

func addPlacementFlags(flags *pflag.FlagSet, size, stride, offset *int) {
	addSizeFlag(flags, size)
	intFlag(flags, stride, "stride", 1, large, "pixels from one block to the next (default: the patch)")
	intFlag(flags, offset, "offset", 0, large, "pixels before the first block, across and down")
}

// addConvolutionFlags adds the flags that say how convolutional atoms code.
func addConvolutionFlags(flags *pflag.FlagSet, lambda *float64, highpass *bool) {
	floatFlag(flags, lambda, "lambda", 1e-30, 1e30, "the lasso's weight for convolutional atoms, with pixels on 0..1")
	flags.BoolVar(highpass, "highpass", true, "convolutional atoms code an image's detail; with false, its pixels")
}

// addMatrixFlag adds a flag whose default says that the inputs are images.
func addMatrixFlag(cmd *cobra.Command, o *matrix.Orientation) {
	optionalChoiceFlag(cmd, o, "matrix", "the inputs are data matrices, whose signals are their",
		matrix.Rows, matrix.Columns)
}

// addExtentFlags adds the flags that say which files a folder gets.
func addExtentFlags(flags *pflag.FlagSet, e *folder.Extent) {
	flags.BoolVar(&e.Report, "report", true, "write the page and the pictures; --report=false writes the figures alone")
	flags.Var((*vectorKinds)(&e.Vectors), "figures", figuresUsage)
}

func checkExtent(e folder.Extent) error {
	if !e.Report && len(e.Vectors) > 0 {
		return errors.New("--figures does not apply to --report=false")
	}
	return nil
}
