package imagefile

import (
	"encoding/binary"
	"fmt"
	"image"
	"image/png"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/disintegration/imaging"

	"github.com/patchdict/patchdict/internal/npyfile"
	"github.com/patchdict/patchdict/internal/raster"
)

// EncodePNG writes img with the fastest compression. The default level takes
// several times as long, for a file that is a tenth smaller.
func EncodePNG(w io.Writer, img image.Image) error {
	return imaging.Encode(w, img, imaging.PNG, imaging.PNGCompressionLevel(png.BestSpeed))
}

// Output is a kind of file to write, by its extension.
type Output string

// OutputOf returns the kind of file that path names.
func OutputOf(path string) (Output, error) {
	switch extension := strings.ToLower(filepath.Ext(path)); extension {
	case ".png", ".tif", ".tiff", ".jpg", ".jpeg", ".bmp", ".pgm", ".ppm", ".npy":
		return Output(extension), nil
	}
	const extensions = ".png, .tif, .jpg, .bmp, .pgm, .ppm or .npy"
	return "", fmt.Errorf("%s: the name of an image to write must end in %s", path, extensions)
}

// Holds returns an error if this kind of file would lose the depth or the colour of p.
func (o Output) Holds(p *Picture) error {
	switch {
	case p.Deep && (o == ".jpg" || o == ".jpeg" || o == ".bmp"):
		return fmt.Errorf("a %s file cannot hold this image's 16 bits; write .png or .tif", o)
	case p.Channels == 3 && (o == ".pgm" || o == ".npy"):
		return fmt.Errorf("a %s file cannot hold this image's colour; write .png or .tif", o)
	}
	return nil
}

// Encode writes p at its own depth. An array gets the units it came with.
func (o Output) Encode(w io.Writer, p *Picture) error {
	switch o {
	case ".png":
		return EncodePNG(w, p.Standard(p.Deep))
	case ".pgm":
		return encodeNetpbm(w, "P5", p.Image, p.Deep)
	case ".ppm":
		return encodeNetpbm(w, "P6", raster.From(p.Image, 3), p.Deep)
	case ".npy":
		return encodeArray(w, p)
	}
	format, err := imaging.FormatFromExtension(string(o))
	if err != nil {
		return err
	}
	return imaging.Encode(w, p.Standard(p.Deep), format)
}

// encodeArray writes a grey picture as float64: on its Range, or else on 0..1.
func encodeArray(w io.Writer, p *Picture) error {
	span := Range{White: 1}
	if p.Range != nil {
		span = *p.Range
	}
	values := make([]float64, len(p.Pix))
	for i, v := range p.Pix {
		values[i] = span.value(v)
	}
	return npyfile.Write(w, []int{p.Height, p.Width}, slices.Values([][]float64{values}))
}

// encodeNetpbm writes a raw PGM or PPM file, which begins with magic.
func encodeNetpbm(w io.Writer, magic string, m *raster.Image, deep bool) error {
	white := 255
	if deep {
		white = raster.White
	}
	file := fmt.Appendf(nil, "%s\n%d %d\n%d\n", magic, m.Width, m.Height, white)
	for _, v := range m.Pix {
		if deep {
			file = binary.BigEndian.AppendUint16(file, v)
		} else {
			file = append(file, raster.To8(v))
		}
	}
	_, err := w.Write(file)
	return err
}
