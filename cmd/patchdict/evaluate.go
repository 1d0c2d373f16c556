package main

import (
	"cmp"
	"context"
	"encoding/csv"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/patchdict/patchdict"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/plots"
	"github.com/patchdict/patchdict/internal/format/imagefile"
	"github.com/patchdict/patchdict/internal/format/matrix"
	"github.com/patchdict/patchdict/internal/sys/safefile"
	"github.com/patchdict/patchdict/internal/warning"
	"github.com/patchdict/patchdict/jobs"
	"github.com/patchdict/patchdict/measure"
)

func evaluateCommand(t *terminal) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "evaluate INPUT... --dict DICT [--dict DICT]...",
		Short: "Test dictionaries on a set of images, beside the DCT",
		Long: `Evaluate codes the blocks of each image with K atoms of each dictionary, and prints
the PSNR, beside the DCT's. The blocks do not overlap, and only --size scales an image.`,
		Example: `  patchdict evaluate test/ --dict out/train --dict sklearn.npz -o psnr.csv --curve psnr.png
  patchdict evaluate X_test.npy --matrix rows --dict out/X_train --keep 4,8`,
		Args: cobra.MinimumNArgs(1),
	}
	var options patchdict.Options
	var reading imagefile.Options
	var paths []string
	var table string
	var curve plotOutput
	flags := cmd.Flags()
	flags.StringArrayVar(&paths, "dict", nil,
		"a dictionary.npz or a result folder; give it once for each")
	flags.IntSliceVar(&options.Keeps, "keep", nil, "numbers of atoms a block (default 1,2,4,8,16)")
	addSizeFlag(flags, &options.Size)
	addMatrixFlag(cmd, &options.Matrix)
	addTableFlags(flags, &options.UseColumns, &options.Header)
	addReadingFlags(cmd, &reading)
	flags.StringVarP(&table, "output", "o", "", "also write every PSNR to this .csv file")
	flags.Var(&curve, "curve", "also plot the mean PSNR against K, in this image")
	cobra.CheckErr(cmd.MarkFlagRequired("dict"))
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if table != "" && !strings.EqualFold(filepath.Ext(table), ".csv") {
			return fmt.Errorf("%s: the name of the table must end in .csv", table)
		}
		return nil
	}
	cmd.RunE = work(t, func(ctx context.Context, args []string) error {
		names, err := expandInputs(args, options.Matrix)
		if err != nil {
			return err
		}
		used := filesOf(names)
		for _, name := range paths {
			used = append(used, dictionaryInputs(name)...)
		}
		if table != "" {
			err = safefile.Check(table, used)
		}
		if err = cmp.Or(err, curve.check(used), safefile.Distinct(table, curve.Path)); err != nil {
			return err
		}
		var dictionaries []*patchdict.Result
		for i, path := range paths {
			if slices.Contains(paths[:i], path) {
				continue
			}
			if path == dctName { // Every evaluation has the DCT, so this only says that there are patches.
				options.Patch = defaultPatch
				continue
			}
			r, err := patchdict.Load(ctx, path)
			if err != nil {
				return err
			}
			dictionaries = append(dictionaries, r)
		}
		options.Progress = t.progress("evaluating")
		e, err := patchdict.Evaluate(ctx, jobs.WithReading(options, reading), dictionaries, sourcesOf(names)...)
		if err != nil {
			return err
		}
		t.warn(warning.ListOf(e.Warnings).Texts...)
		if table != "" {
			if err := safefile.Write(ctx, table, func(w io.Writer) error { return writeEvaluation(w, e) }); err != nil {
				return err
			}
		}
		if curve.Path != "" {
			title := "Mean over " + warning.Count(len(names), "input")
			if err := curve.draw(ctx, plots.PSNR(meanCurves(title, e))); err != nil {
				return err
			}
		}
		return present(t, e.Rows, func(w io.Writer) { printEvaluation(w, e, table, curve.Path) })
	})
	return cmd
}

// printEvaluation prints a column for each K, and for each dictionary a row for
// each input and one for their mean.
func printEvaluation(w io.Writer, e *patchdict.Evaluation, written ...string) {
	printCell := func(psnr measure.Decibels) {
		if math.IsInf(float64(psnr), 1) {
			fmt.Fprintf(w, "%8s", "exact")
		} else {
			fmt.Fprintf(w, "%8.2f", float64(psnr))
		}
	}
	fmt.Fprintln(w, "PSNR in dB, with K atoms a block")
	for _, keep := range e.Keeps {
		fmt.Fprintf(w, "%8s", fmt.Sprint("K = ", keep))
	}
	fmt.Fprintln(w)
	for _, name := range e.Names {
		fmt.Fprintln(w, printable(name))
		for rows := range slices.Chunk(e.Rows, len(e.Keeps)) {
			if rows[0].Dict != name {
				continue
			}
			for _, row := range rows {
				printCell(row.PSNR)
			}
			fmt.Fprintf(w, "  %s\n", printable(rows[0].Image))
		}
		for _, keep := range e.Keeps {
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

func writeEvaluation(w io.Writer, e *patchdict.Evaluation) error {
	table := [][]string{{"image", "dict", "keep", "psnr"}}
	for _, row := range e.Rows {
		psnr := ""
		if !math.IsInf(float64(row.PSNR), 1) {
			psnr = fmt.Sprint(float64(row.PSNR))
		}
		table = append(table,
			[]string{matrix.SpreadsheetText(row.Image), matrix.SpreadsheetText(row.Dict), fmt.Sprint(row.Keep), psnr})
	}
	return csv.NewWriter(w).WriteAll(table)
}

// meanCurves returns the mean PSNR against the number of atoms, for each dictionary.
func meanCurves(title string, e *patchdict.Evaluation) plots.Panel {
	panel := plots.Panel{Title: title, Marked: true}
	for _, name := range e.Names {
		series := plots.Series{Name: name}
		for _, keep := range e.Keeps {
			series.AddFinite(keep, float64(e.Mean(name, keep)))
		}
		panel.Series = append(panel.Series, series)
	}
	return panel
}
