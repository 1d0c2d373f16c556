package main

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/gather"
	"github.com/patchdict/patchdict/internal/result"
	"github.com/patchdict/patchdict/learn"
	"github.com/patchdict/patchdict/learn/sphere"
	"github.com/patchdict/patchdict/patches"
)

type solverName string

const (
	momentum    solverName = "momentum"
	subgradient solverName = "subgradient"
	bfgs        solverName = "bfgs"
	logcosh     solverName = "logcosh"
)

// solverFlags are those that learn, compare and recover share.
type solverFlags struct {
	name               solverName
	starts, iterations int
	mu                 float64
	seed               uint64
}

func (s *solverFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	choiceFlag(cmd, &s.name, "solver", "the solver on the sphere", momentum, subgradient, bfgs, logcosh)
	intFlag(flags, &s.starts, "starts", 1, 1_000_000, "random starts (default round(5·n·ln n); for deflate, 32 an atom)")
	intFlag(flags, &s.iterations, "iterations", 1, large, "steps of a solve (default: the solver's or method's own)")
	floatFlag(flags, &s.mu, "mu", 1e-6, 100, "logcosh's smoothing (default 0.05)")
	flags.Uint64Var(&s.seed, "seed", 1, "of all random choices")
}

// solver returns what the flags describe.
func (s *solverFlags) solver(flags *pflag.FlagSet) (sphere.Solver, error) {
	if s.name == logcosh {
		return sphere.LogCosh{Mu: s.mu, Iterations: s.iterations}, nil
	}
	return map[solverName]sphere.Solver{
		momentum:    sphere.Momentum{Iterations: s.iterations},
		subgradient: sphere.Subgradient{Iterations: s.iterations},
		bfgs:        sphere.BFGS{Evaluations: s.iterations},
	}[s.name], refuse(flags, "--solver "+string(s.name), "mu")
}

// jobFlags describe how a dictionary is learned from images.
type jobFlags struct {
	solverFlags
	cut    gather.Settings
	method learn.Method
	prune  learn.Pruning
	center bool
}

func defaultJobFlags() *jobFlags {
	return &jobFlags{cut: gather.Settings{Grid: patches.Grid{Shape: patches.Shape{Side: 8}}, Size: 512, MaxPatches: 16384}}
}

// addJobFlags gives cmd all the flags of a job, and returns the job that they
// will describe once cmd runs.
func addJobFlags(cmd *cobra.Command) *result.Job {
	j, job, flags := defaultJobFlags(), new(result.Job), cmd.Flags()
	flags.SortFlags = false
	choiceFlag(cmd, &j.method, "method", "how the basis is found", learn.Sphere, learn.Deflate, learn.Joint, learn.Orthonormal)
	choiceFlag(cmd, &j.prune, "prune", "how atoms are chosen among the solutions", learn.PruneSpan, learn.PrunePaper)
	j.solverFlags.register(cmd)
	shapeFlags(flags, &j.cut.Grid.Shape)
	placementFlags(flags, &j.cut)
	intFlag(flags, &j.cut.MaxPatches, "max-patches", 1, large, "learn from a sample if there are more blocks")
	flags.BoolVar(&j.center, "center", false, "remove each block's mean")
	cmd.PreRunE = func(*cobra.Command, []string) (err error) {
		*job, err = j.job(flags)
		return err
	}
	return job
}

func shapeFlags(flags *pflag.FlagSet, shape *patches.Shape) {
	intFlag(flags, &shape.Side, "patch", 2, 32, "the side of a block, in pixels")
	flags.BoolVar(&shape.Color, "color", false, "use RGB blocks instead of grey")
}

func placementFlags(flags *pflag.FlagSet, cut *gather.Settings) {
	intFlag(flags, &cut.Size, "size", 0, large, "scale a larger shorter side down to this; 0 keeps every pixel")
	intFlag(flags, &cut.Grid.Stride, "stride", 1, large, "pixels from one block to the next (default: the patch)")
	intFlag(flags, &cut.Grid.Offset, "offset", 0, large, "pixels before the first block, across and down")
}

// job checks the flags against each other.
func (j *jobFlags) job(flags *pflag.FlagSet) (job result.Job, err error) {
	cut := j.cut
	cut.Seed, cut.Grid.Stride = j.seed, cmp.Or(cut.Grid.Stride, cut.Grid.Side)
	switch n := cut.Grid.Len(); {
	case n > dict.MaxLen:
		return job, fmt.Errorf("--patch %d with --color makes blocks of %d samples, and the limit is %d", cut.Grid.Side, n, dict.MaxLen)
	case cut.MaxPatches < n:
		return job, fmt.Errorf("--max-patches %d is fewer than the %d samples of a block", cut.MaxPatches, n)
	case cut.Size != 0 && cut.Size < cut.Grid.Side+cut.Grid.Offset:
		return job, fmt.Errorf("--size %d leaves no room for --patch %d at --offset %d", cut.Size, cut.Grid.Side, cut.Grid.Offset)
	}
	job = result.Job{
		Cut: cut,
		Fit: learn.Settings{Method: j.method, Prune: j.prune, Starts: j.starts, Center: j.center, Seed: j.seed},
		Record: dict.Settings{Method: j.method.String(), Starts: j.starts, Iterations: j.iterations, Mu: j.mu, Seed: j.seed,
			Center: j.center, Size: cut.Size, Offset: cut.Grid.Offset, MaxPatches: cut.MaxPatches},
	}
	method := "--method " + j.method.String()
	if j.method == learn.Sphere {
		job.Record.Prune = j.prune.String()
	} else if err := refuse(flags, method, "prune"); err != nil {
		return job, err
	}
	if j.method == learn.Joint || j.method == learn.Orthonormal {
		job.Fit.Iterations = j.iterations
		return job, refuse(flags, method, "solver", "starts", "mu")
	}
	job.Record.Solver = string(j.name)
	job.Fit.Solver, err = j.solver(flags)
	return job, err
}
