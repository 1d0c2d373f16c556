package learn

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/blas/blas32"
	"gonum.org/v1/gonum/floats"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/num/sparse"
	"github.com/patchdict/patchdict/internal/sys/parallel"
)

const (
	// codingJobs is the number of parts into which a batch is shared out.
	codingJobs = 16
	// leastBatch and batchPerAtom give the number of blocks in a step.
	leastBatch, batchPerAtom = 1024, 2
)

// learner is the state of online dictionary learning, after Mairal, Bach, Ponce
// and Sapiro, "Online Learning for Matrix Factorization and Sparse Coding". It
// codes by a pursuit, and of the past batches it remembers only how firmly they
// hold each atom in place, so an update costs in proportion to the codes' size.
type learner struct {
	data *drawable
	rng  *rand.Rand
	// centred says that the blocks, and so the atoms, have no means.
	centred bool
	// atoms has one unit atom a row.
	atoms kernel.Matrix[float32]
	// firmness holds a running sum of the squares of each atom's coefficients.
	firmness []float64
	// use holds the sum of those squares since atoms were last replaced.
	use []float64
	// prepared holds the atoms as the pursuit last saw them.
	prepared *sparse.Dictionary[float32]
	// coders holds a coder for each job, for coderKeep atoms a block.
	coders    [codingJobs]*sparse.Coder[float32]
	coderKeep int
	// batch has the blocks of this step, one a row.
	batch kernel.Matrix[float32]
	// residuals has what their codes leave of them.
	residuals kernel.Matrix[float32]
	// detail holds the square of what its first atom alone leaves of each.
	detail []float64
	// codes holds the terms of each block of the batch.
	codes [][]term
	// users holds the same terms by their atom.
	users [][]term
}

// term is one coefficient of a batch.
type term struct {
	block, atom int32
	value       float32
}

func newLearner(data *drawable, count int, centred bool, rng *rand.Rand) *learner {
	n, size := data.blocks.Cols, max(leastBatch, batchPerAtom*count)
	return &learner{
		data:      data,
		rng:       rng,
		centred:   centred,
		atoms:     kernel.New[float32](count, n),
		firmness:  make([]float64, count),
		use:       make([]float64, count),
		batch:     kernel.New[float32](size, n),
		residuals: kernel.New[float32](size, n),
		detail:    make([]float64, size),
		codes:     make([][]term, size),
		users:     make([][]term, count),
	}
}

// start makes random blocks of all atoms but the first few, which are given.
func (l *learner) start(given int) {
	l.data.draw(l.atoms.RowRange(given, l.atoms.Rows), l.rng)
	l.prepared = sparse.NewDictionary[float32](l.atoms)
}

// code draws a batch and codes it, with at most keep atoms a block. A block gets
// no more once its residual is within tolerance times what one atom typically leaves.
func (l *learner) code(keep int, tolerance float64) {
	tolerance *= math.Sqrt(l.meanDetail())
	l.data.draw(l.batch, l.rng)
	if keep != l.coderKeep {
		l.coderKeep = keep
		for job := range l.coders {
			l.coders[job] = l.prepared.NewCoder(keep)
		}
	}
	parallel.Each(codingJobs, func(job int) {
		first, end := job*l.batch.Rows/codingJobs, (job+1)*l.batch.Rows/codingJobs
		l.coders[job].Each(l.batch.RowRange(first, end-first), tolerance, func(i int, code *sparse.Code[float32]) {
			block := first + i
			terms, residual := l.codes[block][:0], l.residuals.Row(block)
			copy(residual, l.batch.Row(block))
			for k, atom := range code.Atoms {
				terms = append(terms, term{block: int32(block), atom: atom, value: code.Values[k]})
				kernel.AddScaled(residual, -code.Values[k], l.atoms.Row(int(atom)))
			}
			l.codes[block] = terms
			l.detail[block] = max(0, code.Energy-floats.Sum(code.Gains[:min(1, len(code.Gains))]))
		})
	})
	for k := range l.users {
		l.users[k] = l.users[k][:0]
	}
	for _, terms := range l.codes {
		for _, t := range terms {
			l.users[t.atom] = append(l.users[t.atom], t)
			l.use[t.atom] += float64(t.value * t.value)
		}
	}
}

// meanDetail returns the scale of the squared coefficients of all atoms but each
// block's first. It is far below 1 where the blocks share a strong component.
func (l *learner) meanDetail() float64 { return floats.Sum(l.detail) / float64(len(l.detail)) }

// update moves one atom after the other to where it leaves the least residuals
// in the batch, held back by its firmness, of which it keeps half.
func (l *learner) update() {
	const memory = 0.5
	// An atom that is hardly used must not leap on that evidence, or on rounding errors.
	const share, rounding = 0.02, 1e-9
	leastFirmness := share*l.meanDetail() + rounding
	move := make([]float32, l.atoms.Cols)
	for k, users := range l.users {
		l.firmness[k] *= memory
		clear(move)
		for _, t := range users {
			l.firmness[k] += float64(t.value * t.value)
			kernel.AddScaled(move, t.value, l.residuals.Row(int(t.block)))
		}
		rate := float32(1 / (l.firmness[k] + leastFirmness))
		for _, t := range users {
			kernel.AddScaled(l.residuals.Row(int(t.block)), -rate*t.value, move)
		}
		atom := l.atoms.Row(k)
		kernel.AddScaled(atom, rate, move)
		scaleToUnit(atom)
	}
	sparse.Reset(l.prepared, l.atoms)
}

// setDirections gives each atom the direction of its row of sum.
func (l *learner) setDirections(sum kernel.Matrix[float32]) {
	for k := range sum.Rows {
		if row := sum.Row(k); dot(row, row) > 0 {
			scaleToUnit(row)
			copy(l.atoms.Row(k), row)
		}
	}
	sparse.Reset(l.prepared, l.atoms)
}

func dot(a, b []float32) float32 {
	return blas32.Dot(blas32.Vector{N: len(a), Inc: 1, Data: a}, blas32.Vector{N: len(b), Inc: 1, Data: b})
}

// scaleToUnit gives x, which is not zero, the length 1.
func scaleToUnit(x []float32) {
	scale := float32(1 / math.Sqrt(float64(dot(x, x))))
	for i := range x {
		x[i] *= scale
	}
}
