package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/patchdict/patchdict/cmd/patchdict/internal/compare"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/report"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/result"
)

func compareCommand(t *terminal) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "compare INPUT...",
		Short: "Rank images by sparsity",
		Long: `Compare learns a basis for each image and ranks them. An input is an image, a
result folder, or a folder of either. Result folders are used as they are.

It writes compare.csv, compare.json, compare.png and report.html. If an input
cannot be read, the rest are finished and the exit status is 1.`,
		Example: `  patchdict compare sample:camera sample:brick sample:grass
  patchdict compare photos/ --method joint -o out/photos
  patchdict compare results/ -o out/all`,
		Args: cobra.MinimumNArgs(1),
	}
	var dir string
	cmd.Flags().StringVarP(&dir, "output", "o", "out/compare", "the folder to write")
	j := addJobFlags(cmd)
	cmd.RunE = work(t, func(ctx context.Context, inputs []string) error {
		plan, err := compare.NewPlan(inputs, compare.Request{
			Job:     *j,
			Stated:  statedIn(cmd.Flags()),
			Command: func(image string) string { return commandLine("learn", []string{image}, cmd.Flags()) },
		})
		if err != nil {
			return err
		}
		if err := compare.Folder.Check(dir, plan.Paths()); err != nil {
			return err
		}
		c, err := plan.Run(ctx, t.progress("comparing"))
		if err != nil {
			return err
		}
		for _, e := range c.Images {
			for _, warning := range e.Warnings {
				t.warn(e.Image + ": " + warning)
			}
		}
		if len(c.Images) == 0 {
			last := len(c.Failed) - 1
			t.warn(c.Failed[:last]...)
			return errors.New(c.Failed[last])
		}
		t.warn(append(c.Warnings, c.Failed...)...)
		c.Command = commandLine("compare", inputs, cmd.Flags())
		files := c.Files()
		files[result.ReportFile] = func(w io.Writer) error { return report.Comparison(w, c) }
		if err := compare.Folder.Write(ctx, dir, files); err != nil {
			return err
		}
		if err := present(t, c, func(w io.Writer) { printRanking(w, c, dir) }); err != nil {
			return err
		}
		if failed := len(c.Failed); failed > 0 {
			return fmt.Errorf("%d of the %d inputs could not be compared", failed, failed+len(c.Images))
		}
		return nil
	})
	return cmd
}

func printRanking(w io.Writer, c *compare.Comparison, dir string) {
	fmt.Fprintln(w, "   #           ℓ1/ℓ2    DCT  held out  its DCT  whitened  noise  image")
	for i, e := range c.Images {
		fmt.Fprintf(w, "%4d  %6.3f ± %5.3f  %5s  %8s  %7s  %8s  %5.2f  %s\n", i+1, e.Sparsity, e.SparsitySE,
			optional(e.SparsityDCT),
			optional(e.SparsityHeldOut), optional(e.SparsityHeldOutDCT), optional(e.SparsityWhitened),
			e.SparsityNoise, printable(e.Label))
	}
	fmt.Fprint(w, "\nLower is sparser.")
	if c.Images[0].SparsityWhitened != nil {
		fmt.Fprint(w, " The DCT is that of the whitened blocks.")
	}
	fmt.Fprintf(w, "\nWrote %s; open %s\n", printable(dir),
		printable(filepath.Join(dir, result.ReportFile)))
}
