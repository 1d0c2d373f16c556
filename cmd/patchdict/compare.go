package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/patchdict/patchdict"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/folder"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/report"
	"github.com/patchdict/patchdict/learn"
)

// comparing is one run of the command compare.
type comparing struct {
	*terminal
	options patchdict.Options
	extent  folder.Extent
	dir     string
	groups  bool
}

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
	c, flags := &comparing{terminal: t}, cmd.Flags()
	flags.StringVarP(&c.dir, "output", "o", "out/compare", "the folder to write")
	var by patchdict.Criterion
	choiceFlag(cmd, &by, "by", "the score to rank by", patchdict.ByRobust, patchdict.BySparsity)
	flags.BoolVar(&c.groups, "groups", false, "make each folder a group, or each subfolder of a single input")
	given := addOptionFlags(cmd, learn.Sphere, learn.Deflate, learn.Joint, learn.Orthonormal, learn.ICA)
	addExtentFlags(flags, &c.extent)
	cmd.PreRunE = func(*cobra.Command, []string) (err error) {
		c.options, err = given.options()
		if flags.Changed("by") {
			c.options.By = by
		}
		return cmp.Or(err, checkExtent(c.extent))
	}
	cmd.RunE = work(t, func(ctx context.Context, inputs []string) error { return c.run(ctx, inputs, flags) })
	return cmd
}

func (c *comparing) run(ctx context.Context, inputs []string, flags *pflag.FlagSet) error {
	listing, err := folder.List(inputs, c.groups)
	if err != nil {
		return err
	}
	if err := folder.Comparison.Check(c.dir, listing.Paths, c.extent.PlannedComparison(c.groups)...); err != nil {
		return err
	}
	if len(listing.Paths) == 0 {
		return c.failWith(listing.Failed)
	}
	shown := &report.Comparison{Gallery: report.Gallery{}, Command: commandLine("compare", inputs, flags)}
	c.options.Groups, c.options.Progress = listing.Groups, c.progress("comparing")
	c.options.Visit = func(r *patchdict.Result) {
		alone := commandLine("learn", []string{r.Name}, flags, "by", "groups", "figures", "report")
		r.Summary.Command = cmp.Or(r.Summary.Command, alone)
		if c.extent.Report {
			shown.Gallery.Add(r)
		}
	}
	shown.Comparison, err = patchdict.Compare(ctx, c.options, sourcesOf(listing.Paths)...)
	if all, ok := err.(interface{ Unwrap() []error }); ok {
		for _, failure := range all.Unwrap() {
			listing.Failed = append(listing.Failed, failure.Error())
		}
		return c.failWith(listing.Failed)
	}
	if err != nil {
		return err
	}
	shown.Failed = slices.Insert(shown.Failed, 0, listing.Failed...)
	shown.Warnings = append(shown.Warnings, listing.Warnings...)
	return c.conclude(ctx, shown)
}

// failWith ends a run in which every input failed. Each message gets a line of its own.
func (c *comparing) failWith(messages []string) error {
	c.warn(messages[:len(messages)-1]...)
	return errors.New(messages[len(messages)-1])
}

// conclude warns, writes the folder and prints the ranking. It fails if any input did.
func (c *comparing) conclude(ctx context.Context, shown *report.Comparison) error {
	failed := shown.Failed
	for _, e := range shown.Images {
		for _, w := range e.Warnings {
			c.warn(w.About(e.Image).Text)
		}
	}
	ranking := folder.RankingOf(shown)
	c.warn(ranking.Texts...)
	c.warn(failed...)
	if err := folder.Comparison.Write(ctx, c.dir, c.extent.OfComparison(shown)); err != nil {
		return err
	}
	err := present(c.terminal, ranking, func(w io.Writer) {
		printRanking(w, shown.Comparison)
		describeFolder(w, c.dir, c.extent)
	})
	if err == nil && len(failed) > 0 {
		err = fmt.Errorf("%d of the %d inputs could not be compared", len(failed), len(failed)+len(shown.Images))
	}
	return err
}

// printRanking prints the images sparsest first, and then the groups.
func printRanking(w io.Writer, c *patchdict.Comparison) {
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
	first := slices.MaxFunc(c.Images, func(a, b patchdict.Entry) int { return a.Rank - b.Rank })
	fmt.Fprintf(w, "\nRanked by %s; lower is sparser. Noise has an ℓ1/ℓ2 of %.2f", c.By.Name(),
		*first.SparsityNoise)
	if first.SparsityRobustNoise != nil {
		fmt.Fprintf(w, " and a robust score of %.2f", *first.SparsityRobustNoise)
	}
	fmt.Fprintln(w, ".")
	if first.SparsityWhitened != nil {
		fmt.Fprintln(w, "The DCT is that of the whitened blocks.")
	}
}

func printGroups(w io.Writer, c *patchdict.Comparison) {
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
