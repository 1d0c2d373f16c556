package matrix

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/format/matfile"
	"github.com/patchdict/patchdict/internal/input"
	"github.com/patchdict/patchdict/internal/num/kernel"
)

func save(t testing.TB, name string, content []byte) string {
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, content, 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func numpy[T uint8 | int16 | int32 | float32 | float64](descr, fortran, shape string, values ...T) []byte {
	header := fmt.Sprintf("{'descr': '%s', 'fortran_order': %s, 'shape': %s}\n", descr, fortran, shape)
	file := append([]byte("\x93NUMPY\x01\x00"), byte(len(header)), 0)
	file, _ = binary.Append(append(file, header...), binary.LittleEndian, values)
	return file
}

func matlab(t *testing.T, shape []int, values ...float64) []byte {
	var file bytes.Buffer
	if err := matfile.Write(&file, "D", shape, slices.Chunk(values, 1)); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func TestEveryLayoutGivesContiguousSignals(t *testing.T) {
	for i, c := range []struct {
		o      Orientation
		single bool
		file   []byte
	}{
		{Rows, true, numpy[float32]("<f4", "False", "(2, 3)", 1, 2, 3, 4, 5, 6)},
		{Rows, true, numpy[uint8]("|u1", "True", "(2, 3)", 1, 4, 2, 5, 3, 6)},
		{Columns, true, numpy[int16]("<i2", "False", "(3, 2)", 1, 4, 2, 5, 3, 6)},
		{Columns, false, numpy[int32]("<i4", "True", "(3, 2)", 1, 2, 3, 4, 5, 6)},
		{Rows, false, matlab(t, []int{2, 3}, 1, 4, 2, 5, 3, 6)},
		{Columns, false, matlab(t, []int{3, 2}, 1, 2, 3, 4, 5, 6)},
	} {
		got, err := Read(input.File(save(t, "data", c.file)), c.o, Expect{Samples: 3})
		if err != nil || !mat.Equal(got.Y, mat.NewDense(3, 2, []float64{1, 4, 2, 5, 3, 6})) {
			t.Fatalf("case %d: got %v, %v", i, got, err)
		}
		single, _ := got.Y.(kernel.Matrix[float32])
		double, _ := got.Y.(kernel.Matrix[float64])
		if c.single && single.RowStep != 1 || !c.single && double.RowStep != 1 {
			t.Errorf("case %d: got %#v", i, got)
		}
	}
	for _, o := range []Orientation{Rows, Columns} {
		got, err := Read(input.File(save(t, "one.npy", numpy[float64]("<f8", "False", "(3,)", 1, 2, 3))), o, Expect{})
		if err != nil || !mat.Equal(got.Y, mat.NewDense(3, 1, []float64{1, 2, 3})) {
			t.Errorf("one signal in %s: got %v, %v", o, got, err)
		}
	}
}

func TestPatchesOfMATLABRunDownTheColumns(t *testing.T) {
	// The digits of each value are its row, column and channel.
	stored := []float64{111, 211, 121, 221, 112, 212, 122, 222, 113, 213, 123, 223}
	want := mat.NewDense(12, 1, []float64{111, 112, 113, 121, 122, 123, 211, 212, 213, 221, 222, 223})
	file := matlab(t, []int{12, 1}, stored...)
	path := save(t, "a.mat", file)
	if got, err := Read(input.File(path+":D"), Columns, Expect{Side: 2}); err != nil || !mat.Equal(got.Y, want) {
		t.Errorf("got %v, %v", got, err)
	}
	var written bytes.Buffer
	if err := Write(&written, path, "D", want, Columns, 2); err != nil || !bytes.Equal(written.Bytes(), file) {
		t.Errorf("wrote %q, %v", &written, err)
	}
	if input.Path(path+":D") != path {
		t.Errorf("the path is %s", input.Path(path+":D"))
	}
}

func TestPatchesInAnotherOrderThanImportedAtomsAreWarnedOf(t *testing.T) {
	files := map[bool][]byte{
		true:  matlab(t, []int{4, 1}, 1, 2, 3, 4),
		false: numpy[uint8]("|u1", "False", "(4, 1)", 1, 2, 3, 4),
	}
	for signalsOfMATLAB, file := range files {
		for _, atomsOfMATLAB := range []bool{false, true} {
			expect := Expect{Samples: 4, Side: 2, Imported: true, MATLAB: atomsOfMATLAB}
			got, err := Read(input.Bytes("patches", file, nil), Columns, expect)
			if err != nil || (len(got.Warnings) > 0) != (signalsOfMATLAB != atomsOfMATLAB) {
				t.Errorf("signals of MATLAB %v, %+v: got %v, %v", signalsOfMATLAB, expect, got.Warnings, err)
			}
		}
	}
}

func TestReadUndoesWrite(t *testing.T) {
	source := rand.New(rand.NewPCG(1, 2))
	for trial := range 96 {
		side, channels := 1+source.IntN(5), 1+2*source.IntN(2)
		signals := kernel.New[float32](side*side*channels, 1+source.IntN(400))
		for i := range signals.Data {
			signals.Data[i] = source.Float32()
		}
		name := []string{"a.npy", "a.MAT", "a.csv", "a.tsv"}[trial%2+trial/48*2]
		o := []Orientation{Rows, Columns}[trial/2%2]
		side *= trial / 4 % 2 // Half of the signals are no patches.
		want := []mat.Matrix{signals, signals.Dense(), mat.DenseCopyOf(signals.T()).T()}[trial/8%3]
		var file bytes.Buffer
		if err := Write(&file, name, "X", want, o, side); err != nil {
			t.Fatal(err)
		}
		if got, err := Read(input.File(save(t, name, file.Bytes())), o, Expect{Side: side}); err != nil || !mat.Equal(got.Y, want) {
			t.Fatalf("%s, %s, %v: %v", name, o, side, err)
		}
	}
}

func TestRefusalsNameTheFileAndTheCause(t *testing.T) {
	zeros := make([]float64, 12)
	wide := numpy("<f8", "False", "(3, 4)", zeros...)
	for _, c := range []struct {
		ending string
		expect Expect
		file   []byte
	}{
		{"NaN at row 1, column 0 (counted from 0)", Expect{}, numpy("<f8", "False", "(2, 2)", 0, 0, math.NaN(), 0)},
		{"-Inf at row 1, column 2 (counted from 1)", Expect{}, matlab(t, []int{2, 2}, 0, 0, math.Inf(-1), 0)},
		{"[2 3 2], and a matrix is a 2-D array or a stack of square patches", Expect{}, matlab(t, []int{2, 3, 2}, zeros...)},
		{"is empty", Expect{}, matlab(t, []int{0, 3})},
		{"rows of this 3x4 array have 4 samples, and 5 are needed", Expect{Samples: 5}, wide},
		{"--matrix columns reads", Expect{Samples: 3}, wide},
		{"it has 95 of its 96 bytes", Expect{}, wide[:len(wide)-1]},
		{"up to 64 bits are read", Expect{}, numpy("<c16", "False", "(2, 3)", zeros...)},
		{"version 5 to 7", Expect{}, nil},
	} {
		path := save(t, "data", c.file)
		_, err := Read(input.File(path), Rows, c.expect)
		if err == nil || !strings.HasPrefix(err.Error(), path+": ") || !strings.HasSuffix(err.Error(), c.ending) {
			t.Errorf("want %q, got %v", c.ending, err)
		}
	}
	huge := &array{shape: []int{math.MaxInt32, math.MaxInt32}, kind: "f8"}
	if err := huge.checkMemory(true); err == nil || !strings.Contains(err.Error(), "GB of memory") {
		t.Errorf("got %v", err)
	}
	if Write(io.Discard, "a.txt", "D", mat.NewDense(1, 1, nil), Rows, 0) == nil {
		t.Error("a .txt was written")
	}
}

func BenchmarkRead16MB(b *testing.B) {
	path := save(b, "a.npy", numpy("<f4", "False", "(65536, 64)", make([]float32, 1<<22)...))
	for b.Loop() {
		if _, err := Read(input.File(path), Rows, Expect{}); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkWrite100MB(b *testing.B) {
	codes := mat.NewDense(256, 50000, slices.Repeat([]float64{1}, 256*50000))
	for _, o := range []Orientation{Rows, Columns} {
		b.Run(string(o), func(b *testing.B) {
			for b.Loop() {
				if err := Write(io.Discard, "a.npy", "", codes, o, 0); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func TestPartsHoldTheSignalsInOrder(t *testing.T) {
	read := func(file []byte) (parts [][]float64, err error) {
		_, err = ReadParts(input.File(save(t, "data", file)), Rows, Expect{}, 2, func(y mat.Matrix) {
			parts = append(parts, mat.DenseCopyOf(y.T()).RawMatrix().Data)
		})
		return parts, err
	}
	for want, file := range map[string][]byte{
		"[[1 2 3 4] [5 6]]":  numpy[float32]("<f4", "False", "(3, 2)", 1, 2, 3, 4, 5, 6),
		"[[7 8 9 10] [1 2]]": numpy[int32]("<i4", "False", "(3, 2)", 7, 8, 9, 10, 1, 2),
		"[[1 4 2 5 3 6]]":    numpy[float32]("<f4", "True", "(3, 2)", 1, 2, 3, 4, 5, 6),
	} {
		if parts, err := read(file); err != nil || fmt.Sprint(parts) != want {
			t.Errorf("got %v and %v, want %s", parts, err, want)
		}
	}
	_, err := read(numpy("<f8", "False", "(3, 2)", 1, 2, 3, 4, 5, math.NaN()))
	if err == nil || !strings.Contains(err.Error(), "NaN at row 2, column 1") {
		t.Errorf("a NaN in the last part gives %v", err)
	}
}
