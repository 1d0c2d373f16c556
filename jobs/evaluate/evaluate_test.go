package evaluate

import (
	"bytes"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/format/npyfile"
	"github.com/patchdict/patchdict/internal/num/random"
	"github.com/patchdict/patchdict/jobs"
	"github.com/patchdict/patchdict/patches"
	"github.com/patchdict/patchdict/photo"
)

// The matrix is read in parts of unequal size, and its signals grow from each to the next.
func TestALongMatrixIsEvaluatedAsAWhole(t *testing.T) {
	const n, m = 4, 9000
	signals, rng := mat.NewDense(m, n, nil), random.New(1, random.Blocks)
	signals.Apply(func(i, _ int, _ float64) float64 { return rng.NormFloat64() * float64(i) / m }, signals)
	var file bytes.Buffer
	if err := npyfile.Write(&file, []int{m, n}, slices.Chunk(signals.RawMatrix().Data, n)); err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "long.npy")
	if err := os.WriteFile(path, file.Bytes(), 0o666); err != nil {
		t.Fatal(err)
	}
	e, err := Evaluate(t.Context(), jobs.Options{Matrix: jobs.Rows, Patch: 2, Keeps: []int{1}}, nil, photo.File(path))
	if err != nil {
		t.Fatal(err)
	}

	var coefficients mat.Dense
	coefficients.Mul(signals, dict.DCT(patches.Shape{Side: 2}).Basis)
	coefficients.MulElem(&coefficients, &coefficients)
	left := mat.Sum(&coefficients)
	for i := range m {
		left -= slices.Max(coefficients.RawRowView(i))
	}
	if got, want := float64(e.Rows[0].PSNR), -10*math.Log10(left/(n*m)); math.Abs(got-want) > 1e-9 {
		t.Errorf("the PSNR is %v, want %v", got, want)
	}
}
