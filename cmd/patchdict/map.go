package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/patchdict/patchdict"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/folder"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/plots"
	"github.com/patchdict/patchdict/internal/format/imagefile"
	"github.com/patchdict/patchdict/internal/plot"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/warning"
	"github.com/patchdict/patchdict/jobs"
)

// mapped is what map prints.
type mapped struct {
	Output   string  `json:"output"`
	Baseline float64 `json:"baseline"`
	Median   float64 `json:"median"`
	Peak     float32 `json:"peak"`
	X        int     `json:"x"`
	Y        int     `json:"y"`
	// RegionShare is the share of the pixels that were counted.
	RegionShare float64 `json:"region_share"`
	warning.List
}

func mapCommand(t *terminal) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "map IMAGE [--against GOOD...] -o FILE",
		Short: "Show where an image is sparse, or departs from good samples",
		Long: `Map draws a heat map of where the image is sparse, and rings the peak. With --against
it shows where the texture departs from good samples. These may have any size, but need
the image's magnification and lighting. Only --color finds a flaw that lies in the hue.
A map shows where to look. It does not pass or fail a part.`,
		Example: `  patchdict map sample:camera -o sparse.png
  patchdict map part.png --against good/*.png -o flaws.png`,
		Args: cobra.MinimumNArgs(1),
	}
	flags := cmd.Flags()
	var out plotOutput
	var reading imagefile.Options
	options, against := patchdict.Options{Seed: new(uint64)}, goodSamples{flags: flags}
	flags.VarP(&out, "output", "o", "the picture, as .png, .svg or .pdf; or the values, as .npy or .tif")
	flags.Var(&against, "against", "the good samples: any number of images and folders")
	addShapeFlags(flags, &options.Patch, &options.Color)
	addRegionFlag(flags, &options.Region)
	addSizeFlag(flags, &options.Size)
	flags.BoolVar(&options.KeepOutliers, "keep-outliers", false, "learn from hot pixels too; they are always mapped")
	addReadingFlags(cmd, &reading)
	addSeedFlag(flags, options.Seed)
	cobra.CheckErr(cmd.MarkFlagRequired("output"))
	cmd.PreRunE = func(_ *cobra.Command, args []string) error {
		if len(args) > 1 && against.argsBefore != 1 {
			return errors.New("map takes one image; give it first, and any good samples after --against")
		}
		return nil
	}
	cmd.RunE = work(t, func(ctx context.Context, args []string) error {
		good, err := folder.ExpandPatterns(slices.Concat(against.names, args[1:]))
		if err == nil {
			good, err = folder.Expand(good)
		}
		inputs := append([]string{args[0]}, good...)
		if err := cmp.Or(err, out.check(append(filesOf(inputs), regionFiles(options.Region)...))); err != nil {
			return err
		}
		options.Progress = t.progress("mapping")
		sources := sourcesOf(inputs)
		heat, err := patchdict.Map(ctx, jobs.WithReading(options, reading), sources[0], sources[1:]...)
		if err != nil {
			return err
		}
		return writeMap(ctx, t, &out, heat, args[0], len(good) > 0)
	})
	return cmd
}

// goodSamples is the value of --against. A shell hands it only the first match of a pattern, so
// the arguments that follow it are good samples too.
type goodSamples struct {
	flags *pflag.FlagSet
	names []string
	// argsBefore counts the arguments that came before the flag.
	argsBefore int
}

func (g *goodSamples) Set(name string) error {
	if name == "" {
		return errors.New("it is empty")
	}
	if g.names == nil {
		g.argsBefore = g.flags.NArg()
	}
	g.names = append(g.names, name)
	return nil
}

func (g *goodSamples) String() string { return strings.Join(g.names, " ") }
func (g *goodSamples) Type() string   { return "paths" }

func writeMap(ctx context.Context, t *terminal, out *plotOutput, heat *patchdict.HeatMap, name string,
	departs bool) (err error) {
	values := &raster.Image{Pix: heat.Values, Width: heat.Width, Height: heat.Height, Channels: 1,
		Levels: raster.Levels{White: 1}}
	done := mapped{Output: out.Path, Baseline: heat.Baseline, Median: heat.Median, X: heat.Peak.X, Y: heat.Peak.Y,
		Peak: values.Row(heat.Peak.Y)[heat.Peak.X], RegionShare: heat.RegionShare, List: warning.ListOf(heat.Warnings)}
	figure := plots.Heat{Picture: raster.Of(heat.Image), Values: values, Peak: heat.Peak}
	if heat.Region != nil {
		figure.Region = &raster.Region{Gray: *heat.Region}
	}
	// The colours span at least a set range, so that chance in an even image does not look like a finding.
	figure.Cold, figure.Hot = heat.Baseline, min(float64(done.Peak), 0.75*heat.Baseline)
	figure.Title = "Where " + plot.Caption(name, 40) + " is sparse"
	figure.Legend = fmt.Sprintf("local robust score (lower is sparser; noise scores %.2f)", heat.Baseline)
	lines := []string{fmt.Sprintf(
		"The sparsest place is x %d, y %d, with %.2f. The median is %.2f, and noise scores %.3g.",
		done.X, done.Y, done.Peak, done.Median, done.Baseline)}
	if departs {
		const caution = "The map shows where to look. It does not pass or fail a part."
		figure.Cold, figure.Hot = 0.5, max(float64(done.Peak), 3)
		figure.Title = "Where " + plot.Caption(name, 40) + " departs from the good samples"
		figure.Legend = fmt.Sprintf("distance (the ring has %.2f; good samples that were held out peak at %.2f)",
			done.Peak, done.Baseline)
		figure.Notes = []string{caution}
		lines = []string{
			fmt.Sprintf("The place that departs most is x %d, y %d, with %.2f.", done.X, done.Y, done.Peak),
			fmt.Sprintf("The median is %.2f, and good samples that were held out peak at %.2f.",
				done.Median, done.Baseline),
			caution,
		}
	}
	if heat.Region != nil {
		counted := fmt.Sprintf("The map counts %.0f%% of the image.", min(max(100*heat.RegionShare, 1), 99))
		lines, figure.Notes = append(lines, counted), append(figure.Notes, counted+" Blue stripes cover the rest.")
	}
	if out.Kind.KeepsValues() {
		err = out.Write(ctx, &imagefile.Picture{Image: values, Deep: true, Units: &imagefile.Units{Step: 1}})
	} else {
		err = out.draw(ctx, figure.Drawing())
	}
	if err != nil {
		return err
	}
	t.warn(done.Texts...)
	return present(t, done, func(w io.Writer) {
		fmt.Fprintf(w, "%s\nWrote %s\n", strings.Join(lines, "\n"), printable(done.Output))
	})
}
