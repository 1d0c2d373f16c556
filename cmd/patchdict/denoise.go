package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"

	"github.com/spf13/cobra"

	"github.com/patchdict/patchdict/cmd/patchdict/internal/input"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/result"
	"github.com/patchdict/patchdict/internal/imagefile"
	"github.com/patchdict/patchdict/internal/parallel"
	"github.com/patchdict/patchdict/internal/safefile"
	"github.com/patchdict/patchdict/restore"
)

// denoise is one run of the command of that name.
type denoise struct {
	*terminal
	out     imageOutput
	reading imagefile.Options
	// sigma is on 0..255 from black to white, and 0 if it is to be estimated.
	sigma     float64
	seed      uint64
	reference string
}

// denoised is the result of the command denoise.
type denoised struct {
	Output string `json:"output"`
	// Sigma is on 0..255, and SigmaInFile in the file's own units.
	Sigma       float64          `json:"sigma"`
	SigmaInFile float64          `json:"sigma_file"`
	Estimated   bool             `json:"estimated"`
	PSNR        *result.Decibels `json:"psnr"`
	NoisyPSNR   *result.Decibels `json:"psnr_noisy"`
	Warnings    []string         `json:"warnings"`
}

func denoiseCommand(t *terminal) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "denoise IMAGE -o FILE",
		Short: "Remove noise, with bases learned from the image itself",
		Long:  "Denoise removes white Gaussian noise. Size, colour and bit depth are kept.",
		Example: `  patchdict denoise night.png -o clean.png
  patchdict denoise noisy.png --sigma 25 --reference original.png -o clean.png`,
		Args: cobra.ExactArgs(1),
	}
	d, flags := &denoise{terminal: t}, cmd.Flags()
	d.out.register(cmd)
	floatFlag(flags, &d.sigma, "sigma", 1e-9, 255,
		"the noise's standard deviation on 0..255, whatever the depth (default: estimated)")
	flags.StringVar(&d.reference, "reference", "", "a clean image, to print the PSNR against")
	addSeedFlag(flags, &d.seed)
	addReadingFlags(cmd, &d.reading)
	cmd.RunE = work(t, func(ctx context.Context, args []string) error { return d.run(ctx, args[0]) })
	return cmd
}

func (d *denoise) run(ctx context.Context, name string) error {
	names := []string{name}
	if d.reference != "" {
		names = append(names, d.reference)
	}
	if err := safefile.Check(d.out.path, filesOf(names)); err != nil {
		return err
	}
	files, err := input.StatAll(d.reading, names...)
	if err != nil {
		return err
	}
	source := files[0]
	score := newScorer(files[1:], source)
	defer score.close()
	done := denoised{Output: d.out.path, Estimated: d.sigma == 0}
	var variance, span float64
	done.Warnings, err = d.out.rework(ctx, source, d.progress("denoising"),
		func(noisy *imagefile.Picture, progress parallel.Progress) (*imagefile.Picture, error) {
			if noisy.Flat() && source.Frames == 1 {
				return nil, fmt.Errorf("%s: %w", name, imagefile.ErrFlat)
			}
			if err := score.addNoisy(noisy); err != nil {
				return nil, err
			}
			settings := restore.DenoiseSettings{Sigma: d.sigma / 255, Seed: d.seed, Progress: progress}
			img, sigma, err := restore.Denoise(ctx, noisy.Image, settings)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", name, err)
			}
			variance += sigma * sigma / float64(source.Frames)
			span = noisy.Span()
			clean := storedAs(noisy, img)
			return clean, score.addClean(clean)
		})
	if err != nil {
		return err
	}
	done.Sigma = cmp.Or(d.sigma, 255*math.Sqrt(variance))
	done.SigmaInFile = done.Sigma * (span / 255)
	done.NoisyPSNR, done.PSNR = score.results()
	d.warn(done.Warnings...)
	return present(d.terminal, done, done.describe)
}

func (d denoised) describe(w io.Writer) {
	fmt.Fprintf(w, "σ = %.3g on 0..255, ", d.Sigma)
	if d.SigmaInFile != d.Sigma {
		fmt.Fprintf(w, "or %.4g in the file's units, ", d.SigmaInFile)
	}
	if d.Estimated {
		fmt.Fprintln(w, "estimated")
	} else {
		fmt.Fprintln(w, "given")
	}
	if d.PSNR != nil {
		fmt.Fprintf(w, "PSNR %v, from %v\n", *d.PSNR, *d.NoisyPSNR)
	}
	fmt.Fprintf(w, "Wrote %s\n", printable(d.Output))
}
