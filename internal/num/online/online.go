// Package online learns unit atoms D that minimise the mean, over signals y, of the lasso's cost
//
//	min ½‖y − Dx‖² + λ‖x‖₁,
//
// a batch at a time. It follows Mairal, Bach, Ponce and Sapiro, "Online Learning for Matrix Factorization and Sparse
// Coding", but remembers of past batches only how firmly they hold each atom in place. So a step costs in proportion
// to the size of its codes, and the state is one number for each atom.
package online

import (
	"cmp"
	"math"
	"math/rand/v2"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/num/lasso"
	"github.com/patchdict/patchdict/internal/sys/parallel"
)

// Problem says what is minimised. The signals have a length near 1, so that float32 holds their squares.
type Problem struct {
	Lambda float64
	// PositiveCodes and PositiveAtoms keep every entry of those at 0 or above.
	PositiveCodes, PositiveAtoms bool
}

// Learner is the state of the learning.
type Learner struct {
	Problem
	// Atoms has one unit atom a row.
	Atoms kernel.Matrix[float32]
	// Firmness holds a running sum of the squares of each atom's coefficients.
	Firmness []float64
	// Seen counts the signals that have been learned from.
	Seen int
	// Shaped says that the atoms had their shapes when they were given, so that a rare one is not replaced.
	Shaped bool

	rng      *rand.Rand
	prepared *lasso.Dictionary
	coders   [codingJobs]*lasso.Coder
	// residuals has what their codes leave of the signals that were last coded, one a row.
	residuals kernel.Matrix[float32]
	// pulls is the memory of updateByProducts.
	pulls kernel.Matrix[float32]
	// errors, costs and codes have an entry for each of those signals: the square of its residual, its cost
	// and its terms. users holds the same terms by their atom.
	errors, costs []float64
	codes, users  [][]term
}

// codingJobs is the number of parts into which a batch is shared out.
const codingJobs = 8

// term is one coefficient of a batch.
type term struct {
	signal, atom int32
	value        float32
}

// NewLearner starts from the given atoms, one a row, and keeps them without a copy. A row that is zero
// starts from one of the signals.
func NewLearner(problem Problem, atoms, signals kernel.Matrix[float32], rng *rand.Rand) *Learner {
	l := &Learner{Problem: problem, Atoms: atoms, Firmness: make([]float64, atoms.Rows), rng: rng,
		users: make([][]term, atoms.Rows)}
	l.start(signals)
	l.prepared = lasso.NewDictionary(atoms)
	for job := range l.coders {
		l.coders[job] = l.prepared.NewCoder(l.Lambda, l.PositiveCodes)
	}
	return l
}

// batchSize returns the number of signals that a step usually takes.
func (l *Learner) batchSize() int { return max(256, l.Atoms.Rows) }

// cost codes the signals, one a row, with the given atoms and weight. It returns their mean cost,
// and the number of their terms.
func (l *Learner) cost(signals, atoms kernel.Matrix[float32], lambda float64) (mean float64, terms int) {
	const tolerance = 1e-3 // The cost is then off by about its square.
	l.prepared.Move(atoms)
	if l.residuals.Rows < signals.Rows {
		l.residuals = kernel.New[float32](signals.Dims())
		l.codes = make([][]term, signals.Rows)
		l.errors, l.costs = make([]float64, signals.Rows), make([]float64, signals.Rows)
	}
	parallel.Each(codingJobs, func(job int) {
		first, end := job*signals.Rows/codingJobs, (job+1)*signals.Rows/codingJobs
		l.coders[job].SetLambda(lambda)
		l.coders[job].EachSingle(signals.RowRange(first, end-first), tolerance, func(i int, used []int, values []float64) {
			i += first
			code, residual, size := l.codes[i][:0], l.residuals.Row(i), 0.0
			copy(residual, signals.Row(i))
			for k, atom := range used {
				code = append(code, term{signal: int32(i), atom: int32(atom), value: float32(values[k])})
				kernel.AddScaled(residual, -float32(values[k]), atoms.Row(atom))
				size += math.Abs(values[k])
			}
			l.codes[i], l.errors[i] = code, float64(kernel.Dot(residual, residual))
			l.costs[i] = l.errors[i]/2 + lambda*size
		})
	})
	for i, code := range l.codes[:signals.Rows] {
		mean, terms = mean+l.costs[i]/float64(signals.Rows), terms+len(code)
	}
	return mean, terms
}

// clarity holds the mean square of a term against that of a residual, in the count signals that were last coded.
// It is near 1 where the codes leave little, and near 0 where they leave much, which makes the atoms' moves noisy.
func (l *Learner) clarity(count, terms int) float64 {
	var held, left float64
	for i, code := range l.codes[:count] {
		for _, t := range code {
			held += float64(t.value*t.value) / float64(terms)
		}
		left += l.errors[i] / float64(count)
	}
	return held / cmp.Or(held+left, 1)
}

// step learns from the batch that was last coded, in that many terms. The more terms an atom has in a batch, the less
// noise its move has, and the longer it may go on forgetting the past. haste scales that time.
func (l *Learner) step(batch kernel.Matrix[float32], terms int, haste float64) {
	l.Seen += batch.Rows
	forgotten := haste * float64(l.batchSize()) * float64(terms) / float64(l.Atoms.Rows) / float64(l.Seen)
	if !math.IsInf(haste, 1) { // A few signals must not outweigh all that came before.
		// The least number of signals that are remembered is small at first, when the atoms have far to go.
		remembered := min(l.batchSize(), 2*l.Atoms.Rows+l.Seen/50)
		forgotten = min(forgotten, float64(batch.Rows)/float64(remembered))
	}
	if terms > 0 {
		l.update(l.codes[:batch.Rows], terms, 1-min(forgotten, 1))
	}
	l.replaceWhenDue(batch)
}

// project makes x the nearest atom that the problem allows. It reports false if there is none.
func (p Problem) project(x []float32) bool {
	for i := 0; p.PositiveAtoms && i < len(x); i++ {
		x[i] = max(x[i], 0)
	}
	square := float64(kernel.Dot(x, x))
	if !(square > 1e-30 && square < math.MaxFloat32) {
		return false
	}
	kernel.Scale(x, float32(1/math.Sqrt(square)))
	return true
}
