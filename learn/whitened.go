package learn

import (
	"cmp"
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/sys/parallel"
	"github.com/patchdict/patchdict/internal/warning"
	"github.com/patchdict/patchdict/patches"
	"github.com/patchdict/patchdict/precond"
)

// whitened is the pipeline of Sphere, Deflate, Joint and ICA: it whitens y, finds
// the atoms, and puts them in order.
func (f *fit) whitened(ctx context.Context, y mat.Matrix) (*dict.Dictionary, error) {
	n, _ := y.Dims()
	data := y
	flatAtoms := 0
	if f.Center {
		data = patches.Center(y)
		flatAtoms = 1
		if mat.Norm(data, 1) == 0 {
			return nil, errFlatBlocks
		}
	}
	white, err := f.whitening(ctx, f.whiteningData(data))
	if err != nil {
		return nil, err
	}
	white = aboveRounding(white, f.rounding)
	frame := solverFrame(white, f.Center)
	wanted := cmp.Or(f.Atoms, n)
	switch rank := white.Rank() + flatAtoms; {
	case rank < wanted:
		f.warn(warning.New(warning.LowRank, "the %s have rank %d, so the basis has %s instead of %d",
			f.columns(), rank, warning.Count(rank, "atom"), wanted))
	case rank > wanted:
		white = strongest(white, wanted-flatAtoms)
		frame = localFrame(white.Range)
	}

	var last *mat.VecDense // This atom is known beforehand, if there is one.
	if f.Center {
		last = flatAtom(n)
	} else if blank := f.blankBlock(y); blank != nil && f.Init == nil && f.Prune != PrunePaper && white.Rank() > 1 {
		last, frame = setAside(blank, white.P, frame)
	}

	f.frame = frame
	toSolver := kernel.Product(white.P, frame)
	coordinates, err := coordinatesOf(ctx, data, toSolver, f.preparing.Part(0.8, 1))
	if err != nil {
		return nil, err
	}
	blocks := solverBlocks(coordinates)
	var solved *mat.Dense
	switch f.Method {
	case Joint:
		solved, err = f.joint(ctx, blocks, toSolver)
	case ICA:
		solved, err = f.independent(ctx, blocks, toSolver)
	default:
		solved, err = f.rounds(ctx, blocks)
	}
	if err != nil {
		return nil, err
	}
	var refined *mat.Dense
	if f.Pool != nil && f.Method != ICA {
		refined, err = f.refine(ctx, solved, toSolver)
		if err != nil {
			return nil, err
		}
	}

	basis := f.arrange(solved, refined, blocks, frame)
	if f.FirstRound != nil {
		for i := range f.FirstRound.Minima {
			minimum := &f.FirstRound.Minima[i]
			minimum.Q = atom(frame, minimum.Q)
		}
	}
	if last != nil {
		basis = f.addAtom(basis, last)
	}
	if f.Center {
		passMeans(white, y)
	}
	return dict.New(basis, white.P, white.Inverse)
}

// whitening returns that of y.
func (f *fit) whitening(ctx context.Context, y mat.Matrix) (*precond.Whitening, error) {
	if !f.areSignals {
		return precond.New(y)
	}
	gram, err := precond.Gram(ctx, y, f.preparing.Part(0.3, 0.8))
	if err != nil {
		return nil, err
	}
	_, m := y.Dims()
	return precond.FromGram(gram, m)
}

// whiteningData returns y, or the pool for ICA, which needs those blocks white that it ends on.
func (f *fit) whiteningData(y mat.Matrix) mat.Matrix {
	switch {
	case f.Method != ICA || f.Pool == nil:
		return y
	case f.Center:
		return patches.Center(f.Pool)
	}
	return f.Pool
}

// solverFrame returns orthonormal columns that span the whitened blocks. The
// solvers work in these coordinates, which stay as near to the pixels as they can.
func solverFrame(white *precond.Whitening, centred bool) *mat.Dense {
	n, rank := white.Range.Dims()
	switch {
	case rank == n:
		return kernel.Identity[float64](n).Dense()
	case centred && rank == n-1:
		return zeroMeanFrame(n)
	}
	return white.Range
}

// solverBlocks returns whitened blocks, one a row, in float32 and rounded to a
// multiple of 2⁻¹². The solves are chaotic, and without the rounding the last
// bits in which two gains of one picture differ would lead to other minima.
func solverBlocks(white *mat.Dense) kernel.Matrix[float32] {
	blocks := kernel.New[float32](white.Dims())
	roundForSolver(blocks.Data, white.RawMatrix().Data)
	return blocks
}

func roundForSolver(to []float32, from []float64) {
	const shift = 3 << 39 // Beside this number, a float64 has no bits below 2⁻¹².
	for i, v := range from {
		to[i] = float32(v + shift - shift)
	}
}

// arrange returns the basis whose columns are frame times the atoms, with those
// first that are sparsest on blocks. The atoms are the rows of refined, or of
// solved if refined is nil. In the first case it also sets f.Solved.
func (f *fit) arrange(solved, refined *mat.Dense, blocks kernel.Matrix[float32], frame *mat.Dense) *mat.Dense {
	n, r := frame.Dims()
	atoms := cmp.Or(refined, solved)
	basis, after := mat.NewDense(n, r, nil), inFrame(atoms, frame)
	var before *mat.Dense
	if refined != nil {
		f.Solved, before = mat.NewDense(n, r, nil), inFrame(solved, frame)
	}
	for column, k := range sparsestFirst(atoms, blocks) {
		basis.SetCol(column, after.RawRowView(k))
		if refined != nil {
			row := before.RawRowView(k)
			floats.Scale(math.Copysign(1, floats.Dot(row, after.RawRowView(k))), row)
			f.Solved.SetCol(column, row)
		}
	}
	return basis
}

// inFrame is [atom] for each row of atoms.
func inFrame(atoms, frame *mat.Dense) *mat.Dense {
	rows := kernel.Product(atoms, frame.T())
	for k := range rows.RawMatrix().Rows {
		normalize(rows.RawRowView(k))
	}
	return rows
}

// sparsestFirst returns the indices of the rows of atoms, by the ℓ1 norm of their
// responses to blocks.
func sparsestFirst(atoms *mat.Dense, blocks kernel.Matrix[float32]) []int {
	norms := responseNorms(atoms, blocks)
	floats.Scale(-1, norms)
	return fallingOrder(norms)
}

// responseNorms returns, for each row of atoms, the ℓ1 norm of its responses to blocks.
func responseNorms(atoms *mat.Dense, blocks kernel.Matrix[float32]) []float64 {
	columns := kernel.Single(atoms.T())
	norms := make([]float64, columns.Cols)
	parallel.Each(kernel.Groups(len(norms)), func(i int) {
		group := kernel.NewGroup(columns.Rows)
		group.SetColumns(columns.ColRange(i*kernel.Lanes, kernel.Lanes))
		sums := kernel.Magnitudes(blocks, group)
		copy(norms[i*kernel.Lanes:], sums[:])
	})
	return norms
}

// atom returns frame·q at unit length, with its largest entry positive.
func atom(frame mat.Matrix, q []float64) []float64 {
	var product mat.VecDense
	product.MulVec(frame, mat.NewVecDense(len(q), q))
	a := product.RawVector().Data
	normalize(a)
	return a
}

// normalize scales a to unit length, with its largest entry positive.
func normalize(a []float64) {
	floats.Scale(math.Copysign(1/floats.Norm(a, 2), floats.Max(a)+floats.Min(a)), a)
}
