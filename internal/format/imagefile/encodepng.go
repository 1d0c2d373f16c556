package imagefile

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"hash/adler32"
	"hash/crc32"
	"image"
	"image/png"
	"io"
	"sync"

	"github.com/klauspost/compress/flate"

	"github.com/patchdict/patchdict/internal/format/metadata"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/sys/parallel"
)

// EncodePNG writes img for speed, on all cores. The bytes do not depend on their number.
// Against the standard encoder, it takes a sixth off the CPU time of approx on a photo of 12 megapixels.
func EncodePNG(w io.Writer, img image.Image) error {
	size := img.Bounds().Size()
	if size.X < 1 || size.Y < 1 || raster.Transparent(img) {
		return png.Encode(w, img)
	}
	switch img := img.(type) {
	case *image.Gray:
		fill := func(row []byte, y int) { copy(row, img.Pix[y*img.Stride:]) }
		return scanlines{size: size, channels: 1, sampleBytes: 1, fill: fill}.encode(w)
	case *image.NRGBA: // Being opaque, it has the same bytes as an RGBA.
		return EncodePNG(w, (*image.RGBA)(img))
	case *image.RGBA:
		fill := func(row []byte, y int) { dropAlpha(row, img.Pix[y*img.Stride:]) }
		return scanlines{size: size, channels: 3, sampleBytes: 1, fill: fill}.encode(w)
	}
	return EncodeRasterPNG(w, raster.Of(img), raster.Deep(img))
}

// EncodeRasterPNG is EncodePNG with 16 bits a sample if deep, and else 8. A second or
// fourth channel is alpha. The chunks go before the pixels.
func EncodeRasterPNG(w io.Writer, m *raster.Image, deep bool, chunks ...metadata.Chunk) error {
	lines := scanlines{size: m.Size(), channels: m.Channels, sampleBytes: 1, chunks: chunks}
	if deep {
		lines.sampleBytes = 2
	}
	lines.fill = func(row []byte, y int) { m.PackRow(row, y, deep) }
	return lines.encode(w)
}

// dropAlpha fills rgb with the first three of every four bytes of rgba.
func dropAlpha(rgb, rgba []byte) {
	for ; len(rgb) > 3; rgb, rgba = rgb[3:], rgba[4:] {
		*(*[4]byte)(rgb) = [4]byte(rgba) // The next pixel overwrites the fourth.
	}
	copy(rgb, rgba)
}

// scanlines is a picture, as the rows of bytes that a PNG holds.
type scanlines struct {
	size                  image.Point
	channels, sampleBytes int
	chunks                []metadata.Chunk
	// fill sets row to row y. Several goroutines call it at once.
	fill func(row []byte, y int)
}

func (s scanlines) pixelBytes() int { return s.channels * s.sampleBytes }

// encode compresses bands of rows apart, and joins them to one zlib stream.
func (s scanlines) encode(w io.Writer) error {
	const (
		bandBytes  = 1 << 18
		zlibHeader = "\x78\x01"
		lastBlock  = "\x03\x00" // This is an empty deflate block that ends the stream.
	)
	bandRows := max(bandBytes/(s.size.X*s.pixelBytes()), 1)
	bands := make([]deflated, (s.size.Y+bandRows-1)/bandRows)
	parallel.Each(len(bands), func(i int) {
		bands[i] = s.deflate(i*bandRows, min((i+1)*bandRows, s.size.Y))
	})

	_, err := io.WriteString(w, "\x89PNG\r\n\x1a\n")
	err = cmp.Or(err, writeChunk(w, "IHDR", s.header()))
	for _, chunk := range s.chunks {
		err = cmp.Or(err, writeChunk(w, chunk.Kind, chunk.Data))
	}
	err = cmp.Or(err, writeChunk(w, "IDAT", []byte(zlibHeader)))
	checksum := adler32.Checksum(nil)
	for _, band := range bands {
		err = cmp.Or(err, writeChunk(w, "IDAT", band.data))
		checksum = joinAdler(checksum, band.checksum, band.length)
	}
	end := binary.BigEndian.AppendUint32([]byte(lastBlock), checksum)
	return cmp.Or(err, writeChunk(w, "IDAT", end), writeChunk(w, "IEND", nil))
}

// header returns the content of the chunk IHDR.
func (s scanlines) header() []byte {
	colourType := [...]byte{1: 0, 2: 4, 3: 2, 4: 6}[s.channels] // Colour adds 2, and alpha 4.
	header := binary.BigEndian.AppendUint32(nil, uint32(s.size.X))
	header = binary.BigEndian.AppendUint32(header, uint32(s.size.Y))
	return append(header, byte(8*s.sampleBytes), colourType, 0, 0, 0)
}

func writeChunk(w io.Writer, kind string, data []byte) error {
	checksum := crc32.Update(crc32.ChecksumIEEE([]byte(kind)), crc32.IEEETable, data)
	start := append(binary.BigEndian.AppendUint32(nil, uint32(len(data))), kind...)
	for _, part := range [][]byte{start, data, binary.BigEndian.AppendUint32(nil, checksum)} {
		if _, err := w.Write(part); err != nil {
			return err
		}
	}
	return nil
}

// deflated is a compressed band of rows.
type deflated struct {
	// data holds deflate blocks, of which none is marked as the last.
	data []byte
	// checksum is the Adler-32 of what they stand for, and length its number of bytes.
	checksum uint32
	length   int
}

// compressor is a deflate writer with the buffer that it writes to.
type compressor struct {
	*flate.Writer
	out bytes.Buffer
}

// compressors holds those that are idle. Each takes about half a megabyte.
var compressors = sync.Pool{New: func() any {
	writer, _ := flate.NewWriter(nil, flate.BestSpeed) // Only an unknown level fails.
	return &compressor{Writer: writer}
}}

// deflate filters and compresses the rows from top up to bottom. Writing to memory cannot fail.
func (s scanlines) deflate(top, bottom int) deflated {
	c := compressors.Get().(*compressor)
	defer compressors.Put(c)
	c.out.Reset()
	c.Reset(&c.out)
	rowBytes := s.size.X * s.pixelBytes()
	filter := newRowFilter(rowBytes, s.pixelBytes())
	if top > 0 {
		s.fill(filter.next(), top-1)
	}
	checksum := adler32.New()
	for y := top; y < bottom; y++ {
		s.fill(filter.next(), y)
		line := filter.apply()
		checksum.Write(line)
		c.Write(line)
	}
	c.Flush()
	length := (bottom - top) * (1 + rowBytes)
	return deflated{data: bytes.Clone(c.out.Bytes()), checksum: checksum.Sum32(), length: length}
}

// joinAdler returns the Adler-32 of two texts in a row, given theirs and the length of the second.
func joinAdler(first, second uint32, length int) uint32 {
	const modulus = 65521
	carried := uint64(first&0xffff) + modulus - 1 // This is the sum of the first text's bytes.
	low := (uint64(second&0xffff) + carried) % modulus
	high := (uint64(first>>16) + uint64(second>>16) + carried*uint64(length)) % modulus
	return uint32(high<<16 | low)
}
