package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"slices"
	"sync"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/patchdict/patchdict/cmd/patchdict/internal/input"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/matrix"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/wording"
	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/imagefile"
	"github.com/patchdict/patchdict/internal/parallel"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/restore"
)

// denoise is one run of the command of that name.
type denoise struct {
	*terminal
	output  string
	stored  dictionaryFlags
	reading imagefile.Options
	noise   restore.NoiseKind
	// sigma is on 0..255 from black to white, and sigmaInFile in the file's units.
	// Both are 0 if it is to be estimated.
	sigma, sigmaInFile float64
	seed               uint64
	reference          string
	// dictionary is nil unless one was given.
	dictionary *dict.Dictionary
}

func denoiseCommand(t *terminal) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "denoise INPUT... -o FILE|DIR",
		Short: "Remove noise, with bases learned from the image itself",
		Long: `Denoise estimates the noise that is there, be it white, smeared or growing with
brightness, and removes it. Size, colour and bit depth are kept. Several images, or
a folder, are written to a folder.`,
		Example: `  patchdict denoise night.png -o clean.png
  patchdict denoise frames/ -o clean/
  patchdict denoise noisy.png --sigma 25 --dict out/noisy --reference original.png -o clean.png`,
		Args: cobra.MinimumNArgs(1),
	}
	d, flags := &denoise{terminal: t}, cmd.Flags()
	flags.StringVarP(&d.output, "output", "o", "",
		"the image to write (.png, .tif, .jpg, .bmp, .pgm, .ppm or .npy), or a folder")
	cobra.CheckErr(cmd.MarkFlagRequired("output"))
	choiceFlag(cmd, &d.noise, "noise", "the kind of noise", restore.AutoNoise, restore.WhiteNoise, restore.SmearedNoise,
		restore.PhotonNoise)
	floatFlag(flags, &d.sigma, "sigma", 1e-9, 255,
		"the noise's standard deviation on 0..255, whatever the depth (default: estimated)")
	floatFlag(flags, &d.sigmaInFile, "sigma-file", 1e-300, 1e300, "the same in the file's own units, such as counts")
	cmd.MarkFlagsMutuallyExclusive("sigma", "sigma-file")
	d.stored.registerOptional(cmd, "remove white noise by pursuit in a dictionary.npz, a result folder, or dct")
	flags.StringVar(&d.reference, "reference", "", "a clean image, to print the PSNR against")
	addSeedFlag(flags, &d.seed)
	addReadingFlags(cmd, &d.reading)
	cmd.PreRunE = func(_ *cobra.Command, inputs []string) error { return d.checkUsage(inputs, flags) }
	cmd.RunE = work(t, func(ctx context.Context, inputs []string) error { return d.run(ctx, inputs, flags) })
	return cmd
}

func (d *denoise) checkUsage(inputs []string, flags *pflag.FlagSet) error {
	_, notAnImage := imagefile.OutputOf(d.output)
	switch toFolder := writesFolder(inputs, d.output); {
	case d.output == "":
		return nil // Cobra says that it is required.
	case !toFolder && notAnImage != nil:
		return notAnImage
	case toFolder && notAnImage == nil && !input.IsFolder(d.output):
		return fmt.Errorf("%s: several images are written to a folder, not to one file", d.output)
	case d.reference != "" && (len(inputs) > 1 || input.IsFolder(inputs[0])):
		return errors.New("--reference serves one image, not several")
	case d.stored.path != "" && d.noise != restore.AutoNoise && d.noise != restore.WhiteNoise:
		return fmt.Errorf("--dict removes white noise, and does not apply to --noise %v", d.noise)
	}
	return d.stored.checkOptional(flags)
}

func (d *denoise) run(ctx context.Context, inputs []string, flags *pflag.FlagSet) (err error) {
	toFolder := writesFolder(inputs, d.output)
	tasks := []task{{name: inputs[0]}}
	if toFolder {
		tasks, err = tasksInto(d.output, inputs)
	} else {
		err = tasks[0].out.Set(d.output)
	}
	if err != nil {
		return err
	}
	if err := checkTasks(tasks, append(dictionaryInputs(d.stored.path), matrix.Path(d.reference))); err != nil {
		return err
	}
	d.dictionary, err = d.stored.openOptional(flags)
	if err != nil {
		return err
	}
	if toFolder {
		return d.runAll(ctx, tasks)
	}
	files, err := input.StatAll(d.reading, slices.DeleteFunc([]string{inputs[0], d.reference}, isEmpty)...)
	if err != nil {
		return err
	}
	done, err := d.denoiseFile(ctx, tasks[0].out, files[0], files[1:], d.progress("denoising"))
	if err != nil {
		return err
	}
	d.warn(done.Warnings...)
	return present(d.terminal, done, done.describe)
}

func isEmpty(name string) bool { return name == "" }

// runAll names each image that fails, and finishes the rest.
func (d *denoise) runAll(ctx context.Context, tasks []task) error {
	var files []*imagefile.File
	var outputs []imageOutput
	for _, t := range tasks {
		file, err := input.StatAll(d.reading, t.name)
		if err != nil {
			d.warn(err.Error())
			continue
		}
		files = append(files, file[0])
		outputs = append(outputs, t.out)
	}
	var references []*imagefile.File
	if d.reference != "" {
		reference, err := input.Stat(d.reference)
		if err != nil {
			return err
		}
		references = append(references, reference)
	}
	if err := imagefile.Agree(d.reading, slices.Concat(files, references)...); err != nil {
		return err
	}

	all := []denoised{}
	progress, count := d.progress("denoising"), float64(len(files))
	for i, file := range files {
		done, err := d.denoiseFile(ctx, outputs[i], file, references,
			progress.Part(float64(i)/count, float64(i+1)/count))
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err != nil {
			d.warn(err.Error())
			continue
		}
		for _, w := range done.Warnings {
			d.warn(file.Name + ": " + w)
		}
		all = append(all, done)
	}
	err := present(d.terminal, all, func(w io.Writer) {
		for _, done := range all {
			fmt.Fprintf(w, "%s: ", printable(done.Input))
			done.describe(w)
		}
	})
	if err == nil && len(all) < len(tasks) {
		err = fmt.Errorf("%d of the %s could not be denoised", len(tasks)-len(all), wording.Count(len(tasks), "image"))
	}
	return err
}

func (d *denoise) denoiseFile(ctx context.Context, out imageOutput, source *imagefile.File,
	references []*imagefile.File, progress parallel.Progress) (denoised, error) {
	score := newScorer(references, source)
	defer score.close()
	var tally noiseTally
	denoiseFrame := func(noisy *imagefile.Picture, progress parallel.Progress) (*imagefile.Picture, error) {
		if noisy.Flat() && source.Frames == 1 {
			return nil, fmt.Errorf("%s: %w", source.Name, imagefile.ErrFlat)
		}
		if err := score.addNoisy(noisy); err != nil {
			return nil, err
		}
		clean, err := d.denoiseFrame(ctx, noisy, out.kind == ".npy", &tally, progress)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", source.Name, err)
		}
		return clean, score.addClean(clean)
	}
	warnings, err := out.rework(ctx, source, progress, denoiseFrame)
	if err != nil {
		return denoised{}, err
	}
	done := d.summarize(tally)
	done.Input, done.Output = source.Name, out.path
	done.Warnings = append(warnings, slices.Concat(done.Warnings, score.warnings)...)
	done.NoisyPSNR, done.PSNR = score.results()
	return done, nil
}

// givenSigma returns σ on 0..255 for a file that has the given span from black to
// white, or 0 if it is to be estimated.
func (d *denoise) givenSigma(span float64) float64 { return cmp.Or(d.sigma, 255*d.sigmaInFile/span) }

// denoiseFrame keeps fractions of photon counts if the output holds floats.
func (d *denoise) denoiseFrame(ctx context.Context, noisy *imagefile.Picture, toFloats bool, tally *noiseTally,
	progress parallel.Progress) (*imagefile.Picture, error) {
	sigma := d.givenSigma(noisy.Span()) / 255
	if sigma > 1 {
		return nil, fmt.Errorf("--sigma-file %g is more than the %g from black to white", d.sigmaInFile, noisy.Span())
	}
	original := noisy.Image
	estimate := sync.OnceValues(func() (restore.Noise, error) {
		return restore.EstimateNoise(original, d.noise, d.seed)
	})
	// A small image has its estimate made beside the denoising, unless that needs it. A
	// large one would gain next to no time from that, and hold the memory of both at once.
	const manySamples = 1 << 21
	mayKeepFractions := toFloats && noisy.Whole && noisy.Units != nil && sigma == 0 && d.dictionary == nil
	if mayKeepFractions || d.dictionary != nil || len(noisy.Pix) > manySamples {
		found, err := estimate()
		if err != nil {
			return nil, err
		}
		if mayKeepFractions && found.Kind == restore.PhotonNoise {
			noisy = withFractions(noisy)
		}
		if d.dictionary != nil {
			sigma = cmp.Or(sigma, found.Sigma)
		}
	} else {
		go estimate()
	}
	var img image.Image
	var err error
	if d.dictionary != nil {
		img, err = restore.DenoiseWith(ctx, noisy.Image, d.dictionary, sigma, progress)
	} else {
		settings := restore.DenoiseSettings{Noise: d.noise, Sigma: sigma, Seed: d.seed, Progress: progress}
		img, _, err = restore.Denoise(ctx, noisy.Image, settings)
	}
	found, estimateErr := estimate()
	if err := cmp.Or(estimateErr, err); err != nil {
		return nil, err
	}
	clean := storedAs(noisy, img)
	return clean, tally.add(found, noisy, clean)
}

// withFractions returns p as a picture whose samples need not be whole.
func withFractions(p *imagefile.Picture) *imagefile.Picture {
	fine := *p
	fine.Image = p.WithLevels(raster.Levels{Black: p.Black, White: p.White})
	fine.Deep = true
	return &fine
}
