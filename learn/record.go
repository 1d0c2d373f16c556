package learn

import (
	"reflect"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/learn/sphere"
)

// Record returns what a dictionary learned with s stores of them. The fields
// that say how images were cut are left zero. For Overcomplete, [Fit] stores the
// Atoms and Keep that it used in place of those that were asked for.
func (s Settings) Record() dict.Settings {
	record := dict.Settings{
		Method:     s.Method.String(),
		Starts:     s.Starts,
		Iterations: s.Iterations,
		Seed:       s.Seed,
		Center:     s.Center,
		Atoms:      s.Atoms,
		Refined:    s.Pool != nil && s.Method != Overcomplete,
		Keep:       s.Keep,
		Init:       s.Init != nil,
	}
	if s.Method == Sphere {
		record.Prune = s.Prune.String()
	}
	if s.Method.solvesOnSphere() {
		recordSolver(&record, s.Solver)
	}
	return record
}

func recordSolver(record *dict.Settings, solver sphere.Solver) {
	if solver == nil {
		solver = sphere.Momentum{}
	}
	// A pointer to a solver is a solver too.
	switch solver := reflect.Indirect(reflect.ValueOf(solver)).Interface().(type) {
	case sphere.Momentum:
		record.Solver, record.Iterations = "momentum", solver.Iterations
	case sphere.Subgradient:
		record.Solver, record.Iterations = "subgradient", solver.Iterations
	case sphere.BFGS:
		record.Solver, record.Iterations = "bfgs", solver.Evaluations
	case sphere.LogCosh:
		record.Solver, record.Iterations = "logcosh", solver.Iterations
		record.Mu = solver.Mu
	}
}
