package learn

import (
	"cmp"
	"context"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/sys/parallel"
	"github.com/patchdict/patchdict/internal/warning"
	"github.com/patchdict/patchdict/learn/sphere"
	"github.com/patchdict/patchdict/prune"
)

const (
	// novelty is the least part of an atom that lies outside the span of those before.
	novelty = 0.95
	// invertible is novelty for the paper's pruning: just enough to invert the basis.
	invertible = 1e-5
	// sameMinimum is the |cos| from which two solutions count as one.
	sameMinimum = 0.99
	// fewStarts is the number of starts in a later round, where more find no sparser atoms.
	// It is also Deflate's default for each atom.
	fewStarts = 32
	// roughJointSteps is the number of steps that complete a rough start.
	roughJointSteps = 30
	// usualDimension is that of grey blocks of 8×8.
	usualDimension = 64
	// roundSeedStep keeps the seeds of the rounds apart from those that users give.
	roundSeedStep = 1 << 40
)

// keptAtoms holds the atoms that have been chosen so far.
type keptAtoms struct {
	// rows has one atom a row, and is zero past the last.
	rows *mat.Dense
	span *prune.Span
}

// offer keeps q if at least the given part of it lies outside the span.
func (k keptAtoms) offer(q []float64, least float64) {
	row := len(q) - k.span.Missing()
	if k.span.Offer(q, least) {
		k.rows.SetRow(row, q)
	}
}

// rounds finds atoms, one a row, by solving and pruning in turn. Each round
// works in the orthogonal complement of the atoms kept before it.
func (f *fit) rounds(ctx context.Context, blocks kernel.Matrix[float32]) (*mat.Dense, error) {
	r := blocks.Cols
	kept := keptAtoms{rows: mat.NewDense(r, r, nil), span: prune.NewSpan(r)}
	buffer := make([]float32, len(blocks.Data))
	f.Stops = map[sphere.Stop]int{}
	for round := uint64(0); kept.span.Missing() > 0; round++ {
		missing := kept.span.Missing()
		complement := kept.span.Complement().T()
		projected := blocks
		if missing < r {
			projected.Data = buffer
			projected.Cols, projected.RowStep = missing, missing
			kernel.Mul(projected, blocks, kernel.Single(complement))
		}
		if round > 0 && f.endsJointly(missing, r) {
			return kept.rows, f.completeJointly(ctx, projected, complement, kept)
		}
		starts, progress := f.planRound(missing, r)
		solve := sphere.Settings{Solver: f.Solver, Starts: starts, Seed: f.Seed + round*roundSeedStep,
			Progress: progress}
		if round == 0 {
			solve.Observe = f.watchStarts(r)
		} else if f.Method == Sphere && f.hasUsualSolver() {
			// What the first round leaves is flatter, and needs more steps, longer ones and larger batches.
			solve.Solver = sphere.Momentum{Iterations: 220, Batch: 3 * max(missing, 48), FirstStep: 2, FinalStep: 0.05}
		}
		solutions, err := sphere.Solve(ctx, projected.Transposed(), solve)
		if err != nil {
			return nil, err
		}
		for _, solution := range solutions {
			f.Stops[solution.Stop]++
		}
		summary := summarize(solutions)
		if round == 0 {
			f.FirstRound = summary
		}
		switch {
		case f.Method == Deflate:
			kept.offer(atom(complement, summary.Minima[0].Q), novelty)
		case f.Prune == PrunePaper && round == 0:
			f.prunePaper(summary.Minima, kept)
		default:
			for _, minimum := range summary.Minima {
				kept.offer(atom(complement, minimum.Q), novelty)
			}
		}
		if f.Observe != nil && (f.Method != Deflate || f.watches(missing-1, r)) {
			f.observe(Keeping, kept.rows.T())
		}
	}
	f.solving.Report(1)
	return kept.rows, nil
}

func (f *fit) hasUsualSolver() bool {
	momentum, isMomentum := f.Solver.(sphere.Momentum)
	return f.Solver == nil || isMomentum && momentum == sphere.Momentum{}
}

// isRoughStart reports whether one small round is enough for r atoms. That is so for long blocks
// that are refined afterwards: more rounds would take as long as all the rest, and end less sparse.
func (f *fit) isRoughStart(r int) bool {
	return r > usualDimension && f.Pool != nil && f.Method == Sphere && f.Starts == 0 && f.hasUsualSolver()
}

// endsJointly reports whether the atoms that are missing out of r are better found all at once. Past
// the sparsest third of a basis, each round keeps a few shallow minima and leaves worse ones to the next.
func (f *fit) endsJointly(missing, r int) bool {
	return f.isRoughStart(r) || 3*missing <= 2*r && f.Method == Sphere && f.hasUsualSolver()
}

// completeJointly finds all missing atoms at once. blocks are in the coordinates of their complement.
func (f *fit) completeJointly(ctx context.Context, blocks kernel.Matrix[float32], complement mat.Matrix,
	kept keptAtoms) error {
	steps, polishSteps := jointSteps, jointPolishSteps
	if r, _ := kept.rows.Dims(); f.isRoughStart(r) {
		steps, polishSteps = roughJointSteps, 0
	}
	rest := &fit{Settings: Settings{Seed: f.Seed}}
	solved, err := rest.descend(ctx, blocks, kernel.Identity[float32](blocks.Cols), steps, polishSteps)
	if err != nil {
		return err
	}
	for k := range blocks.Cols {
		kept.offer(atom(complement, solved.RawRowView(k)), novelty)
	}
	if f.Observe != nil {
		f.observe(Keeping, kept.rows.T())
	}
	f.solving.Report(1)
	return nil
}

// planRound returns the starts of the round that begins with atoms missing out
// of r, and its share of the progress.
func (f *fit) planRound(missing, r int) (starts int, progress parallel.Progress) {
	const laterRounds = 0.2 // This is their share of Sphere's time.
	workLeft := func(missing int) float64 { return float64(missing*missing) / float64(r*r) }
	before, after := workLeft(missing), workLeft(missing-1)
	progress = f.solving
	switch {
	case f.Method == Deflate:
		return cmp.Or(f.Starts, fewStarts), progress.Part(1-before, 1-after)
	case missing == r && f.isRoughStart(r):
		return sphere.DefaultStarts(usualDimension), progress.Part(0, 1-laterRounds)
	case missing == r:
		return f.Starts, progress.Part(0, 1-laterRounds)
	}
	return fewStarts, progress.Part(1-laterRounds*before, 1-laterRounds*after)
}

func (f *fit) prunePaper(minima []Minimum, kept keptAtoms) {
	r := kept.span.Missing()
	candidates := make([][]float64, len(minima))
	for i, minimum := range minima {
		candidates[i] = minimum.Q
	}
	for _, i := range prune.Decorrelate(candidates, r) {
		kept.offer(candidates[i], invertible)
	}
	if missing := kept.span.Missing(); missing > 0 {
		f.warn(warning.New(warning.FewMinima,
			"only %d distinct %s gave %s, fewer than %d; the other %d %s solved for in their orthogonal complement",
			len(minima), warning.Form(len(minima), "minimum", "minima"), warning.Count(r-missing, "independent atom"),
			r, missing, warning.Form(missing, "was", "were")))
	}
}

// summarize gathers solutions into distinct minima.
func summarize(solutions []sphere.Solution) *Round {
	round := &Round{Starts: len(solutions)}
	slices.SortStableFunc(solutions, func(a, b sphere.Solution) int { return cmp.Compare(a.Objective, b.Objective) })
	var points []Minimum
	var candidates [][]float64
	for _, s := range solutions {
		round.MeanObjective += s.Objective / float64(len(solutions))
		points = append(points, Minimum{Q: s.Q, Objective: s.Objective, Starts: 1})
		candidates = append(candidates, s.Q)
	}
	for i, leader := range prune.Distinct(candidates, sameMinimum) {
		if leader != i {
			points[leader].Starts += points[i].Starts
			points[i].Starts = 0
		}
	}
	round.Minima = slices.DeleteFunc(points, func(m Minimum) bool { return m.Starts == 0 })
	round.BestObjective = round.Minima[0].Objective
	return round
}
