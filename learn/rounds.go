package learn

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/kernel"
	"github.com/patchdict/patchdict/internal/parallel"
	"github.com/patchdict/patchdict/learn/sphere"
	"github.com/patchdict/patchdict/prune"
)

const (
	novelty       = 0.95 // the least part of an atom that lies outside the span of those before
	independent   = 1e-5 // the same, for the paper's pruning: just enough to invert the basis
	sameMinimum   = 0.99 // |cos|
	startsPerGap  = 2    // in a later round, for each atom that is missing
	deflateStarts = 32
)

// rounds finds atoms, one a row, by solving and pruning in turn. Each round
// works in the orthogonal complement of the atoms kept before it.
func (f *fit) rounds(ctx context.Context, blocks kernel.Matrix[float32]) (*mat.Dense, error) {
	r := blocks.Cols
	atoms, span := mat.NewDense(r, r, nil), prune.NewSpan(r)
	offer := func(q []float64, novelty float64) {
		if found := r - span.Missing(); span.Offer(q, novelty) {
			atoms.SetRow(found, q)
		}
	}
	projected := make([]float32, len(blocks.Data))
	f.Stops = map[sphere.Stop]int{}
	for round := uint64(0); span.Missing() > 0; round++ {
		rest, inside := span.Complement(), blocks
		if missing := span.Missing(); missing < r {
			inside = kernel.Matrix[float32]{Data: projected, Rows: blocks.Rows, Cols: missing, RowStep: missing, ColStep: 1}
			kernel.Mul(inside, blocks, kernel.Single(rest.T()))
		}
		starts, progress := f.planRound(span.Missing(), r)
		solutions, err := sphere.Solve(ctx, inside.Transposed(), sphere.Settings{
			Solver: f.Solver, Starts: starts, Seed: f.Seed + round<<40, Progress: progress,
		})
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
			offer(atom(rest.T(), summary.Minima[0].Q), novelty)
		case f.Prune == PrunePaper && round == 0:
			f.prunePaper(summary.Minima, span, offer)
		default:
			for _, minimum := range summary.Minima {
				offer(atom(rest.T(), minimum.Q), novelty)
			}
		}
	}
	parallel.Progress(f.Progress).Report(1)
	return atoms, nil
}

// planRound returns the starts of the round that begins with atoms missing out
// of r, and its share of the progress.
func (f *fit) planRound(missing, r int) (starts int, progress parallel.Progress) {
	left := func(missing int) float64 { return float64(missing*missing) / float64(r*r) }
	progress = f.Progress
	switch {
	case f.Method == Deflate:
		return cmp.Or(f.Starts, deflateStarts), progress.Part(1-left(missing), 1-left(missing-1))
	case missing == r:
		return f.Starts, progress.Part(0, 0.8)
	}
	// Lanes that would idle may as well carry starts.
	return kernel.Groups(startsPerGap*missing) * kernel.Lanes, progress.Part(1-0.2*left(missing), 1-0.2*left(missing-1))
}

func (f *fit) prunePaper(minima []Minimum, span *prune.Span, offer func(q []float64, novelty float64)) {
	r := span.Missing()
	candidates := make([][]float64, len(minima))
	for i, minimum := range minima {
		candidates[i] = minimum.Q
	}
	for _, i := range prune.Decorrelate(candidates, r) {
		offer(candidates[i], independent)
	}
	if missing := span.Missing(); missing > 0 {
		f.warn(fmt.Sprintf("only %d distinct minima gave %d independent atoms, fewer than %d; the other %d were solved for in their orthogonal complement",
			len(minima), r-missing, r, missing))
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
		if last := len(points) - 1; last >= 0 && &points[last].Q[0] == &s.Q[0] { // merged
			points[last].Starts++
			continue
		}
		points, candidates = append(points, Minimum{s.Q, s.Objective, 1}), append(candidates, s.Q)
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
