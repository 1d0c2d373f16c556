package dict

import (
	"archive/zip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/format/npyfile"
	"github.com/patchdict/patchdict/patches"
)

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

// Read reads what [Dictionary.Write] wrote. It refuses a file that is damaged,
// foreign or of a newer format. An array may have 2²⁴ entries, and one that
// claims more is refused before memory is spent on it.
func Read(r io.ReaderAt, size int64) (*Dictionary, error) {
	if r == nil {
		return nil, errors.New("dict: there is no reader")
	}
	if _, err := npyfile.Open(io.NewSectionReader(r, 0, size)); err == nil {
		return nil, errors.New("it is a plain array, and patchdict import makes a dictionary of its atoms")
	}
	archive, err := zip.NewReader(r, size)
	if err != nil {
		return nil, fmt.Errorf("not a dictionary file, or cut short: %w", err)
	}
	version, err := readVersion(archive)
	if err != nil {
		return nil, err
	}
	d := new(Dictionary)
	for _, array := range d.arrays() {
		*array.field, err = readArray(archive, array.name)
		optional := version != basisVersion && array.field != &d.Atoms
		if optional && errors.As(err, new(missingArray)) {
			continue
		}
		if err != nil {
			return nil, err
		}
	}
	if err := d.readMeta(archive); err != nil {
		return nil, fmt.Errorf("the dictionary is damaged: meta.json: %w", err)
	}
	if version == lassoVersion && d.Coding.Lambda == 0 && !d.lacksWhitening() && !d.Convolution.isScaled() {
		return nil, errors.New("the dictionary is damaged: meta.json lacks the λ of its lasso")
	}
	if version >= generalVersion && d.Convolution == nil {
		means, err := readArray(archive, "means")
		if err == nil {
			d.Means = mat.NewVecDense(len(means.RawMatrix().Data), means.RawMatrix().Data)
		} else if version == generalVersion || !errors.As(err, new(missingArray)) {
			return nil, err
		}
	}
	if err := d.check(); err != nil {
		return nil, fmt.Errorf("the dictionary is damaged: %w", err)
	}
	return d, nil
}

func readVersion(archive *zip.Reader) (int, error) {
	array, err := readArray(archive, "version")
	if err != nil {
		return 0, err
	}
	version := array.At(0, 0)
	if version > lassoVersion {
		return 0, fmt.Errorf("the dictionary has format version %v, newer than the %d that this patchdict reads",
			version, lassoVersion)
	}
	if version < basisVersion || version != math.Trunc(version) {
		return 0, fmt.Errorf("not a patchdict dictionary: its version is %v", version)
	}
	return int(version), nil
}

// missingArray is the error for an archive without the array of that name.
type missingArray string

func (name missingArray) Error() string {
	return fmt.Sprintf("not a patchdict dictionary: it has no array %q", string(name))
}

func readArray(archive *zip.Reader, name string) (m *mat.Dense, err error) {
	file, err := archive.Open(name + ".npy")
	if errors.Is(err, os.ErrNotExist) {
		return nil, missingArray(name)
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

// readMatrix reads a matrix, or a smaller array as a matrix of one row.
func readMatrix(r io.Reader) (*mat.Dense, error) {
	array, err := npyfile.Open(r)
	if err != nil {
		return nil, err
	}
	shape := append([]int{1, 1}, array.Shape...)
	rows, cols := shape[len(shape)-2], shape[len(shape)-1]
	if len(array.Shape) > 2 || min(rows, cols) < 1 || rows > MaxEntries/cols {
		return nil, fmt.Errorf("it claims the shape %v, and the limit is a matrix of %d entries",
			array.Shape, MaxEntries)
	}
	data, err := array.Read(rows * cols)
	if err != nil {
		return nil, err
	}
	if array.Fortran {
		return mat.DenseCopyOf(mat.NewDense(cols, rows, data).T()), array.End()
	}
	return mat.NewDense(rows, cols, data), array.End()
}

// metaText returns the member meta.json. An archive that numpy.savez saved again
// has it as meta.json.npy, an array of one string of bytes.
func metaText(archive *zip.Reader) ([]byte, error) {
	const longest = 1 << 20 // bytes
	file, err := archive.Open("meta.json")
	savedAgain := errors.Is(err, os.ErrNotExist)
	if savedAgain {
		file, err = archive.Open("meta.json.npy")
	}
	if errors.Is(err, os.ErrNotExist) {
		return nil, os.ErrNotExist
	}
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if savedAgain {
		array, err := npyfile.Open(file)
		if err != nil {
			return nil, err
		}
		if !strings.HasPrefix(string(array.Type), "S") {
			return nil, fmt.Errorf("it was saved as an array of the type %.20s, not as bytes", array.Type)
		}
	}
	return io.ReadAll(io.LimitReader(file, longest))
}

// readMeta sets the settings and the form of d, whose atoms have been read.
func (d *Dictionary) readMeta(archive *zip.Reader) error {
	text, err := metaText(archive)
	if err != nil {
		return err
	}
	var stored meta
	if err := json.Unmarshal(text, &stored); err != nil {
		return err
	}
	d.Settings, d.Convolution, d.Channels = stored.Settings, stored.Convolution, stored.Channels
	d.Centered, d.Coding.Keep = stored.Settings.Center, stored.Settings.Keep
	if lasso := stored.Lasso; lasso != nil {
		d.Coding.Lambda, d.Coding.Positive, d.Memory = lasso.Lambda, lasso.Positive, lasso.Memory
	}
	if err := d.readMotifs(archive, stored.Motifs); err != nil {
		return err
	}
	if stored.Signals {
		d.Form = SignalForm()
	}
	if stored.Patch == nil {
		return nil
	}
	n, _ := d.Atoms.Dims()
	shape, ok := patches.ShapeOf(n)
	if !ok || *stored.Patch != (patchMeta{shape.Side, shape.Side, shape.Channels()}) {
		return fmt.Errorf("the patch %+v does not fit atoms of length %d", *stored.Patch, n)
	}
	d.Form = PatchForm(shape)
	return nil
}
