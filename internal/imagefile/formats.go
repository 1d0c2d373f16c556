package imagefile

import (
	"errors"
	"fmt"
	"image"
	"image/gif"
	"image/jpeg"
	"image/png"
	"io"
	"regexp"
	"strings"
	"sync"

	"github.com/bep/imagemeta"
	"golang.org/x/image/bmp"
	"golang.org/x/image/tiff"
	"golang.org/x/image/webp"
)

// Kinds lists what is read.
const Kinds = "PNG, JPEG, GIF, TIFF, BMP, WebP, Netpbm and 2-D .npy"

// format is a kind of file. One without a decoder is known only to be refused.
type format struct {
	// name is what messages call the format.
	name string
	// magic is a regular expression for the first bytes, each taken as one character.
	magic string
	// config reads the size from the header.
	config func(io.Reader) (image.Config, error)
	// decode reads the first frame. It returns a *Picture if it knows more of the
	// file than an image's type can tell.
	decode func(io.Reader) (image.Image, error)
	// meta is the format under which EXIF data is looked for. If it is zero, there is none.
	meta imagemeta.ImageFormat
}

var jpegFormat = format{
	name:   "JPEG",
	magic:  `\xff\xd8`,
	config: jpeg.DecodeConfig,
	decode: decodeJPEG,
	meta:   imagemeta.JPEG,
}

// animationFlag matches the flags of a WebP file in which the bit of value 2 is set.
const animationFlag = `[\x02\x06\x0a\x0e\x12\x16\x1a\x1e\x22\x26\x2a\x2e\x32\x36\x3a\x3e]`

// formats is searched in order, so a special case stands before the format that it resembles.
var formats = []*format{
	{name: "PNG", magic: `\x89PNG`, config: png.DecodeConfig, decode: png.Decode, meta: imagemeta.PNG},
	&jpegFormat,
	{name: "GIF", magic: `GIF8[79]a`, config: gif.DecodeConfig, decode: gif.Decode},
	{name: "camera raw", magic: `II\*\x00....CR|IIR[OS]|IIU\x00|FUJIFILM|....ftypcrx`},
	{name: "TIFF", magic: `II\*\x00|MM\x00\*`, config: tiff.DecodeConfig, decode: tiff.Decode, meta: imagemeta.TIFF},
	{name: "BMP", magic: `BM.{13}\x00\x00\x00`, config: bmp.DecodeConfig, decode: bmp.Decode},
	{name: "animated WebP", magic: `RIFF....WEBPVP8X....` + animationFlag},
	{name: "WebP", magic: `RIFF....WEBP`, config: webp.DecodeConfig, decode: decodeWebP, meta: imagemeta.WebP},
	{name: "Netpbm", magic: `P[1-6]\s+[#\d]|P7\n`, config: netpbmConfig, decode: decodeNetpbm},
	{name: "NumPy", magic: `\x93NUMPY`, config: arrayConfig, decode: decodeArray},
	{name: "BigTIFF", magic: `II\+\x00|MM\x00\+`},
	{name: "AVIF", magic: `....ftypavi[fs]`},
	{name: "HEIC", magic: `....ftyp(hei[cxms]|hev[cx]|mif1|msf1)`},
	{name: "JPEG XL", magic: `\xff\x0a|....JXL `},
	{name: "JPEG 2000", magic: `....jP  `},
	{name: "floating-point PFM", magic: `P[fF]\s+\d`},
}

// magicPatterns holds the pattern of each of formats, compiled.
var magicPatterns = sync.OnceValue(func() (patterns []*regexp.Regexp) {
	for _, f := range formats {
		patterns = append(patterns, regexp.MustCompile(`(?s)^(`+f.magic+`)`))
	}
	return patterns
})

var errNotImage = errors.New("not an image: patchdict reads " + Kinds)

// magicLength is the number of bytes that suffices to tell the formats apart.
const magicLength = 32

// sniff tells the format from the first bytes, and fails unless it is one that is read.
func sniff(content *io.SectionReader) (*format, error) {
	if content.Size() == 0 {
		return nil, fmt.Errorf("the file is empty, and %w", errNotImage)
	}
	start := make([]byte, min(magicLength, content.Size()))
	if _, err := content.ReadAt(start, 0); err != nil {
		return nil, err
	}
	var text strings.Builder
	for _, b := range start {
		text.WriteRune(rune(b))
	}
	for i, f := range formats {
		if magicPatterns()[i].MatchString(text.String()) {
			if f.decode == nil {
				return nil, notRead(f.name)
			}
			return f, nil
		}
	}
	return nil, errNotImage
}

// greyPNG reports whether content is a PNG without colour. The decoded image
// cannot tell, since grey with alpha is decoded as colour.
func greyPNG(content *io.SectionReader, f *format) bool {
	const (
		colourTypeOffset = 25 // in the IHDR chunk, which is always the first
		hasColour        = 2  // a bit of the colour type
	)
	var colourType [1]byte
	_, err := content.ReadAt(colourType[:], colourTypeOffset)
	return f.meta == imagemeta.PNG && err == nil && colourType[0]&hasColour == 0
}

// notRead returns the error for a kind of image that is known but has no decoder.
func notRead(kind string) error {
	return fmt.Errorf("%s is not read, only %s; convert it to PNG", kind, Kinds)
}

// refusal is an error of this package's own decoders that needs no explaining.
type refusal struct{ error }

// explain turns a decoder's error into the cause as a user would put it.
func (f *format) explain(err error) error {
	var (
		tiffFeature tiff.UnsupportedError
		jpegFeature jpeg.UnsupportedError
	)
	switch {
	case errors.As(err, new(refusal)):
		return err
	case errors.As(err, &tiffFeature):
		return notRead("TIFF with " + strings.NewReplacer(
			"sample format", "floating-point or signed samples",
			"compression value 7", "JPEG compression",
			"compression value 6", "JPEG compression",
			"color model", "CMYK, YCbCr or Lab colour",
			"extra samples", "grey and alpha, or other extra samples,",
		).Replace(string(tiffFeature)))
	case errors.As(err, &jpegFeature):
		return notRead(fmt.Sprintf("this kind of JPEG (%s)", string(jpegFeature)))
	case errors.Is(err, bmp.ErrUnsupported):
		return notRead("run-length-coded, 16-bit or OS/2 BMP")
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return fmt.Errorf("the %s file is cut short", f.name)
	}
	return fmt.Errorf("the %s file is damaged or cut short: %w", f.name, err)
}
