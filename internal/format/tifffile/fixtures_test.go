package tifffile

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"maps"
	"math/bits"
	"slices"
)

// fields are those of a directory that a test writes.
type fields map[tag][]uint64

// builder writes a TIFF from its end to its beginning: a directory is added after those that it points to.
type builder struct {
	data      []byte
	bigEndian bool
	word      int
}

func newBuilder(bigEndian, bigTIFF bool) *builder {
	b := &builder{data: make([]byte, 16), bigEndian: bigEndian, word: 4}
	if bigTIFF {
		b.word = 8
	}
	return b
}

// number returns the bytes of a value in the file's order.
func (b *builder) number(value uint64, size int) []byte {
	data := binary.LittleEndian.AppendUint64(nil, value)[:size]
	if b.bigEndian {
		slices.Reverse(data)
	}
	return data
}

// add appends data and returns its offset.
func (b *builder) add(data []byte) uint64 {
	b.data = append(b.data, data...)
	return uint64(len(b.data) - len(data))
}

func (b *builder) directory(f fields, next uint64) uint64 {
	table := b.number(uint64(len(f)), countSize(b.word))
	for _, name := range slices.Sorted(maps.Keys(f)) {
		valueType, size := typeLong, 4
		switch name {
		case tagDescription:
			valueType, size = typeText, 1
		case tagColourMap:
			valueType, size = typeShort, 2
		}
		var values []byte
		for _, v := range f[name] {
			values = append(values, b.number(v, size)...)
		}
		if len(values) > b.word {
			values = b.number(b.add(values), b.word)
		}
		table = slices.Concat(table, b.number(uint64(name), 2), b.number(uint64(valueType), 2),
			b.number(uint64(len(f[name])), b.word), values, make([]byte, b.word-len(values)))
	}
	return b.add(append(table, b.number(next, b.word)...))
}

// finish returns the file whose first directory is at the given offset.
func (b *builder) finish(first uint64) []byte {
	header := []byte("II")
	if b.bigEndian {
		header = []byte("MM")
	}
	if b.word == 8 {
		header = slices.Concat(header, b.number(43, 2), b.number(8, 2), b.number(0, 2))
	} else {
		header = append(header, b.number(42, 2)...)
	}
	copy(b.data, append(header, b.number(first, b.word)...))
	return b.data
}

// strip adds the directory of an 8-bit grey row with the given data, as changed by others.
func (b *builder) strip(data []byte, others fields, next uint64) uint64 {
	f := fields{
		tagWidth: {uint64(len(data))}, tagHeight: {1}, tagBitsPerSample: {8}, tagPhotometric: {blackIsZero},
		tagStripOffsets: {b.add(data)}, tagStripByteCounts: {uint64(len(data))},
	}
	maps.Copy(f, others)
	return b.directory(f, next)
}

// oneStrip returns a file with one such directory.
func oneStrip(data []byte, others fields) []byte {
	b := newBuilder(false, false)
	return b.finish(b.strip(data, others, 0))
}

// picture is an image and the way to store it.
type picture struct {
	width, height          int
	samples, bits, format  int
	compression, predictor int
	// tile is the side of a tile, or 0 for strips of three rows.
	tile                                    int
	planar, bigEndian, bigTIFF, lowBitFirst bool
	// values are the bits of each sample, pixel by pixel.
	values []uint64
}

func (p picture) file() []byte {
	b := newBuilder(p.bigEndian, p.bigTIFF)
	f := fields{
		tagWidth: {uint64(p.width)}, tagHeight: {uint64(p.height)}, tagSamplesPerPixel: {uint64(p.samples)},
		tagBitsPerSample: slices.Repeat([]uint64{uint64(p.bits)}, p.samples),
		tagSampleFormat:  slices.Repeat([]uint64{uint64(p.format)}, p.samples),
		tagCompression:   {uint64(p.compression)}, tagPredictor: {uint64(p.predictor)}, tagPhotometric: {blackIsZero},
	}
	if p.samples >= 3 {
		f[tagPhotometric] = []uint64{rgb}
	}
	if p.lowBitFirst {
		f[tagFillOrder] = []uint64{lowBitFirst}
	}
	planes, stride := 1, p.samples
	if p.planar {
		planes, stride = p.samples, 1
		f[tagPlanar] = []uint64{separatePlanes}
	}
	width, height, offsets, counts := p.width, 3, tagStripOffsets, tagStripByteCounts
	if p.tile > 0 {
		width, height, offsets, counts = p.tile, p.tile, tagTileOffsets, tagTileByteCounts
		f[tagTileWidth], f[tagTileHeight] = []uint64{uint64(width)}, []uint64{uint64(height)}
	} else {
		f[tagRowsPerStrip] = []uint64{uint64(height)}
	}
	for plane := range planes {
		for top := 0; top < p.height; top += height {
			for left := 0; left < p.width; left += width {
				var data []byte
				for y := top; y < top+height && (y < p.height || p.tile > 0); y++ {
					row := make([]uint64, width*stride)
					for i := range row {
						x := left + i/stride
						if x < p.width && y < p.height {
							row[i] = p.values[(y*p.width+x)*p.samples+plane+i%stride]
						}
					}
					data = append(data, p.pack(b, row, stride)...)
				}
				data = p.compress(data)
				f[offsets] = append(f[offsets], b.add(data))
				f[counts] = append(f[counts], uint64(len(data)))
			}
		}
	}
	return b.finish(b.directory(f, 0))
}

func (p picture) pack(b *builder, row []uint64, stride int) []byte {
	if p.predictor == integerPredictor {
		difference(row, stride)
	}
	data := make([]byte, (len(row)*p.bits+7)/8)
	for i, v := range row {
		switch {
		case p.predictor == floatPredictor:
			for rank := range p.bits / 8 {
				data[rank*len(row)+i] = byte(v >> (p.bits - 8 - 8*rank))
			}
		case p.bits%8 == 0:
			copy(data[i*p.bits/8:], b.number(v, p.bits/8))
		default:
			for bit := range p.bits {
				at := i*p.bits + bit
				data[at/8] |= byte(v>>(p.bits-1-bit)&1) << (7 - at%8)
			}
		}
	}
	if p.predictor == floatPredictor {
		difference(data, stride)
	}
	return data
}

func difference[T byte | uint64](row []T, stride int) {
	for i := len(row) - 1; i >= stride; i-- {
		row[i] -= row[i-stride]
	}
}

func (p picture) compress(data []byte) []byte {
	var out bytes.Buffer
	switch p.compression {
	case deflated:
		w := zlib.NewWriter(&out)
		w.Write(data)
		w.Close()
	case lzwCoded: // Every byte is a code of 9 bits. The table is cleared before the codes would widen.
		const clearCode, endCode = 256, 257
		var codes []uint64
		for part := range slices.Chunk(data, 200) {
			codes = append(codes, clearCode)
			for _, b := range part {
				codes = append(codes, uint64(b))
			}
		}
		out.Write(picture{bits: 9}.pack(nil, append(codes, endCode), 1))
	case packBits:
		for part := range slices.Chunk(data, 3) {
			if len(part) == 3 && bytes.Count(part, part[:1]) == 3 {
				out.Write([]byte{128, 254, part[0]})
			} else {
				out.Write(append([]byte{byte(len(part) - 1)}, part...))
			}
		}
	default:
		out.Write(data)
	}
	if p.lowBitFirst {
		for i, b := range out.Bytes() {
			out.Bytes()[i] = bits.Reverse8(b)
		}
	}
	return out.Bytes()
}
