// Package learn finds a basis in which blocks are sparse.
//
// Given Y, n×m with one block a column, [Fit] whitens it to Ȳ = PY and looks for
// unit vectors q that minimise the mean of |qᵀȳ|. It returns as many as Y has
// rank, as the columns of a basis A: sparsest first, each with its largest
// entry positive. [Settings.Pool] adds a stage that refines them on many more
// blocks.
//
// The method [Overcomplete] instead looks for any number of unit atoms D that
// minimise ‖Y − DX‖, where each column of X has few entries that are not zero. With
// [Settings.Lambda] they minimise ½‖Y − DX‖² + λ‖X‖₁, also over a stream of batches.
//
// Signals of [dict.SignalForm] may have an offset in each channel, which the dictionary keeps as
// its Means, and for a basis each channel may have its own unit. If there are fewer of them than
// channels, or the atoms [AreFew], a basis is learned in their strongest directions, and has no Whitening.
//
// Blocks so long that they would rule the result are shrunk first, unless [Settings.KeepOutliers] is set.
//
// Fit runs on GOMAXPROCS cores, and for one seed gives the same result on any
// number of them.
package learn

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/sys/parallel"
	"github.com/patchdict/patchdict/internal/warning"
	"github.com/patchdict/patchdict/learn/sphere"
)

// Result is what [Fit] learned, and how.
type Result struct {
	Dictionary *dict.Dictionary
	// FirstRound describes the first solves. It is nil but for Sphere and Deflate.
	FirstRound *Round
	// Stops counts the solves of all rounds by why they ended.
	Stops map[sphere.Stop]int
	// Steps counts those of ICA and Overcomplete.
	Steps int
	// Costs holds the lasso's mean cost on some of the blocks, at steps that grow by the root of 2, and at the last.
	Costs []float64
	// Warnings say what was decided for the caller, and what may mislead.
	Warnings []warning.Warning
	// Solved is the basis before refinement: column k is the atom that became
	// column k of the dictionary's. It is nil without Settings.Pool, and for Overcomplete and ICA.
	Solved *mat.Dense
	// Shrunk is Y as it was learned from, if some of its blocks were too long. Otherwise it is nil.
	Shrunk *mat.Dense

	limit *limit
}

// Round describes solves on the same data from many starts.
type Round struct {
	Starts int
	// MeanObjective and BestObjective are those of the solutions, on all blocks.
	MeanObjective, BestObjective float64
	// Minima lists the distinct solutions, sparsest first.
	Minima []Minimum
}

// Minimum stands for the solutions within |cos| ≥ 0.99 of it.
type Minimum struct {
	// Q is a unit vector in the coordinates of the basis.
	Q         []float64
	Objective float64
	// Starts is the number of starts that reached it.
	Starts int
}

// Fit learns a dictionary from the columns of y, which it leaves untouched.
func Fit(ctx context.Context, y mat.Matrix, settings Settings) (*Result, error) {
	if err := settings.Validate(); err != nil {
		return nil, fmt.Errorf("learn: %w", err)
	}
	n, m := kernel.Dims(y)
	if n == 0 || m == 0 {
		return nil, errors.New("learn: there are no blocks")
	}
	if _, ok := settings.Form.Shape(n); !ok && settings.Form != (dict.Form{}) && settings.Form != dict.SignalForm() {
		return nil, fmt.Errorf("learn: blocks of %s do not fit the patch that Form gives", warning.Count(n, "sample"))
	}
	if settings.Atoms > n && settings.Method != Overcomplete {
		return nil, fmt.Errorf("learn: a basis of blocks of %s cannot have %d atoms",
			warning.Count(n, "sample"), settings.Atoms)
	}
	if err := settings.checkInit(n); err != nil {
		return nil, err
	}
	f := &fit{Settings: settings, solving: settings.Progress}
	if f.Pool != nil {
		if rows, cols := kernel.Dims(f.Pool); rows != n || cols == 0 {
			return nil, fmt.Errorf("learn: the pool has %s of %s, and those of Y have %d",
				warning.Count(cols, "block"), warning.Count(rows, "sample"), n)
		}
	}
	_, arePatches := f.Form.Shape(n)
	f.areSignals = f.Method != Orthonormal && (f.Form == dict.SignalForm() || f.Method == ICA && !arePatches)
	f.inSpan = f.areSignals && (f.Pool == nil && m < n || AreFew(f.Atoms, n) && (f.Pool == nil || f.Method == ICA))
	if f.areSignals && n > manyChannels && f.Method != Overcomplete {
		const preparingShare = 0.6 // This is roughly its share of the time.
		f.preparing = f.solving.Part(0, preparingShare)
		f.solving = f.solving.Part(preparingShare, 1)
		f.Progress = f.solving
	}
	if f.Pool != nil && f.Method != Overcomplete {
		const solvingShare = 0.7 // This is roughly its share of the time.
		f.solving = parallel.Progress(f.Progress).Part(0, solvingShare)
		f.refining = parallel.Progress(f.Progress).Part(solvingShare, 1)
	}
	find := f.find
	if f.Lambda > 0 {
		find = f.lasso
		f.KeepOutliers = f.KeepOutliers || f.hasFewCodes(y)
	} else if f.areSignals {
		find = f.signals
	}
	if f.areSignals && f.Method != Overcomplete {
		f.rounding = roundingOf(y)
	}
	y = f.shrink(ctx, y)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	d, err := find(ctx, y)
	if err != nil {
		return nil, err
	}
	d.Settings = f.Record()
	d.Form, d.Centered = f.Form, f.Center
	d.Coding = dict.Coding{Keep: f.Keep, Lambda: f.Lambda, Positive: f.Positive}
	f.Dictionary = d
	if f.Prune == PrunePaper {
		f.warn(warning.New(warning.PaperPruning, "the paper's pruning gave a basis with condition number %.1f; "+
			"the larger that is, the less its coefficients mean", d.Condition()))
	}
	if f.Observe != nil {
		f.Observe(Step{Stage: Finished, Atoms: mat.DenseCopyOf(cmp.Or(d.Basis, d.Atoms))})
	}
	return &f.Result, nil
}

// fit is the state of one call of Fit.
type fit struct {
	Settings
	Result
	// areSignals says that the blocks are no patches, and that their samples are channels.
	areSignals bool
	// areSums says that they are far sparser about zero than about their means, and so need no flat atom.
	areSums bool
	// inSpan says that a basis is learned in the span of their strongest directions.
	inSpan bool
	// rounding holds, for each channel, a spread that may be mere rounding.
	// It is nil for patches, and for Overcomplete.
	rounding []float64
	// preparing, solving and refining are the parts of Progress. The first is nil unless there are many channels.
	preparing, solving, refining parallel.Progress
	// frame takes the solvers' coordinates to those of the basis. It is nil for Overcomplete.
	frame *mat.Dense
}

// columns is the word for what is learned from.
func (f *fit) columns() string {
	if f.areSignals {
		return "signals"
	}
	return "blocks"
}

// find runs the method.
func (f *fit) find(ctx context.Context, y mat.Matrix) (*dict.Dictionary, error) {
	switch f.Method {
	case Orthonormal:
		return f.orthonormal(ctx, y)
	case Overcomplete:
		return f.overcomplete(ctx, y)
	}
	if f.inSpan {
		return f.whitenedInSpan(ctx, y)
	}
	return f.whitened(ctx, y)
}

func (f *fit) warn(w warning.Warning) { f.Warnings = append(f.Warnings, w) }

var errFlatBlocks = errors.New("learn: every block is flat, so nothing is left once the means are removed")
