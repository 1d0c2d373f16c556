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
	"github.com/spf13/pflag"
	"gonum.org/v1/plot/plotter"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/chart"
	"github.com/patchdict/patchdict/internal/imagefile"
	"github.com/patchdict/patchdict/internal/parallel"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/result"
	"github.com/patchdict/patchdict/internal/safefile"
	"github.com/patchdict/patchdict/learn"
	"github.com/patchdict/patchdict/restore"
)

// approx is one run of the command of that name.
type approx struct {
	*terminal
	out, curve imageOutput
	stored     dictionaryFlags
	keep       int
	job        result.Job // that learns a basis, if none is given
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
	a, learning := &approx{terminal: t}, defaultJobFlags()
	a.out.register(cmd)
	a.stored.register(cmd, "a dictionary.npz, a result folder, or dct (default: learn one)")
	intFlag(cmd.Flags(), &a.keep, "keep", 1, dict.MaxLen, "atoms a block")
	cmd.Flags().Var(&a.curve, "curve", "also plot PSNR against K, in this image")
	cmd.Flags().Uint64Var(&learning.seed, "seed", 1, "of the blocks that are drawn from a large image")
	cobra.CheckErr(cmd.MarkFlagRequired("keep"))
	cmd.PreRunE = func(*cobra.Command, []string) (err error) {
		curve, _ := filepath.Abs(a.curve.path)
		if out, _ := filepath.Abs(a.out.path); a.curve.path != "" && curve == out {
			return errors.New("--curve and --output name the same file")
		}
		if n := a.stored.shape.Len(); a.keep > n && (a.stored.path == "" || a.stored.path == "dct") {
			return fmt.Errorf("--keep %d is more than the %d atoms of the basis", a.keep, n)
		}
		learning.method, learning.cut.Size, learning.cut.Grid.Shape = learn.Orthonormal, 0, a.stored.shape
		a.job, err = learning.job(cmd.Flags())
		return err
	}
	cmd.RunE = work(t, func(ctx context.Context, args []string) error { return a.run(ctx, args[0], cmd.Flags()) })
	return cmd
}

func (a *approx) run(ctx context.Context, name string, flags *pflag.FlagSet) error {
	inputs := append(dictionaryInputs(a.stored.path), name)
	if a.curve.path != "" {
		if err := cmp.Or(safefile.Check(a.curve.path, inputs), a.curve.holds(&imagefile.Picture{Image: raster.New(1, 1, 3)})); err != nil {
			return err
		}
	}
	original, err := a.out.source(name, inputs...)
	if err != nil {
		return err
	}
	d, warnings, err := a.dictionary(ctx, name, original, flags)
	if err != nil {
		return err
	}
	a.notify(warnings...)
	shape, _ := d.Shape()
	dct, progress := dict.DCT(shape), a.progress("approximating")
	rebuilt, psnr, err := a.rebuild(ctx, original, d, progress.Part(0, 0.5))
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	_, dctPSNR, err := a.rebuild(ctx, original, dct, progress.Part(0.5, 1))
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
	return present(a.terminal, struct {
		Output   string   `json:"output"`
		Keep     int      `json:"keep"`
		PSNR     decibels `json:"psnr"`
		DCT      decibels `json:"psnr_dct"`
		Warnings []string `json:"warnings"`
	}{a.out.path, a.keep, psnr, dctPSNR, warnings}, func(w io.Writer) {
		fmt.Fprintf(w, "%d of %d atoms a block: PSNR %v, and with the DCT %v\nWrote %s\n", a.keep, d.Len(), psnr, dctPSNR, printable(a.out.path))
	})
}

func (a *approx) dictionary(ctx context.Context, name string, original *imagefile.Picture, flags *pflag.FlagSet) (*dict.Dictionary, []string, error) {
	warnings := a.out.notices(original)
	if a.stored.path != "" {
		d, err := a.stored.open(flags)
		return d, warnings, err
	} else if a.stored.shape.Channels() > original.Channels {
		return nil, nil, fmt.Errorf("%s: the image is grey, which does not fit --color", name)
	}
	r, err := a.job.Learn(ctx, []string{name}, a.progress("learning"))
	if err != nil {
		return nil, nil, err
	}
	for _, warning := range r.Summary.Warnings {
		if fact, _, _ := strings.Cut(warning, "; --"); !slices.Contains(warnings, fact) { // the remedy is a flag of learn
			warnings = append(warnings, fact)
		}
	}
	return r.Dictionary, warnings, nil
}

// rebuild returns the approximation as it will be stored, and the PSNR of that.
func (a *approx) rebuild(ctx context.Context, original *imagefile.Picture, d *dict.Dictionary, progress parallel.Progress) (*imagefile.Picture, decibels, error) {
	img, err := restore.Approximate(ctx, original.Image, d, restore.ApproximateSettings{Keep: a.keep, Progress: progress})
	if err != nil {
		return nil, 0, err
	}
	rebuilt := like(original, img)
	psnr, err := psnrOf(rebuilt, original)
	return rebuilt, psnr, err
}

func (a *approx) plot(ctx context.Context, name string, original *imagefile.Picture, d, dct *dict.Dictionary) error {
	panel := chart.Panel{Title: filepath.Base(name)}
	for _, basis := range []*dict.Dictionary{d, dct} {
		series := chart.Series{Name: "learned (" + basis.Settings.Method + ")"}
		if basis.Settings.Method == dct.Settings.Method {
			series.Name = "DCT"
		}
		curve, err := restore.Curve(ctx, original.Image, basis)
		if err != nil {
			return err
		}
		for k, psnr := range curve {
			if k > 0 && !math.IsInf(psnr, 1) {
				series.Points = append(series.Points, plotter.XY{X: float64(k), Y: float64(inUnitsOf(original, psnr))})
			}
		}
		panel.Series = append(panel.Series, series)
	}
	return a.curve.write(ctx, &imagefile.Picture{Image: raster.From(chart.PSNR(panel), 3)})
}
