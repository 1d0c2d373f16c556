package main

import (
	"context"
	"fmt"
	"image"
	"io"
	"math"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/patchdict/patchdict/cmd/patchdict/internal/input"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/wording"
	"github.com/patchdict/patchdict/internal/imagefile"
	"github.com/patchdict/patchdict/internal/parallel"
	"github.com/patchdict/patchdict/internal/safefile"
	"github.com/patchdict/patchdict/restore"
)

// inpaint is one run of the command of that name.
type inpaint struct {
	*terminal
	out     imageOutput
	stored  dictionaryFlags
	reading imagefile.Options
	mask    string
	seed    uint64
}

// inpainted is the result of the command inpaint.
type inpainted struct {
	Output string `json:"output"`
	// Filled counts the pixels that were missing, and Pixels all.
	Filled   int      `json:"filled"`
	Pixels   int      `json:"pixels"`
	Warnings []string `json:"warnings"`
}

func inpaintCommand(t *terminal) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "inpaint IMAGE [--mask MASK] -o FILE",
		Short: "Fill missing pixels, scratches and overlaid text",
		Long: `Inpaint fills the pixels that are white in the mask, transparent, or NaN, from bases
that it learns on the others. Those come back unchanged.`,
		Example: `  patchdict inpaint scan.png --mask scratches.png -o whole.png
  patchdict inpaint frame.npy -o filled.npy`,
		Args: cobra.ExactArgs(1),
	}
	in, flags := &inpaint{terminal: t, reading: imagefile.Options{Holes: true}}, cmd.Flags()
	in.out.register(cmd)
	flags.StringVar(&in.mask, "mask", "", "an image of the same size, white where pixels are missing")
	in.stored.registerOptional(cmd, "fill by pursuit in a dictionary.npz, a result folder, or dct")
	addSeedFlag(flags, &in.seed)
	addReadingFlags(cmd, &in.reading)
	cmd.PreRunE = func(*cobra.Command, []string) error { return in.stored.checkOptional(flags) }
	cmd.RunE = work(t, func(ctx context.Context, args []string) error { return in.run(ctx, args[0], flags) })
	return cmd
}

func (in *inpaint) run(ctx context.Context, name string, flags *pflag.FlagSet) error {
	inputs := append(dictionaryInputs(in.stored.path), filesOf([]string{name, in.mask})...)
	if err := safefile.Check(in.out.path, inputs); err != nil {
		return err
	}
	d, err := in.stored.openOptional(flags)
	if err != nil {
		return err
	}
	source, err := input.Stat(name)
	if err != nil {
		return err
	}
	mask, err := in.readMask(source)
	if err != nil {
		return err
	}
	in.reading.Mask = mask
	if err := imagefile.Agree(in.reading, source); err != nil {
		return err
	}
	done := inpainted{Output: in.out.path}
	fill := func(p *imagefile.Picture, progress parallel.Progress) (*imagefile.Picture, error) {
		holes, count := holesOf(p, mask)
		done.Filled += count
		done.Pixels += len(holes.Pix)
		settings := restore.InpaintSettings{Dictionary: d, Seed: in.seed, Progress: progress}
		img, err := restore.Inpaint(ctx, p.Image, holes, settings)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		filled := storedAs(p, img)
		filled.KeepOriginalsOutside(holes)
		return filled, nil
	}
	done.Warnings, err = in.out.rework(ctx, source, in.progress("inpainting"), fill)
	if err != nil {
		return err
	}
	if done.Filled == 0 {
		done.Warnings = append(done.Warnings,
			"no pixel is white in a --mask, transparent or NaN, so the image is unchanged")
	}
	in.warn(done.Warnings...)
	return present(in.terminal, done, func(w io.Writer) {
		fmt.Fprintf(w, "Filled %d of %s\nWrote %s\n", done.Filled, wording.Count(done.Pixels, "pixel"),
			printable(done.Output))
	})
}

// readMask returns the mask with missing pixels white, or nil if there is none.
func (in *inpaint) readMask(source *imagefile.File) (*image.Gray, error) {
	if in.mask == "" {
		return nil, nil
	}
	files, err := input.StatAll(imagefile.Options{Holes: true}, in.mask)
	if err != nil {
		return nil, err
	}
	file := files[0]
	if file.Size != source.Size {
		return nil, fmt.Errorf("%s: the mask is %dx%d, and the image %dx%d", in.mask, file.Size.X, file.Size.Y,
			source.Size.X, source.Size.Y)
	}
	if file.Frames > 1 {
		return nil, fmt.Errorf("%s: the mask has %d frames, and must be one image, which serves every frame", in.mask,
			file.Frames)
	}
	p, err := file.Read(1, 0)
	if err != nil {
		return nil, err
	}
	return maskOf(p), nil
}

// maskOf returns the pixels that a grey picture marks. Strokes on a transparent layer
// mark them whatever their colour. In a picture of labels all but zero do, and in any
// other the upper half of its values.
func maskOf(p *imagefile.Picture) *image.Gray {
	const labels = 0.1 // Below this share of white, nothing was painted by eye.
	_, brightest := p.Extremes()
	threshold := max(brightest/2, 0)
	if p.Share(brightest) < labels {
		threshold = 0
	}
	var dark, bright bool // These say what the opaque pixels hold.
	for i, v := range p.Pix {
		if p.Holes == nil || p.Holes.Pix[i] == 0 {
			dark = dark || v <= threshold
			bright = bright || v > threshold
		}
	}
	isLayer := p.Transparent && !(dark && bright)
	mask := image.NewGray(p.Bounds())
	for i, v := range p.Pix {
		missing := v > threshold
		if isLayer { // It has been laid over white, which a faint stroke darkens.
			missing = p.Holes.Pix[i] == 0 || v < float32(p.White)
		}
		if missing {
			mask.Pix[i] = math.MaxUint8
		}
	}
	return mask
}

// holesOf joins the holes of p itself with those of mask, which may be nil, and
// counts them.
func holesOf(p *imagefile.Picture, mask *image.Gray) (holes *image.Gray, count int) {
	holes = image.NewGray(p.Bounds())
	for i := range holes.Pix {
		if mask != nil && mask.Pix[i] > 0 || p.Holes != nil && p.Holes.Pix[i] > 0 {
			holes.Pix[i] = math.MaxUint8
			count++
		}
	}
	return holes, count
}
