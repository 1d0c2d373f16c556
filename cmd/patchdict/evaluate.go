package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/patchdict/patchdict/cmd/patchdict/internal/evaluate"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/plots"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/result"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/wording"
	"github.com/patchdict/patchdict/internal/safefile"
)

func evaluateCommand(t *terminal) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "evaluate INPUT... --dict DICT [--dict DICT]...",
		Short: "Test dictionaries on a set of images, beside the DCT",
		Long: `Evaluate codes the blocks of each image with K atoms of each dictionary, and prints
the PSNR, beside the DCT's. The blocks do not overlap, and no image is scaled.`,
		Example: `  patchdict evaluate test/ --dict out/train --dict sklearn.npz -o psnr.csv --curve psnr.png
  patchdict evaluate X_test.npy --matrix rows --dict out/X_train --keep 4,8`,
		Args: cobra.MinimumNArgs(1),
	}
	var request evaluate.Request
	var table string
	var curve plotOutput
	flags := cmd.Flags()
	flags.StringArrayVar(&request.Dictionaries, "dict", nil,
		"a dictionary.npz or a result folder; give it once for each")
	flags.IntSliceVar(&request.Keep, "keep", nil, "numbers of atoms a block (default 1,2,4,8,16)")
	addMatrixFlag(cmd, &request.Matrix)
	addReadingFlags(cmd, &request.Reading)
	flags.StringVarP(&table, "output", "o", "", "also write every PSNR to this .csv file")
	flags.Var(&curve, "curve", "also plot the mean PSNR against K, in this image")
	cobra.CheckErr(cmd.MarkFlagRequired("dict"))
	cmd.PreRunE = func(*cobra.Command, []string) error {
		slices.Sort(request.Keep)
		request.Keep = slices.Compact(request.Keep)
		switch {
		case flags.Changed("keep") && (len(request.Keep) == 0 || request.Keep[0] < 1):
			return fmt.Errorf("each of --keep %v must be at least 1", request.Keep)
		case table != "" && !strings.EqualFold(filepath.Ext(table), ".csv"):
			return fmt.Errorf("%s: the name of the table must end in .csv", table)
		}
		return nil
	}
	cmd.RunE = work(t, func(ctx context.Context, args []string) (err error) {
		request.Inputs, err = expandInputs(args, request.Matrix)
		if err != nil {
			return err
		}
		used := filesOf(request.Inputs)
		for _, name := range request.Dictionaries {
			used = append(used, dictionaryInputs(name)...)
		}
		if table != "" {
			err = safefile.Check(table, used)
		}
		if err = cmp.Or(err, curve.check(used), safefile.Distinct(table, curve.path)); err != nil {
			return err
		}
		e, err := evaluate.Run(ctx, request, t.progress("evaluating"))
		if errors.Is(err, evaluate.ErrKeep) {
			return usageError{err}
		}
		if err != nil {
			return err
		}
		t.warn(e.Warnings...)
		if table != "" {
			if err := safefile.Write(ctx, table, e.WriteCSV); err != nil {
				return err
			}
		}
		if curve.path != "" {
			title := "Mean over " + wording.Count(len(request.Inputs), "input")
			if err := curve.draw(ctx, plots.PSNR(e.Curves(title))); err != nil {
				return err
			}
		}
		return present(t, e.Rows, func(w io.Writer) { printEvaluation(w, e, table, curve.path) })
	})
	return cmd
}

// printEvaluation prints a column for each K, and for each dictionary a row for
// each input and one for their mean.
func printEvaluation(w io.Writer, e *evaluate.Evaluation, written ...string) {
	printCell := func(psnr result.Decibels) {
		if math.IsInf(float64(psnr), 1) {
			fmt.Fprintf(w, "%8s", "exact")
		} else {
			fmt.Fprintf(w, "%8.2f", float64(psnr))
		}
	}
	fmt.Fprintln(w, "PSNR in dB, with K atoms a block")
	for _, keep := range e.Keep {
		fmt.Fprintf(w, "%8s", fmt.Sprint("K = ", keep))
	}
	fmt.Fprintln(w)
	for _, name := range e.Names {
		fmt.Fprintln(w, printable(name))
		for rows := range slices.Chunk(e.Rows, len(e.Keep)) {
			if rows[0].Dict != name {
				continue
			}
			for _, row := range rows {
				printCell(row.PSNR)
			}
			fmt.Fprintf(w, "  %s\n", printable(rows[0].Image))
		}
		for _, keep := range e.Keep {
			printCell(e.Mean(name, keep))
		}
		fmt.Fprintln(w, "  mean")
	}
	for _, path := range written {
		if path != "" {
			fmt.Fprintf(w, "Wrote %s\n", printable(path))
		}
	}
}
