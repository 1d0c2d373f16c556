package tifffile

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/patchdict/patchdict/internal/format/metadata"
)

// copiedTags stay true of a restored image.
var copiedTags = []tag{
	269, 271, 272, 285, 306, 315, 33432, // the document, camera, page, date, artist and copyright
	33550, 33922, 34264, 34735, 34736, 34737, 42112, // GeoTIFF's place on the map, and GDAL's notes
	50838, 50839, // ImageJ's labels and colour tables
}

// imageJAxes matches the lines of ImageJ's description that count pages.
var imageJAxes = regexp.MustCompile(`(?m)^(images|channels|slices|frames)=.*\n?`)

// Metadata returns what the first page says, for a copy of that many pages. It ignores damage.
func (f *File) Metadata(pages int) metadata.Metadata {
	d, l := f.main, f.Pages[0].layout
	m := metadata.Metadata{Planar: l.planar, Separate: l.separate, BigEndian: l.file.order == binary.BigEndian}
	m.Resolution, m.Profile = d.resolution(), d.stored(tagProfile).Data
	if l.photometric == whiteIsZero {
		m.Black = 1<<max(l.bits, 8) - 1
	}
	if l.photometric == inks {
		m.Dropped = append(m.Dropped, "CMYK inks, which became RGB")
	}
	if l.photometric == paletted {
		m.Dropped = append(m.Dropped, "colour table, whose indices became colours")
	} else if l.bits >= 8 {
		m.ColourTable = d.stored(tagColourMap)
	}
	// The mark holds only for samples that are written as they were stored.
	switch {
	case !d.has(tagNoData):
	case l.bits >= 8 && l.photometric != paletted && l.photometric != inks:
		m.NoData = new(l.noData)
	default:
		m.Dropped = append(m.Dropped, "mark for no data")
	}
	for _, name := range slices.Sorted(maps.Keys(d.fields)) {
		const firstPrivate = 1 << 15
		switch {
		case slices.Contains(copiedTags, name) && d.stored(name).Count > 0:
			m.Tags = append(m.Tags, d.stored(name))
		case name == tagXMP:
			m.Dropped = append(m.Dropped, "XMP")
		case name >= firstPrivate && name != tagProfile && name != tagNoData:
			m.Dropped = append(m.Dropped, "EXIF or private TIFF tags")
		}
	}
	f.describe(&m, pages)
	return m
}

// describe sets the axes and the description of m, as far as they hold for that many pages.
func (f *File) describe(m *metadata.Metadata, pages int) {
	text, whole := f.main.description(), pages == len(f.Pages)
	pageAxes := 2 + min(f.Pages[0].layout.samples-1, 1)
	isBareShape := len(f.Shape) <= 3 && strings.Count(string(text), ":") == 1
	switch {
	case text.isImageJ() && whole && max(text.imageJCount("images"), 1) == pages:
		m.Description = string(text)
		for _, axis := range []string{"frames", "slices", "channels"} {
			if length := text.imageJCount(axis); length > 1 {
				m.Axes = append(m.Axes, length)
			}
		}
	case text.isImageJ():
		first, rest, _ := strings.Cut(imageJAxes.ReplaceAllString(string(text), ""), "\n")
		m.Description = fmt.Sprintf("%s\nimages=%d\nchannels=%d\n%s", first, pages, min(f.Together, pages), rest)
	case text == "" || text.array().Shape != nil && isBareShape:
	case f.Shape != nil && whole:
		m.Description = strings.Replace(string(text), `"truncated": true`, `"truncated": false`, 1)
		m.Axes = f.Shape[:max(len(f.Shape)-pageAxes, 0)]
	case strings.Contains(string(text), "<OME"):
		m.Dropped = append(m.Dropped, "OME-XML, with its axes and pixel size")
	default:
		m.Dropped = append(m.Dropped, "description")
	}
}

// ResolutionOfEXIF returns what EXIF data states, which has the form of a TIFF without pixels.
func ResolutionOfEXIF(exif []byte) metadata.Resolution {
	file, offset, err := readHeader(bytes.NewReader(exif), int64(len(exif)))
	if err != nil {
		return metadata.Resolution{}
	}
	d, err := file.directory(offset)
	if err != nil {
		return metadata.Resolution{}
	}
	return d.resolution()
}

func (d *directory) resolution() metadata.Resolution {
	r := metadata.Resolution{X: d.fraction(tagXResolution), Y: d.fraction(tagYResolution), Unit: metadata.Inch}
	if unit := metadata.Unit(d.hint(tagResolutionUnit)); unit == metadata.OtherUnit || unit == metadata.Centimetre {
		r.Unit = unit
	}
	if r.X == 0 || r.Y == 0 {
		return metadata.Resolution{}
	}
	return r
}

// fraction returns the value of a rational field, or 0.
func (d *directory) fraction(name tag) float64 {
	t := d.stored(name)
	if t.Type != typeRational || d.file.order.Uint32(t.Data[4:]) == 0 {
		return 0
	}
	return float64(d.file.order.Uint32(t.Data)) / float64(d.file.order.Uint32(t.Data[4:]))
}

// stored returns a field with all its values. It is zero if the field is empty or cannot be read.
func (d *directory) stored(name tag) metadata.Tag {
	f := d.fields[name]
	size := valueSize(f.valueType)
	if f.valueType == typeRational || f.valueType == typeDouble {
		size = 8
	}
	if size == 0 || f.count == 0 || f.valueType > typeDouble {
		return metadata.Tag{}
	}
	data, err := d.file.values(f, size)
	if err != nil {
		return metadata.Tag{}
	}
	return metadata.Tag{Number: uint16(name), Type: f.valueType, Count: f.count, Data: data}
}
