package imagefile

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"io"
	"iter"
	"regexp"
	"slices"
	"strings"

	"github.com/bep/imagemeta"
	"golang.org/x/image/webp"

	"github.com/patchdict/patchdict/internal/format/fitsfile"
	"github.com/patchdict/patchdict/internal/format/matfile"
	"github.com/patchdict/patchdict/internal/format/npyfile/entries"
	"github.com/patchdict/patchdict/internal/format/tifffile"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/warning"
)

// Kinds lists what is read.
const Kinds = "PNG, JPEG, GIF, TIFF, BMP, WebP, Netpbm, FITS, .npy and .mat"

// format is a kind of file. One without a header is known only to be refused.
type format struct {
	name string
	// magic is a pattern for the first bytes, each taken as one character.
	magic string
	// header is told which array of a .mat file is meant.
	header func(content *io.SectionReader, variable string) (layout, error)
	frames func(content *io.SectionReader, f *File) iter.Seq[frame]
}

// densest holds the most pixels that a byte of a file can stand for, at one bit a
// pixel. Deflate packs at most 1032 bytes into one.
var densest = map[string]int64{"Netpbm": 8, "PNG": 8 * 1032}

// bytesPerPixel returns the size of a pixel in a decoder's image.
func bytesPerPixel(model color.Model) int {
	if _, indexed := model.(color.Palette); indexed {
		return 1
	}
	switch model {
	case color.GrayModel:
		return 1
	case color.Gray16Model, color.YCbCrModel:
		return 2
	case color.RGBA64Model, color.NRGBA64Model:
		return 8
	}
	return 4
}

// still returns the format of ordinary pictures of which one frame is decoded.
func still(name, magic string, meta imagemeta.ImageFormat, config func(io.Reader) (image.Config, error),
	decode func(io.Reader) (image.Image, error)) *format {
	readLayout := func(content *io.SectionReader, _ string) (layout, error) {
		c, err := decodeWith(config, content)
		if err != nil {
			return layout{}, err
		}
		if most := densest[name]; most > 0 && c.Width <= MaxPixels/max(c.Height, 1) &&
			int64(c.Width)*int64(c.Height) > most*content.Size() {
			return layout{}, io.ErrUnexpectedEOF
		}
		h := layout{size: image.Pt(c.Width, c.Height), frames: 1, orientation: readOrientation(content, meta)}
		h.canvas = bytesPerPixel(c.ColorModel)
		if meta == imagemeta.PNG {
			if frames := pngFrames(content); frames > 1 {
				h.animated = true
				h.warnings = append(h.warnings, warning.New(warning.Animation,
					"only the first of the animation's %d frames can be read; convert it to TIFF", frames))
			}
			if greyPNG(content) {
				h.channels = 1
			}
		}
		h.planes = cmp.Or(h.channels, raster.ChannelsOf(c.ColorModel))
		return h, nil
	}
	frames := func(content *io.SectionReader, _ *File) iter.Seq[frame] {
		return slices.Values([]frame{{picture: func() (image.Image, error) { return decodeWith(decode, content) }}})
	}
	return &format{name: name, magic: magic, header: readLayout, frames: frames}
}

// decodeWith runs a decoder of ordinary pictures. Those have many words for a file that is cut
// short, so the error is io.ErrUnexpectedEOF if it fails after it has asked for more than there is.
func decodeWith[T any](decode func(io.Reader) (T, error), content *io.SectionReader) (T, error) {
	file := &endWatcher{file: rewound(content)}
	decoded, err := decode(file)
	if err != nil && file.ended {
		err = io.ErrUnexpectedEOF
	}
	return decoded, err
}

// endWatcher notes whether a file was read past its end.
type endWatcher struct {
	file  io.Reader
	ended bool
}

func (w *endWatcher) Read(data []byte) (int, error) {
	count, err := w.file.Read(data)
	w.ended = count == 0 && err == io.EOF
	return count, err
}

// animationFlag matches the flags of an extended WebP that have the bit for animation.
const animationFlag = `[\x02\x06\x0a\x0e\x12\x16\x1a\x1e\x22\x26\x2a\x2e\x32\x36\x3a\x3e]`

var matlabFormat = &format{name: "MATLAB", header: matlabHeader, frames: matlabFrames}

// formats is searched in order, so a special kind comes before the general one.
var formats = []*format{
	still("PNG", `\x89PNG`, imagemeta.PNG, png.DecodeConfig, png.Decode),
	still("JPEG", `\xff\xd8`, imagemeta.JPEG, jpeg.DecodeConfig, decodeJPEG),
	{name: "GIF", magic: `GIF8[79]a`, header: gifHeader, frames: gifFrames},
	{name: "camera raw", magic: `II\*\x00....CR|IIR[OS]|IIU\x00|FUJIFILM|....ftypcrx`},
	{name: "TIFF", magic: `II[*+]\x00|MM\x00[*+]`, header: tiffHeader, frames: tiffFrames},
	still("BMP", `BM.{13}\x00\x00\x00`, imagemeta.ImageFormatAuto, bmpConfig, decodeBMP),
	{name: "animated WebP", magic: `RIFF....WEBPVP8X....` + animationFlag},
	still("WebP", `RIFF....WEBP`, imagemeta.WebP, webp.DecodeConfig, decodeWebP),
	still("Netpbm", `P[1-6]\s+[#\d]|P7\n`, imagemeta.ImageFormatAuto, netpbmConfig, decodeNetpbm),
	{name: "NumPy", magic: `\x93NUMPY`, header: numpyHeader, frames: numpyFrames},
	{name: "FITS", magic: `SIMPLE  =`, header: fitsHeader, frames: fitsFrames},
	{name: "gzipped FITS", magic: `\x1f\x8b\x08`, header: gzipHeader, frames: gzipFrames},
	{name: "NumPy archive", magic: `PK\x03\x04.{26}[^\x00]+\.npy`, header: refuseArchive},
	{name: "AVIF", magic: `....ftypavi[fs]`},
	{name: "HEIC", magic: `....ftyp(hei[cxms]|hev[cx]|mif1|msf1)`},
	{name: "JPEG XL", magic: `\xff\x0a|....JXL `},
	{name: "JPEG 2000", magic: `....jP  `},
	{name: "floating-point PFM", magic: `P[fF]\s+\d`},
}

// notImage is the error for a file that a folder of images may well hold beside them. It says what the file is.
type notImage string

func (kind notImage) Error() string { return "not an image: " + string(kind) }

const errNotImage = notImage("patchdict reads " + Kinds)

func refuseArchive(*io.SectionReader, string) (layout, error) {
	return layout{}, refusal{notImage("a NumPy .npz is an archive of arrays; unzip it, and give one of its .npy files")}
}

// sniff tells the format from the first bytes, and fails unless it is one that is read.
func sniff(content *io.SectionReader) (*format, error) {
	if content.Size() == 0 {
		return nil, fmt.Errorf("the file is empty, and %w", errNotImage)
	}
	start := make([]byte, min(matfile.HeaderSize, content.Size()))
	if _, err := content.ReadAt(start, 0); err != nil {
		return nil, err
	}
	var text strings.Builder
	for _, b := range start {
		text.WriteRune(rune(b))
	}
	for _, f := range formats {
		if regexp.MustCompile(`(?s)^(` + f.magic + `)`).MatchString(text.String()) {
			if f.header == nil {
				return nil, notRead(f.name)
			}
			return f, nil
		}
	}
	if matfile.Is(start) {
		return matlabFormat, nil
	}
	return nil, errNotImage
}

// notRead returns the error for a kind of image that is known but has no decoder.
func notRead(kind string) error {
	return fmt.Errorf("%s is not read, only %s; convert it to PNG", kind, Kinds)
}

// refusal is an error of this package's own decoders that needs no explaining.
type refusal struct{ error }

func (r refusal) Unwrap() error { return r.error }

// explain turns a decoder's error into the cause as a user would put it.
func (f *format) explain(err error) error {
	var (
		tiffKind tifffile.Unsupported
		fitsKind fitsfile.Unsupported
	)
	endsEarly := errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, entries.ErrCutShort)
	switch {
	case errors.As(err, new(refusal)):
		return err
	case errors.As(err, &tiffKind):
		return notRead(string(tiffKind))
	case errors.As(err, &fitsKind):
		return notRead(string(fitsKind))
	case endsEarly:
		return fmt.Errorf("the %s file is cut short", f.name)
	case slices.Contains([]string{"JPEG", "PNG", "GIF", "BMP", "WebP"}, f.name):
		// Go's decoders refuse some valid files in the words that they have for damaged ones.
		return fmt.Errorf("the %s file could not be decoded (%w); if another program opens it, convert it to a plain PNG",
			f.name, err)
	}
	return fmt.Errorf("the %s file is damaged: %w", f.name, err)
}
