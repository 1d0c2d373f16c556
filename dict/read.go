package dict

import (
	"archive/zip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/kernel"
	"github.com/patchdict/patchdict/internal/npyfile"
)

// MaxLen is the largest n of a dictionary that is read: patches of 32×32.
const MaxLen = 1024

// Open reads the dictionary in the named file.
func Open(path string) (*Dictionary, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	d, err := Read(file, info.Size())
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return d, nil
}

// Read reads what [Dictionary.Write] wrote. A file that is damaged, foreign or
// of a newer format is refused, as is one that claims arrays past [MaxLen],
// before memory is spent on them.
func Read(r io.ReaderAt, size int64) (*Dictionary, error) {
	archive, err := zip.NewReader(r, size)
	if err != nil {
		return nil, fmt.Errorf("not a dictionary file, or cut short: %w", err)
	}
	version, err := readArray(archive, "version")
	if err != nil {
		return nil, err
	}
	if v := version.At(0, 0); v > formatVersion {
		return nil, fmt.Errorf("the dictionary has format version %v, newer than the %d that this patchdict reads", v, formatVersion)
	} else if v != formatVersion {
		return nil, fmt.Errorf("not a patchdict dictionary: its version is %v", v)
	}
	d := new(Dictionary)
	for _, member := range []struct {
		name string
		to   **mat.Dense
	}{{"basis", &d.Basis}, {"whitening", &d.Whitening}, {"atoms", &d.Atoms}, {"filters", &d.Filters}} {
		if *member.to, err = readArray(archive, member.name); err != nil {
			return nil, err
		}
	}
	if err := d.checkArrays(); err != nil {
		return nil, fmt.Errorf("the dictionary is damaged: %w", err)
	}
	if err := d.readMeta(archive); err != nil {
		return nil, fmt.Errorf("the dictionary is damaged: meta.json: %w", err)
	}
	return d, nil
}

// readArray reads a matrix, or a smaller array as a matrix of one row.
func readArray(archive *zip.Reader, name string) (m *mat.Dense, err error) {
	file, err := archive.Open(name + ".npy")
	if errors.Is(err, os.ErrNotExist) {
		return nil, fmt.Errorf("not a patchdict dictionary: it has no array %q", name)
	}
	if err == nil {
		defer file.Close()
		m, err = readMatrix(file)
	}
	if err != nil {
		return nil, fmt.Errorf("the dictionary is damaged: %s: %w", name, err)
	}
	return m, nil
}

func readMatrix(r io.Reader) (*mat.Dense, error) {
	array, err := npyfile.Open(r)
	if err != nil {
		return nil, err
	}
	shape := append([]int{1, 1}, array.Shape...)
	if len(array.Shape) > 2 || slices.Min(shape) < 1 || slices.Max(shape) > MaxLen {
		return nil, fmt.Errorf("it claims the shape %v, and the limit is %dx%d", array.Shape, MaxLen, MaxLen)
	}
	rows, cols := shape[len(shape)-2], shape[len(shape)-1]
	data, err := array.Read(rows * cols)
	if err != nil {
		return nil, err
	}
	const largest = 1e100 // its square is still finite
	if i := slices.IndexFunc(data, func(v float64) bool { return !(math.Abs(v) < largest) }); i >= 0 {
		return nil, fmt.Errorf("it holds the value %v", data[i])
	}
	if array.Fortran {
		return mat.DenseCopyOf(mat.NewDense(cols, rows, data).T()), array.End()
	}
	return mat.NewDense(rows, cols, data), array.End()
}

func (d *Dictionary) checkArrays() error {
	dims := func(m *mat.Dense) [2]int { return [2]int{m.RawMatrix().Rows, m.RawMatrix().Cols} }
	n, r := d.Basis.Dims()
	if r > n || dims(d.Whitening) != [2]int{n, n} || dims(d.Atoms) != [2]int{n, r} || dims(d.Filters) != [2]int{r, n} {
		return fmt.Errorf("the shapes do not fit: basis %v, whitening %v, atoms %v, filters %v",
			dims(d.Basis), dims(d.Whitening), dims(d.Atoms), dims(d.Filters))
	}
	// Loose, since the paper's pruning leaves condition numbers of 10⁵ and more.
	if offIdentity(kernel.Product(d.Filters, d.Atoms)) > 0.1 {
		return errors.New("its filters are not the inverse of its atoms")
	}
	return nil
}

func (d *Dictionary) readMeta(archive *zip.Reader) error {
	file, err := archive.Open("meta.json")
	if err != nil {
		return err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, 1<<20))
	if err != nil {
		return err
	}
	var stored meta
	if err := json.Unmarshal(text, &stored); err != nil {
		return err
	}
	if want := d.patchMeta(); stored.Patch != nil && (want == nil || *stored.Patch != *want) {
		return fmt.Errorf("the patch %+v does not fit atoms of length %d", *stored.Patch, d.Basis.RawMatrix().Rows)
	}
	d.Settings = stored.Settings
	return nil
}
