package sparse

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/patchdict/patchdict/internal/num/kernel"
)

// Norms holds what ℓ1/ℓ2 needs of each column of a matrix.
type Norms struct {
	// L1 holds the sums of the absolute values, and squares those of the squares.
	L1, squares []float64
}

func newNorms(columns int) Norms {
	return Norms{L1: make([]float64, columns), squares: make([]float64, columns)}
}

// NormsOf returns the norms of the columns of x.
func NormsOf(x mat.Matrix) Norms {
	rows, cols := kernel.Dims(x)
	norms := newNorms(cols)
	if rows > 0 && cols > 0 {
		addColumns(norms, kernel.View(x))
	}
	return norms
}

// part returns the norms of count columns from first on, sharing n's memory.
func (n Norms) part(first, count int) Norms {
	return Norms{L1: n.L1[first:][:count], squares: n.squares[first:][:count]}
}

// addColumns adds the sums of the columns of x to norms.
func addColumns(norms Norms, x kernel.Matrix[float64]) {
	l1, squares := norms.L1, norms.squares[:len(norms.L1)]
	done := 0
	for ; x.ColStep == 1 && done+4 <= x.Rows; done += 4 { // Four rows share each load and store of the sums.
		first, second, third, fourth := x.Row(done), x.Row(done+1), x.Row(done+2), x.Row(done+3)
		for j := range l1 {
			a, b, c, d := first[j], second[j], third[j], fourth[j]
			l1[j] += (math.Abs(a) + math.Abs(b)) + (math.Abs(c) + math.Abs(d))
			squares[j] += (a*a + b*b) + (c*c + d*d)
		}
	}
	for i := done; i < x.Rows; i++ {
		for j := range l1 {
			v := x.At(i, j)
			l1[j] += math.Abs(v)
			squares[j] += v * v
		}
	}
}

// Ratios returns ‖x‖₁/‖x‖₂ for each column, and 0 for a zero column: one that is no
// longer than 10⁻⁹ of the longest. A column that is not finite gives NaN, and takes no
// part in judging the others.
func (n Norms) Ratios() []float64 {
	longest := 0.0
	for _, square := range n.squares {
		if square <= math.MaxFloat64 {
			longest = max(longest, square)
		}
	}
	floor := 1e-18 * longest
	ratios := make([]float64, len(n.squares))
	for j, square := range n.squares {
		switch {
		case !(square <= math.MaxFloat64):
			ratios[j] = math.NaN()
		case square > floor:
			ratios[j] = n.L1[j] / math.Sqrt(square)
		}
	}
	return ratios
}

// Sparsity is published as dict.Sparsity, whose comment defines the fields.
type Sparsity struct {
	Mean          float64
	StandardError float64
	Zero          int
}

// Sparsity sums the ratios up.
func (n Norms) Sparsity() Sparsity {
	live := slices.DeleteFunc(n.Ratios(), func(ratio float64) bool { return ratio == 0 })
	s := Sparsity{Zero: len(n.squares) - len(live)}
	if len(live) > 0 {
		s.Mean = stat.Mean(live, nil)
	}
	if len(live) > 1 || math.IsNaN(s.Mean) {
		s.StandardError = math.Sqrt(max(stat.Variance(live, nil), 0) / float64(len(live)))
	}
	return s
}
