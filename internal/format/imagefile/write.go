package imagefile

import (
	"cmp"
	"fmt"
	"image/jpeg"
	"io"
	"iter"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/image/bmp"

	"github.com/patchdict/patchdict/internal/format/npyfile"
	"github.com/patchdict/patchdict/internal/format/npyfile/entries"
	"github.com/patchdict/patchdict/internal/format/tifffile"
	"github.com/patchdict/patchdict/internal/raster"
)

// jpegQuality is that of the pictures that are written.
const jpegQuality = 95

// longestJPEGSide is the limit of libjpeg, which is below that of the format.
const longestJPEGSide = 65500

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

// KeepsValues reports whether the kind holds stacks, and measured data in its own units.
func (o Output) KeepsValues() bool { return o == ".npy" || o == ".tif" || o == ".tiff" }

// Holds reports why the kind cannot keep that many frames like p.
func (o Output) Holds(p *Picture, frames int) error {
	switch {
	case frames > 1 && !o.KeepsValues():
		return fmt.Errorf("a %s file cannot hold %d frames; write .tif or .npy", o, frames)
	case p.Deep && (o == ".jpg" || o == ".jpeg" || o == ".bmp"):
		return fmt.Errorf("a %s file cannot hold this image's 16 bits; write .png or .tif", o)
	case max(p.Width, p.Height) > longestJPEGSide && (o == ".jpg" || o == ".jpeg"):
		return fmt.Errorf("other programs cannot open a JPEG with a side over %d pixels; write .png or .tif",
			longestJPEGSide)
	case p.Channels == 3 && o == ".pgm":
		return fmt.Errorf("a %s file cannot hold this image's colour; write .png or .tif", o)
	case o != ".npy" && o.KeepsValues() && (p.Span() > math.MaxFloat32/2 || p.Span() < 1e-30):
		return fmt.Errorf("the floats of a %s file cannot hold values of this size; write .npy", o)
	}
	return nil
}

// Encode writes p at its own depth.
func (o Output) Encode(w io.Writer, p *Picture) error {
	return o.EncodeFrames(w, 1, func(yield func(*Picture, error) bool) { yield(p, nil) })
}

// EncodeFrames writes count frames that are alike, and holds one at a time.
//
// Whole samples are written as they are. Measured data keeps its own units in a
// .tif or .npy, and elsewhere gets 16 bits from black to white. In a .npy an
// ordinary picture lies on 0..1.
func (o Output) EncodeFrames(w io.Writer, count int, frames iter.Seq2[*Picture, error]) error {
	if o == ".npy" {
		return encodeArray(w, count, frames)
	}
	var pages *tifffile.Writer
	for p, err := range frames {
		if err == nil && o.KeepsValues() && pages == nil {
			pages, err = tifffile.NewWriter(w, p.Width, p.Height, p.Channels, count, p.tiffType())
		}
		switch {
		case err != nil:
		case pages != nil:
			err = pages.WriteFrame(p.tiffValues())
		default:
			err = o.encodePicture(w, p)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (p *Picture) tiffType() entries.Type {
	switch {
	case !p.Whole:
		return entries.Float32
	case p.Deep:
		return entries.Uint16
	}
	return entries.Uint8
}

func (p *Picture) tiffValues() []float32 {
	values, units := make([]float32, len(p.Pix)), p.ownUnits()
	for i, v := range p.Pix {
		if p.Deep {
			values[i] = float32(units.Value(v))
		} else {
			values[i] = float32(raster.To8(uint16(v)))
		}
	}
	return values
}

func (o Output) encodePicture(w io.Writer, p *Picture) error {
	m := p.Image
	if m.Whole {
		m = m.WithLevels(raster.Ordinary) // A stated range does not change what is written.
	}
	switch o {
	case ".png":
		return EncodeRasterPNG(w, m, p.Deep)
	case ".jpg", ".jpeg":
		return jpeg.Encode(w, m.Standard(), &jpeg.Options{Quality: jpegQuality})
	case ".pgm":
		return encodeNetpbm(w, "P5", m, p.Deep)
	case ".ppm":
		return encodeNetpbm(w, "P6", raster.From(m, 3), p.Deep)
	}
	return bmp.Encode(w, m.Standard())
}

// encodeArray writes float64 of the shape (frames, height, width, channels), without
// the first and the last axis where those are 1.
func encodeArray(w io.Writer, count int, frames iter.Seq2[*Picture, error]) error {
	next, stop := iter.Pull2(frames)
	defer stop()
	p, failure, more := next()
	if failure != nil {
		return failure
	}
	shape := []int{p.Height, p.Width}
	if count > 1 {
		shape = slices.Insert(shape, 0, count)
	}
	if p.Channels > 1 {
		shape = append(shape, p.Channels)
	}
	values := make([]float64, p.Width*p.Channels)
	err := npyfile.Write(w, shape, func(yield func([]float64) bool) {
		for ; more && failure == nil; p, failure, more = next() {
			for y := range p.Height {
				for i, v := range p.Row(y) {
					values[i] = p.arrayValue(v)
					if at := y*len(values) + i; p.exact != nil && !math.IsNaN(p.exact[at]) {
						values[i] = p.exact[at]
					}
				}
				if !yield(values) {
					return
				}
			}
		}
	})
	return cmp.Or(failure, err)
}

// arrayValue returns a sample as a .npy holds it.
func (p *Picture) arrayValue(sample float32) float64 {
	switch {
	case p.Units == nil:
		return raster.Ordinary.Share(sample)
	case p.Whole:
		return math.Round(p.Units.Value(sample))
	}
	return p.Units.Value(sample)
}

func encodeNetpbm(w io.Writer, magic string, m *raster.Image, deep bool) error {
	white, sampleBytes := math.MaxUint8, 1
	if deep {
		white, sampleBytes = raster.White, 2
	}
	_, err := fmt.Fprintf(w, "%s\n%d %d\n%d\n", magic, m.Width, m.Height, white)
	row := make([]byte, m.Width*m.Channels*sampleBytes)
	for y := 0; y < m.Height && err == nil; y++ {
		m.PackRow(row, y, deep)
		_, err = w.Write(row)
	}
	return err
}
