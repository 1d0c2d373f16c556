// Package learn finds a basis in which blocks are sparse.
//
// Given Y, n×m with one block a column, [Fit] whitens it to Ȳ = PY and looks for
// unit vectors q that minimise the mean of |qᵀȳ|. It returns as many as Y has
// rank, as the columns of a basis A: sparsest first, each with its largest
// entry positive. It runs on GOMAXPROCS cores, and for one seed gives the same
// result on any number of them.
package learn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/kernel"
	"github.com/patchdict/patchdict/learn/sphere"
	"github.com/patchdict/patchdict/patches"
	"github.com/patchdict/patchdict/precond"
)

// Result is what [Fit] learned, and how.
type Result struct {
	Dictionary *dict.Dictionary
	// FirstRound describes the first solves. It is nil for Joint and Orthonormal.
	FirstRound *Round
	Stops      map[sphere.Stop]int // why the solves of all rounds ended
	Warnings   []string            // sentences for the user
}

// Round describes solves on the same data from many starts.
type Round struct {
	Starts                       int
	MeanObjective, BestObjective float64
	Minima                       []Minimum // sparsest first
}

// Minimum stands for the solutions within |cos| ≥ 0.99 of it.
type Minimum struct {
	Q         []float64 // in the coordinates of the basis
	Objective float64
	Starts    int // how many reached it
}

// Fit learns a dictionary from the columns of y, which it leaves untouched.
func Fit(ctx context.Context, y mat.Matrix, settings Settings) (*Result, error) {
	if err := settings.Validate(); err != nil {
		return nil, err
	}
	if n, m := y.Dims(); n == 0 || m == 0 {
		return nil, errors.New("learn: there are no blocks")
	}
	f := &fit{Settings: settings}
	var err error
	if f.Method == Orthonormal {
		f.Dictionary, err = f.orthonormal(ctx, y)
	} else {
		f.Dictionary, err = f.whitened(ctx, y)
	}
	if err != nil {
		return nil, err
	}
	f.Dictionary.Settings = dict.Settings{Method: f.Method.String(), Seed: f.Seed, Center: f.Center}
	if f.Prune == PrunePaper {
		f.warn(fmt.Sprintf("the paper's pruning gave a basis with condition number %.1f; the larger that is, the less its coefficients mean", f.Dictionary.Condition()))
	}
	return &f.Result, nil
}

// fit is the state of one call of Fit.
type fit struct {
	Settings
	Result
}

func (f *fit) warn(sentence string) { f.Warnings = append(f.Warnings, sentence) }

var errFlatBlocks = errors.New("learn: every block is flat, so nothing is left once the means are removed")

// whitened is the pipeline of all methods but Orthonormal.
func (f *fit) whitened(ctx context.Context, y mat.Matrix) (*dict.Dictionary, error) {
	n, _ := y.Dims()
	data, full := y, n
	if f.Center {
		if data, full = patches.Center(y), n-1; mat.Norm(data, 1) == 0 {
			return nil, errFlatBlocks
		}
	}
	white, err := precond.New(data)
	if err != nil {
		return nil, err
	}
	if rank := white.Rank(); rank < full {
		f.warn(fmt.Sprintf("the blocks have rank %d, so the basis has %[1]d atoms instead of %d", rank+n-full, n))
	}

	frame := white.Range // of the coordinates in which the solvers work
	if white.Rank() == n {
		frame = kernel.Identity[float64](n).Dense()
	} else if white.Rank() == full {
		frame = zeroMeanFrame(n)
	}
	blocks := solverBlocks(kernel.Product(data.T(), kernel.Product(white.P, frame)))
	find := f.rounds
	if f.Method == Joint {
		find = f.joint
	}
	atoms, err := find(ctx, blocks)
	if err != nil {
		return nil, err
	}

	basis := arrange(atoms, blocks, frame)
	if f.FirstRound != nil {
		for i := range f.FirstRound.Minima {
			minimum := &f.FirstRound.Minima[i]
			minimum.Q = atom(frame, minimum.Q)
		}
	}
	if f.Center {
		basis = withFlatAtom(basis)
		passMeans(white, y)
	}
	return dict.New(basis, white.P, white.Inverse)
}

// solverBlocks returns whitened blocks, one a row, in float32 and rounded to a
// multiple of 2⁻¹². The solves are chaotic, and without the rounding the last
// bits in which two gains of one picture differ would lead to other minima.
func solverBlocks(white *mat.Dense) kernel.Matrix[float32] {
	const shift = 3 << 39 // beside this, float64 has no bits below 2⁻¹²
	blocks := kernel.New[float32](white.Dims())
	for i, v := range white.RawMatrix().Data {
		blocks.Data[i] = float32(v + shift - shift)
	}
	return blocks
}

// arrange returns the basis whose columns are frame times the rows of atoms,
// sparsest on blocks first.
func arrange(atoms *mat.Dense, blocks kernel.Matrix[float32], frame *mat.Dense) *mat.Dense {
	n, r := frame.Dims()
	q, g := kernel.Single(atoms.T()), kernel.New[float32](r, r)
	kernel.CorrelateAll(g, blocks, q, kernel.Sign())
	order, norms := make([]int, r), make([]float64, r)
	for k := range r {
		order[k], norms[k] = k, floats.Dot(mat.Col(nil, k, g), atoms.RawRowView(k))
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(norms[i], norms[j]) })
	basis := mat.NewDense(n, r, nil)
	for column, k := range order {
		basis.SetCol(column, atom(frame, atoms.RawRowView(k)))
	}
	return basis
}

// atom returns frame·q at unit length, with its largest entry positive.
func atom(frame mat.Matrix, q []float64) []float64 {
	var product mat.VecDense
	product.MulVec(frame, mat.NewVecDense(len(q), q))
	a := product.RawVector().Data
	floats.Scale(math.Copysign(1/floats.Norm(a, 2), floats.Max(a)+floats.Min(a)), a)
	return a
}
