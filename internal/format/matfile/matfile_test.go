package matfile

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/patchdict/patchdict/internal/format/npyfile/entries"
)

// layout builds files by the numbers in the format's description, without the package's constants.
type layout struct {
	order      binary.ByteOrder
	compressed bool
	// small puts data of up to four bytes in its tag.
	small bool
}

var plain = layout{order: binary.LittleEndian}

func encode[T int32 | uint32 | uint16](l layout, values ...T) []byte {
	data, _ := binary.Append(nil, l.order, values)
	return data
}

func (l layout) element(kind uint32, data []byte) []byte {
	tag := encode(l, kind, uint32(len(data)))
	if l.small && 0 < len(data) && len(data) <= 4 {
		tag = encode(l, uint32(len(data))<<16|kind)
	}
	whole := append(tag, data...)
	return append(whole, make([]byte, -len(whole)&7)...)
}

// variable returns a matrix element that ends with rest.
func (l layout) variable(name string, flags uint32, shape []int32, rest []byte) []byte {
	fields := l.element(6, encode(l, flags, 0))
	if shape != nil {
		fields = append(fields, l.element(5, encode(l, shape...))...)
	}
	matrix := l.element(14, slices.Concat(fields, l.element(1, []byte(name)), rest))
	if !l.compressed {
		return matrix
	}
	var packed bytes.Buffer
	w := zlib.NewWriter(&packed)
	w.Write(matrix)
	w.Close()
	return append(encode(l, 15, uint32(packed.Len())), packed.Bytes()...)
}

func (l layout) file(variables ...[]byte) []byte {
	text := "MATLAB 5.0 MAT-file" + strings.Repeat(" ", 105)
	return slices.Concat([]byte(text), encode[uint16](l, 0x0100, 0x4d49), slices.Concat(variables...))
}

// readAll reads in parts of step entries.
func readAll(file []byte, name string, step int) (a *Array, values []float64, err error) {
	a, err = Open(bytes.NewReader(file), int64(len(file)), name)
	if err != nil {
		return nil, nil, err
	}
	for count := entries.Count(a.Shape); len(values) < count; {
		part, err := a.Read(min(step, count-len(values)))
		if err != nil {
			return nil, nil, err
		}
		values = append(values, part...)
	}
	return a, values, a.End()
}

func fixture(t testing.TB, name string) []byte {
	file, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return file
}

var fixtures = []string{"octave-v6.mat", "octave-v7.mat", "scipy.mat", "scipy-compressed.mat"}

func TestFilesOfOctaveAndSciPy(t *testing.T) {
	check := func(file, name string, kind entries.Type, shape []int, want ...float64) {
		a, got, err := readAll(fixture(t, file), name, 5)
		if err != nil || a.Type != kind || !slices.Equal(a.Shape, shape) || !slices.Equal(got, want) {
			t.Errorf("%s:%s: got %+v, %v, %v", file, name, a, got, err)
		}
	}
	for i, name := range []string{"A", "A", "", ""} {
		check(fixtures[i], name, "f8", []int{2, 3, 2}, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12)
	}
	for _, file := range fixtures[:2] {
		check(file, "L", "b1", []int{1, 3}, 1, 0, 1)
		check(file, "F", "f4", []int{2, 1}, 0.5, -2)
		check(file, "I", "i2", []int{1, 1}, -7)
	}
}

// stored returns count random values of the type T, and their bytes.
func stored[T int8 | uint8 | int16 | uint16 | int32 | uint32 | int64 | uint64 | float32 | float64](
	source *rand.Rand, order binary.ByteOrder, count int,
) (values []float64, data []byte) {
	for range count {
		v := T(source.Int64() - math.MaxInt64/2)
		values = append(values, float64(v))
		data, _ = binary.Append(data, order, v)
	}
	return values, data
}

func TestAnyLayoutGivesTheStoredValues(t *testing.T) {
	source := rand.New(rand.NewPCG(1, 2))
	kinds := []uint32{1, 2, 3, 4, 5, 6, 7, 9, 12, 13}
	makers := []func(*rand.Rand, binary.ByteOrder, int) ([]float64, []byte){
		stored[int8], stored[uint8], stored[int16], stored[uint16], stored[int32], stored[uint32],
		stored[float32], stored[float64], stored[int64], stored[uint64],
	}
	for trial := range 400 {
		l := layout{
			order:      []binary.ByteOrder{binary.LittleEndian, binary.BigEndian}[trial%2],
			compressed: trial&2 != 0,
			small:      trial&4 != 0,
		}
		var shape []int32
		count := 1
		for range 2 + source.IntN(3) {
			shape = append(shape, []int32{0, 1, 1, 1, 2, 3, 5}[source.IntN(7)])
			count *= int(shape[len(shape)-1])
		}
		i := source.IntN(len(kinds))
		want, data := makers[i](source, l.order, count)
		name := "variable9"[:1+source.IntN(9)]
		file := l.file(
			l.variable("table", 17, nil, l.element(1, []byte("MCOS"))),
			l.variable(name, 6, shape, l.element(kinds[i], data)),
			l.variable("", 9, []int32{1, 1}, l.element(2, []byte{0})))
		a, got, err := readAll(file, "", 1+source.IntN(9))
		if err != nil || a.Type != "f8" || len(a.Shape) != len(shape) || !slices.Equal(got, want) {
			t.Fatalf("%+v, %v of type %d: got %+v, %v, %v", l, shape, kinds[i], a, got, err)
		}
	}
}

func TestAVariableIsFoundAfterOneWhoseSizeLeavesOutItsPadding(t *testing.T) {
	// The first variable ends after a tag and three bytes, and five bytes of padding follow it.
	unpadded := plain.element(2, []byte{1, 2, 3})[:8+3]
	file := plain.file(
		plain.variable("A", 6, []int32{1, 3}, unpadded),
		plain.variable("B", 6, []int32{1, 2}, plain.element(2, []byte{4, 5})))
	for name, want := range map[string][]float64{"A": {1, 2, 3}, "B": {4, 5}} {
		if _, got, err := readAll(file, name, 3); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
}

func TestWriteFollowsTheFormat(t *testing.T) {
	want, data := stored[float64](rand.New(rand.NewPCG(3, 4)), binary.LittleEndian, 30)
	var file bytes.Buffer
	if err := Write(&file, "atoms", []int{2, 3, 5}, slices.Chunk(want, 7)); err != nil {
		t.Fatal(err)
	}
	expected := plain.file(plain.variable("atoms", 6, []int32{2, 3, 5}, plain.element(9, data)))
	if !bytes.Equal(file.Bytes()[124:], expected[124:]) {
		t.Errorf("got %q", &file)
	}
	for _, c := range []struct {
		cause, name string
		shape       []int
	}{
		{"was given 30", "D", []int{5, 5}},
		{"2 GB", "D", []int{1 << 14, 1 << 14}},
	} {
		err := Write(&file, c.name, c.shape, slices.Chunk(want, 7))
		if err == nil || !strings.Contains(err.Error(), c.cause) {
			t.Errorf("want %q, got %v", c.cause, err)
		}
	}
}

func TestRefusalsNameTheCause(t *testing.T) {
	octave := fixture(t, "octave-v7.mat")
	hdf5 := plain.file()
	hdf5[125] = 2
	checksum := fixture(t, "scipy-compressed.mat")
	checksum[len(checksum)-1]++
	one := plain.element(2, []byte{1})
	scalar := plain.variable("n", 6, []int32{1, 1}, one)
	for _, c := range []struct {
		cause, name string
		file        []byte
	}{
		{"several arrays: A (2x3x2), L (1x3), F (2x1), I (1x1), Z (a complex array), S (a sparse matrix);", "", octave},
		{"Z is a complex array", "Z", octave},
		{"S is a sparse matrix", "S", octave},
		{"C is a cell array", "C", octave},
		{"R is a struct", "R", octave},
		{"T is text", "T", octave},
		{"no variable a, only A (2x3x2)", "a", octave},
		{"cut short", "A", octave[:len(octave)-1]},
		{"cut short", "", octave[:100]},
		{"version 7.3", "", hdf5},
		{"-v7", "", []byte("# Created by Octave 9")},
		{"HDF5, which is not read", "", []byte("\x89HDF\r\n\x1a\n")},
		{"version 4", "", append(encode[uint32](plain, 0, 2, 3, 0, 3), "im\x00"...)},
		{"version 4", "", append(encode[uint32](layout{order: binary.BigEndian}, 1050, 2, 3, 0, 2), "A\x00"...)},
		{"not a MATLAB file", "", make([]byte, 200)},
		{"checksum", "", checksum},
		{"no variables", "", plain.file()},
		{"no numeric array, only C (a cell array)", "", plain.file(plain.variable("C", 1, []int32{1, 1}, scalar))},
		{"several arrays", "", plain.file(scalar, plain.variable("S", 5, []int32{9, 9}, nil))},
		{"does not fit its shape", "", plain.file(plain.variable("A", 6, []int32{1, 2}, one))},
		{"length -1", "", plain.file(plain.variable("A", 6, []int32{-1, -1}, one))},
		{"unknown type 8", "", plain.file(plain.variable("A", 6, []int32{1, 1}, plain.element(8, []byte{1})))},
	} {
		if _, _, err := readAll(c.file, c.name, 100); err == nil || !strings.Contains(err.Error(), c.cause) {
			t.Errorf("want %q, got %v", c.cause, err)
		}
	}
}

func TestMemoryFollowsTheDataThatIsThere(t *testing.T) {
	const claimed = 1 << 30
	for _, l := range []layout{plain, {order: binary.LittleEndian, compressed: true}} {
		file := l.file(l.variable("A", 6, []int32{1 << 15, 1 << 15}, encode[uint32](l, 2, claimed, 0, 0)))
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, _, err := readAll(file, "", claimed)
		runtime.ReadMemStats(&after)
		// The buffers of a reader and of zlib take a quarter of this.
		if used := after.TotalAlloc - before.TotalAlloc; err == nil || used > 1<<20 {
			t.Errorf("%+v: took %d bytes, and got %v", l, used, err)
		}
	}
}

func TestSplitName(t *testing.T) {
	for name, want := range map[string][2]string{
		"a.mat:D":     {"a.mat", "D"},
		"x:y/A.MAT:d": {"x:y/A.MAT", "d"},
		"a.mat":       {"a.mat", ""},
		"a.npy:D":     {"a.npy:D", ""},
		"a.mat:b/c":   {"a.mat:b/c", ""},
	} {
		if path, variable := SplitName(name); want != [2]string{path, variable} {
			t.Errorf("%s: got %q and %q", name, path, variable)
		}
	}
	existing := filepath.Join(t.TempDir(), "a.mat:D")
	if err := os.WriteFile(existing, nil, 0o666); err != nil {
		t.Skip(err)
	}
	if path, _ := SplitName(existing); path != existing {
		t.Errorf("a file that exists was split into %s", path)
	}
}

// FuzzOpen holds that whatever is read can be written, and is then read the same.
func FuzzOpen(f *testing.F) {
	for _, name := range fixtures {
		f.Add(fixture(f, name), "A")
	}
	big := layout{order: binary.BigEndian, small: true}
	f.Add(big.file(big.variable("A", 6, []int32{1, 2}, big.element(3, []byte{1, 2, 3, 4}))), "")
	f.Fuzz(func(t *testing.T, file []byte, name string) {
		a, values, err := readAll(file, name, 1000)
		if err != nil {
			return
		}
		var written bytes.Buffer
		if err := Write(&written, "A", a.Shape, slices.Chunk(values, 100)); err != nil {
			t.Fatal(err)
		}
		b, again, err := readAll(written.Bytes(), "", 77)
		if err != nil || !slices.Equal(a.Shape, b.Shape) || slices.Compare(values, again) != 0 {
			t.Fatalf("got %v, then %v and %v", values, again, err)
		}
	})
}
