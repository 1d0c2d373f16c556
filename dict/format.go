package dict

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/warning"
)

// The versions of dictionary.npz. A dictionary is written in the lowest that
// holds it, so that the most readers open it.
const (
	// basisVersion holds all four arrays of a basis, with r ≤ n ≤ MaxLen.
	basisVersion = 1
	// atomsVersion holds any atoms, and whichever other arrays there are.
	atomsVersion = 2
	// generalVersion may hold what an earlier reader would code wrongly without: means, or a convolution.
	generalVersion = 3
	// lassoVersion holds atoms that code by the lasso, a basis without its whitening, or a convolution
	// of scaled pictures.
	lassoVersion = 4
)

// MaxLen is the most samples in a block that the command works on, and in an
// atom of format version 1: 32×32 in grey.
const MaxLen = 1024

// MaxEntries bounds each array of a file.
const MaxEntries = 1 << 24

// meta is the member meta.json.
type meta struct {
	// Patch is nil for atoms that are no patches.
	Patch    *patchMeta `json:"patch"`
	Settings Settings   `json:"settings"`
	// Signals says so outright. Without it and Patch, the length of the atoms decides.
	Signals bool `json:"signals,omitempty"`
	// Channels names the samples of such signals.
	Channels    []string     `json:"channels,omitempty"`
	Convolution *Convolution `json:"convolution,omitempty"`
	Motifs      []motifMeta  `json:"motifs,omitzero"`
	Lasso       *lassoMeta   `json:"lasso,omitempty"`
}

type lassoMeta struct {
	Lambda   float64  `json:"lambda"`
	Positive Positive `json:"positive,omitempty"`
	Memory   *Memory  `json:"memory,omitempty"`
}

type patchMeta struct {
	Height   int `json:"height"`
	Width    int `json:"width"`
	Channels int `json:"channels"`
}

// namedArray is a field of a Dictionary, with its name in the file.
type namedArray struct {
	name  string
	field **mat.Dense
}

// arrays lists the arrays in the order of the file.
func (d *Dictionary) arrays() []namedArray {
	return []namedArray{{"basis", &d.Basis}, {"whitening", &d.Whitening}, {"atoms", &d.Atoms}, {"filters", &d.Filters}}
}

// check reports why the arrays of d do not make a dictionary.
func (d *Dictionary) check() error {
	if d == nil || kernel.IsEmpty(d.Atoms) {
		return errors.New("it has no atoms")
	}
	if (d.Basis == nil) != (d.Whitening == nil) && !d.lacksWhitening() {
		return errors.New("it has only one of a basis and its whitening")
	}
	n, r := d.Atoms.Dims()
	if r > MaxEntries/n || d.Whitening != nil && n > MaxEntries/n {
		return fmt.Errorf("%s of %s would make an array of more than %d entries",
			warning.Count(r, "atom"), warning.Count(n, "sample"), MaxEntries)
	}
	sizes := [][2]int{{n, r}, {n, n}, {n, r}, {r, n}}
	for i, array := range d.arrays() {
		if *array.field == nil {
			continue
		}
		if rows, cols := (*array.field).Dims(); sizes[i] != [2]int{rows, cols} {
			return fmt.Errorf("the shapes do not fit: atoms %dx%d, %s %dx%d", n, r, array.name, rows, cols)
		}
		if err := checkValues(*array.field); err != nil {
			return fmt.Errorf("%s: %w", array.name, err)
		}
	}
	if patch := d.Form.patch; patch.Side > 0 && patch.Len() != n {
		return fmt.Errorf("the patch %+v does not fit atoms of length %d", patch, n)
	}
	if d.Filters != nil && !d.filtersInvertAtoms() {
		return errors.New("its filters are not the inverse of its atoms")
	}
	return cmp.Or(d.checkChannels(), d.checkConvolution(), d.checkMotifs(), d.checkLasso())
}

// lacksWhitening reports whether d is a basis of signals that codes by its filters alone.
func (d *Dictionary) lacksWhitening() bool {
	_, arePatches := d.Shape()
	return d.Basis != nil && d.Whitening == nil && d.Filters != nil && !arePatches
}

// checkChannels reports why the means or the names do not fit the atoms.
func (d *Dictionary) checkChannels() error {
	n, means, names := d.Samples(), d.means(), d.Channels
	_, arePatches := d.Shape()
	switch {
	case len(names) > 0 && len(names) != n:
		return fmt.Errorf("it names %s for atoms of %d", warning.Count(len(names), "channel"), n)
	case means == nil:
		return nil
	case arePatches || len(means) != n:
		return fmt.Errorf("it has %s, which only signals of that length that are no patches may",
			warning.Count(len(means), "mean"))
	}
	return checkValues(mat.NewDense(1, n, means))
}

func checkValues(array *mat.Dense) error {
	const largest = 1e100 // Its square is still finite.
	unusable := func(v float64) bool { return !(math.Abs(v) < largest) }
	for i := range array.RawMatrix().Rows {
		row := array.RawRowView(i)
		if j := slices.IndexFunc(row, unusable); j >= 0 {
			return fmt.Errorf("it holds the value %v", row[j])
		}
	}
	return nil
}

// filtersInvertAtoms is loose, since the paper's pruning leaves condition
// numbers of 10⁵ and more.
func (d *Dictionary) filtersInvertAtoms() bool {
	const tolerance = 0.1
	var difference mat.Dense
	if n, r := d.Atoms.Dims(); r <= n {
		difference.Sub(kernel.Product(d.Filters, d.Atoms), kernel.Identity[float64](r))
		return floats.Norm(difference.RawMatrix().Data, math.Inf(1)) <= tolerance
	}
	// More atoms than dimensions have no left inverse, but coding must give them back.
	difference.Sub(kernel.Product(kernel.Product(d.Atoms, d.Filters), d.Atoms), d.Atoms)
	return difference.Norm(2) <= tolerance*d.Atoms.Norm(2)
}

// version returns the lowest version that holds d.
func (d *Dictionary) version() int {
	if d.Coding.Lambda > 0 || d.lacksWhitening() || d.Convolution.isScaled() {
		return lassoVersion
	}
	if d.means() != nil || d.Convolution != nil {
		return generalVersion
	}
	if n, r := d.Atoms.Dims(); d.Basis != nil && d.Filters != nil && r <= n && n <= MaxLen {
		return basisVersion
	}
	return atomsVersion
}
