package dict

import (
	"iter"
	"math"
	"sync"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/num/sparse"
	"github.com/patchdict/patchdict/internal/sys/parallel"
)

// Pursuit codes blocks with few atoms each, for the least error in pixels that
// a greedy choice reaches. It is safe for concurrent use.
//
// With orthogonal atoms it keeps the largest coefficients, which is optimal.
// Otherwise it is orthogonal matching pursuit in its order-recursive form: each
// step takes the atom that lowers the least-squares residual most. Whitened
// dictionaries need that, since their pixel atoms are strongly correlated.
//
// The atoms may be any in number and length. One that is zero, or that those
// chosen span already, is never chosen, so a block of n samples gets at most n.
// One within 6° of their span gives way to one further from it, if it would make
// an atom's part more than five times as long as the block.
// A block that is not finite gets none, and its error is not finite either.
type Pursuit struct {
	dictionary *Dictionary
	// double and single prepare its atoms in that precision, when they are first called.
	double func() *sparse.Dictionary[float64]
	single func() *sparse.Dictionary[float32]
	// chunks holds idle buffers for chunkBlocks blocks.
	chunks sync.Pool
}

// NewPursuit prepares d for sparse coding.
func NewPursuit(d *Dictionary) *Pursuit {
	if kernel.IsEmpty(d.orZero().Atoms) {
		return &Pursuit{}
	}
	atoms := kernel.View(d.Atoms).Transposed()
	return &Pursuit{
		dictionary: d,
		double:     sync.OnceValue(func() *sparse.Dictionary[float64] { return sparse.NewDictionary[float64](atoms) }),
		single:     sync.OnceValue(func() *sparse.Dictionary[float32] { return sparse.NewDictionary[float32](atoms) }),
		chunks:     sync.Pool{New: func() any { return new(kernel.New[float64](chunkBlocks, atoms.Cols)) }},
	}
}

// isEmpty reports whether p has no atoms.
func (p *Pursuit) isEmpty() bool { return p == nil || p.dictionary == nil }

// Encode returns coefficients of the blocks y with at most keep in each column
// that are not zero.
func (p *Pursuit) Encode(y mat.Matrix, keep int) *mat.Dense {
	if !p.isEmpty() && p.keepsAll(keep) {
		return p.dictionary.Encode(y)
	}
	if _, m := kernel.Dims(y); m == 0 || p.isEmpty() {
		return new(mat.Dense)
	}
	return kernel.View(Rows(p.sparse(y, keep, Double), p.dictionary.Len()).T()).Dense()
}

// keepsAll reports whether the filters give the codes.
func (p *Pursuit) keepsAll(keep int) bool {
	return keep >= p.dictionary.Len() && p.dictionary.Filters != nil
}

// mayBeOrthogonal reports whether the first and the last atom are, among no more atoms than samples. A pursuit
// in orthogonal atoms simply keeps the largest inner products, but only float64 can tell that they are.
func (p *Pursuit) mayBeOrthogonal() bool {
	n, r := p.dictionary.Atoms.Dims()
	first, last := p.dictionary.Atoms.ColView(0), p.dictionary.Atoms.ColView(r-1)
	return r <= n && math.Abs(mat.Dot(first, last)) <= 1e-12*mat.Norm(first, 2)*mat.Norm(last, 2)
}

// sparse is Encode for [Coder.Sparse].
func (p *Pursuit) sparse(y mat.Matrix, keep int, precision Precision) []Codes {
	if n, _ := y.Dims(); n != p.dictionary.Samples() {
		panic(mat.ErrShape)
	}
	if p.keepsAll(keep) {
		return []Codes{CodesOf(p.dictionary.Encode(y))}
	}
	y = p.dictionary.lessMeans(y)
	if precision == Single && !p.mayBeOrthogonal() {
		return codeAll(y, func() rowCoder[float32] {
			coder := sparse.NewSingleCoder(p.single(), p.double, keep)
			return func(codes *Codes, blocks kernel.Matrix[float32]) {
				coder.Each(blocks, func(atoms []int32, values []float32) { addCode(codes, atoms, values) })
			}
		})
	}
	return codeAll(y, func() rowCoder[float64] {
		coder := p.double().NewCoder(keep)
		return func(codes *Codes, blocks kernel.Matrix[float64]) {
			coder.Each(blocks, 0, func(_ int, code *sparse.Code[float64]) { addCode(codes, code.Atoms, code.Values) })
		}
	})
}

// ErrorsUpTo returns, at index k, the mean square error of a sample of y when each block is
// made of k atoms, for k from 0 to keep. Its memory does not grow with the number of blocks.
//
// With an overcomplete dictionary, a small keep and thousands of blocks, it works
// in float32 on each block whose error that moves by less than 0.004 dB.
func (p *Pursuit) ErrorsUpTo(y mat.Matrix, keep int) []float64 {
	if p.isEmpty() {
		return nil
	}
	n, m := kernel.Dims(y)
	r := p.dictionary.Len()
	keep = max(keep, 0)
	most := min(keep, n, r)
	// Each job has sums of its own, so that they are added in a fixed order.
	sums := kernel.NewPadded[float64](mostJobs, most+1)
	inSingle := r > n && keep > 0 && keep <= n/2 && m >= sparse.ManyBlocksAnAtom*r
	meters := sync.Pool{New: func() any { return sparse.NewMeter(p.single(), p.double(), keep) }}
	p.share(y, func(job int, chunks iter.Seq2[int, kernel.Matrix[float64]]) {
		sum := sums.Row(job)[:most+1]
		if inSingle {
			meter := meters.Get().(*sparse.Meter)
			defer meters.Put(meter)
			for _, blocks := range chunks {
				meter.Each(blocks, func(energy float64, gains []float64) { addErrors(sum, energy, gains) })
			}
			return
		}
		coder := p.double().NewCoder(keep)
		for _, blocks := range chunks {
			coder.Each(blocks, 0, func(_ int, code *sparse.Code[float64]) { addErrors(sum, code.Energy, code.Gains) })
		}
	})
	errors := make([]float64, keep+1)
	for job := range mostJobs {
		for k := range errors {
			errors[k] += sums.At(job, min(k, most))
		}
	}
	floats.Scale(1/float64(max(n*m, 1)), errors)
	return errors
}

// addErrors adds to sum[k] what the first k gains leave of a block's energy.
func addErrors(sum []float64, energy float64, gains []float64) {
	for k := range sum {
		sum[k] += max(energy, 0)
		if k < len(gains) {
			energy -= gains[k]
		}
	}
}

const (
	// mostJobs is the most parts into which the blocks of one call are shared out.
	mostJobs = 32
	// chunkBlocks is the number of blocks that a job gets at a time.
	chunkBlocks = 48
)

// share shares out the columns of y among jobs, and runs those on all cores. A
// job gets its blocks a chunk at a time and one a row, with the index of the first.
func (p *Pursuit) share(y mat.Matrix, work func(job int, chunks iter.Seq2[int, kernel.Matrix[float64]])) {
	n, m := kernel.Dims(y)
	if atomLength, _ := p.dictionary.Atoms.Dims(); n != atomLength && m > 0 {
		panic(mat.ErrShape)
	}
	y = p.dictionary.lessMeans(y)
	jobs := min(mostJobs, (m+chunkBlocks-1)/chunkBlocks)
	parallel.Each(jobs, func(job int) {
		work(job, func(yield func(int, kernel.Matrix[float64]) bool) {
			buffer := p.chunks.Get().(*kernel.Matrix[float64])
			defer p.chunks.Put(buffer)
			for first := job * chunkBlocks; first < m; first += jobs * chunkBlocks {
				blocks := buffer.RowRange(0, m-first)
				kernel.CopyRows(blocks, y.T(), first)
				if !yield(first, blocks) {
					return
				}
			}
		})
	})
}
