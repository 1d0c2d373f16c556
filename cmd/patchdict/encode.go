package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/format/matrix"
	"github.com/patchdict/patchdict/internal/input"
	"github.com/patchdict/patchdict/internal/sys/safefile"
	"github.com/patchdict/patchdict/internal/warning"
	"github.com/patchdict/patchdict/jobs/encode"
	"github.com/patchdict/patchdict/jobs/importing"
)

func encodeCommand(t *terminal) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "encode INPUT --dict DICT -o X.npy",
		Short: "Write the coefficients of an image or a data matrix in a dictionary",
		Long: `Encode writes the coefficients X, with a row for each atom and a column for each
block, left to right and then top to bottom. With --matrix rows, X is the other way
round, like its input. The image is not scaled unless --size says so.

A basis gives X = filters·Y. --keep and --lambda give sparse codes. Atoms that were
learned by the lasso code with its λ and its constraint. A .npz holds the codes
without their zeros, for scipy.sparse.load_npz.

Convolutional atoms give a map each in a .npy, or a row for each place in a .csv.
They take the λ that they were learned for, unless --keep or --lambda sets another,
and the scale that they were learned at, unless --size does. With --motifs the table
has a row for each occurrence of a shape, so that its rows can be counted.`,
		Example: `  patchdict encode sample:brick --dict out/camera/dictionary.npz -o X.npy
  patchdict encode signals.npy --matrix rows --dict out/signals --lambda 0.1 -o codes.npz
  patchdict encode sample:page --dict out/page --motifs -o found.csv`,
		Args: cobra.ExactArgs(1),
	}
	flags := cmd.Flags()
	var e encode.Encoding
	var given dictionaryFlags
	output := flags.StringP("output", "o", "", "the .npy, sparse .npz, .mat, .csv or .tsv file to write")
	given.register(cmd, "a dictionary.npz, a result folder, or dct")
	intFlag(flags, &e.Keep, "keep", 1, large, "atoms a block, chosen by pursuit (default: all of a basis)")
	floatFlag(flags, &e.Lambda, "lambda", 1e-30, 1e30, "solve the lasso, min ½‖y − Dx‖² + λ‖x‖₁")
	optionalChoiceFlag(cmd, &e.Positive, "positive", "what the lasso keeps at 0 or above", dict.PositiveCodes)
	flags.BoolVar(&e.Motifs, "motifs", false, "list where the motifs of convolutional atoms occur")
	addPlacementFlags(flags, &e.Size, &e.Stride, &e.Offset)
	addMatrixFlag(cmd, &e.Matrix)
	addTableFlags(flags, &e.Table.UseColumns, &e.Table.Header)
	addReadingFlags(cmd, &e.Reading)
	plain := flags.Bool("plain-atoms", false, "DICT is an array of signals, one a row, for --keep or --lambda")
	cobra.CheckErr(flags.MarkHidden("plain-atoms"))
	cobra.CheckErr(cmd.MarkFlagRequired("output"))
	cobra.CheckErr(cmd.MarkFlagRequired("dict"))
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if flags.Changed("keep") && flags.Changed("lambda") {
			return errors.New("--keep and --lambda exclude each other")
		}
		return cmp.Or(cmd.ValidateRequiredFlags(), encode.CheckOutput(*output))
	}
	cmd.RunE = work(t, func(ctx context.Context, args []string) (err error) {
		if err := safefile.Check(*output, append(dictionaryInputs(given.path), input.Path(args[0]))); err != nil {
			return err
		}
		e.DictionaryName, e.AtomsScale = given.path, !flags.Changed("size")
		if *plain {
			atoms := importing.Importing{Matrix: matrix.Rows, Signals: true, SkipFilters: true}
			e.Dictionary, _, err = atoms.Read(input.File(given.path))
		} else {
			e.Dictionary, err = given.open(flags)
		}
		if err != nil {
			return err
		}
		if err := checkKeep(e.Keep, e.Dictionary); err != nil {
			return err
		}
		e.Progress = t.progress("coding")
		done, err := e.Run(ctx, input.Named(args[0]), *output)
		if err != nil {
			return err
		}
		t.warn(done.Texts...)
		return present(t, done, func(w io.Writer) { describeEncoded(w, done) })
	})
	return cmd
}

func describeEncoded(w io.Writer, e *encode.Encoded) {
	atoms := warning.Count(e.Atoms, "atom")
	if e.Placed != nil && e.Motifs != nil {
		fmt.Fprintf(w, "Wrote %s: %s\n", printable(e.Output), describeMotifs(e.Motifs))
		return
	}
	if e.Placed != nil {
		fmt.Fprintf(w, "Wrote %s: %s at %s, with λ = %.3g\n", printable(e.Output), atoms,
			warning.Count(e.Places, "place"), e.Lambda)
		fmt.Fprintf(w, "That is %.1f for each patch of area.\n", e.Used)
		return
	}
	if e.Across > 0 {
		fmt.Fprintf(w, "Wrote %s: %s by %s, %d across and %d down\n", printable(e.Output), atoms,
			warning.Count(e.Blocks, "block"), e.Across, e.Down)
	} else {
		fmt.Fprintf(w, "Wrote %s: the codes of %s in %s\n", printable(e.Output), warning.Count(e.Blocks, "signal"),
			atoms)
	}
	fmt.Fprintf(w, "Each uses %.1f atoms on average.\n", e.Used)
}
