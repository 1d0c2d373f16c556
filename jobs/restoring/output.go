package restoring

import (
	"context"
	"fmt"
	"image"
	"io"

	"github.com/patchdict/patchdict/internal/format/imagefile"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/sys/safefile"
	"github.com/patchdict/patchdict/internal/warning"
)

// Output is an image file to write.
type Output struct {
	Path string
	Kind imagefile.Output
}

// OutputAt returns the output of the kind that path ends in.
func OutputAt(path string) (Output, error) {
	kind, err := imagefile.OutputOf(path)
	return Output{Path: path, Kind: kind}, err
}

// Holds reports why the file could not keep that many frames like p.
func (o Output) Holds(p *imagefile.Picture, frames int) error {
	if err := o.Kind.Holds(p, frames); err != nil {
		return fmt.Errorf("%s: %w", o.Path, err)
	}
	return nil
}

// Write stores one picture.
func (o Output) Write(ctx context.Context, p *imagefile.Picture) error {
	if err := o.Holds(p, 1); err != nil {
		return err
	}
	return safefile.Write(ctx, o.Path, func(w io.Writer) error { return o.Kind.Encode(w, p) })
}

// warnings returns what the user should know of reading p and writing it again.
func (o Output) warnings(p *imagefile.Picture) []warning.Warning {
	warnings := append(p.Warnings(), o.Kind.Warnings(p)...)
	if o.Kind == ".jpg" || o.Kind == ".jpeg" {
		warnings = append(warnings, warning.New(warning.LossyOutput,
			"JPEG is lossy, and any PSNR is that of the pixels before it; a .png keeps them"))
	}
	if !p.Whole && !o.Kind.KeepsValues() {
		warnings = append(warnings, warning.New(warning.Rounded,
			"the values are rounded to 16 bits and clipped; a .tif or .npy keeps them"))
	}
	return warnings
}

// storedAs returns img, which it may change, at the depth and in the units of original.
func storedAs(original *imagefile.Picture, img image.Image) *imagefile.Picture {
	p := *original
	p.Image = raster.From(img, original.Channels)
	p.RoundAsWritten()
	return &p
}
