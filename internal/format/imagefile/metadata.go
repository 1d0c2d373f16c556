package imagefile

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/patchdict/patchdict/internal/format/fitsfile"
	"github.com/patchdict/patchdict/internal/format/metadata"
	"github.com/patchdict/patchdict/internal/format/tifffile"
)

const (
	// maxProfile bounds a colour profile, in bytes. A JPEG holds little more.
	maxProfile = 16_000_000
	// profilePrefix begins each part of a profile in a JPEG. The part's number and their count follow.
	profilePrefix = "ICC_PROFILE\x00"
	jfifPrefix    = "JFIF\x00"
)

// These markers begin segments of a JPEG.
const (
	jfifMarker      = 0xE0
	exifMarker      = 0xE1 // XMP has it too.
	profileMarker   = 0xE2
	photoshopMarker = 0xED
	commentMarker   = 0xFE
)

// readMetadata ignores damage, since the pixels may well be sound.
func (f *File) readMetadata(content *io.SectionReader) (m metadata.Metadata) {
	switch f.format.name {
	case "JPEG":
		return jpegMetadata(content)
	case "PNG":
		return pngMetadata(content)
	case "WebP":
		return webpMetadata(content)
	case "BMP":
		const resolutionAt = 38
		m.Resolution = readPerMetre(io.NewSectionReader(content, resolutionAt, 8), binary.LittleEndian)
	case "TIFF":
		return f.tiffMetadata(content)
	case "FITS":
		return fitsMetadata(content)
	case "gzipped FITS":
		return fitsMetadata(unpacked(content, f.layout.unpackedSize))
	}
	return m
}

func (f *File) tiffMetadata(content *io.SectionReader) (m metadata.Metadata) {
	file, err := tifffile.Open(content, content.Size())
	if err != nil {
		return m
	}
	m = file.Metadata(len(file.Pages) * (f.Frames / f.Planes) / f.layout.frames)
	m.Separate = m.Separate && f.Planes > 1
	first := file.Pages[0]
	if f.Planes == 1 && first.HasSpareBands() {
		m.Dropped = append(m.Dropped, "spare channels, which --channels separate restores")
	}
	return m
}

func fitsMetadata(content *io.SectionReader) (m metadata.Metadata) {
	if img, err := fitsfile.Open(content, content.Size()); err == nil {
		m = img.Metadata()
	}
	return m
}

func jpegMetadata(content *io.SectionReader) (m metadata.Metadata) {
	var parts [256][]byte
	var ofEXIF metadata.Resolution
	for marker, segment := range jpegSegments(rewound(content)) {
		jfif, isJFIF := bytes.CutPrefix(segment, []byte(jfifPrefix))
		exif, isEXIF := bytes.CutPrefix(segment, []byte(exifPrefix))
		part, isProfile := bytes.CutPrefix(segment, []byte(profilePrefix))
		switch {
		case marker == jfifMarker && isJFIF:
			m.Resolution = jfifResolution(jfif)
		case marker == profileMarker && isProfile && len(part) > 2:
			parts[part[0]] = bytes.Clone(part[2:])
		case marker == exifMarker && isEXIF:
			ofEXIF = tifffile.ResolutionOfEXIF(exif)
			m.Dropped = append(m.Dropped, "EXIF")
		case marker == exifMarker:
			m.Dropped = append(m.Dropped, "XMP")
		case marker == photoshopMarker:
			m.Dropped = append(m.Dropped, "IPTC")
		case marker == commentMarker:
			m.Dropped = append(m.Dropped, "text")
		}
	}
	if m.Resolution.Unit < metadata.Inch && ofEXIF.Unit != 0 {
		m.Resolution = ofEXIF
	}
	m.Profile = slices.Concat(parts[:]...)
	return m
}

// jfif is the segment that states a JPEG's resolution. Its unit is one less than TIFF's.
type jfif struct {
	Version   [2]byte
	Unit      uint8
	X, Y      uint16
	Thumbnail [2]byte
}

func jfifResolution(segment []byte) metadata.Resolution {
	var j jfif
	if _, err := binary.Decode(segment, binary.BigEndian, &j); err != nil || j.Unit > 2 || min(j.X, j.Y) == 0 {
		return metadata.Resolution{}
	}
	return metadata.Resolution{X: float64(j.X), Y: float64(j.Y), Unit: metadata.Unit(j.Unit + 1)}
}

func pngMetadata(content *io.SectionReader) (m metadata.Metadata) {
	for kind, chunk := range pngChunks(content) {
		switch kind {
		case "iCCP":
			if m.Profile != nil {
				continue
			}
			data, _ := io.ReadAll(io.LimitReader(chunk, maxProfile))
			_, packed, _ := bytes.Cut(data, []byte{0, 0}) // The profile's name ends, and the method is named.
			if profile, err := zlib.NewReader(bytes.NewReader(packed)); err == nil {
				m.Profile, _ = io.ReadAll(io.LimitReader(profile, maxProfile))
			}
		case "pHYs":
			m.Resolution = readPerMetre(chunk, binary.BigEndian)
			if unit, _ := io.ReadAll(io.LimitReader(chunk, 1)); string(unit) == "\x00" && m.Resolution.Unit != 0 {
				m.Resolution.Unit = metadata.OtherUnit
			}
		case "gAMA", "cHRM", "sRGB", "cICP":
			const longest = 32
			data, _ := io.ReadAll(io.LimitReader(chunk, longest))
			m.Chunks = append(m.Chunks, metadata.Chunk{Kind: kind, Data: data})
		case "eXIf":
			m.Dropped = append(m.Dropped, "EXIF")
		case "tEXt", "zTXt", "iTXt":
			m.Dropped = append(m.Dropped, "text")
		}
	}
	return m
}

// readPerMetre reads two counts of pixels in a metre. Where they are as near as such counts come to
// whole dots an inch, those were meant.
func readPerMetre(r io.Reader, order binary.ByteOrder) metadata.Resolution {
	var counts [2]int32
	if err := binary.Read(r, order, &counts); err != nil || min(counts[0], counts[1]) < 1 {
		return metadata.Resolution{}
	}
	x, y := float64(counts[0]), float64(counts[1])
	dotsX, dotsY := math.Round(x*metresInInch), math.Round(y*metresInInch)
	if math.Round(dotsX/metresInInch) == x && math.Round(dotsY/metresInInch) == y {
		return metadata.Resolution{X: dotsX, Y: dotsY, Unit: metadata.Inch}
	}
	return metadata.Resolution{X: x / 100, Y: y / 100, Unit: metadata.Centimetre}
}

const metresInInch = 0.0254

func webpMetadata(content *io.SectionReader) (m metadata.Metadata) {
	m.Profile = webpChunk(rewound(content), "ICCP", maxProfile)
	for _, kind := range []string{"EXIF", "XMP "} {
		if webpChunk(rewound(content), kind, 1) != nil {
			m.Dropped = append(m.Dropped, strings.TrimSpace(kind))
		}
	}
	return m
}
