package imagefile

import (
	"bufio"
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/bep/imagemeta"
	"golang.org/x/image/riff"

	"github.com/patchdict/patchdict/internal/raster"
)

// tags is what matters of a file's EXIF data.
type tags struct {
	orientation raster.Orientation
	planar      bool
	samples     int
}

// maxEXIF bounds the EXIF block that is taken out of a file.
const maxEXIF = 1 << 20

// readTags takes damaged metadata for none: the pixels may well be sound.
func readTags(content *io.SectionReader, f *format) (t tags) {
	var r io.ReadSeeker = rewound(content)
	kind, block := f.meta, []byte(nil)
	switch kind {
	case imagemeta.ImageFormatAuto:
		return t
	case imagemeta.WebP:
		block = webpEXIF(rewound(content))
	case imagemeta.PNG:
		block = pngProfile(content)
	}
	if block != nil { // in a wrapping that imagemeta does not open; bare EXIF is a TIFF file
		r, kind = bytes.NewReader(bytes.TrimPrefix(block, []byte("Exif\x00\x00"))), imagemeta.TIFF
	}
	_, _ = imagemeta.Decode(imagemeta.Options{R: r, ImageFormat: kind, Sources: imagemeta.EXIF,
		ShouldHandleTag: func(tag imagemeta.TagInfo) bool { return tag.Namespace == "IFD0" },
		HandleTag: func(tag imagemeta.TagInfo) error {
			value, _ := strconv.Atoi(fmt.Sprint(tag.Value))
			switch tag.Tag {
			case "Orientation":
				t.orientation = raster.Orientation(value)
			case "PlanarConfiguration":
				t.planar = value == 2 && f.meta == imagemeta.TIFF
			case "SamplesPerPixel":
				t.samples = value
			}
			return nil
		}})
	return t
}

// webpEXIF returns the EXIF chunk, which many writers begin with JPEG's prefix.
func webpEXIF(r io.Reader) []byte {
	_, chunks, err := riff.NewReader(bufio.NewReader(r))
	for err == nil {
		var id riff.FourCC
		var chunk io.Reader
		if id, _, chunk, err = chunks.Next(); err == nil && string(id[:]) == "EXIF" {
			block, _ := io.ReadAll(io.LimitReader(chunk, maxEXIF))
			return block
		}
	}
	return nil
}

// pngProfile returns the EXIF block that ImageMagick and GIMP store as
// hexadecimal text, after a name and a length.
func pngProfile(content *io.SectionReader) []byte {
	const keyword = "Raw profile type exif\x00"
	var head [8 + len(keyword)]byte
	for at := int64(8); ; at += 12 + int64(binary.BigEndian.Uint32(head[:])) {
		if _, err := content.ReadAt(head[:], at); err != nil {
			return nil
		}
		kind := string(head[4:8])
		if string(head[8:]) != keyword || kind != "tEXt" && kind != "zTXt" {
			continue
		}
		start, length := at+int64(len(head)), int64(binary.BigEndian.Uint32(head[:]))-int64(len(keyword))
		var r io.Reader = io.NewSectionReader(content, start, length)
		if kind == "zTXt" {
			var err error
			if r, err = zlib.NewReader(io.NewSectionReader(content, start+1, length-1)); err != nil {
				return nil
			}
		}
		text, _ := io.ReadAll(io.LimitReader(r, 2*maxEXIF))
		fields := strings.Fields(string(text))
		block, _ := hex.DecodeString(strings.Join(fields[min(2, len(fields)):], ""))
		return block
	}
}
