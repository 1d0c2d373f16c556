package imagefile

import (
	"bufio"
	"bytes"
	"compress/zlib"
	"encoding/hex"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/bep/imagemeta"
	"golang.org/x/image/riff"

	"github.com/patchdict/patchdict/internal/raster"
)

const (
	// maxEXIF bounds the EXIF data that is taken out of a file, in bytes.
	maxEXIF = 1 << 20
	// exifPrefix begins the EXIF data of a JPEG. Many writers keep it in other formats.
	exifPrefix = "Exif\x00\x00"
)

// readOrientation returns that of the main image. It ignores damaged metadata,
// since the pixels may well be sound.
func readOrientation(content *io.SectionReader, meta imagemeta.ImageFormat) (orientation raster.Orientation) {
	var exif []byte // from a wrapping that imagemeta does not open
	switch meta {
	case imagemeta.ImageFormatAuto:
		return orientation
	case imagemeta.JPEG:
		exif = jpegEXIF(rewound(content))
	case imagemeta.WebP:
		exif = webpChunk(rewound(content), "EXIF", maxEXIF)
	case imagemeta.PNG:
		exif = pngTextEXIF(content)
	}
	options := imagemeta.Options{
		R:           rewound(content),
		ImageFormat: meta,
		Sources:     imagemeta.EXIF,
		ShouldHandleTag: func(tag imagemeta.TagInfo) bool {
			return tag.Namespace == "IFD0" &&
				tag.Tag == "Orientation"
		},
		HandleTag: func(tag imagemeta.TagInfo) error {
			value, _ := strconv.Atoi(fmt.Sprint(tag.Value))
			orientation = raster.Orientation(value)
			return nil
		},
	}
	if exif != nil {
		options.R = bytes.NewReader(bytes.TrimPrefix(exif, []byte(exifPrefix)))
		options.ImageFormat = imagemeta.TIFF // bare EXIF data is a TIFF file
	}
	_, _ = imagemeta.Decode(options)
	return orientation
}

// jpegEXIF returns the EXIF segment of a JPEG file, or nil. imagemeta loses its way at a fill byte.
func jpegEXIF(r io.Reader) []byte {
	for marker, segment := range jpegSegments(r) {
		if marker == exifMarker && bytes.HasPrefix(segment, []byte(exifPrefix)) {
			return segment
		}
	}
	return nil
}

// webpChunk returns up to limit bytes of the chunk of that kind in a WebP file, or nil.
func webpChunk(r io.Reader, kind string, limit int64) []byte {
	_, chunks, err := riff.NewReader(bufio.NewReader(r))
	if err != nil {
		return nil
	}
	for {
		id, _, chunk, err := chunks.Next()
		if err != nil {
			return nil
		}
		if string(id[:]) == kind {
			data, _ := io.ReadAll(io.LimitReader(chunk, limit))
			return data
		}
	}
}

// pngTextEXIF returns the EXIF data that ImageMagick and GIMP store in a text
// chunk of a PNG file, or nil.
func pngTextEXIF(content *io.SectionReader) []byte {
	const keyword = "Raw profile type exif\x00"
	for kind, data := range pngChunks(content) {
		if kind != "tEXt" && kind != "zTXt" {
			continue
		}
		if start, _ := io.ReadAll(io.LimitReader(data, int64(len(keyword)))); string(start) == keyword {
			return decodeProfile(data, kind == "zTXt")
		}
	}
	return nil
}

// decodeProfile returns the bytes that r spells in hexadecimal,
// after two words that give their name and their number.
func decodeProfile(r io.Reader, compressed bool) []byte {
	if compressed {
		_, _ = io.CopyN(io.Discard, r, 1) // This byte names the method.
		inflated, err := zlib.NewReader(r)
		if err != nil {
			return nil
		}
		r = inflated
	}
	text, _ := io.ReadAll(io.LimitReader(r, 2*maxEXIF))
	words := strings.Fields(string(text))
	data, _ := hex.DecodeString(strings.Join(words[min(2, len(words)):], ""))
	return data
}
