package main

import (
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/patchdict/patchdict/cmd/patchdict/internal/job"
	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/learn"
	"github.com/patchdict/patchdict/patches"
)

// addJobFlags gives cmd all the flags of a job. It returns the default job, which
// the flags will have changed and validated by the time that cmd runs.
func addJobFlags(cmd *cobra.Command) *job.Job {
	j := new(job.Default())
	flags := cmd.Flags()
	flags.SortFlags = false
	choiceFlag(cmd, &j.Method, "method", "how the basis is found", job.Methods...)
	intFlag(flags, &j.Atoms, "atoms", 1, dict.MaxLen,
		"fewer atoms than a block has samples, in its strongest directions")
	flags.BoolVar(&j.Refine, "refine", j.Refine, "refine the basis on blocks at every shift")
	choiceFlag(cmd, &j.Prune, "prune", "how atoms are chosen among the solutions", learn.PruneSpan, learn.PrunePaper)
	addSolvingFlags(cmd, &j.Solving)
	addShapeFlags(flags, &j.Grid.Shape)
	addPlacementFlags(flags, &j.Cutting)
	intFlag(flags, &j.MaxPatches, "max-patches", 1, large, "learn from a sample if there are more blocks")
	flags.BoolVar(&j.Center, "center", j.Center, "remove each block's mean")
	cmd.PreRunE = func(*cobra.Command, []string) error { return j.Validate(statedIn(flags)) }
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
