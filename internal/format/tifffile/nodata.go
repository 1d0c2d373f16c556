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

// MarksNoData reports whether the page has a value that stands for no data.
func (p Page) MarksNoData() bool { return p.err == nil && !math.IsNaN(p.layout.noData) }

// Missing tells which pixels of [Page.Image] have no data, or returns nil if the file
// has no mark for that. All of a pixel's colours must bear the mark, since a photo
// whose mark is 0 has many sound pixels with one colour at 0.
func (p Page) Missing() ([]bool, error) {
	l := p.layout
	if !p.MarksNoData() {
		return nil, p.err
	}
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
