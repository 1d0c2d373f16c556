package job

import "github.com/patchdict/patchdict/learn/sphere"

// SolverName names a solver on the sphere.
type SolverName string

// The solvers.
const (
	Momentum    SolverName = "momentum"
	Subgradient SolverName = "subgradient"
	BFGS        SolverName = "bfgs"
	LogCosh     SolverName = "logcosh"
)

// Solvers lists the solvers, the default first.
var Solvers = []SolverName{Momentum, Subgradient, BFGS, LogCosh}

// Solving is the part of a job that the recovery experiment shares. A number
// that is 0 leaves the choice to the method or the solver.
type Solving struct {
	Solver     SolverName
	Starts     int
	Iterations int
	// Mu is the smoothing of LogCosh.
	Mu float64
	// Seed decides all random choices.
	Seed uint64
}

// DefaultSeed is the seed of every command where none is given.
const DefaultSeed = 1

// DefaultSolving returns the solving of the default job.
func DefaultSolving() Solving { return Solving{Solver: Momentum, Seed: DefaultSeed} }

// Validate reports a setting that was stated but is foreign to the solver.
func (s Solving) Validate(stated Stated) error {
	if s.Solver == LogCosh {
		return nil
	}
	return stated.Refuse(Solver, string(s.Solver), Mu)
}

// NewSolver returns the solver that s describes.
func (s Solving) NewSolver() sphere.Solver {
	switch s.Solver {
	case Subgradient:
		return sphere.Subgradient{Iterations: s.Iterations}
	case BFGS:
		return sphere.BFGS{Evaluations: s.Iterations}
	case LogCosh:
		return sphere.LogCosh{Mu: s.Mu, Iterations: s.Iterations}
	}
	return sphere.Momentum{Iterations: s.Iterations}
}
