package tifffile

import (
	"bytes"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/patchdict/patchdict/internal/format/npyfile/entries"
)

// addFollowers appends the images that follow that of a file's only directory without having one of their own.
func (w *walker) addFollowers(d *directory) {
	page := w.pages[0]
	l := page.layout
	count := d.declaredImages(l)
	if count <= 1 {
		return
	}
	size := l.contiguousSize()
	if size == 0 {
		w.fail(Unsupported("TIFF with a compressed or scattered stack in one directory"))
		return
	}
	present := (w.file.size - int64(l.offsets[0])) / size
	for i := int64(1); i < min(count, present) && w.fatal == nil; i++ {
		page.shift = i * size
		w.append(page)
	}
	if count > present {
		w.fail(cutShort("the stack"))
	}
}

// declaredImages returns the length of the stack as MetaMorph, ImageJ or tifffile states it, or 0.
func (d *directory) declaredImages(l *layout) int64 {
	if d.has(tagMetaMorphPlanes) {
		return int64(min(d.fields[tagMetaMorphPlanes].count, mostPages+1))
	}
	description := d.description()
	if array := description.array(); array.Truncated {
		return int64(entries.Count(array.Shape) / l.width / l.height / l.samples)
	}
	return int64(description.imageJCount("images"))
}

// readAxes takes from the description of the first page how the pages belong together.
func (f *File) readAxes() {
	description, l := f.main.description(), f.Pages[0].layout
	const mostChannels = 8 // Unless it is told better, tifffile gives ImageJ a stack of any length as channels.
	f.Together = 1
	channels := description.imageJCount("channels")
	if channels > 0 && channels <= mostChannels && len(f.Pages)%channels == 0 {
		f.Together = channels
	}
	shape := description.array().Shape
	if l.plain() && entries.Count(shape) == entries.Count([]int{len(f.Pages), l.height, l.width, l.samples}) {
		f.Shape = shape
	}
}

// description is the text in which ImageJ and tifffile state the axes of a stack.
type description string

// description is empty if it cannot be read.
func (d *directory) description() description {
	const longest = 1 << 20
	text, _ := d.bytes(tagDescription, longest)
	text, _, _ = bytes.Cut(text, []byte{0})
	return description(text)
}

func (d description) isImageJ() bool { return strings.HasPrefix(string(d), "ImageJ=") }

// imageJCount returns the number that ImageJ has stated under key, or 0.
func (d description) imageJCount(key string) int {
	_, rest, _ := strings.Cut(string(d), "\n"+key+"=")
	digits, _, _ := strings.Cut(rest, "\n")
	count, _ := strconv.Atoi(strings.TrimSpace(digits)) // One that is too large becomes the largest.
	if !d.isImageJ() {
		return 0
	}
	return max(count, 0)
}

// array is what tifffile states.
type array struct {
	Shape []int
	// Truncated says that only the first image has a directory.
	Truncated bool
}

// array is zero for a description by another program.
func (d description) array() (a array) {
	err := json.Unmarshal([]byte(d), &a)
	if err != nil || slices.ContainsFunc(a.Shape, func(length int) bool { return length < 1 }) {
		return array{}
	}
	return a
}

// contiguousSize returns the bytes of an image whose uncompressed strips follow each other, or 0 for any other.
func (l *layout) contiguousSize() int64 {
	if l.compression != uncompressed || l.tiled {
		return 0
	}
	var size int64
	for i, offset := range l.offsets {
		if offset != l.offsets[0]+uint64(size) {
			return 0
		}
		size += int64(l.chunk(i).rows) * l.rowBytes()
	}
	return size
}
