package main

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"io"
	"math"

	"github.com/spf13/cobra"

	"github.com/patchdict/patchdict/cmd/patchdict/internal/input"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/result"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/wording"
	"github.com/patchdict/patchdict/internal/imagefile"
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

// holds reports why the file could not keep a picture like p.
func (o *imageOutput) holds(p *imagefile.Picture) error {
	if err := o.kind.Holds(p); err != nil {
		return fmt.Errorf("%s: %w", o.path, err)
	}
	return nil
}

func (o *imageOutput) write(ctx context.Context, p *imagefile.Picture) error {
	if err := o.holds(p); err != nil {
		return err
	}
	return safefile.Write(ctx, o.path, func(w io.Writer) error { return o.kind.Encode(w, p) })
}

// checkForPlot reports why a plot could not be written, if one was asked for.
func (o *imageOutput) checkForPlot(inputs []string) error {
	if o.path == "" {
		return nil
	}
	inColour := &imagefile.Picture{Image: raster.New(1, 1, 3)}
	return cmp.Or(safefile.Check(o.path, inputs), o.holds(inColour))
}

func (o *imageOutput) writePlot(ctx context.Context, plot image.Image) error {
	return o.write(ctx, &imagefile.Picture{Image: raster.From(plot, 3)})
}

// source reads the image that the output will be made from, as it is, once it
// is clear that the output can be written.
func (o *imageOutput) source(name string, otherInputs ...string) (*imagefile.Picture, error) {
	if err := safefile.Check(o.path, append(otherInputs, name)); err != nil {
		return nil, err
	}
	p, err := input.Read(name, imagefile.StoredChannels)
	if err != nil {
		return nil, err
	}
	// Laying it over white may have left fractions of an 8-bit step.
	return storedAs(p, p.Image), o.holds(p)
}

// warnings returns what the user should know of reading p and writing it again.
func (o *imageOutput) warnings(p *imagefile.Picture) []string {
	warnings := wording.Facts(p.Warnings())
	if o.kind == ".jpg" || o.kind == ".jpeg" {
		warnings = append(warnings, "JPEG is lossy, and any PSNR is that of the pixels before it; a .png keeps them")
	}
	return warnings
}

// psnrOf returns the PSNR of p against reference, which is in the same units.
func psnrOf(p, reference *imagefile.Picture) (result.Decibels, error) {
	psnr, err := restore.PSNR(p.Image, reference.Image)
	return inUnitsOf(p, psnr), err
}

// inUnitsOf converts a PSNR of p's samples to one of the values they stand for.
func inUnitsOf(p *imagefile.Picture, psnr float64) result.Decibels {
	return result.Decibels(psnr - 20*math.Log10(p.Stretch()))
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
