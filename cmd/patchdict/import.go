package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/input"
	"github.com/patchdict/patchdict/internal/sys/safefile"
	"github.com/patchdict/patchdict/jobs/importing"
)

func importCommand(t *terminal) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "import ATOMS --matrix rows|columns -o DICT.npz",
		Short: "Make a dictionary of a plain array of atoms from NumPy or MATLAB",
		Long: `Import reads a 2-D array from a .npy, a .mat of version 5 to 7, a CSV or a TSV,
and keeps its values as they are. file.mat:NAME picks one of several variables.
A stack of K×8×8 is rows, and one of 8×8×K is columns.

Atoms whose length is a square are patches, and any others are plain signals.
In a .npy or a table a patch runs along its rows, with a pixel's colours
together. In a .mat it runs down its columns, one colour after the other.`,
		Example: `  patchdict import components.npy --matrix rows -o sklearn.npz
  patchdict import ksvd.mat:D --matrix columns -o ksvd.npz`,
		Args: cobra.ExactArgs(1),
	}
	var output string
	var im importing.Importing
	cmd.Flags().StringVarP(&output, "output", "o", "", "the `file` to write, which ends in .npz")
	cobra.CheckErr(cmd.MarkFlagRequired("output"))
	atomOrientationFlag(cmd, &im.Matrix)
	addTableFlags(cmd.Flags(), &im.Table.UseColumns, &im.Table.Header)
	cmd.Flags().BoolVar(&im.Color, "color", false, "the atoms are patches in red, green and blue")
	cmd.Flags().BoolVar(&im.Signals, "signals", false, "the atoms are no patches, even if their length is a square")
	cmd.Flags().BoolVar(&im.AddFlat, "add-flat", false, "add a constant atom, for atoms learned on centred blocks")
	convolutional := cmd.Flags().Bool("convolutional", false, "the atoms may stand at any pixel, as SPORCO's do")
	var convolution dict.Convolution
	addConvolutionFlags(cmd.Flags(), &convolution.Lambda, &convolution.Highpass)
	cmd.PreRunE = func(*cobra.Command, []string) error {
		switch {
		case *convolutional && (im.Signals || im.AddFlat):
			return errors.New("--signals and --add-flat do not apply to --convolutional")
		case *convolutional:
			im.Convolution = &convolution
		case cmd.Flags().Changed("lambda") || cmd.Flags().Changed("highpass"):
			return errors.New("--lambda and --highpass apply only with --convolutional")
		}
		if im.Color && im.Signals {
			return errors.New("--color is for patches, and --signals says that the atoms are none")
		}
		if output != "" && !strings.EqualFold(filepath.Ext(output), ".npz") {
			return fmt.Errorf("%s: the name of a dictionary to write must end in .npz", output)
		}
		return nil
	}
	cmd.RunE = work(t, func(ctx context.Context, args []string) error {
		if err := safefile.Check(output, []string{input.Path(args[0])}); err != nil {
			return err
		}
		done, err := im.Run(ctx, input.File(args[0]), output)
		if err != nil {
			return err
		}
		t.warn(done.Texts...)
		return present(t, done, func(w io.Writer) {
			fmt.Fprintf(w, "Read %s from the %s of %s\n", phraseOf(done.AtomArray), im.Matrix, printable(done.Input))
			if done.Reordered {
				fmt.Fprintln(w, "Each patch was taken to run down its columns, as in MATLAB")
			}
			if done.Filters {
				fmt.Fprintln(w, "The atoms are independent, and are stored with their filters")
			}
			fmt.Fprintf(w, "Wrote %s\n", printable(output))
		})
	})
	return cmd
}
