package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"sync"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/patchdict/patchdict/cmd/patchdict/internal/input"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/job"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/matrix"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/plots"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/result"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/wording"
	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/imagefile"
	"github.com/patchdict/patchdict/internal/parallel"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/safefile"
	"github.com/patchdict/patchdict/internal/warning"
	"github.com/patchdict/patchdict/learn"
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
	learned, stopLearning := a.startLearning(ctx, name, progress.Part(0, 0.2/float64(files[0].Frames)))
	defer stopLearning()
	warnings, err := a.out.rework(ctx, files[0], progress,
		func(original *imagefile.Picture, progress parallel.Progress) (*imagefile.Picture, error) {
			if own == nil {
				d, warnings, err := a.dictionary(name, original.Channels, flags, learned)
				if err != nil {
					return nil, err
				}
				shape, _ := d.Shape()
				own, dct = &contender{Dictionary: d}, &contender{Dictionary: dict.DCT(shape)}
				learningWarnings = warnings
			}
			if err := a.rebuild(ctx, original, own, dct, progress.Part(0.2, 1)); err != nil {
				return nil, fmt.Errorf("%s: %w", name, err)
			}
			return original, nil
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

// startLearning begins to learn a basis from the named image, unless one is given. A
// decoder uses one core, so its reading of the image passes beside the command's own.
// learned waits for the outcome, and stop ends the work and waits for that.
func (a *approx) startLearning(ctx context.Context, name string,
	progress parallel.Progress) (learned func() (*job.Outcome, error), stop func()) {
	if a.stored.path != "" {
		return nil, func() {}
	}
	ctx, cancel := context.WithCancel(ctx)
	learned = sync.OnceValues(func() (*job.Outcome, error) {
		return a.learning.Run(ctx, []string{name}, job.Watcher{}, progress)
	})
	go learned()
	return learned, func() {
		cancel()
		learned()
	}
}

// dictionary opens the dictionary, or waits until it is learned from the named image.
func (a *approx) dictionary(name string, channels int, flags *pflag.FlagSet,
	learned func() (*job.Outcome, error)) (*dict.Dictionary, []string, error) {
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
	outcome, err := learned()
	if err != nil {
		return nil, nil, err
	}
	var warnings []string
	for _, w := range warning.Among(outcome.Warnings()) {
		if w.Code == warning.Sampled || w.Code == warning.OnJPEGGrid { // Only learn has the flags that help.
			w.Text = w.String()
		}
		warnings = append(warnings, w.Text)
	}
	return outcome.Fit.Dictionary, warnings, nil
}

// rebuild replaces the pixels of p by own's approximation, and counts the errors of both
// contenders. It goes band by band, so that a large picture is held only once.
func (a *approx) rebuild(ctx context.Context, p *imagefile.Picture, own, dct *contender,
	progress parallel.Progress) error {
	if a.curve.path != "" {
		if err := cmp.Or(dct.addCurve(ctx, p), own.addCurve(ctx, p)); err != nil {
			return err
		}
	}
	edges := bandEdges(p.Image, own.Dictionary)
	for i, bottom := range edges[1:] {
		band := *p
		band.Image = p.Band(edges[i], bottom)
		part := progress.Part(float64(edges[i])/float64(p.Height), float64(bottom)/float64(p.Height))
		share := float64(band.Height) / float64(p.Height)
		if _, err := dct.approximate(ctx, &band, share, a.keep, part.Part(0, 0.5)); err != nil {
			return err
		}
		rebuilt, err := own.approximate(ctx, &band, share, a.keep, part.Part(0.5, 1))
		if err != nil {
			return err
		}
		copy(band.Pix, rebuilt.Pix)
	}
	own.stored.frames++
	dct.stored.frames++
	return nil
}

// bandEdges returns the rows at which the bands of img begin, and then its height. All
// bands but the last are whole blocks high. That one takes the remainder too, and so
// holds the rows that are mirrored below it.
func bandEdges(img *raster.Image, d *dict.Dictionary) []int {
	const leastSamples, leastBlocksAnAtom = 1 << 20, 8 // Fewer blocks do not repay preparing the atoms.
	shape, _ := d.Shape()
	samples := max(leastSamples, leastBlocksAnAtom*d.Len()*shape.Len())
	rows := (samples/(img.Width*img.Channels*shape.Side) + 1) * shape.Side
	edges := []int{0}
	for top := rows; top+shape.Side <= img.Height; top += rows {
		edges = append(edges, top)
	}
	return append(edges, img.Height)
}
