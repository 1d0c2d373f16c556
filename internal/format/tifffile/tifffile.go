// Package tifffile reads and writes TIFF as instruments and scientists' tools
// use it: stacks, floats, signed and wide integers, separate planes and BigTIFF.
package tifffile

import (
	"cmp"
	"errors"
	"io"

	"github.com/patchdict/patchdict/internal/format/npyfile/entries"
)

// Unsupported is the error for a valid file of a kind that is not read. It names
// the kind, so that it can precede " is not read". The error for a file that is
// cut short wraps io.ErrUnexpectedEOF, and any other means damage or a failed read.
type Unsupported string

func (u Unsupported) Error() string { return string(u) + " is not read" }

const (
	cameraRaw    Unsupported = "camera raw"
	tooManyPages Unsupported = "TIFF with more than a million images"
)

// mostPages bounds the memory that a list of tiny images can take.
const mostPages = 1_000_000

// File is an open TIFF.
type File struct {
	// Pages are the images at full resolution, without previews and masks. There is at least one.
	// A fault beyond the first does not fail Open: it is the error of the page that it spoils.
	Pages []Page
	// Shape is that of the array which Python's tifffile has stored in the pages, or nil. That
	// program calls any 3 or 4 channels RGB, and takes any other number for the columns of a page.
	Shape []int
	// Together is the number of pages in a row that ImageJ takes for the channels of one frame, or 1.
	Together int

	// main is the directory of the first page.
	main *directory
}

// Page is one image. Pages may be read at the same time.
type Page struct {
	// Width and Height are as stored, before Orientation is applied.
	Width, Height int
	// Orientation is 1 to 8, as in EXIF.
	Orientation int
	// Channels is 1 for grey, and 3 for RGB, palettes and CMYK. It is 4 where [Page.Samples] gives alpha too.
	Channels int
	// Bands is the number of samples in a pixel that [Page.Band] can give, and 1 for palettes and CMYK.
	Bands int
	// Separate says that the file takes the bands for no colours. The page itself shows the
	// first band, or of three or four bands the first three.
	Separate bool
	// Type is Uint8 for unsigned samples of up to 8 bits, and Uint16 for up to 16.
	Type entries.Type

	layout *layout
	// mask, unless it is nil, is an image of the same size that is 0 where the page has no data.
	mask *layout
	// band is the sample that this page shows, where each sample of a pixel is an image.
	band int
	// shift is the bytes by which the pixels follow those that the directory describes.
	shift int64
	// err tells why the page cannot be read. Such a page has the size and type of the first.
	err error
}

// HasAlpha reports whether the page is read with its alpha.
func (p Page) HasAlpha() bool { return p.Channels == 4 || p.layout.alpha != 0 && p.layout.isPicture() }

// HasSpareBands reports whether the page is read without some of its samples.
func (p Page) HasSpareBands() bool {
	spare := p.layout.samples - p.layout.colours
	return spare > 1 || spare == 1 && !p.HasAlpha()
}

// Band returns one sample of each pixel as a grey page.
func (p Page) Band(band int) Page {
	l := *p.layout
	l.colours, l.alpha = 1, 0
	if l.photometric == rgb {
		l.photometric = blackIsZero
	}
	p.layout, p.band, p.Channels = &l, band, 1
	return p
}

// Open reads the directories of a TIFF of the given size, and none of its pixels.
func Open(r io.ReaderAt, size int64) (*File, error) {
	file, offset, err := readHeader(r, size)
	if err != nil {
		return nil, err
	}
	w := walker{file: file, seen: map[uint64]bool{}}
	err = w.walk(offset)
	if err != nil {
		return nil, err
	}
	f := &File{Pages: w.pages, main: cmp.Or(w.only, w.first)}
	f.readAxes()
	return f, nil
}

// walker collects the pages of a file.
type walker struct {
	file *source
	// seen holds the offsets of the directories that were read, so that a loop ends.
	seen map[uint64]bool
	// first is the directory that the header points to.
	first *directory
	// images counts the directories at full resolution.
	images int
	// only is the first of those.
	only  *directory
	pages []Page
	// fatal is a fault that spoils the whole file.
	fatal error
}

func (w *walker) walk(offset uint64) error {
	w.chain(offset)
	switch {
	case w.fatal != nil:
		return w.fatal
	case w.first == nil:
		return errors.New("the file has no image")
	case w.images == 0 && w.first.has(tagMake): // The camera keeps its data outside the directories.
		return cameraRaw
	case w.images == 0: // A level that was cut out of a pyramid is still marked as a preview.
		w.add(w.first)
	case w.images == 1 && len(w.pages) == 1:
		w.addFollowers(w.only)
	}
	return w.fatal
}

// chain visits the directory at offset and those that follow it. The children
// of a full image are searched only for the marks of a camera raw.
func (w *walker) chain(offset uint64) {
	for offset != 0 && !w.seen[offset] && w.fatal == nil {
		d := w.visit(offset, true)
		if d == nil {
			return
		}
		scratch := *d
		for _, child := range scratch.numbers(tagSubDirectories, mostPages) {
			for child != 0 && !w.seen[child] && w.fatal == nil {
				sub := w.visit(child, d.isPreviewOrMask())
				if sub == nil {
					break
				}
				child = sub.next
			}
		}
		if scratch.err != nil && d.isPreviewOrMask() {
			w.fail(scratch.err)
		}
		offset = d.next
	}
}

// visit reads a directory, and adds its page if it is wanted and at full resolution. It returns nil on failure.
func (w *walker) visit(offset uint64, wanted bool) *directory {
	w.seen[offset] = true
	d, err := w.file.directory(offset)
	if err != nil {
		if wanted {
			w.fail(err)
		}
		return nil
	}
	w.first = cmp.Or(w.first, d)
	photometric := d.hint(tagPhotometric)
	if d.has(tagDNGVersion) || photometric == colourFilter || photometric == linearRaw {
		w.fatal = cameraRaw
		return nil
	}
	if wanted && !d.isPreviewOrMask() && len(d.fields) > 0 {
		w.images++
		w.only = cmp.Or(w.only, d)
		w.add(d)
	}
	if d.isMask() && len(w.pages) > 0 {
		w.pages[len(w.pages)-1].takeMask(d)
	}
	return d
}

func (d *directory) isPreviewOrMask() bool {
	return d.isMask() || d.hint(tagNewSubfileType)&subfilePreview != 0 || d.hint(tagSubfileType) == oldSubfilePreview
}

func (d *directory) isMask() bool {
	return d.hint(tagNewSubfileType)&subfileMask != 0 || d.hint(tagPhotometric) == transparencyMask
}

// add appends the page of a directory.
func (w *walker) add(d *directory) {
	l, err := newLayout(d)
	if err == nil && l.photometric == transparencyMask {
		err = Unsupported("TIFF with only a mask")
	}
	if err != nil {
		w.fail(err)
		return
	}
	page := Page{Width: l.width, Height: l.height, Orientation: 1, Channels: 3, Type: l.sampleType, layout: l}
	switch {
	case l.grey():
		page.Channels = 1
	case !l.isPicture() && l.alpha == alphaSlot && !l.premultiplied:
		page.Channels = 4
	}
	page.Bands, page.Separate = l.samples, l.separate
	if l.photometric == paletted || l.photometric == inks {
		page.Bands = 1
	}
	const lastOrientation = 8
	orientation := d.hint(tagOrientation)
	if orientation >= 1 && orientation <= lastOrientation {
		page.Orientation = orientation
	}
	w.append(page)
}

func (w *walker) append(page Page) {
	if len(w.pages) == mostPages {
		w.fatal = tooManyPages
		return
	}
	w.pages = append(w.pages, page)
}

// fail records a page that cannot be read. If it is the first, the file cannot be.
func (w *walker) fail(err error) {
	if len(w.pages) == 0 {
		w.fatal = cmp.Or(w.fatal, err)
		return
	}
	page := w.pages[0]
	page.err = err
	w.append(page)
}
