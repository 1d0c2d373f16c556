package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/cmd/patchdict/internal/job"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/matrix"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/wording"
	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/kernel"
	"github.com/patchdict/patchdict/internal/safefile"
	"github.com/patchdict/patchdict/learn"
	"github.com/patchdict/patchdict/patches"
)

// imported is the result of the command import.
type imported struct {
	Input  string `json:"input"`
	Output string `json:"output"`
	atomArray
	// Filters tells that the atoms are stored as a basis, with their inverse.
	Filters  bool     `json:"filters"`
	Warnings []string `json:"warnings"`
}

// importFlags say how to understand an array of atoms.
type importFlags struct {
	orientation matrix.Orientation
	color       bool
	// signals says that the atoms are no patches, whatever their length.
	signals bool
	// addFlat appends the constant atom.
	addFlat bool
}

func importCommand(t *terminal) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "import ATOMS --matrix rows|columns -o DICT.npz",
		Short: "Make a dictionary of a plain array of atoms from NumPy or MATLAB",
		Long: `Import reads a 2-D array from a .npy, or from a .mat of version 5 to 7, and keeps
its values as they are. file.mat:NAME picks one of several variables.

Atoms whose length is a square are patches, and any others are plain signals.
In a .npy a patch runs along its rows, with a pixel's colours together. In a
.mat it runs down its columns, one colour after the other.`,
		Example: `  patchdict import components.npy --matrix rows -o sklearn.npz
  patchdict import ksvd.mat:D --matrix columns -o ksvd.npz`,
		Args: cobra.ExactArgs(1),
	}
	var output string
	var flags importFlags
	cmd.Flags().StringVarP(&output, "output", "o", "", "the `file` to write, which ends in .npz")
	cobra.CheckErr(cmd.MarkFlagRequired("output"))
	atomOrientationFlag(cmd, &flags.orientation)
	cmd.Flags().BoolVar(&flags.color, "color", false, "the atoms are patches in red, green and blue")
	cmd.Flags().BoolVar(&flags.signals, "signals", false, "the atoms are no patches, even if their length is a square")
	cmd.Flags().BoolVar(&flags.addFlat, "add-flat", false, "add a constant atom, for atoms learned on centred blocks")
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if flags.color && flags.signals {
			return errors.New("--color is for patches, and --signals says that the atoms are none")
		}
		if output != "" && !strings.EqualFold(filepath.Ext(output), ".npz") {
			return fmt.Errorf("%s: the name of a dictionary to write must end in .npz", output)
		}
		return nil
	}
	cmd.RunE = work(t, func(ctx context.Context, args []string) error {
		return flags.run(ctx, t, args[0], output)
	})
	return cmd
}

func (f importFlags) run(ctx context.Context, t *terminal, name, output string) error {
	if err := safefile.Check(output, []string{matrix.Path(name)}); err != nil {
		return err
	}
	header, err := matrix.ReadHeader(name, f.orientation)
	if err != nil {
		return err
	}
	if header.Samples > job.MaxSignalLen || header.Signals > learn.MaxAtoms {
		return fmt.Errorf("%s: its %s would be %s of %s, and the limit is %d of %d", name, f.orientation,
			wording.Count(header.Signals, "atom"), wording.Count(header.Samples, "sample"),
			learn.MaxAtoms, job.MaxSignalLen)
	}
	patch, err := f.patch(header)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	atoms, err := matrix.Read(name, f.orientation, matrix.Expect{Patch: patch})
	if err != nil {
		return err
	}
	warnings := f.warnings(mat.DenseCopyOf(atoms))
	if f.addFlat {
		var extended mat.Dense
		flat := slices.Repeat([]float64{1 / math.Sqrt(float64(header.Samples))}, header.Samples)
		extended.Augment(atoms, mat.NewVecDense(len(flat), flat))
		atoms = &extended
	} else if patch != nil && haveNoMeans(atoms) {
		warnings = append(warnings, "no atom has a mean, so none codes brightness; --add-flat adds one that does")
	}
	d, err := importedDictionary(mat.DenseCopyOf(atoms), patch)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	if err := safefile.Write(ctx, output, d.Write); err != nil {
		return err
	}
	done := imported{
		Input:     name,
		Output:    output,
		atomArray: newAtomArray(f.orientation, header.Samples, d.Len(), patch),
		Filters:   d.Filters != nil,
		Warnings:  warnings,
	}
	t.warn(done.Warnings...)
	return present(t, done, func(w io.Writer) {
		fmt.Fprintf(w, "Read %s from the %s of %s\n", done.phrase(), f.orientation, printable(name))
		if header.MATLAB && patch != nil {
			fmt.Fprintln(w, "Each patch was taken to run down its columns, as in MATLAB")
		}
		if done.Filters {
			fmt.Fprintln(w, "The atoms are independent, and are stored with their filters")
		}
		fmt.Fprintf(w, "Wrote %s\n", printable(output))
	})
}

// shapeOf returns the shape that the flags give to atoms of that length, if they are patches.
func (f importFlags) shapeOf(samples int) (patches.Shape, bool) {
	shape, ok := patches.ShapeOf(samples)
	return shape, ok && shape.Color == f.color && !f.signals
}

// patch returns the shape of the atoms, or nil if they are no patches.
func (f importFlags) patch(h matrix.Header) (*patches.Shape, error) {
	shape, ok := f.shapeOf(h.Samples)
	var cause string
	switch {
	case ok && h.Samples <= dict.MaxLen:
		return &shape, nil
	case ok:
		cause = fmt.Sprintf("a patch may have %d (--signals says that they are none)", dict.MaxLen)
	case f.color:
		cause = "--color needs three times a square"
	default:
		return nil, nil
	}
	if _, other := f.shapeOf(h.Signals); other && 1 < h.Signals && h.Signals <= dict.MaxLen {
		cause += fmt.Sprintf("; it seems to be the other way round, which --matrix %s reads", f.orientation.Other())
	}
	return nil, fmt.Errorf("its %s have %s, and %s", f.orientation, wording.Count(h.Samples, "sample"), cause)
}

// warnings returns the signs that the flags do not say what the atoms are.
func (f importFlags) warnings(atoms *mat.Dense) []string {
	warnings := []string{}
	if sign := f.signOfOtherWay(atoms); sign != "" {
		warnings = append(warnings, fmt.Sprintf("the atoms may be the array's %s, since %s; --matrix %[1]s reads those",
			f.orientation.Other(), sign))
	}
	n, _ := atoms.Dims()
	if shape, ok := patches.ShapeOf(n); ok && shape.Color && shape.Side > 1 && !f.color && !f.signals {
		warnings = append(warnings, fmt.Sprintf(
			"atoms of %d samples were taken for plain signals; --color makes them colour patches of %dx%[2]d",
			n, shape.Side))
	}
	return warnings
}

// signOfOtherWay says why the rows of atoms look more like atoms than its columns do, or returns "".
func (f importFlags) signOfOtherWay(atoms *mat.Dense) string {
	// A few atoms often number 4 or 9, and those of a partial basis 16 or 36.
	const smallestSide, usualSide = 4, 8
	n, r := atoms.Dims()
	_, fits := f.shapeOf(n)
	other, otherFits := f.shapeOf(r)
	switch {
	case r == 1, allNearOne(columnNorms(atoms)):
		return ""
	case allNearOne(columnNorms(atoms.T())):
		return fmt.Sprintf("those have unit length and its %s do not", f.orientation)
	case otherFits && !fits && other.Side >= smallestSide, otherFits && r < n && other.Side >= usualSide:
		return fmt.Sprintf("those would be %d patches of %dx%[2]d", n, other.Side)
	}
	return ""
}

// haveNoMeans reports whether every atom is nearly orthogonal to the flat one.
func haveNoMeans(atoms mat.Matrix) bool {
	const tolerance = 0.01 // This is a cosine.
	n, _ := atoms.Dims()
	for k, norm := range columnNorms(atoms) {
		if math.Abs(floats.Sum(mat.Col(nil, k, atoms))) > tolerance*norm*math.Sqrt(float64(n)) {
			return false
		}
	}
	return true
}

func columnNorms(m mat.Matrix) []float64 {
	columns := kernel.View(m).Transposed().Dense()
	norms := make([]float64, columns.RawMatrix().Rows)
	for k := range norms {
		norms[k] = mat.Norm(columns.RowView(k), 2)
	}
	return norms
}

func allNearOne(norms []float64) bool {
	const tolerance = 0.01 // This allows for half precision, and for values printed with three digits.
	return !slices.ContainsFunc(norms, func(norm float64) bool { return math.Abs(norm-1) > tolerance })
}

// importedDictionary keeps atoms as they are, without a copy.
func importedDictionary(atoms *mat.Dense, patch *patches.Shape) (*dict.Dictionary, error) {
	norms := columnNorms(atoms)
	if err := checkAtomNorms(norms); err != nil {
		return nil, err
	}
	d := &dict.Dictionary{Atoms: atoms, Form: dict.SignalForm(), Settings: dict.Settings{Method: "imported"}}
	if patch != nil {
		d.Form = dict.PatchForm(*patch)
	}
	addBasis(d, norms)
	return d, nil
}

// checkAtomNorms refuses atoms that have no direction.
func checkAtomNorms(norms []float64) error {
	// The squares of these still fit single precision.
	const shortest, longest = 1e-18, 1e18
	const mostListed = 10
	var zero []string
	for k, norm := range norms {
		if norm == 0 {
			zero = append(zero, strconv.Itoa(k+1))
		} else if !(shortest <= norm && norm <= longest) {
			return fmt.Errorf("atom %d (counted from 1) has the length %.3g, which is outside %g to %g",
				k+1, norm, shortest, longest)
		}
	}
	switch {
	case len(zero) == 0:
		return nil
	case len(zero) == 1:
		return fmt.Errorf("atom %s (counted from 1) is zero", zero[0])
	case len(zero) > mostListed:
		zero = append(zero[:mostListed], fmt.Sprintf("and %d more", len(zero)-mostListed))
	}
	return fmt.Errorf("atoms %s (counted from 1) are zero", strings.Join(zero, ", "))
}

// addBasis gives d the other arrays of format version 1, if its atoms are
// independent and that version can hold them. norms holds their lengths.
func addBasis(d *dict.Dictionary, norms []float64) {
	// Rounding to single precision makes dependent atoms look as if their condition
	// number were 10⁷ or more. Lengths that far apart would spoil the filters too.
	const worstCondition = 1e6
	n, r := d.Atoms.Dims()
	if r > n || n > dict.MaxLen || slices.Max(norms) > worstCondition*slices.Min(norms) {
		return
	}
	var basis, filters mat.Dense
	basis.Apply(func(_, k int, v float64) float64 { return v / norms[k] }, d.Atoms)
	var qr mat.QR
	qr.Factorize(&basis)
	identity := kernel.Identity[float64](n).Dense()
	if err := qr.SolveTo(&filters, false, identity); err != nil || qr.Cond() > worstCondition {
		return
	}
	filters.Apply(func(k, _ int, v float64) float64 { return v / norms[k] }, &filters)
	d.Basis = &basis
	d.Whitening = identity
	d.Filters = &filters
}
