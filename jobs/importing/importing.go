// Package importing makes a dictionary of a plain array of atoms that were learned elsewhere.
package importing

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/format/matrix"
	"github.com/patchdict/patchdict/internal/input"
	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/sys/safefile"
	"github.com/patchdict/patchdict/internal/warning"
	"github.com/patchdict/patchdict/learn"
	"github.com/patchdict/patchdict/patches"
)

// Importing makes a dictionary of a plain array of atoms.
type Importing struct {
	Matrix matrix.Orientation
	Table  matrix.Table
	Color  bool
	// Signals says that the atoms are no patches, whatever their length.
	Signals bool
	// AddFlat appends the constant atom.
	AddFlat bool
	// Convolution is nil unless the atoms may stand at any pixel.
	Convolution *dict.Convolution
	// SkipFilters leaves independent atoms without their inverse, which takes long and which sparse codes do not need.
	SkipFilters bool
}

// Imported is what an import gave.
type Imported struct {
	Input  string `json:"input"`
	Output string `json:"output"`
	AtomArray
	// Filters tells that the atoms are stored as a basis, with their inverse.
	Filters bool `json:"filters"`
	warning.List
	// Reordered says that the patches were taken to be in MATLAB's order.
	Reordered bool `json:"-"`
}

// AtomArray describes a plain array of atoms, in the results of import and export.
type AtomArray struct {
	// Matrix says whether an atom is a row or a column of the array.
	Matrix matrix.Orientation `json:"matrix"`
	Atoms  int                `json:"atoms"`
	// Samples is the length of an atom.
	Samples int `json:"samples"`
	// Patch is the side of the atoms, or nil if they are no patches.
	Patch *int `json:"patch"`
	Color bool `json:"color"`
}

// ArrayOf describes the atoms of d, as they lie in an array with the given orientation.
func ArrayOf(d *dict.Dictionary, o matrix.Orientation) AtomArray {
	a := AtomArray{Matrix: o, Atoms: d.Len(), Samples: d.Samples()}
	if shape, arePatches := d.Shape(); arePatches {
		a.Patch, a.Color = &shape.Side, shape.Color
	}
	return a
}

// Run writes the dictionary of the atoms in source to path.
func (im Importing) Run(ctx context.Context, source input.Source, path string) (*Imported, error) {
	d, done, err := im.Read(source)
	if err != nil {
		return nil, err
	}
	done.Output = path
	return done, safefile.Write(ctx, path, d.Write)
}

// Read returns the dictionary of the atoms in source.
func (im Importing) Read(source input.Source) (*dict.Dictionary, *Imported, error) {
	name := source.Name()
	header, err := matrix.ReadHeader(source, im.Matrix, im.Table)
	if err != nil {
		return nil, nil, err
	}
	if header.Signals > learn.MaxAtoms || header.Samples > dict.MaxEntries/max(header.Signals, 1) {
		return nil, nil, fmt.Errorf("%s: its %s would be %s of %s, and the limit is %d atoms and %d entries",
			name, im.Matrix, warning.Count(header.Signals, "atom"), warning.Count(header.Samples, "sample"),
			learn.MaxAtoms, dict.MaxEntries)
	}
	if header.Tile > 0 && header.Samples > header.Tile*header.Tile && !im.Signals {
		im.Color = true
	}
	patch, err := im.patch(header)
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", name, err)
	}
	form, arePatches := dict.SignalForm(), patch.Side > 0
	if arePatches {
		form = dict.PatchForm(patch)
	}
	read, err := matrix.Read(source, im.Matrix, matrix.Expect{Table: im.Table, Side: patch.Side})
	if err != nil {
		return nil, nil, err
	}
	atoms := denseOf(read.Y)
	warnings := warning.ListOf(read.Warnings)
	if header.Tile == 0 { // A stack shows by its shape what the atoms are.
		warnings.Add(im.warnings(atoms)...)
	}
	if im.AddFlat {
		flat := slices.Repeat([]float64{1 / math.Sqrt(float64(header.Samples))}, header.Samples)
		atoms = new(mat.Dense)
		atoms.Augment(read.Y, mat.NewVecDense(len(flat), flat))
	} else if arePatches && im.Convolution == nil && haveNoMeans(atoms) {
		warnings.Add(warning.New(warning.NoFlatAtom,
			"no atom has a mean, so none codes brightness; --add-flat adds one that does"))
	}
	fromAtoms := dict.FromAtoms
	if im.SkipFilters {
		fromAtoms = dict.OfAtomsAlone
	}
	d, err := fromAtoms(atoms, form)
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", name, err)
	}
	if im.Convolution != nil {
		d = &dict.Dictionary{Atoms: atoms, Form: form, Settings: d.Settings, Convolution: im.Convolution}
		warnings.Add(scaleToUnitLength(atoms)...)
	}
	d.Channels = read.Channels
	d.Settings.MATLAB = header.MATLAB && arePatches
	done := &Imported{Input: name, AtomArray: ArrayOf(d, im.Matrix), Filters: d.Kind() == dict.KindBasis,
		List: warnings, Reordered: d.Settings.MATLAB && header.Tile == 0}
	return d, done, nil
}

// denseOf returns a copy of what [matrix.Read] gives.
func denseOf(y mat.Matrix) *mat.Dense {
	if single, ok := y.(kernel.Matrix[float32]); ok {
		return single.Dense()
	}
	return kernel.View(y).Dense()
}

// scaleToUnitLength does that to each atom, and warns if it changes them by more than rounding.
func scaleToUnitLength(atoms *mat.Dense) []warning.Warning {
	norms := kernel.ColumnNorms(atoms)
	atoms.Apply(func(_, k int, v float64) float64 { return v / norms[k] }, atoms)
	if allNearOne(norms) {
		return nil
	}
	return []warning.Warning{warning.New(warning.AtomsScaled,
		"convolutional atoms have the length 1, so these were scaled to it")}
}

// shapeOf returns the shape that the flags give to atoms of that length, if they are patches.
func (im Importing) shapeOf(samples int) (patches.Shape, bool) {
	shape, ok := patches.ShapeOf(samples)
	return shape, ok && shape.Color == im.Color && !im.Signals
}

// patch returns the shape of the atoms, or a zero one if they are no patches.
func (im Importing) patch(h matrix.Header) (patches.Shape, error) {
	shape, ok := im.shapeOf(h.Samples)
	var cause string
	switch {
	case ok && (h.Samples <= dict.MaxLen || im.Convolution != nil && shape.Side <= dict.MaxSide):
		return shape, nil
	case im.Convolution != nil:
		cause = fmt.Sprintf("--convolutional needs a square of up to %dx%[1]d, or with --color three times that",
			dict.MaxSide)
	case ok:
		cause = fmt.Sprintf("a patch may have %d (--signals says that they are none)", dict.MaxLen)
	case im.Color:
		cause = "--color needs three times a square"
	default:
		return patches.Shape{}, nil
	}
	if _, other := im.shapeOf(h.Signals); other && 1 < h.Signals && h.Signals <= dict.MaxLen {
		cause += fmt.Sprintf("; it seems to be the other way round, which --matrix %s reads", im.Matrix.Other())
	}
	return patches.Shape{}, fmt.Errorf("its %s have %s, and %s", im.Matrix, warning.Count(h.Samples, "sample"), cause)
}

// warnings returns the signs that the flags do not say what the atoms are.
func (im Importing) warnings(atoms *mat.Dense) (warnings []warning.Warning) {
	if sign := im.signOfOtherWay(atoms); sign != "" {
		warnings = append(warnings, warning.New(warning.OtherWayRound,
			"the atoms may be the array's %s, since %s; --matrix %[1]s reads those",
			im.Matrix.Other(), sign))
	}
	n, _ := atoms.Dims()
	if shape, ok := patches.ShapeOf(n); ok && shape.Color && shape.Side > 1 && !im.Color && !im.Signals {
		warnings = append(warnings, warning.New(warning.MaybeColour,
			"atoms of %d samples were taken for plain signals; --color makes them colour patches of %dx%[2]d",
			n, shape.Side))
	}
	return warnings
}

// signOfOtherWay says why the rows of atoms look more like atoms than its columns do, or returns "".
func (im Importing) signOfOtherWay(atoms *mat.Dense) string {
	// A few atoms often number 4 or 9, and those of a partial basis 16 or 36.
	const smallestSide, usualSide = 4, 8
	n, r := atoms.Dims()
	_, fits := im.shapeOf(n)
	other, otherFits := im.shapeOf(r)
	switch {
	case r == 1, allNearOne(kernel.ColumnNorms(atoms)):
		return ""
	case allNearOne(kernel.ColumnNorms(atoms.T())):
		return fmt.Sprintf("those have unit length and its %s do not", im.Matrix)
	case otherFits && !fits && other.Side >= smallestSide, otherFits && r < n && other.Side >= usualSide:
		return fmt.Sprintf("those would be %d patches of %dx%[2]d", n, other.Side)
	}
	return ""
}

// haveNoMeans reports whether every atom is nearly orthogonal to the flat one.
func haveNoMeans(atoms mat.Matrix) bool {
	const tolerance = 0.01 // This is a cosine.
	n, _ := atoms.Dims()
	for k, norm := range kernel.ColumnNorms(atoms) {
		if math.Abs(floats.Sum(mat.Col(nil, k, atoms))) > tolerance*norm*math.Sqrt(float64(n)) {
			return false
		}
	}
	return true
}

func allNearOne(norms []float64) bool {
	const tolerance = 0.01 // This allows for half precision, and for values printed with three digits.
	return !slices.ContainsFunc(norms, func(norm float64) bool { return math.Abs(norm-1) > tolerance })
}
