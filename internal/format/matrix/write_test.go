package matrix

import (
	"bytes"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/format/npyfile/entries"
	"github.com/patchdict/patchdict/internal/input"
)

// numbered makes signals of n samples, whose entries count on from one signal to the next.
func numbered(n int) func(first, count int) mat.Matrix {
	return func(first, count int) mat.Matrix {
		signals := mat.NewDense(n, count, nil)
		signals.Apply(func(i, j int, _ float64) float64 { return float64((first+j)*n + i) }, signals)
		return signals
	}
}

func TestATableOfCodesHasItsSeparatorAndCountsAtomsFromOne(t *testing.T) {
	for name, want := range map[string]string{
		"a.csv": "atom 1,atom 2\n0,1\n2,3\n4,5\n",
		"a.tsv": "atom 1\tatom 2\n0\t1\n2\t3\n4\t5\n",
	} {
		var file bytes.Buffer
		err := WriteBatches(&file, name, "", 2, 3, Rows, entries.Float64, numbered(2))
		if err != nil || file.String() != want {
			t.Errorf("%s: wrote %q, %v", name, &file, err)
		}
	}
}

func TestBatchesAreWrittenOneAfterTheOther(t *testing.T) {
	const n, count = 2048, 300
	for name, o := range map[string]Orientation{"a.npy": Rows, "a.mat": Columns} {
		var file bytes.Buffer
		batches := 0
		err := WriteBatches(&file, name, "X", n, count, o, entries.Float32, func(first, count int) mat.Matrix {
			batches++
			return numbered(n)(first, count)
		})
		if err != nil || batches < 2 {
			t.Fatalf("%s: %d batches, %v", name, batches, err)
		}
		got, err := Read(input.Bytes(name, file.Bytes(), nil), o, Expect{})
		if err != nil || !mat.Equal(got.Y, numbered(n)(0, count)) {
			t.Errorf("%s holds other signals: %v", name, err)
		}
	}
}
