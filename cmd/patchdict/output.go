package main

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"io"
	"iter"
	"math"
	"slices"

	"github.com/spf13/cobra"

	"github.com/patchdict/patchdict/cmd/patchdict/internal/result"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/wording"
	"github.com/patchdict/patchdict/internal/imagefile"
	"github.com/patchdict/patchdict/internal/parallel"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/safefile"
	"github.com/patchdict/patchdict/restore"
)

// imageOutput is the value of a flag that names an image to write.
type imageOutput struct {
	path string
	kind imagefile.Output
}

func (o *imageOutput) Set(path string) (err error) {
	o.path = path
	o.kind, err = imagefile.OutputOf(path)
	return err
}

func (o *imageOutput) String() string { return o.path }
func (o *imageOutput) Type() string   { return "file" }

func (o *imageOutput) register(cmd *cobra.Command) {
	cmd.Flags().VarP(o, "output", "o", "the image to write: .png, .tif, .jpg, .bmp, .pgm, .ppm or .npy")
	cobra.CheckErr(cmd.MarkFlagRequired("output"))
}

// holds reports why the file could not keep that many frames like p.
func (o *imageOutput) holds(p *imagefile.Picture, frames int) error {
	if err := o.kind.Holds(p, frames); err != nil {
		return fmt.Errorf("%s: %w", o.path, err)
	}
	return nil
}

func (o *imageOutput) write(ctx context.Context, p *imagefile.Picture) error {
	if err := o.holds(p, 1); err != nil {
		return err
	}
	return safefile.Write(ctx, o.path, func(w io.Writer) error { return o.kind.Encode(w, p) })
}

// frameWork makes one frame of an output from that of the input.
type frameWork func(original *imagefile.Picture, progress parallel.Progress) (*imagefile.Picture, error)

// rework writes what work makes of each frame of source, with one frame in memory at
// a time. It returns what the user should know of reading and writing them.
func (o *imageOutput) rework(ctx context.Context, source *imagefile.File, progress parallel.Progress,
	work frameWork) ([]string, error) {
	var warnings []string
	done := 0.0
	reworkFrame := func(p *imagefile.Picture) (*imagefile.Picture, error) {
		if err := o.holds(p, source.Frames); err != nil {
			return nil, err
		}
		warnings = withNew(warnings, o.warnings(p)...)
		part := progress.Part(done/float64(source.Frames), (done+1)/float64(source.Frames))
		done++
		// Laying it over white may have left fractions of an 8-bit step.
		return work(storedAs(p, p.Image), part)
	}
	// The first frame comes before the file, so that a bad input leaves no folder behind.
	next, stop := iter.Pull2(source.Each(imagefile.StoredChannels, 0))
	defer stop()
	var failure error
	advance := func() (p *imagefile.Picture) {
		p, failure, _ = next()
		if failure == nil {
			p, failure = reworkFrame(p)
		}
		return p
	}
	current := advance()
	if failure != nil {
		return nil, failure
	}
	err := safefile.Write(ctx, o.path, func(w io.Writer) error {
		return o.kind.EncodeFrames(w, source.Frames, func(yield func(*imagefile.Picture, error) bool) {
			for yield(current, failure) && int(done) < source.Frames {
				current = advance()
			}
		})
	})
	return withNew([]string{}, warnings...), cmp.Or(failure, err)
}

// withNew appends those of more that warnings does not have yet.
func withNew(warnings []string, more ...string) []string {
	for _, w := range more {
		if !slices.Contains(warnings, w) {
			warnings = append(warnings, w)
		}
	}
	return warnings
}

// warnings returns what the user should know of reading p and writing it again.
func (o *imageOutput) warnings(p *imagefile.Picture) []string {
	warnings := wording.OfReading(p.Warnings())
	if o.kind == ".jpg" || o.kind == ".jpeg" {
		warnings = append(warnings, "JPEG is lossy, and any PSNR is that of the pixels before it; a .png keeps them")
	}
	if !p.Whole && !o.kind.KeepsValues() {
		warnings = append(warnings, "the values are rounded to 16 bits and clipped; a .tif or .npy keeps them")
	}
	return warnings
}

// storedAs returns img, which it may change, at the depth and in the units of original.
func storedAs(original *imagefile.Picture, img image.Image) *imagefile.Picture {
	p := *original
	p.Image = raster.From(img, original.Channels)
	if !p.Deep {
		p.RoundTo8()
	}
	return &p
}

// errorTally gives the PSNR of the frames of a stack together.
type errorTally struct {
	// meanSquares is the sum of the frames' mean square errors.
	meanSquares float64
	frames      int
}

func (t *errorTally) add(p, reference *imagefile.Picture) error {
	psnr, err := restore.PSNR(p.Image, reference.Image)
	t.addPSNR(psnr)
	return err
}

func (t *errorTally) addPSNR(psnr float64) {
	t.meanSquares += math.Pow(10, -psnr/10)
	t.frames++
}

func (t errorTally) psnr() result.Decibels {
	return result.Decibels(-10 * math.Log10(t.meanSquares/float64(t.frames)))
}
