package tifffile

import (
	"bytes"
	"encoding/json"
	"regexp"
	"strconv"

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

var imageJCount = regexp.MustCompile(`(?s)^ImageJ=.*?\nimages=(\d{1,18})`)

// declaredImages returns the length of the stack as MetaMorph, ImageJ or tifffile states it, or 0.
func (d *directory) declaredImages(l *layout) int64 {
	if d.has(tagMetaMorphPlanes) {
		return int64(min(d.fields[tagMetaMorphPlanes].count, mostPages+1))
	}
	const longest = 1 << 16
	description, err := d.bytes(tagDescription, longest)
	if err != nil {
		return 0
	}
	match := imageJCount.FindSubmatch(description)
	if match != nil {
		count, _ := strconv.ParseInt(string(match[1]), 10, 64) // Eighteen digits always fit.
		return count
	}
	var array struct {
		Shape     []int
		Truncated bool
	}
	err = json.NewDecoder(bytes.NewReader(description)).Decode(&array)
	if err != nil || !array.Truncated {
		return 0
	}
	return int64(entries.Count(array.Shape) / l.width / l.height / l.samples)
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
