package tifffile

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/patchdict/patchdict/internal/format/npyfile/entries"
)

// readNoData ignores a tag that holds no number.
func (l *layout) readNoData(d *directory) {
	const longest = 400 // Some programs write the largest float64 without an exponent.
	text, _ := d.bytes(tagNoData, longest)
	value, err := strconv.ParseFloat(strings.Trim(string(text), " \x00"), 64)
	switch {
	case err != nil:
		l.noData = math.NaN()
	case l.sampleType == entries.Float32:
		l.noData = float64(float32(value))
	default:
		l.noData = value
	}
}

// takeMask gives the page the mask that follows it, unless that has another size and so belongs to a preview.
func (p *Page) takeMask(d *directory) {
	if p.err != nil || d.hint(tagWidth) != p.Width || d.hint(tagHeight) != p.Height {
		return
	}
	p.mask, p.err = newLayout(d)
	if p.err == nil && (p.mask.samples > 1 || !p.mask.isPicture()) {
		p.err = Unsupported("TIFF with a mask of several samples, or of more than 16 bits,")
	}
}

// masked tells which pixels the mask takes out, or returns nil if there is no mask.
func (p Page) masked() ([]bool, error) {
	if p.mask == nil || p.err != nil {
		return nil, p.err
	}
	masked := make([]bool, p.Width*p.Height)
	return masked, Page{layout: p.mask}.eachRow(0, 0, func(c chunk, y int, data []byte) error {
		for x := range c.columns {
			masked[y*p.Width+c.x+x] = p.mask.sample(data, x) == 0
		}
		return nil
	})
}

// MarksNoData reports whether the page has a mask, or a value that stands for no data.
func (p Page) MarksNoData() bool {
	return p.err == nil && (p.mask != nil || !math.IsNaN(p.layout.noData))
}

// Missing tells which pixels of [Page.Image] have no data, or returns nil if the file
// has neither a mask nor a mark for that.
func (p Page) Missing() ([]bool, error) {
	masked, err := p.masked()
	if err != nil || math.IsNaN(p.layout.noData) {
		return masked, err
	}
	missing, err := p.marked()
	for pixel, isMasked := range masked {
		missing[pixel] = missing[pixel] || isMasked
	}
	return missing, err
}

// marked tells which pixels bear the mark for no data. All of a pixel's colours must, since a
// photo whose mark is 0 has many sound pixels with one colour at 0.
func (p Page) marked() ([]bool, error) {
	l := p.layout
	missing := slices.Repeat([]bool{true}, p.Width*p.Height)
	stride := l.interleaved()
	return missing, p.eachRow(p.band, p.band+l.colours-1, func(c chunk, y int, data []byte) error {
		for i := range c.columns * stride {
			colour := c.plane + i%stride - p.band
			if colour >= 0 && colour < l.colours && float64(l.sample(data, i)) != l.noData {
				missing[y*p.Width+c.x+i/stride] = false
			}
		}
		return nil
	})
}
