package imagefile

import (
	"bytes"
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

	"github.com/patchdict/patchdict/internal/format/metadata"
	"github.com/patchdict/patchdict/internal/format/npyfile/entries"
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
	case ".png", ".tif", ".tiff", ".jpg", ".jpeg", ".bmp", ".pgm", ".ppm", ".npy", ".fits", ".fit", ".fts":
		return Output(extension), nil
	}
	const extensions = ".png, .tif, .jpg, .bmp, .pgm, .ppm, .npy or .fits"
	return "", fmt.Errorf("%s: the name of an image to write must end in %s", path, extensions)
}

// KeepsValues reports whether the kind holds stacks, and measured data in its own units.
func (o Output) KeepsValues() bool { return o == ".npy" || o.isTIFF() || o.isFITS() }

func (o Output) isTIFF() bool { return o == ".tif" || o == ".tiff" }
func (o Output) isJPEG() bool { return o == ".jpg" || o == ".jpeg" }
func (o Output) isFITS() bool { return o == ".fits" || o == ".fit" || o == ".fts" }

// Holds reports why the kind cannot keep that many frames like p.
func (o Output) Holds(p *Picture, frames int) error {
	planes := max(p.planes, 1)
	switch {
	case planes > 1 && planes != 3 && !o.KeepsValues():
		return fmt.Errorf("a %s file cannot hold %d separate channels; write .tif or .npy", o, planes)
	case frames > planes && !o.KeepsValues():
		return fmt.Errorf("a %s file cannot hold %d frames; write .tif or .npy, or give --frames first", o, frames/planes)
	case p.Deep && (o.isJPEG() || o == ".bmp"):
		return fmt.Errorf("a %s file cannot hold this image's 16 bits; write .png or .tif", o)
	case max(p.Width, p.Height) > longestJPEGSide && o.isJPEG():
		return fmt.Errorf("other programs cannot open a JPEG with a side over %d pixels; write .png or .tif",
			longestJPEGSide)
	case p.Channels*planes == 3 && o == ".pgm":
		return fmt.Errorf("a %s file cannot hold this image's colour; write .png or .tif", o)
	case o.isTIFF() && o.typeOf(p) == entries.Float32 && (p.Span() > math.MaxFloat32/2 || p.Span() < 1e-30):
		return fmt.Errorf("the floats of a %s file cannot hold values of this size; write .npy", o)
	}
	return nil
}

// Encode writes p at its own depth.
func (o Output) Encode(w io.Writer, p *Picture) error {
	return o.EncodeFrames(w, 1, func(yield func(*Picture, error) bool) { yield(p, nil) })
}

// EncodeFrames writes count frames that are alike, and holds one frame of the file at a time.
//
// Whole samples are written as they are. Measured data keeps its own units in a
// kind that keeps values, and elsewhere gets 16 bits from black to white. In a .npy an
// ordinary picture lies on 0..1.
func (o Output) EncodeFrames(w io.Writer, count int, frames iter.Seq2[*Picture, error]) error {
	next, stop := iter.Pull2(frames)
	defer stop()
	first, failure := joinNext(next)
	if failure != nil {
		return failure
	}
	count /= max(first.planes, 1)
	m, _ := o.carried(first)
	all := func(yield func(*Picture) bool) {
		for p, done := first, 1; failure == nil && yield(p) && done < count; done++ {
			p, failure = joinNext(next)
		}
	}
	var err error
	switch {
	case o.isTIFF():
		err = o.encodeTIFF(w, m, first, count, all)
	case o.KeepsValues():
		err = o.encodeArray(w, m, first, count, all)
	default:
		err = o.encodePicture(w, m, first)
	}
	return cmp.Or(failure, err)
}

func (o Output) encodePicture(w io.Writer, carried metadata.Metadata, p *Picture) error {
	m := p.Image
	if m.Whole {
		m = m.WithLevels(raster.Ordinary) // A stated range does not change what is written.
	}
	switch {
	case o == ".png":
		return EncodeRasterPNG(w, m, p.Deep, pngChunksOf(carried)...)
	case o.isJPEG():
		return encodeJPEG(w, m, jpegSegmentsOf(carried))
	case o == ".pgm":
		return encodeNetpbm(w, "P5", m, p.Deep)
	case o == ".ppm":
		return encodeNetpbm(w, "P6", raster.From(m, 3), p.Deep)
	}
	return bmp.Encode(w, m.Standard())
}

// encodeJPEG puts the segments after the marker that begins the file.
func encodeJPEG(w io.Writer, m *raster.Image, segments []byte) error {
	const markerSize = 2
	var file bytes.Buffer
	if err := jpeg.Encode(&file, m.Standard(), &jpeg.Options{Quality: jpegQuality}); err != nil {
		return err
	}
	_, err := w.Write(slices.Insert(file.Bytes(), markerSize, segments...))
	return err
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
