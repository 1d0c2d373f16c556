package dict

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"math"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"codeberg.org/sbinet/npyio/npy"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/patches"
	"github.com/patchdict/patchdict/samples"
)

func written(t testing.TB, d *Dictionary) []byte {
	var file bytes.Buffer
	if err := d.Write(&file); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func read(file []byte) (*Dictionary, error) { return Read(bytes.NewReader(file), int64(len(file))) }

// replaced returns the archive with one member's content changed, or left out if that is nil.
func replaced(t testing.TB, file []byte, name string, content []byte) []byte {
	from, err := zip.NewReader(bytes.NewReader(file), int64(len(file)))
	if err != nil {
		t.Fatal(err)
	}
	var out bytes.Buffer
	to := zip.NewWriter(&out)
	for _, member := range from.File {
		if member.Name != name {
			to.Copy(member)
		} else if content != nil {
			w, _ := to.CreateHeader(&zip.FileHeader{Name: name})
			w.Write(content)
		}
	}
	to.Close()
	return out.Bytes()
}

func header(dictionary string) []byte {
	return fmt.Appendf(nil, "\x93NUMPY\x01\x00%c\x00%s\n", len(dictionary)+1, dictionary)
}

func array[Value int64 | *mat.Dense](v Value) []byte {
	var out bytes.Buffer
	npy.Write(&out, v)
	return out.Bytes()
}

func TestAConvolutionIsStoredAndChecked(t *testing.T) {
	d := &Dictionary{Atoms: mat.NewDense(4, 1, []float64{0.6, 0, 0, -0.8}),
		Convolution: &Convolution{Lambda: 0.3, Highpass: true}}
	var file bytes.Buffer
	if err := d.Write(&file); err != nil {
		t.Fatal(err)
	}
	read, err := Read(bytes.NewReader(file.Bytes()), int64(file.Len()))
	if err != nil || read.Kind() != KindConvolutional || *read.Convolution != *d.Convolution || read.version() != 3 {
		t.Fatalf("got %+v, %v", read, err)
	}
	d.Atoms.Set(1, 0, 0.1)
	if d.Write(&file) == nil {
		t.Error("an atom that is too long was stored")
	}
}

func TestFileRoundTrip(t *testing.T) {
	want := skewed(t)
	got, err := read(written(t, want))
	if err != nil {
		t.Fatal(err)
	}
	sameBytes := bytes.Equal(written(t, got), written(t, want))
	if !sameBytes || !mat.Equal(got.Filters, want.Filters) || got.Settings != want.Settings {
		t.Errorf("got %+v", got)
	}
}

// wide returns 20 atoms of 9 samples.
func wide() *mat.Dense { return mat.DenseCopyOf(samples.Planted(samples.Orthogonal(9, 1), 20, 1, 1)) }

func TestWhatIsWrittenIsReadInTheLowestVersion(t *testing.T) {
	identity := kernel.Identity[float64](9).Dense()
	withFilters, err := New(wide(), identity, identity)
	if err != nil {
		t.Fatal(err)
	}
	for want, version := range map[*Dictionary]int{skewed(t): 1, withFilters: 2, {Atoms: wide()}: 2} {
		file := written(t, want)
		archive, _ := zip.NewReader(bytes.NewReader(file), int64(len(file)))
		if got, err := readVersion(archive); got != version {
			t.Errorf("%d atoms have version %d, %v", want.Len(), got, err)
		}
		got, err := read(file)
		if err != nil {
			t.Fatal(err)
		}
		if !mat.Equal(got.Atoms, want.Atoms) || (got.Filters == nil) != (want.Filters == nil) {
			t.Errorf("%d atoms came back as %+v", want.Len(), got)
		}
		if !mat.EqualApprox(got.Decode(got.Encode(identity)), identity, 1e-9) {
			t.Errorf("%d atoms that span the space do not give blocks back", want.Len())
		}
	}
}

func TestTheFormIsStoredAndNotGuessed(t *testing.T) {
	colour := patches.Shape{Side: 2, Color: true}
	for form, want := range map[Form]bool{SignalForm(): false, PatchForm(colour): true, {}: true} {
		d := Orthonormal(samples.Orthogonal(12, 1))
		d.Form = form
		stored, err := read(written(t, d))
		if err != nil {
			t.Fatal(err)
		}
		if shape, ok := stored.Shape(); ok != want || ok && shape != colour {
			t.Errorf("%+v came back as %+v, %t", form, shape, ok)
		}
	}
}

func TestAFileThatSaysNothingOfItsFormHasPatches(t *testing.T) {
	d, err := read(replaced(t, written(t, skewed(t)), "meta.json", []byte(`{"patch": null}`)))
	if err != nil {
		t.Fatal(err)
	}
	if shape, ok := d.Shape(); !ok || shape.Side != 3 {
		t.Errorf("got %+v, %t", shape, ok)
	}
}

func TestWriteRefusesWhatReadWould(t *testing.T) {
	for cause, d := range map[string]*Dictionary{
		"no atoms":          {},
		"only one of":       {Atoms: wide(), Basis: wide()},
		"shapes do not fit": {Atoms: wide(), Filters: wide()},
		"not the inverse":   {Atoms: wide(), Filters: mat.NewDense(20, 9, nil)},
		"does not fit":      {Atoms: wide(), Form: PatchForm(patches.Shape{})},
		"entries":           {Atoms: mat.NewDense(4097, 4096, nil)},
		"+Inf":              {Atoms: mat.NewDense(1, 1, []float64{math.Inf(1)})},
	} {
		if err := d.Write(io.Discard); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("want %q, got %v", cause, err)
		}
	}
}

func TestReadRefusesWithTheCause(t *testing.T) {
	good := written(t, skewed(t))
	flipped := bytes.Clone(good)
	flipped[bytes.Index(good, []byte("whitening.npy"))+200] ^= 1
	notANumber := mat.NewDense(9, 9, nil)
	notANumber.Set(3, 3, math.NaN())
	otherPatch := []byte(`{"patch": {"height": 8, "width": 8, "channels": 1}}`)
	claim := func(side int) []byte {
		return header(fmt.Sprintf("{'descr': '<f8', 'fortran_order': False, 'shape': (%d, %[1]d), }", side))
	}
	for cause, file := range map[string][]byte{
		"not a dictionary file":  []byte("hello"),
		"cut short":              good[:len(good)/2],
		"checksum":               flipped,
		`no array "version"`:     replaced(t, good, "version.npy", nil),
		"version 5, newer":       replaced(t, good, "version.npy", array(int64(5))),
		"[100000 100000]":        replaced(t, good, "basis.npy", claim(100000)),
		"array is cut short":     replaced(t, good, "basis.npy", claim(1024)),
		"header is too long":     replaced(t, good, "basis.npy", []byte("\x93NUMPY\x02\x00\xff\xff\xff\xff{'descr'")),
		"header is damaged":      replaced(t, good, "basis.npy", header("{'shape': 'fortran_order': 'descr': }")),
		"NaN":                    replaced(t, good, "atoms.npy", array(notANumber)),
		"shapes do not fit":      replaced(t, good, "atoms.npy", array(mat.NewDense(9, 8, nil))),
		"not the inverse":        replaced(t, good, "atoms.npy", array(mat.NewDense(9, 9, nil))),
		"meta.json":              replaced(t, good, "meta.json", nil),
		"does not fit atoms of ": replaced(t, good, "meta.json", otherPatch),
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := read(file)
		runtime.ReadMemStats(&after)
		if err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("want %q, got %v", cause, err)
		}
		if spent := after.TotalAlloc - before.TotalAlloc; spent > 1<<20 && !underRaceDetector() {
			t.Errorf("%q: allocated %d bytes", cause, spent)
		}
	}
}

// underRaceDetector reports whether the test was built with -race. There sync.Pool
// drops its items at random, so a count of allocated bytes measures only that.
func underRaceDetector() bool {
	info, _ := debug.ReadBuildInfo()
	return slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}

// FuzzRead changes whole files, and single members under a right checksum, so
// that damage gets past the archive. What is accepted must be usable.
func FuzzRead(f *testing.F) {
	good := written(f, skewed(f))
	archive, _ := zip.NewReader(bytes.NewReader(good), int64(len(good)))
	for i, member := range archive.File {
		r, _ := member.Open()
		content, _ := io.ReadAll(r)
		f.Add(uint8(i), content)
	}
	f.Add(uint8(len(archive.File)), good)
	f.Fuzz(func(t *testing.T, member uint8, file []byte) {
		if i := int(member) % (len(archive.File) + 1); i < len(archive.File) {
			file = replaced(t, good, archive.File[i].Name, file)
		}
		d, err := read(file)
		if err != nil {
			return
		}
		if sparsity := Measure(d.Encode(d.Atoms)).Mean; math.IsNaN(sparsity) {
			t.Error("an accepted dictionary gives NaN")
		}
		if _, err := read(written(t, d)); err != nil {
			t.Errorf("an accepted dictionary cannot be stored: %v", err)
		}
	})
}
