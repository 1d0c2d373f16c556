package tifffile

import (
	"bytes"
	"math"

	"github.com/patchdict/patchdict/internal/format/npyfile/entries"
)

// Samples reads a page of grey or RGB samples that fill whole bytes, a row of a strip
// or tile at a time. It calls put with runs of values, of which values[i] belongs
// at first+i*step in a frame laid out as (y*Width+x)*Channels+c. The values are
// valid only during the call. What is masked, or bears the mark for no data, is NaN.
func (p Page) Samples(put func(first, step int, values []float64)) error {
	masked, err := p.masked()
	if err != nil {
		return err
	}
	l := p.layout
	stride := l.interleaved()
	return p.eachRow(p.band, p.band+p.Channels-1, func(c chunk, y int, data []byte) error {
		count := c.columns * stride
		values, err := entries.NewReader(bytes.NewReader(data), p.Type, l.file.order, count).Read(count)
		if err != nil {
			return err
		}
		for i, v := range values {
			if v == l.noData || masked != nil && masked[y*p.Width+c.x+i/stride] {
				values[i] = math.NaN()
			}
		}
		first := (y*p.Width + c.x) * p.Channels
		if l.planar {
			put(first+c.plane-p.band, p.Channels, values)
			return nil
		}
		if stride > p.Channels {
			for x := range c.columns {
				copy(values[x*p.Channels:], values[x*stride+p.band:][:p.Channels])
			}
		}
		put(first, 1, values[:c.columns*p.Channels])
		return nil
	})
}

// plain reports whether the samples are the values themselves.
func (l *layout) plain() bool {
	return l.bits%8 == 0 && (l.photometric == blackIsZero || l.photometric == rgb)
}
