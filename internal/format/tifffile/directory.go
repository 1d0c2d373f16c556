package tifffile

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
)

// source is a file, with what its header says about the form of its directories.
type source struct {
	io.ReaderAt
	size  int64
	order binary.ByteOrder
	// word is the bytes of an offset: 4, or 8 in BigTIFF.
	word int
	// budget is the bytes that may still be read as directories and their values.
	// It keeps directories that overlap from costing more than the file's size warrants.
	budget int64
}

// budgetPerByte leaves room for pages that share values, as tifffile's do.
const budgetPerByte = 4

func cutShort(what string) error {
	return fmt.Errorf("the file ends before %s does: %w", what, io.ErrUnexpectedEOF)
}

// readHeader returns the file and the offset of its first directory.
func readHeader(r io.ReaderAt, size int64) (*source, uint64, error) {
	s := &source{ReaderAt: r, size: size, word: 4, budget: budgetPerByte * size}
	header, err := s.read(0, 16, 1) // BigTIFF's header is this long, and no classic file is shorter.
	if err != nil {
		return nil, 0, err
	}
	switch string(header[:2]) {
	case "II":
		s.order = binary.LittleEndian
	case "MM":
		s.order = binary.BigEndian
	default:
		return nil, 0, errors.New("the header is not that of a TIFF")
	}
	switch s.order.Uint16(header[2:]) {
	case versionClassic:
		if string(header[8:11]) == "CR\x02" { // Canon's CR2
			return nil, 0, cameraRaw
		}
	case versionBig:
		s.word = 8
	default:
		return nil, 0, errors.New("the header is not that of a TIFF")
	}
	return s, unsigned(header[s.word:2*s.word], s.order), nil
}

// read returns count items of the given size, if the file holds them.
func (s *source) read(offset, count uint64, size int) ([]byte, error) {
	if offset > uint64(s.size) || count > (uint64(s.size)-offset)/uint64(size) {
		return nil, cutShort("a directory")
	}
	data := make([]byte, count*uint64(size))
	_, err := io.ReadFull(io.NewSectionReader(s, int64(offset), int64(len(data))), data)
	if errors.Is(err, io.EOF) {
		return nil, cutShort("a directory")
	}
	return data, err
}

// spend is read, charged to the budget.
func (s *source) spend(offset, count uint64, size int) ([]byte, error) {
	if s.budget < 0 {
		return nil, errors.New("the directories overlap")
	}
	data, err := s.read(offset, count, size)
	s.budget -= int64(len(data))
	return data, err
}

// unsigned returns the number that fills data, which has 1, 2, 4 or 8 bytes.
func unsigned(data []byte, order binary.ByteOrder) uint64 {
	switch len(data) {
	case 1:
		return uint64(data[0])
	case 2:
		return uint64(order.Uint16(data))
	case 4:
		return uint64(order.Uint32(data))
	}
	return order.Uint64(data)
}

// putUnsigned is the inverse of unsigned. It drops the bits that do not fit.
func putUnsigned(data []byte, order binary.ByteOrder, value uint64) {
	switch len(data) {
	case 1:
		data[0] = byte(value)
	case 2:
		order.PutUint16(data, uint16(value))
	case 4:
		order.PutUint32(data, uint32(value))
	default:
		order.PutUint64(data, value)
	}
}

// field is an entry of a directory.
type field struct {
	valueType uint16
	count     uint64
	// value holds the values if they fit, and otherwise their offset.
	value []byte
}

// values returns all values of a field, each of size bytes, as they are stored.
func (s *source) values(f field, size int) ([]byte, error) {
	if f.count <= uint64(s.word/size) {
		return f.value[:int(f.count)*size], nil
	}
	return s.read(unsigned(f.value, s.order), f.count, size)
}

// valueSize returns the bytes of one value, or 0 for a type that holds no whole numbers.
func valueSize(valueType uint16) int {
	switch valueType {
	case typeByte, typeText, typeUndefined:
		return 1
	case typeShort, typeSigned16:
		return 2
	case typeLong, typeSigned32, typeDirectory:
		return 4
	case typeLong8, typeDirectory8:
		return 8
	}
	return 0
}

// directory describes one image.
type directory struct {
	file *source
	// next is the offset of the following directory, or 0.
	next   uint64
	fields map[tag]field
	// err is the first failure to read a field.
	err error
}

// countSize returns the bytes of the count that begins a directory whose offsets have word bytes.
func countSize(word int) int {
	if word == 8 {
		return 8
	}
	return 2
}

// fieldSize returns the bytes of a field: a tag, a type, a count and a value.
func fieldSize(word int) int { return 2 + 2 + word + word }

func (s *source) directory(offset uint64) (*directory, error) {
	count, err := s.spend(offset, 1, countSize(s.word))
	if err != nil {
		return nil, err
	}
	start := offset + uint64(len(count))
	table, err := s.spend(start, unsigned(count, s.order), fieldSize(s.word))
	if err != nil {
		return nil, err
	}
	d := &directory{file: s, fields: map[tag]field{}}
	next, err := s.read(start+uint64(len(table)), 1, s.word)
	if err == nil { // Some writers end the file without this offset.
		d.next = unsigned(next, s.order)
	}
	for ; len(table) > 0; table = table[fieldSize(s.word):] {
		name := tag(s.order.Uint16(table))
		d.fields[name] = field{
			valueType: s.order.Uint16(table[2:]),
			count:     unsigned(table[4:4+s.word], s.order),
			value:     table[4+s.word : 4+2*s.word],
		}
	}
	return d, nil
}

func (d *directory) has(name tag) bool { return d.fields[name].count > 0 }

// bytes returns the first values of a field as they are stored, no more than most of them.
func (d *directory) bytes(name tag, most int) ([]byte, error) {
	f := d.fields[name]
	size := valueSize(f.valueType)
	if size == 0 {
		return nil, fmt.Errorf("tag %d does not hold whole numbers", name)
	}
	count := min(f.count, uint64(most))
	if f.count <= uint64(d.file.word/size) {
		return f.value[:int(count)*size], nil
	}
	return d.file.spend(unsigned(f.value, d.file.order), count, size)
}

// numbers returns the first values of a field, no more than most of them. A failure is left in d.err.
func (d *directory) numbers(name tag, most int) []uint64 {
	if !d.has(name) || d.err != nil {
		return nil
	}
	data, err := d.bytes(name, most)
	if err != nil {
		d.err = err
		return nil
	}
	size := valueSize(d.fields[name].valueType)
	values := make([]uint64, len(data)/size)
	for i := range values {
		values[i] = unsigned(data[i*size:(i+1)*size], d.file.order)
	}
	return values
}

// number returns the first value of a field, cut to the range of an int32, or absent if there is none.
func (d *directory) number(name tag, absent int) int {
	values := d.numbers(name, 1)
	if len(values) == 0 {
		return absent
	}
	return int(min(values[0], math.MaxInt32))
}

// hint is number for a field that the pixels can be read without. It gives 0 for one that cannot be read.
func (d *directory) hint(name tag) int {
	scratch := *d
	return scratch.number(name, 0)
}
