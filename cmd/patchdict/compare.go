package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/patchdict/patchdict/cmd/patchdict/internal/compare"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/job"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/report"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/result"
	"github.com/patchdict/patchdict/learn"
)

func isOvercomplete(m learn.Method) bool { return m == learn.Overcomplete }

func compareCommand(t *terminal) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "compare INPUT...",
		Short: "Rank images by sparsity",
		Long: `Compare learns a basis for each image and ranks them, by a robust score that
JPEG, faint noise and flat areas hardly move. The paper's ℓ1/ℓ2 stands beside it.
An input is an image, a result folder, or a folder of either.

It writes compare.csv, compare.json, compare.png and report.html. If an input
cannot be read, the rest are finished and the exit status is 1.`,
		Example: `  patchdict compare sample:camera sample:brick sample:grass
  patchdict compare photos/ --method joint -o out/photos
  patchdict compare faces/ scenes/ textures/ --groups
  patchdict compare results/ -o out/all`,
		Args: cobra.MinimumNArgs(1),
	}
	var dir string
	cmd.Flags().StringVarP(&dir, "output", "o", "out/compare", "the folder to write")
	var by compare.Score
	choiceFlag(cmd, &by, "by", "the score to rank by", compare.ByRobust, compare.BySparsity)
	groups := cmd.Flags().Bool("groups", false, "make each folder a group, or each subfolder of a single input")
	j := addJobFlags(cmd, slices.DeleteFunc(slices.Clone(job.Methods), isOvercomplete)...)
	var figures vectorKinds
	figures.register(cmd.Flags())
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if j.Atoms > j.Grid.Len() {
			return fmt.Errorf("--atoms %d is more than a basis has; patchdict evaluate tests overcomplete dictionaries",
				j.Atoms)
		}
		return j.Settle()
	}
	cmd.RunE = work(t, func(ctx context.Context, inputs []string) error {
		plan, err := compare.NewPlan(inputs, compare.Request{
			Job: *j,
			Command: func(image string) string {
				return commandLine("learn", []string{image}, cmd.Flags(), "by", "groups", "figures")
			},
			By:         by,
			OrderFiles: cmd.Flags().Changed("by"),
			Groups:     *groups,
		})
		if err != nil {
			return err
		}
		if err := compare.Folder.Check(dir, plan.Paths(), plan.OptionalFiles(figures...)...); err != nil {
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
		files := c.Files(figures...)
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

// printRanking prints the images sparsest first, and then the groups.
func printRanking(w io.Writer, c *compare.Comparison, dir string) {
	fmt.Fprintln(w, "   #  robust           ℓ1/ℓ2  held out  its DCT  flat  JPEG  image")
	for place, i := range c.Ranking {
		e := &c.Images[i]
		robust, jpeg, note := "-", "no", ""
		if e.SparsityRobust != nil {
			robust = fmt.Sprintf("%.3f", *e.SparsityRobust)
		}
		if e.JPEGGrid {
			jpeg = "yes"
		}
		if e.NotComparable != "" {
			note = "  (ℓ1/ℓ2 not comparable: " + e.NotComparable + ")"
		}
		fmt.Fprintf(w, "%4d  %6s  %6.3f ± %5.3f  %8s  %7s  %3.0f%%  %4s  %s%s\n", place+1, robust, *e.Sparsity,
			*e.SparsitySE,
			optional(e.SparsityHeldOut), optional(e.SparsityHeldOutDCT), 100*e.FlatShare, jpeg,
			printable(e.Label), note)
	}
	printGroups(w, c)

	// An image of low rank has a yardstick of its own.
	first := slices.MaxFunc(c.Images, func(a, b compare.Entry) int { return a.Rank - b.Rank })
	fmt.Fprintf(w, "\nRanked by %s; lower is sparser. Noise has an ℓ1/ℓ2 of %.2f", c.By.Name(),
		*first.SparsityNoise)
	if first.SparsityRobustNoise != nil {
		fmt.Fprintf(w, " and a robust score of %.2f", *first.SparsityRobustNoise)
	}
	fmt.Fprintln(w, ".")
	if first.SparsityWhitened != nil {
		fmt.Fprintln(w, "The DCT is that of the whitened blocks.")
	}
	fmt.Fprintf(w, "Wrote %s; open %s\n", printable(dir), printable(filepath.Join(dir, result.ReportFile)))
}

func printGroups(w io.Writer, c *compare.Comparison) {
	if len(c.Groups) == 0 {
		return
	}
	fmt.Fprintln(w, "\nimages  median    95% interval  group")
	for _, g := range c.Groups {
		median, interval := "-", "-"
		if g.Median != nil {
			median = fmt.Sprintf("%.3f", *g.Median)
			interval = fmt.Sprintf("%.3f to %.3f", *g.Low, *g.High)
		}
		fmt.Fprintf(w, "%6d  %6s  %14s  %s\n", g.Images, median, interval, printable(g.Name))
	}
	if c.GroupsP != nil {
		fmt.Fprintf(w, "Kruskal–Wallis p = %.2g\n", *c.GroupsP)
	}
}
