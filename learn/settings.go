package learn

import (
	"errors"
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/num/conv"
	"github.com/patchdict/patchdict/internal/warning"
	"github.com/patchdict/patchdict/learn/sphere"
)

const (
	// DefaultAtoms is the number of atoms that Overcomplete learns unless it is told.
	DefaultAtoms = 256
	// MaxAtoms is the most atoms that Overcomplete learns. It holds the inner
	// products of all their pairs.
	MaxAtoms = 4096
	// DefaultKeep is the number of atoms a block that Overcomplete learns for
	// unless it is told.
	DefaultKeep = dict.DefaultKeep
)

// Settings control [Fit]. The zero value works. A field that does not apply to
// the chosen method must be left zero.
type Settings struct {
	// Method is the way to find the basis. The default is Sphere.
	Method Method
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
	// has its own. For Overcomplete, 0 means 500 up to 512 atoms; with more the steps are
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
	// Keep is the number of atoms a block that Overcomplete learns for. 0 means
	// DefaultKeep. It is cut down to the number of atoms, and of samples in a block.
	Keep int
	// Init, if not nil, is the dictionary from which Overcomplete or Joint starts.
	// Its atoms must be as long as the blocks. Overcomplete adds to them if Atoms
	// asks for more. Joint takes them to the new whitening and makes them
	// orthogonal, so it needs as many independent atoms as it learns.
	Init *dict.Dictionary
}

// Method is a way to find the basis.
type Method int

// The methods.
const (
	// Sphere solves for one atom from many starts, prunes the solutions, and
	// solves again in the complement of those kept. With the default Solver it
	// finds the less sparse two thirds of the basis at once, as Joint does.
	Sphere Method = iota
	// Deflate finds one atom at a time, each orthogonal to those before.
	Deflate
	// Joint minimises the ℓ1 norm of all atoms at once, over the orthogonal group.
	Joint
	// Orthonormal finds an orthonormal basis of the pixels, without whitening,
	// for approximation by few terms. The blocks must be square patches.
	Orthonormal
	// Overcomplete finds any number of atoms, usually more than a block has
	// samples, of which a pursuit needs only a few for each block. They are no
	// basis, so the dictionary has no whitening and no filters.
	Overcomplete
	// ICA finds the basis whose coefficients are the most independent, be they sparser
	// than noise or flatter. It removes the offsets of signals that are no patches.
	ICA
	// Convolutional finds atoms that may stand at any pixel. It needs whole pictures, so
	// patchdict.Learn takes it, and [Fit] does not.
	Convolutional
)

func (m Method) String() string {
	return [...]string{"sphere", "deflate", "joint", "orthonormal", "overcomplete", "ica", "convolutional"}[m]
}

// solvesOnSphere reports whether the method finds its atoms one by one, by a solver.
func (m Method) solvesOnSphere() bool { return m == Sphere || m == Deflate }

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

// Validate reports a setting that is out of range or foreign to the method.
func (s Settings) Validate() error {
	solves := s.Method.solvesOnSphere()
	switch {
	case s.Method < Sphere || s.Method > Convolutional || s.Prune < PruneSpan || s.Prune > PrunePaper:
		return fmt.Errorf("learn: there is no method %d with pruning %d", int(s.Method), int(s.Prune))
	case s.Starts < 0 || s.Iterations < 0:
		return fmt.Errorf("learn: starts %d and iterations %d must not be negative", s.Starts, s.Iterations)
	case s.Center && s.Method == Overcomplete:
		return errors.New("learn: method overcomplete sees for itself whether to remove the means")
	case s.Atoms > MaxAtoms && s.Method == Overcomplete:
		return fmt.Errorf("learn: %d atoms are more than the limit of %d", s.Atoms, MaxAtoms)
	case s.KeepOffsets && s.Method == ICA:
		return errors.New("learn: method ica always removes the offsets")
	case s.Keep < 0:
		return fmt.Errorf("learn: keep %d must not be negative", s.Keep)
	case s.Keep > 0 && s.Method != Overcomplete:
		return fmt.Errorf("learn: method %v does not learn for a number of atoms a block", s.Method)
	case s.Init.Kind() == dict.KindConvolutional:
		return fmt.Errorf("learn: %w", conv.ErrNoBlocks)
	case s.Init != nil && s.Method != Overcomplete && s.Method != Joint:
		return fmt.Errorf("learn: method %v cannot start from a dictionary; joint and overcomplete can", s.Method)
	case s.Atoms < 0 || s.Atoms == 1 && s.Center:
		return fmt.Errorf("learn: with %s there is none to learn", warning.Count(s.Atoms, "atom"))
	case s.Atoms > 0 && s.Method == Orthonormal:
		return errors.New("learn: method orthonormal always learns a complete basis")
	case s.Pool != nil && s.Prune == PrunePaper:
		return errors.New("learn: refinement would undo the paper's pruning")
	case s.Prune != PruneSpan && s.Method != Sphere:
		return fmt.Errorf("learn: method %v does not prune", s.Method)
	case !solves && (s.Solver != nil || s.Starts != 0):
		return fmt.Errorf("learn: method %v takes no solver and no starts", s.Method)
	case solves && s.Iterations != 0:
		return errors.New("learn: with this method, iterations are a parameter of the solver")
	case s.Solver != nil:
		return s.Solver.Validate()
	}
	return nil
}
