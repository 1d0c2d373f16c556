package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"gonum.org/v1/plot/plotter"

	"github.com/patchdict/patchdict/cmd/patchdict/internal/job"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/plots"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/result"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/wording"
	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/imagefile"
	"github.com/patchdict/patchdict/internal/parallel"
	"github.com/patchdict/patchdict/learn"
	"github.com/patchdict/patchdict/restore"
)

// approx is one run of the command of that name.
type approx struct {
	*terminal
	out imageOutput
	// curve is the plot of PSNR against the number of atoms, if its path is set.
	curve  imageOutput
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
	cobra.CheckErr(cmd.MarkFlagRequired("keep"))
	cmd.PreRunE = func(*cobra.Command, []string) error {
		curve, _ := filepath.Abs(a.curve.path)
		out, _ := filepath.Abs(a.out.path)
		if a.curve.path != "" && curve == out {
			return errors.New("--curve and --output name the same file")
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

func (a *approx) run(ctx context.Context, name string, flags *pflag.FlagSet) error {
	inputs := append(dictionaryInputs(a.stored.path), name)
	if err := a.curve.checkForPlot(inputs); err != nil {
		return err
	}
	original, err := a.out.source(name, inputs...)
	if err != nil {
		return err
	}
	d, warnings, err := a.dictionary(ctx, name, original, flags)
	if err != nil {
		return err
	}
	a.warn(warnings...)
	shape, arePatches := d.Shape()
	if !arePatches {
		return result.NoPatches(a.stored.path)
	}
	if err := checkKeep(a.keep, d); err != nil {
		return err
	}
	dct := dict.DCT(shape)
	progress := a.progress("approximating")
	rebuilt, psnr, err := a.rebuild(ctx, original, d, a.keep, progress.Part(0, 0.5))
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	_, dctPSNR, err := a.rebuild(ctx, original, dct, min(a.keep, dct.Len()), progress.Part(0.5, 1))
	if err != nil {
		return err
	}
	if err := a.out.write(ctx, rebuilt); err != nil {
		return err
	}
	if a.curve.path != "" {
		if err := a.plot(ctx, name, original, d, dct); err != nil {
			return err
		}
	}
	document := approximated{Output: a.out.path, Keep: a.keep, PSNR: psnr, DCT: dctPSNR, Warnings: warnings}
	return present(a.terminal, document, func(w io.Writer) {
		fmt.Fprintf(w, "%d of %d atoms a block: PSNR %v, and with the DCT %v\n", a.keep, d.Len(), psnr, dctPSNR)
		fmt.Fprintf(w, "Wrote %s\n", printable(a.out.path))
	})
}

// approximated is the result of the command approx.
type approximated struct {
	Output   string          `json:"output"`
	Keep     int             `json:"keep"`
	PSNR     result.Decibels `json:"psnr"`
	DCT      result.Decibels `json:"psnr_dct"`
	Warnings []string        `json:"warnings"`
}

// dictionary opens the dictionary or learns it, and returns all warnings of the run.
func (a *approx) dictionary(ctx context.Context, name string, original *imagefile.Picture,
	flags *pflag.FlagSet) (*dict.Dictionary, []string, error) {
	warnings := a.out.warnings(original)
	if a.stored.path != "" {
		d, err := a.stored.open(flags)
		return d, warnings, err
	}
	if a.stored.shape.Channels() > original.Channels {
		return nil, nil, fmt.Errorf("%s: the image is grey, which does not fit --color", name)
	}
	outcome, err := a.learning.Run(ctx, []string{name}, nil, a.progress("learning"))
	if err != nil {
		return nil, nil, err
	}
	for _, fact := range wording.Facts(outcome.Warnings()) { // Their remedies are flags that approx lacks.
		if !slices.Contains(warnings, fact) {
			warnings = append(warnings, fact)
		}
	}
	return outcome.Fit.Dictionary, warnings, nil
}

// rebuild returns the approximation as it will be stored, and the PSNR of that.
func (a *approx) rebuild(ctx context.Context, original *imagefile.Picture, d *dict.Dictionary, keep int,
	progress parallel.Progress) (*imagefile.Picture, result.Decibels, error) {
	img, err := restore.Approximate(ctx, original.Image, d,
		restore.ApproximateSettings{Keep: keep, Progress: progress})
	if err != nil {
		return nil, 0, err
	}
	rebuilt := storedAs(original, img)
	psnr, err := psnrOf(rebuilt, original)
	return rebuilt, psnr, err
}

func (a *approx) plot(ctx context.Context, name string, original *imagefile.Picture, d, dct *dict.Dictionary) error {
	panel := plots.Panel{Title: filepath.Base(name)}
	for _, basis := range []*dict.Dictionary{d, dct} {
		series := plots.Series{Name: "learned (" + basis.Settings.Method + ")"}
		if basis.Settings.Method == dct.Settings.Method {
			series.Name = "DCT"
		}
		curve, err := restore.Curve(ctx, original.Image, basis)
		if err != nil {
			return err
		}
		for k, psnr := range curve {
			if k > 0 && !math.IsInf(psnr, 1) {
				point := plotter.XY{X: float64(k), Y: float64(inUnitsOf(original, psnr))}
				series.Points = append(series.Points, point)
			}
		}
		panel.Series = append(panel.Series, series)
	}
	return a.curve.writePlot(ctx, plots.PSNR(panel))
}
