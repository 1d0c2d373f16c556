package imagefile

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/patchdict/patchdict/internal/format/metadata"
	"github.com/patchdict/patchdict/internal/warning"
)

// CarriedTo returns a copy of f whose frames bear its metadata to a file of the given kind. If that
// has a place for alpha they bear theirs too, and are not laid over white.
func (f File) CarriedTo(kind Output) (*File, error) {
	h := f.layout
	f.written = f.typeIn(kind)
	holdsAlpha := kind == ".npy" || kind.isTIFF() || kind == ".png" && hasOwnRange(h.numbers)
	f.keepsAlpha = holdsAlpha && !f.holes
	err := f.withContent(func(content *io.SectionReader) error {
		m := f.readMetadata(content)
		if r := &m.Resolution; h.orientation.Turns() {
			r.X, r.Y = r.Y, r.X
		}
		if r := m.Resolution; r.Unit == metadata.OtherUnit && r.X == r.Y && (r.X == 1 || f.format.name != "TIFF") {
			m.Resolution = metadata.Resolution{} // It says only that pixels are square.
		}
		if f.Frames == f.Planes {
			m.Axes = slices.Repeat([]int{1}, len(m.Axes))
		}
		m.Separate = m.Separate || f.Planes > 1 && (f.Planes != 3 || h.volume)
		if f.holes && h.alpha && f.Planes == 1 {
			m.Dropped = append(m.Dropped, "alpha, which marked the holes")
		}
		f.metadata = m
		return nil
	})
	if err != nil {
		return nil, err
	}
	return &f, nil
}

// Warnings returns what the user should know of writing p to a file of this kind.
func (o Output) Warnings(p *Picture) []warning.Warning {
	_, lost := o.carried(p)
	if len(lost) == 0 {
		return nil
	}
	return []warning.Warning{warning.New(warning.NotCarried, "the %s file lacks the input's %s", o,
		strings.Join(lost, "; "))}
}

// carried returns what a file of this kind keeps of p's metadata, and the names of the rest.
func (o Output) carried(p *Picture) (m metadata.Metadata, lost []string) {
	m = p.metadata
	lose := func(name string, isThere, hasPlace bool) bool {
		if isThere && !hasPlace {
			lost = append(lost, name)
		}
		return !hasPlace
	}
	isRGB := (p.Channels >= 3 || p.planes == 3) && !(m.Separate && o.isTIFF())
	if lose("colour profile", len(m.Profile) > 0, (o.isTIFF() || o.isJPEG() || o == ".png") && fits(m.Profile, isRGB)) {
		m.Profile = nil
	}
	if lose("pixel size", m.Resolution.Unit != 0, o.holdsResolution(m.Resolution)) {
		m.Resolution = metadata.Resolution{}
	}
	if lose("min-is-white counts, which are inverted", m.Black > 0, o.isTIFF() && !isRGB) {
		m.Black = 0
	}
	if lose("description of its axes and units", m.Description != "", o.isTIFF()) {
		m.Description = ""
	}
	lose("colour table", m.ColourTable.Count > 0, o.isTIFF())
	lose("mark for no data", m.NoData != nil, o.isTIFF())
	lose("descriptive TIFF tags", len(m.Tags) > 0, o.isTIFF())
	lose("FITS header", len(m.Cards) > 0, o.isFITS())
	lose("gamma and primaries", len(m.Chunks) > 0, o == ".png")
	return m, append(lost, slices.Compact(slices.Sorted(slices.Values(m.Dropped)))...)
}

// fits reports whether a profile is whole, and describes RGB or grey as the pixels are.
func fits(profile []byte, isRGB bool) bool {
	const headerSize, spaceAt = 128, 16
	if len(profile) < headerSize || len(profile) > maxProfile ||
		int64(binary.BigEndian.Uint32(profile)) > int64(len(profile)) {
		return false
	}
	space := string(profile[spaceAt:][:4])
	return isRGB && space == "RGB " || !isRGB && space == "GRAY"
}

// holdsResolution reports whether the whole numbers of the kind come near r.
func (o Output) holdsResolution(r metadata.Resolution) bool {
	const fewest = 20 // Rounding changes a count of this size by a fortieth at most.
	x, y := r.PerInch()
	switch {
	case o.isJPEG():
		return min(x, y) >= fewest && max(x, y) <= math.MaxUint16
	case o == ".png":
		return min(x, y)/metresInInch >= fewest && max(x, y)/metresInInch <= math.MaxInt32
	}
	return o.isTIFF()
}

// pngChunksOf returns the chunks that state m.
func pngChunksOf(m metadata.Metadata) []metadata.Chunk {
	chunks := slices.Clone(m.Chunks)
	if m.Profile != nil {
		data := bytes.NewBufferString("ICC profile\x00\x00")
		packer := zlib.NewWriter(data)
		packer.Write(m.Profile) // Writing to memory cannot fail.
		packer.Close()
		chunks = append(chunks, metadata.Chunk{Kind: "iCCP", Data: data.Bytes()})
	}
	if x, y := m.Resolution.PerInch(); x > 0 {
		const metre = 1
		counts := [2]uint32{uint32(math.Round(x / metresInInch)), uint32(math.Round(y / metresInInch))}
		data, _ := binary.Append(nil, binary.BigEndian, counts)
		chunks = append(chunks, metadata.Chunk{Kind: "pHYs", Data: append(data, metre)})
	}
	return chunks
}

// jpegSegmentsOf returns the segments that state m, to follow the first marker of a file.
func jpegSegmentsOf(m metadata.Metadata) (segments []byte) {
	add := func(marker byte, data []byte) {
		segments = binary.BigEndian.AppendUint16(append(segments, 0xFF, marker), uint16(2+len(data)))
		segments = append(segments, data...)
	}
	if x, y := m.Resolution.PerInch(); x > 0 {
		j := jfif{Version: [2]byte{1, 1}, Unit: uint8(metadata.Inch - 1), X: uint16(x + 0.5), Y: uint16(y + 0.5)}
		data, _ := binary.Append([]byte(jfifPrefix), binary.BigEndian, j)
		add(jfifMarker, data)
	}
	const longestPart = math.MaxUint16 - 2 - len(profilePrefix) - 2
	parts := slices.Collect(slices.Chunk(m.Profile, longestPart))
	for i, part := range parts {
		add(profileMarker, slices.Concat([]byte(profilePrefix), []byte{byte(i + 1), byte(len(parts))}, part))
	}
	return segments
}
