package npyfile

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"codeberg.org/sbinet/npyio/npy"

	"github.com/patchdict/patchdict/internal/format/npyfile/entries"
)

func fileOf(version byte, header string, data []byte) []byte {
	length := binary.LittleEndian.AppendUint32(nil, uint32(len(header)))
	if version == 1 {
		length = length[:2]
	}
	return slices.Concat([]byte("\x93NUMPY"), []byte{version, 0}, length, []byte(header), data)
}

func headerOf(descr, shape string) string {
	return fmt.Sprintf("{'descr': %s, 'fortran_order': False, 'shape': %s, }\n", descr, shape)
}

// readAll reads in parts of step entries.
func readAll(file []byte, step int) (a *Array, values []float64, err error) {
	a, err = Open(iotest.HalfReader(bytes.NewReader(file)))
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

func TestAnyTypeAndSpellingGivesTheStoredValues(t *testing.T) {
	source := rand.New(rand.NewPCG(1, 2))
	pick := func(options ...string) string { return options[source.IntN(len(options))] }
	space := func() string { return pick("", " ", "\t", "\n  ", " # 'shape': (9,)\n", " \\\n") }
	quote := func(text string) string { return fmt.Sprintf(pick(`'%s'`, `"%s"`, `u'%s'`), text) }
	codes := []string{"i1 b", "u1 B", "i2 h", "u2 H", "i4 i", "u4 I", "i8 q", "u8 Q", "f4 f", "f8 d"}
	makers := []func(*rand.Rand, binary.ByteOrder, int) ([]float64, []byte){
		stored[int8], stored[uint8], stored[int16], stored[uint16], stored[int32], stored[uint32],
		stored[int64], stored[uint64], stored[float32], stored[float64],
	}
	for range 500 {
		var shape []int
		var lengths string
		count := 1
		for range source.IntN(4) {
			length := source.IntN(12)
			shape = append(shape, length)
			lengths += space() + fmt.Sprintf(pick("%d", "%dL", "%#x", "+%d"), length) + space() + ","
			count *= length
		}
		if len(shape) > 1 {
			lengths = strings.TrimSuffix(lengths, pick(",", ""))
		}
		sign := pick("<", ">", ">", "=", "|", "")
		var order binary.ByteOrder = binary.LittleEndian
		if sign == ">" {
			order = binary.BigEndian
		}
		i := source.IntN(len(codes))
		want, data := makers[i](source, order, count)
		fortran := pick("True", "False")
		items := []string{
			quote("descr") + space() + ":" + quote(sign+pick(strings.Fields(codes[i])...)),
			quote("fortran_order") + ":" + space() + fortran,
			space() + quote("shape") + ":(" + lengths + ")" + space(),
		}
		source.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
		header := "{" + strings.Join(items, ",") + pick(",", "") + "}" + pick("", "   \n")
		a, got, err := readAll(fileOf(byte(1+source.IntN(3)), header, data), 1+source.IntN(50))
		if err != nil || !slices.Equal(a.Shape, shape) || a.Fortran != (fortran == "True") || !slices.Equal(got, want) {
			t.Fatalf("%s: got %+v, %v", header, a, err)
		}
		a, _ = Open(bytes.NewReader(fileOf(2, header, data)))
		singles, err := entries.Next[float32](a.Reader, count, nil)
		if !slices.EqualFunc(singles, want, func(got float32, want float64) bool { return got == float32(want) }) {
			t.Fatalf("%s: in single precision, got %v, %v", header, singles, err)
		}
	}
}

func TestHalvesAndBooleans(t *testing.T) {
	halves := map[uint16]float64{
		0: 0, 1: 0x1p-24, 0x3ff: 1023 * 0x1p-24, 0x400: 0x1p-14, 0x3555: 0.333251953125, 0x3c00: 1, 0xc000: -2,
		0x7bff: 65504, 0x7c00: math.Inf(1), 0xfc00: math.Inf(-1), 0x7e00: math.NaN(),
	}
	for bits, want := range halves {
		_, got, err := readAll(fileOf(1, headerOf("'float16'", "()"), binary.LittleEndian.AppendUint16(nil, bits)), 1)
		if err != nil || slices.Compare(got, []float64{want}) != 0 {
			t.Errorf("%#x: want %v, got %v, %v", bits, want, got, err)
		}
	}
	_, got, err := readAll(fileOf(1, headerOf("'|b1'", "(3,)"), []byte{0, 1, 255}), 3)
	if !slices.Equal(got, []float64{0, 1, 1}) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestWriteIsAlignedAndReadByOthers(t *testing.T) {
	source := rand.New(rand.NewPCG(3, 4))
	shapes := [][]int{{}, {5}, {0, 3}, {150, 130}, {2, 3, 4}}
	for axes := range 64 { // These pass through every length of the header.
		shapes = append(shapes, slices.Repeat([]int{1}, axes))
	}
	for _, shape := range shapes {
		want, data := stored[float64](source, binary.LittleEndian, entries.Count(shape))
		var file bytes.Buffer
		if err := Write(&file, shape, slices.Chunk(want, 9001)); err != nil {
			t.Fatal(err)
		}
		if !bytes.HasSuffix(file.Bytes(), append([]byte("\n"), data...)) || (file.Len()-len(data))%64 != 0 {
			t.Errorf("%v: the entries are wrong, or begin at byte %d", shape, file.Len()-len(data))
		}
		if _, got, err := readAll(file.Bytes(), math.MaxInt); err != nil || !slices.Equal(got, want) {
			t.Errorf("%v was not read back: %v", shape, err)
		}
		if other, err := npy.NewReader(&file); err != nil || !slices.Equal(other.Header.Descr.Shape, shape) {
			t.Errorf("%v: npyio reads %+v, %v", shape, other, err)
		}
	}
	if Write(new(bytes.Buffer), []int{3}, slices.Chunk([]float64{1, 2}, 1)) == nil {
		t.Error("too few entries were written")
	}
}

func TestRefusalsNameTheCause(t *testing.T) {
	array := func(descr, shape string) []byte { return fileOf(1, headerOf(descr, shape), make([]byte, 16)) }
	for _, c := range []struct {
		cause string
		file  []byte
	}{
		{"not a NumPy array", make([]byte, 99)},
		{"version 4.0", fileOf(4, headerOf("'<f8'", "()"), nil)},
		{"header is cut short", array("'<f8'", "(2,)")[:20]},
		{"too long", fileOf(2, strings.Repeat(" ", 1<<17), nil)},
		{"lacks", fileOf(1, "{'descr': '<f8', 'shape': ()}", nil)},
		{"unknown key", array("'<f8', 'x': 1", "(2,)")},
		{"damaged", fileOf(1, headerOf("'<f8'", "()")+"x", nil)},
		{"in place of a length", array("'<f8'", "(-2,)")},
		{"in place of a length", array("'<f8'", "(02,)")},
		{"in place of a length", array("'<f8'", "(,)")},
		{"damaged", array("'<f8'", "(1 2)")},
		{"complex", array("'<c16'", "(1,)")},
		{"type U4", array("'<U4'", "(1,)")},
		{"records", array("[('x', '<f8')]", "(2,)")},
		{"cut short", array("'<f8'", "(3,)")},
		{"cut short", array("'<f8'", "(65536, 65536, 65536, 65536)")},
		{"longer", array("'<f8'", "(1,)")},
	} {
		if _, _, err := readAll(c.file, 9); err == nil || !strings.Contains(err.Error(), c.cause) {
			t.Errorf("want %q, got %v", c.cause, err)
		}
	}
}

func TestSizesAreCheckedAndNotBelieved(t *testing.T) {
	file := fileOf(1, headerOf("'<f4'", "(2, 3)"), make([]byte, 24))
	a, _ := Open(bytes.NewReader(file))
	if a.CheckSize(int64(len(file)-1)) == nil || a.CheckSize(int64(len(file))) != nil {
		t.Error("CheckSize does not draw the line at the file's size")
	}
	if _, err := a.Read(7); err == nil {
		t.Error("seven of six entries were read")
	}
	file = fileOf(1, headerOf("'<f8'", "(10000, 10000)"), make([]byte, 1<<17))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, _, err := readAll(file, math.MaxInt)
	runtime.ReadMemStats(&after)
	// The buffer and the doubling take three times the data that is there.
	if used := after.TotalAlloc - before.TotalAlloc; err == nil || used > 1<<20 {
		t.Errorf("took %d bytes, and got %v", used, err)
	}
}

// FuzzOpen holds that whatever is read can be written, and is then read the same.
func FuzzOpen(f *testing.F) {
	f.Add(fileOf(1, headerOf("'<f8'", "(1, 2)"), make([]byte, 16)))
	f.Add(fileOf(3, `{"shape":(0x2,1L),u'descr':">e", # note`+"\n'fortran_order':True}", []byte{1, 2, 3, 4}))
	f.Fuzz(func(t *testing.T, file []byte) {
		a, values, err := readAll(file, 1000)
		if err != nil || len(a.Shape) > 64 { // NumPy has no more axes.
			return
		}
		var written bytes.Buffer
		if err := Write(&written, a.Shape, slices.Chunk(values, 100)); err != nil {
			t.Fatal(err)
		}
		b, again, err := readAll(written.Bytes(), 77)
		if err != nil || !slices.Equal(a.Shape, b.Shape) || slices.Compare(values, again) != 0 {
			t.Fatalf("got %v, then %v and %v", values, again, err)
		}
	})
}
