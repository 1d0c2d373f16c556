package main

import (
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/patchdict/patchdict/cmd/patchdict/internal/input"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/result"
	"github.com/patchdict/patchdict/internal/imagefile"
	"github.com/patchdict/patchdict/restore"
)

// denoised is the result of the command denoise.
type denoised struct {
	Output    string           `json:"output"`
	Sigma     float64          `json:"sigma"`
	Estimated bool             `json:"estimated"`
	PSNR      *result.Decibels `json:"psnr"`
	NoisyPSNR *result.Decibels `json:"psnr_noisy"`
	Warnings  []string         `json:"warnings"`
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
	var out imageOutput
	var sigma float64
	var seed uint64
	var referenceName string
	out.register(cmd)
	floatFlag(cmd.Flags(), &sigma, "sigma", 1e-4, 255,
		"the noise's standard deviation on 0..255, whatever the depth (default: estimated)")
	cmd.Flags().StringVar(&referenceName, "reference", "", "a clean image, to print the PSNR against")
	addSeedFlag(cmd.Flags(), &seed)
	cmd.RunE = work(t, func(ctx context.Context, args []string) error {
		noisy, err := out.source(args[0], referenceName)
		if err != nil {
			return err
		}
		if noisy.Flat() {
			return fmt.Errorf("%s: %w", args[0], imagefile.ErrFlat)
		}
		document := denoised{Output: out.path, Estimated: sigma == 0, Warnings: out.warnings(noisy)}
		score := func(*imagefile.Picture) (*result.Decibels, error) { return nil, nil }
		if referenceName != "" {
			if score, err = scorer(referenceName, noisy); err != nil {
				return err
			}
		}
		if document.NoisyPSNR, err = score(noisy); err != nil {
			return fmt.Errorf("%s: %w", referenceName, err)
		}
		t.warn(document.Warnings...)
		img, used, err := restore.Denoise(ctx, noisy.Image, restore.DenoiseSettings{
			Sigma:    min(1, sigma/255/noisy.Stretch()),
			Seed:     seed,
			Progress: t.progress("denoising"),
		})
		if err != nil {
			return fmt.Errorf("%s: %w", args[0], err)
		}
		document.Sigma = sigma
		if document.Estimated {
			document.Sigma = 255 * used * noisy.Stretch()
		}
		clean := storedAs(noisy, img)
		if document.PSNR, err = score(clean); err != nil {
			return err
		}
		if err := out.write(ctx, clean); err != nil {
			return err
		}
		return present(t, document, document.describe)
	})
	return cmd
}

// scorer returns the PSNR against the named image, read with the channels of noisy.
func scorer(name string, noisy *imagefile.Picture) (func(*imagefile.Picture) (*result.Decibels, error), error) {
	reference, err := input.Read(name, noisy.Channels)
	if err != nil {
		return nil, err
	}
	if err := reference.Rescale(noisy); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return func(p *imagefile.Picture) (*result.Decibels, error) {
		psnr, err := psnrOf(p, reference)
		return &psnr, err
	}, nil
}

func (d denoised) describe(w io.Writer) {
	source := "given"
	if d.Estimated {
		source = "estimated"
	}
	fmt.Fprintf(w, "σ = %.3g on 0..255, %s\n", d.Sigma, source)
	if d.PSNR != nil {
		fmt.Fprintf(w, "PSNR %v, from %v\n", *d.PSNR, *d.NoisyPSNR)
	}
	fmt.Fprintf(w, "Wrote %s\n", printable(d.Output))
}
