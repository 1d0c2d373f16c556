package main

import (
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/patchdict/patchdict/internal/format/matrix"
	"github.com/patchdict/patchdict/internal/sys/safefile"
	"github.com/patchdict/patchdict/internal/warning"
	"github.com/patchdict/patchdict/jobs/importing"
	"github.com/patchdict/patchdict/jobs/mosaic"
	"github.com/patchdict/patchdict/jobs/stored"
)

// exportedVariable is the name of the array in a .mat.
const exportedVariable = "D"

// phraseOf returns words such as "256 atoms of 8x8 grey pixels".
func phraseOf(a importing.AtomArray) string {
	atoms := warning.Count(a.Atoms, "atom")
	switch {
	case a.Patch == nil:
		return fmt.Sprintf("%s of %s (no patches)", atoms, warning.Count(a.Samples, "sample"))
	case a.Color:
		return fmt.Sprintf("%s of %dx%[2]d colour pixels", atoms, *a.Patch)
	}
	return fmt.Sprintf("%s of %dx%[2]d grey pixels", atoms, *a.Patch)
}

// atomOrientationFlag adds --matrix. It has no default, since a square array would fit a wrong one.
func atomOrientationFlag(cmd *cobra.Command, to *matrix.Orientation) {
	optionalChoiceFlag(cmd, to, "matrix", "what the atoms are in the array", matrix.Rows, matrix.Columns)
	cobra.CheckErr(cmd.MarkFlagRequired("matrix"))
}

// exported is the result of the command export.
type exported struct {
	Output string      `json:"output"`
	View   mosaic.View `json:"view"`
	importing.AtomArray
	warning.List
}

func exportCommand(t *terminal) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "export DICT --matrix rows|columns -o FILE",
		Short: "Write a dictionary's atoms as a plain array for NumPy or MATLAB",
		Long: `Export writes an array of a dictionary.npz, or of the one in a result folder,
in double precision. A table also holds the names of the channels.

In a .npy a patch runs along its rows, so D[k].reshape(8, 8) is upright. A .mat
holds the variable D, whose patches run down their columns, so
reshape(D(:,k), 8, 8) is upright. In colour, add a last axis of 3 to either.`,
		Example: `  patchdict export out/camera --matrix rows -o atoms.npy
  patchdict export out/camera --matrix columns --view filters -o filters.mat`,
		Args: cobra.ExactArgs(1),
	}
	var output string
	var orientation matrix.Orientation
	var chosen mosaic.View
	cmd.Flags().StringVarP(&output, "output", "o", "", "the `file` to write: .npy, .mat, .csv or .tsv")
	cobra.CheckErr(cmd.MarkFlagRequired("output"))
	atomOrientationFlag(cmd, &orientation)
	choiceFlag(cmd, &chosen, "view", "the array to write", mosaic.Atoms, mosaic.Basis, mosaic.Filters)
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if err := cmd.ValidateRequiredFlags(); err != nil {
			return err
		}
		return matrix.CheckOutput(output)
	}
	cmd.RunE = work(t, func(ctx context.Context, args []string) error {
		if err := safefile.Check(output, dictionaryInputs(args[0])); err != nil {
			return err
		}
		d, err := stored.OpenDictionary(args[0])
		if err != nil {
			return err
		}
		columns, err := chosen.Of(d)
		if err != nil {
			return fmt.Errorf("%s: %w", args[0], err)
		}
		shape, _ := d.Shape()
		err = safefile.Write(ctx, output, func(w io.Writer) error {
			return matrix.Write(w, output, exportedVariable, columns, orientation, shape.Side, d.Channels...)
		})
		if err != nil {
			return err
		}
		done := exported{Output: output, View: chosen, AtomArray: importing.ArrayOf(d, orientation)}
		if d.Means != nil {
			done.Add(warning.New(warning.NotCarried, "the array lacks the channels' means, which coding takes off "+
				"the signals first; they are the member means of the dictionary's .npz"))
		}
		if c := d.Convolution; c != nil {
			again := fmt.Sprintf("--convolutional --highpass=%t", c.Highpass)
			if c.Lambda > 0 {
				again += fmt.Sprint(" --lambda ", c.Lambda)
			}
			done.Add(warning.New(warning.NotCarried,
				"the array does not say how the atoms code; import it with %s", again))
		}
		t.warn(done.Texts...)
		return present(t, done, func(w io.Writer) {
			fmt.Fprintf(w, "Wrote %s to the %s of %s\n", phraseOf(done.AtomArray), orientation, printable(output))
		})
	})
	return cmd
}
