package main

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/patchdict/patchdict/cmd/patchdict/internal/compare"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/input"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/job"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/matrix"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/result"
	"github.com/patchdict/patchdict/learn"
	"github.com/patchdict/patchdict/patches"
)

// addJobFlags gives cmd the flags of a job on images. It returns the default job,
// which the flags will have changed by the time that cmd runs.
func addJobFlags(cmd *cobra.Command, methods ...learn.Method) *job.Job {
	j := new(job.Default())
	flags := cmd.Flags()
	flags.SortFlags = false
	choiceFlag(cmd, &j.Method, "method", "how the basis is found", methods...)
	intFlag(flags, &j.Atoms, "atoms", 1, learn.MaxAtoms,
		"the number of atoms (default: as many as a block has samples)")
	flags.BoolVar(&j.Refine, "refine", j.Refine, "refine the basis on blocks at every shift")
	choiceFlag(cmd, &j.Prune, "prune", "how atoms are chosen among the solutions", learn.PruneSpan, learn.PrunePaper)
	addSolvingFlags(cmd, &j.Solving)
	addShapeFlags(flags, &j.Grid.Shape)
	addPlacementFlags(flags, &j.Cutting)
	intFlag(flags, &j.MaxPatches, "max-patches", 1, large, "learn from a sample if there are more blocks")
	flags.BoolVar(&j.Center, "center", j.Center, "remove each block's mean")
	addReadingFlags(cmd, &j.Reading)
	j.Stated = statedIn(flags)
	return j
}

// statedIn tells a job which of its settings were given as flags.
func statedIn(flags *pflag.FlagSet) job.Stated {
	return func(setting job.Setting) bool { return flags.Changed(string(setting)) }
}

func addSolvingFlags(cmd *cobra.Command, s *job.Solving) {
	flags := cmd.Flags()
	choiceFlag(cmd, &s.Solver, "solver", "the solver on the sphere", job.Solvers...)
	intFlag(flags, &s.Starts, "starts", 1, 1_000_000,
		"random starts (default round(5·n·ln n); for deflate, 32 an atom)")
	intFlag(flags, &s.Iterations, "iterations", 1, large, "steps of a solve (default: the solver's or method's own)")
	floatFlag(flags, &s.Mu, "mu", 1e-6, 100, "logcosh's smoothing (default 0.05)")
	addSeedFlag(flags, &s.Seed)
}

func addSeedFlag(flags *pflag.FlagSet, seed *uint64) {
	flags.Uint64Var(seed, "seed", job.DefaultSeed, "the seed of all random choices")
}

func addShapeFlags(flags *pflag.FlagSet, shape *patches.Shape) {
	intFlag(flags, &shape.Side, "patch", 2, 32, "the side of a block, in pixels")
	flags.BoolVar(&shape.Color, "color", shape.Color, "use RGB blocks instead of grey")
}

func addPlacementFlags(flags *pflag.FlagSet, c *job.Cutting) {
	intFlag(flags, &c.Size, "size", 0, large, "scale a larger shorter side down to this; 0 keeps every pixel")
	intFlag(flags, &c.Grid.Stride, "stride", 1, large, "pixels from one block to the next (default: the patch)")
	intFlag(flags, &c.Grid.Offset, "offset", 0, large, "pixels before the first block, across and down")
}

// addMatrixFlag adds a flag whose default says that the inputs are images.
func addMatrixFlag(cmd *cobra.Command, o *matrix.Orientation) {
	choiceFlag(cmd, o, "matrix", "the inputs are data matrices, whose signals are their", matrix.Rows, matrix.Columns)
	*o = ""
	cmd.Flag("matrix").DefValue = ""
}

// expandInputs replaces each folder among inputs by its images, unless they are matrices.
func expandInputs(inputs []string, o matrix.Orientation) ([]string, error) {
	if i := slices.IndexFunc(inputs, result.InFolder); i >= 0 {
		return nil, fmt.Errorf("%s: the folder is a result, and its pictures are not photos", inputs[i])
	}
	if o != "" {
		return inputs, nil
	}
	names, err := input.Expand(inputs)
	// The pictures of a comparison that was written among the photos are no photos.
	for _, dir := range inputs {
		if input.IsFolder(dir) {
			written := compare.Folder.Written(dir)
			names = slices.DeleteFunc(names, func(name string) bool {
				return filepath.Dir(name) == filepath.Clean(dir) && slices.Contains(written, filepath.Base(name))
			})
		}
	}
	if err == nil && len(names) == 0 {
		err = fmt.Errorf("%s: the folder holds a comparison, and no photos", inputs[0])
	}
	return names, err
}

// filesOf returns the files that hold the named inputs.
func filesOf(names []string) []string {
	files := make([]string, len(names))
	for i, name := range names {
		files[i] = matrix.Path(name)
	}
	return files
}
