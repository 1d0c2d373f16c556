package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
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
	// groupNames has the group of each input, where Python gives them.
	groupNames []string
	// asNames says that each of those groups is one image, which takes its name.
	asNames bool
}

func compareCommand(t *terminal) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "compare INPUT...",
		Short: "Rank images by sparsity",
		Long: `Compare ranks images, and says which groups of them differ. The robust score
says how far an image is from Gaussian noise, whatever its spectrum; JPEG, faint
noise and flat areas hardly move it. The atoms needed say how many coefficients
a block hold 95% of its energy. Unless --scores-only is given, a basis is learned
for each image, and the paper's ℓ1/ℓ2 stands beside them.
An input is an image, a result folder, or a folder of either.

It writes compare.csv, compare.json, report.html and its pictures. If an input
cannot be read, the rest are finished and the exit status is 1.`,
		Example: `  patchdict compare sample:camera sample:brick sample:grass
  patchdict compare photos/ --scores-only -o out/photos
  patchdict compare faces/ scenes/ textures/ --groups
  patchdict compare before/ after/ --groups --paired
  patchdict compare results/ -o out/all`,
		Args: cobra.MinimumNArgs(1),
	}
	c, flags := &comparing{terminal: t}, cmd.Flags()
	flags.StringVarP(&c.dir, "output", "o", "out/compare", "the folder to write")
	var by patchdict.Criterion
	choiceFlag(cmd, &by, "by", "the score to rank by", patchdict.ByRobust, patchdict.BySparsity, patchdict.ByAtoms)
	var scoresOnly bool
	flags.BoolVar(&scoresOnly, "scores-only", false, "learn nothing, which is many times quicker and gives no ℓ1/ℓ2")
	flags.BoolVar(&c.groups, "groups", false, "make each folder a group, or each subfolder of a single input")
	flags.StringArrayVar(&c.groupNames, "group", nil, "the group of the next input")
	cobra.CheckErr(flags.MarkHidden("group"))
	flags.BoolVar(&c.asNames, "as-names", false, "each --group names its input, and there are no groups")
	cobra.CheckErr(flags.MarkHidden("as-names"))
	paired := flags.Bool("paired", false, "test the groups by the differences between their files of one name")
	byPosition := flags.Bool("paired-by-position", false, "pair the inputs of the groups in their order")
	cobra.CheckErr(flags.MarkHidden("paired-by-position"))
	given := addOptionFlags(cmd, learn.Sphere, learn.Deflate, learn.Joint, learn.Orthonormal, learn.ICA)
	addExtentFlags(flags, &c.extent)
	cmd.PreRunE = func(*cobra.Command, []string) (err error) {
		c.options, err = given.options()
		c.options.ScoresOnly = scoresOnly
		if *byPosition {
			c.options.Pairing = patchdict.PairByPosition
		} else if *paired {
			c.options.Pairing = patchdict.PairByName
		}
		if flags.Changed("by") {
			c.options.By = by
		}
		return cmp.Or(err, checkExtent(c.extent))
	}
	cmd.RunE = work(t, func(ctx context.Context, inputs []string) error { return c.run(ctx, inputs, flags) })
	return cmd
}

func (c *comparing) run(ctx context.Context, inputs []string, flags *pflag.FlagSet) error {
	listing, err := folder.List(inputs, c.groups, c.groupNames)
	if err != nil {
		return err
	}
	if c.asNames {
		c.options.Names, listing.Groups = listing.Groups, nil
	}
	planned := c.extent.PlannedComparison(listing.Groups != nil, c.options.ScoresOnly)
	read := slices.Concat(listing.Paths, regionFiles(c.options.Region))
	if err := folder.Comparison.Check(c.dir, read, planned...); err != nil {
		return err
	}
	if len(listing.Paths) == 0 {
		return c.failWith(listing.Failed)
	}
	if c.options.ScoresOnly {
		// Each picture's arrays then take the place of the last one's. At main's setting that memory
		// goes back to the system in between, which is slow.
		before := debug.SetGCPercent(150)
		defer debug.SetGCPercent(before) // A driven process goes on to other commands.
	}
	shown := &report.Comparison{Gallery: report.Gallery{}, Command: commandLine("compare", inputs, flags)}
	c.options.Groups, c.options.Progress = listing.Groups, c.progress("comparing")
	c.options.Visit = func(r *patchdict.Result) {
		command := "learn"
		if r.Dictionary == nil {
			command = "compare"
		}
		alone := commandLine(command, []string{r.Name}, flags, "by", "group", "groups", "paired",
			"paired-by-position", "as-names", "figures", "report")
		r.Summary.Command = cmp.Or(r.Summary.Command, alone)
		if c.extent.Report && c.options.ScoresOnly {
			shown.Gallery.AddThumbnail(r)
		} else if c.extent.Report {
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

// conclude warns, writes the folder and prints the ranking. It fails if any input did, or if the images
// are too small to be ranked.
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
		printComparison(w, shown)
		describeFolder(w, c.dir, c.extent)
	})
	if err == nil && len(failed) > 0 {
		err = fmt.Errorf("%d of the %d inputs could not be compared", len(failed), len(failed)+len(shown.Images))
	}
	return cmp.Or(err, shown.TooSmall)
}
