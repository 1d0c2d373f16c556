package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"path/filepath"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"gonum.org/v1/plot/plotter"

	"github.com/patchdict/patchdict/cmd/patchdict/internal/input"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/job"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/matrix"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/plots"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/result"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/wording"
	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/imagefile"
	"github.com/patchdict/patchdict/internal/parallel"
	"github.com/patchdict/patchdict/internal/safefile"
	"github.com/patchdict/patchdict/learn"
	"github.com/patchdict/patchdict/restore"
)

// approx is one run of the command of that name.
type approx struct {
	*terminal
	out imageOutput
	// curve is the plot of PSNR against the number of atoms, if its path is set.
	curve  plotOutput
	stored dictionaryFlags
	keep   int
	// learning is the job that learns a basis, if none is given.
	learning job.Job
}

func approxCommand(t *terminal) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "approx IMAGE --keep K -o FILE",
		Short: "Rebuild an image from K atoms a block",
		Long: `Approx rebuilds the image from K atoms a block, and prints its PSNR beside the
DCT's. Without --dict it learns an orthonormal basis from the image. Size, colour
and bit depth are kept; a grey basis takes K atoms for each of R, G and B.`,
		Example: `  patchdict approx sample:camera --keep 8 -o camera-8.png --curve psnr.png
  patchdict approx photo.png --keep 4 --dict out/camera -o photo-4.png`,
		Args: cobra.ExactArgs(1),
	}
	a := &approx{terminal: t, learning: job.Default()}
	a.learning.Method = learn.Orthonormal
	a.learning.Size = 0
	a.learning.Refine = false // The basis is meant to fit these very blocks.
	a.out.register(cmd)
	a.stored.register(cmd, "a dictionary.npz, a result folder, or dct (default: learn one)")
	intFlag(cmd.Flags(), &a.keep, "keep", 1, large, "atoms a block")
	cmd.Flags().Var(&a.curve, "curve", "also plot PSNR against K, in this image")
	addSeedFlag(cmd.Flags(), &a.learning.Seed)
	addReadingFlags(cmd, &a.learning.Reading)
	cobra.CheckErr(cmd.MarkFlagRequired("keep"))
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if err := safefile.Distinct(a.out.path, a.curve.path); err != nil {
			return fmt.Errorf("--curve and --output name the same file: %w", err)
		}
		if n := a.stored.shape.Len(); a.keep > n && (a.stored.path == "" || a.stored.path == "dct") {
			return fmt.Errorf("--keep %d is more than the %d atoms of the basis", a.keep, n)
		}
		a.learning.Grid.Shape = a.stored.shape
		return a.learning.Settle()
	}
	cmd.RunE = work(t, func(ctx context.Context, args []string) error { return a.run(ctx, args[0], cmd.Flags()) })
	return cmd
}

// approximated is the result of the command approx.
type approximated struct {
	Output   string          `json:"output"`
	Keep     int             `json:"keep"`
	PSNR     result.Decibels `json:"psnr"`
	DCT      result.Decibels `json:"psnr_dct"`
	Warnings []string        `json:"warnings"`
}

// contender is a dictionary with its errors on the frames so far.
type contender struct {
	*dict.Dictionary
	// stored is the error of the pixels as they would be stored.
	stored errorTally
	// curve holds the error for each number of atoms, if that is to be plotted.
	curve []errorTally
}

func (a *approx) run(ctx context.Context, name string, flags *pflag.FlagSet) error {
	inputs := append(dictionaryInputs(a.stored.path), matrix.Path(name))
	if err := cmp.Or(safefile.Check(a.out.path, inputs), a.curve.check(inputs)); err != nil {
		return err
	}
	files, err := input.StatAll(a.learning.Reading, name)
	if err != nil {
		return err
	}
	var own, dct *contender
	var learningWarnings []string
	progress := a.progress("approximating")
	warnings, err := a.out.rework(ctx, files[0], progress,
		func(original *imagefile.Picture, progress parallel.Progress) (*imagefile.Picture, error) {
			if own == nil {
				d, warnings, err := a.dictionary(ctx, name, original.Channels, flags, progress.Part(0, 0.2))
				if err != nil {
					return nil, err
				}
				shape, _ := d.Shape()
				own, dct = &contender{Dictionary: d}, &contender{Dictionary: dict.DCT(shape)}
				learningWarnings = warnings
			}
			if _, err := a.rebuild(ctx, original, dct, progress.Part(0.2, 0.6)); err != nil {
				return nil, fmt.Errorf("%s: %w", name, err)
			}
			return a.rebuild(ctx, original, own, progress.Part(0.6, 1))
		})
	if err != nil {
		return err
	}
	if a.curve.path != "" {
		if err := a.curve.draw(ctx, plots.PSNR(curves(filepath.Base(name), own, dct))); err != nil {
			return err
		}
	}
	done := approximated{
		Output:   a.out.path,
		Keep:     a.keep,
		PSNR:     own.stored.psnr(),
		DCT:      dct.stored.psnr(),
		Warnings: withNew(warnings, learningWarnings...),
	}
	a.warn(done.Warnings...)
	return present(a.terminal, done, func(w io.Writer) {
		fmt.Fprintf(w, "%d of %s a block: PSNR %v, and with the DCT %v\n", a.keep, wording.Count(own.Len(), "atom"),
			done.PSNR, done.DCT)
		fmt.Fprintf(w, "Wrote %s\n", printable(a.out.path))
	})
}

// dictionary opens the dictionary, or learns it from the named image.
func (a *approx) dictionary(ctx context.Context, name string, channels int, flags *pflag.FlagSet,
	progress parallel.Progress) (*dict.Dictionary, []string, error) {
	if a.stored.path != "" {
		d, err := a.stored.openPatches(flags)
		if err == nil {
			err = checkKeep(a.keep, d)
		}
		return d, nil, err
	}
	if a.stored.shape.Channels() > channels {
		return nil, nil, fmt.Errorf("%s: the image is grey, which does not fit --color", name)
	}
	outcome, err := a.learning.Run(ctx, []string{name}, nil, progress)
	if err != nil {
		return nil, nil, err
	}
	return outcome.Fit.Dictionary, wording.OfReading(outcome.Warnings()), nil
}

// rebuild returns the approximation as it will be stored, and counts its errors.
func (a *approx) rebuild(ctx context.Context, original *imagefile.Picture, c *contender,
	progress parallel.Progress) (*imagefile.Picture, error) {
	settings := restore.ApproximateSettings{Keep: min(a.keep, c.Len()), Progress: progress}
	img, err := restore.Approximate(ctx, original.Image, c.Dictionary, settings)
	if err != nil {
		return nil, err
	}
	if a.curve.path != "" {
		curve, err := restore.Curve(ctx, original.Image, c.Dictionary)
		if err != nil {
			return nil, err
		}
		if c.curve == nil {
			c.curve = make([]errorTally, len(curve))
		}
		for k, psnr := range curve {
			c.curve[k].addPSNR(psnr)
		}
	}
	rebuilt := storedAs(original, img)
	return rebuilt, c.stored.add(rebuilt, original)
}

// curves returns the PSNR of each contender against the number of atoms.
func curves(title string, contenders ...*contender) plots.Panel {
	panel := plots.Panel{Title: title}
	for _, c := range contenders {
		series := plots.Series{Name: "learned (" + c.Settings.Method + ")"}
		if c.Settings.Method == "dct" {
			series.Name = "DCT"
		}
		for k, tally := range c.curve {
			if psnr := float64(tally.psnr()); k > 0 && !math.IsInf(psnr, 1) {
				series.Points = append(series.Points, plotter.XY{X: float64(k), Y: psnr})
			}
		}
		panel.Series = append(panel.Series, series)
	}
	return panel
}
