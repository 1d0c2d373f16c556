package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/patchdict/patchdict/internal/format/imagefile"
	"github.com/patchdict/patchdict/internal/input"
	"github.com/patchdict/patchdict/internal/warning"
	"github.com/patchdict/patchdict/jobs/restoring"
	"github.com/patchdict/patchdict/jobs/stored"
	"github.com/patchdict/patchdict/restore"
)

// denoise is one run of the command of that name.
type denoise struct {
	*terminal
	restoring.Denoising
	output    string
	given     dictionaryFlags
	reading   imagefile.Options
	reference string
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
		"the image to write (.png, .tif, .jpg, .bmp, .pgm, .ppm, .npy or .fits), or a folder")
	cobra.CheckErr(cmd.MarkFlagRequired("output"))
	choiceFlag(cmd, &d.Noise, "noise", "the kind of noise", restore.AutoNoise, restore.WhiteNoise, restore.SmearedNoise,
		restore.PhotonNoise)
	floatFlag(flags, &d.Sigma, "sigma", 1e-9, 255,
		"the noise's standard deviation on 0..255, whatever the depth (default: estimated)")
	floatFlag(flags, &d.SigmaInFile, "sigma-file", 1e-300, 1e300, "the same in the file's own units, such as counts")
	d.given.registerOptional(cmd, "remove white noise by pursuit in a dictionary.npz, a result folder, or dct")
	flags.StringVar(&d.reference, "reference", "", "a clean image, to print the PSNR against")
	addSeedFlag(flags, &d.Seed)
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
	case flags.Changed("sigma") && flags.Changed("sigma-file"):
		return errors.New("--sigma and --sigma-file exclude each other")
	case !toFolder && notAnImage != nil:
		return notAnImage
	case toFolder && notAnImage == nil && !input.IsFolder(d.output):
		return fmt.Errorf("%s: several images are written to a folder, not to one file", d.output)
	case d.reference != "" && (len(inputs) > 1 || input.IsFolder(inputs[0])):
		return errors.New("--reference serves one image, not several")
	case d.given.path != "" && d.Noise != restore.AutoNoise && d.Noise != restore.WhiteNoise:
		return fmt.Errorf("--dict removes white noise, and does not apply to --noise %v", d.Noise)
	}
	return d.given.checkOptional(flags)
}

func (d *denoise) run(ctx context.Context, inputs []string, flags *pflag.FlagSet) (err error) {
	toFolder := writesFolder(inputs, d.output)
	tasks := []task{{name: inputs[0]}}
	if toFolder {
		tasks, err = tasksInto(d.output, inputs)
	} else {
		tasks[0].out, err = restoring.OutputAt(d.output)
	}
	if err != nil {
		return err
	}
	if err := checkTasks(tasks, append(dictionaryInputs(d.given.path), input.Path(d.reference))); err != nil {
		return err
	}
	d.Dictionary, err = d.given.openForBlocks(flags)
	if err != nil {
		return err
	}
	d.reading = d.reading.ForRestoring()
	d.reading.Channels = d.reading.Channels.ForBlocks(stored.InColour(d.Dictionary))
	if toFolder {
		return d.runAll(ctx, tasks)
	}
	header, err := input.Named(inputs[0]).Stat()
	if err != nil {
		return err
	}
	files, reference, err := d.agree(header)
	if err != nil {
		return err
	}
	done, err := d.Run(ctx, files[0], reference, tasks[0].out, d.progress("denoising"))
	if err != nil {
		return err
	}
	d.warn(done.Texts...)
	return present(d.terminal, done, func(w io.Writer) { describeDenoised(w, done) })
}

// agree gives the files one range, with the reference if there is one.
func (d *denoise) agree(headers ...*imagefile.Header) (files []*imagefile.File, reference *imagefile.File, err error) {
	if d.reference == "" {
		files, err = imagefile.Agree(d.reading, headers...)
		return files, nil, err
	}
	clean, err := input.Named(d.reference).Stat()
	if err != nil {
		return nil, nil, err
	}
	files, err = imagefile.Agree(d.reading, append(headers, clean)...)
	if err != nil {
		return nil, nil, err
	}
	return files[:len(headers)], files[len(headers)], nil
}

// runAll names each image that fails, and finishes the rest.
func (d *denoise) runAll(ctx context.Context, tasks []task) error {
	var headers []*imagefile.Header
	var outputs []restoring.Output
	for _, t := range tasks {
		file, err := input.Named(t.name).Open(d.reading)
		if err != nil {
			d.warn(err.Error())
			continue
		}
		headers = append(headers, file.Header)
		outputs = append(outputs, t.out)
	}
	files, reference, err := d.agree(headers...)
	if err != nil {
		return err
	}

	all := []restoring.Denoised{}
	progress := d.progress("denoising")
	for i, file := range files {
		done, err := d.Run(ctx, file, reference, outputs[i], progress.Nth(i, len(files)))
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err != nil {
			d.warn(err.Error())
			continue
		}
		for _, w := range done.Texts {
			d.warn(file.Name + ": " + w)
		}
		all = append(all, done)
	}
	err = present(d.terminal, all, func(w io.Writer) {
		for _, done := range all {
			fmt.Fprintf(w, "%s: ", printable(done.Input))
			describeDenoised(w, done)
		}
	})
	if err == nil && len(all) < len(tasks) {
		err = fmt.Errorf("%d of the %s could not be denoised", len(tasks)-len(all), warning.Count(len(tasks), "image"))
	}
	return err
}

func describeDenoised(w io.Writer, d restoring.Denoised) {
	fmt.Fprintf(w, "%s noise, σ = %.3g on 0..255, ", d.Noise, d.Sigma)
	if math.Abs(d.SigmaInFile-d.Sigma) > 1e-9*d.Sigma {
		fmt.Fprintf(w, "or %.4g in the file's units, ", d.SigmaInFile)
	}
	if d.Estimated {
		fmt.Fprintln(w, "estimated")
	} else {
		fmt.Fprintln(w, "given")
	}
	if d.Gain != nil {
		fmt.Fprintf(w, "Its variance grows by %.3g for each of the file's units of brightness\n", *d.Gain)
	}
	if d.Estimated && len(d.Planes) == 3 {
		fmt.Fprintf(w, "σ is %.3g in brightness, and %.3g and %.3g in colour\n", d.Planes[0], d.Planes[1], d.Planes[2])
	}
	if d.PSNR != nil {
		fmt.Fprintf(w, "PSNR %v, from %v\n", *d.PSNR, *d.NoisyPSNR)
	}
	fmt.Fprintf(w, "Wrote %s\n", printable(d.Output))
}
