package learn

import (
	"errors"
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/learn/sphere"
)

const (
	// DefaultAtoms is the number of atoms that Overcomplete learns unless it is told.
	DefaultAtoms = 256
	// MaxAtoms is the most atoms that Overcomplete learns. It holds the inner
	// products of all their pairs.
	MaxAtoms = 4096
)

// Settings control [Fit]. The zero value works. A field that does not apply to
// the chosen method must be left zero.
type Settings struct {
	// Method is the way to find the basis. The default is Sphere.
	Method BlockMethod
	// Solver serves Sphere and Deflate. Nil means sphere.Momentum{}.
	Solver sphere.Solver
	// Prune is Sphere's way to choose atoms. The default is PruneSpan.
	Prune Pruning
	// Starts is the number of solves in Sphere's first round, or for each atom of Deflate.
	// For Sphere, 0 means sphere.DefaultStarts of the rank, but at most 1331 with a Pool
	// and the default Solver. For Deflate, 0 means 32.
	Starts int
	// Iterations is the number of steps. For Joint, 0 means 140, or a rough start where there is
	// a Pool and more than 256 atoms are learned. For Orthonormal, 0 means 300. A Solver
	// has its own. For Overcomplete, 0 means 380 up to 512 atoms; with more the steps are
	// larger, and fall to 100. ICA stops once it has converged, and 0 means at most 500 a stage.
	Iterations int
	// Center removes each block's mean first. The flat atom, which carries the
	// mean, then completes the basis as its last column. It does not apply to
	// Overcomplete, which sees from the blocks whether they need a flat atom.
	Center bool
	// Seed decides all random choices. The command's default is 1.
	Seed uint64
	// Progress, if not nil, is told the fraction done, by one goroutine at a time.
	Progress func(done float64)
	// Observe, if not nil, is shown the atoms some tens of times as they form, by one
	// goroutine at a time. The fit waits for it, and its result does not depend on it.
	Observe func(Step)
	// Form says whether the blocks are patches, and the dictionary stores it.
	Form dict.Form
	// Atoms, if it is below the blocks' rank, keeps the basis to their strongest
	// principal directions. The flat atom of Center counts as one. 0 means as many
	// atoms as the rank. It does not apply to Orthonormal.
	//
	// For Overcomplete it is any number up to MaxAtoms. There 0 means as many as
	// Init has, or without Init, DefaultAtoms.
	Atoms int
	// Pool, if not nil, holds many more blocks, one a column, such as those of the
	// same photo at every shift. A last stage then refines all atoms together on
	// them, which makes the basis orthogonal, and sparser on blocks that it has
	// not seen. The whitening stays that of Y. It does not apply to PrunePaper.
	//
	// For Overcomplete it is simply more blocks to draw from. ICA whitens the pool and ends on all of it.
	Pool mat.Matrix
	// KeepOffsets leaves the means of signals that are no patches where they are, so that
	// the dictionary has no Means. It does not apply to ICA.
	KeepOffsets bool
	// KeepUnits has a basis of few Atoms span the strongest directions of the signals as they are. Otherwise
	// channels that differ so much in size that their units must differ are first brought to one size.
	KeepUnits bool
	// KeepOutliers leaves every block its length. Otherwise, if one is so long that it would
	// rule the result, all are limited to 3 times the 99th percentile of their distances from the median.
	KeepOutliers bool
	// Keep is the number of atoms a block that Overcomplete learns for. 0 means
	// dict.DefaultKeep, but at most half the atoms and half the samples of a block. It is cut down to all of them.
	Keep int
	// Lambda, if it is positive, has Overcomplete learn by the lasso with that weight, and not for a pursuit. It then
	// removes no offsets, and stops when the cost has settled, or after Iterations steps if those are given.
	Lambda float64
	// Positive says what the lasso keeps at 0 or above.
	Positive dict.Positive
	// Stream has the lasso learn from each block once, as the next batch of a stream that Init has the memory of.
	// Without Init it is the first batch.
	Stream bool
	// Init, if not nil, is the dictionary from which Overcomplete or Joint starts.
	// Its atoms must be as long as the blocks. Overcomplete adds to them if Atoms
	// asks for more. Joint takes them to the new whitening and makes them
	// orthogonal, so it needs as many independent atoms as it learns.
	Init *dict.Dictionary
}

// Pruning is a way to choose atoms among the solutions.
type Pruning int

// The prunings.
const (
	// PruneSpan takes the solutions sparsest first, and keeps one when its part
	// outside the span of those kept is at least 0.95 long.
	PruneSpan Pruning = iota
	// PrunePaper drops duplicates, then the most correlated solutions one by one.
	// On photos the basis comes out nearly singular.
	PrunePaper
)

func (p Pruning) String() string { return [...]string{"span", "paper"}[p] }

// Validate reports a setting that is out of range or foreign to the method. It calls a setting by the command's flag.
func (s Settings) Validate() error {
	if s.Method < Sphere || s.Method > ICA || s.Prune < PruneSpan || s.Prune > PrunePaper {
		return fmt.Errorf("there is no method %d with pruning %d", int(s.Method), int(s.Prune))
	}
	switch flag := s.foreignFlag(); {
	case flag != "":
		return fmt.Errorf("%s does not apply to --method %v", flag, s.Method)
	case min(s.Starts, s.Iterations, s.Keep, s.Atoms) < 0:
		return errors.New("--starts, --iterations, --keep and --atoms must not be negative")
	case s.Atoms > MaxAtoms && s.Method == Overcomplete:
		return fmt.Errorf("%d atoms are more than the limit of %d", s.Atoms, MaxAtoms)
	case s.Lambda != 0 && !(1e-30 <= s.Lambda && s.Lambda <= 1e30):
		return fmt.Errorf("--lambda %v is not from 1e-30 to 1e30", s.Lambda)
	case s.Lambda != 0 && s.Keep != 0:
		return errors.New("--keep learns for a pursuit, so it does not go with --lambda")
	case s.Lambda == 0 && (s.Positive != "" || s.Stream):
		return errors.New("--positive and --stream learn by the lasso, and so need --lambda")
	case s.Stream && s.Iterations != 0:
		return errors.New("--iterations does not apply to --stream, which takes each signal once")
	case s.Positive.Validate() != nil:
		return s.Positive.Validate()
	case s.Atoms == 1 && s.Center:
		return errors.New("--atoms 1 with --center leaves only the flat atom")
	case s.Init.Kind() == dict.KindConvolutional:
		return dict.ErrNoBlocks
	case s.Pool != nil && s.Prune == PrunePaper:
		return errors.New("refinement would undo the paper's pruning")
	case s.Method.solvesOnSphere() && s.Iterations != 0:
		return errors.New("with this method, iterations are a parameter of the solver")
	case s.Solver != nil:
		return s.Solver.Validate()
	}
	return nil
}

// foreignFlag names the first setting that is made though the method has no use for it, or returns "".
func (s Settings) foreignFlag() string {
	switch m := s.Method; {
	case s.Keep != 0 && m != Overcomplete:
		return "--keep"
	case s.Lambda != 0 && m != Overcomplete:
		return "--lambda"
	case s.Init != nil && m != Overcomplete && m != Joint:
		return "--init"
	case s.Prune != PruneSpan && m != Sphere:
		return "--prune"
	case s.Solver != nil && !m.solvesOnSphere():
		return "--solver"
	case s.Starts != 0 && !m.solvesOnSphere():
		return "--starts"
	case s.Atoms != 0 && m == Orthonormal:
		return "--atoms"
	case s.Center && m == Overcomplete:
		return "--center"
	case s.KeepOffsets && m == ICA:
		return "--keep-offsets"
	}
	return ""
}
