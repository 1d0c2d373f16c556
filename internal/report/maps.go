package report

import (
	"math"
	"slices"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/result"
	"github.com/patchdict/patchdict/patches"
)

// maps holds a byte for each cell of a grid over the photo. A cell is one
// block, or a square of them in a large photo.
type maps struct {
	Across int `json:"across"`
	Down   int `json:"down"`
	// Frame is the grid's left, top, width and height, as fractions of the photo.
	Frame [4]float64 `json:"frame"`
	// Usage is, atom after atom, 255·√(mean |coefficient| / the atom's largest).
	Usage []byte `json:"usage"`
	// Ratio is the mean ℓ1/ℓ2, from 1 for Low to 255 for High, and 0 where all blocks are zero.
	Ratio []byte  `json:"ratio"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
}

const (
	usageBytes = 500_000
	mostCells  = 160 * 160
)

// newMaps codes every block of the photo that does not overlap another, a row at a time.
func newMaps(r *result.Result) (maps, error) {
	d, img := r.Dictionary, r.Image
	grid := patches.Grid{Shape: r.Shape(), Offset: d.Settings.Offset}
	across, down, err := grid.Dims(img.Size())
	if err != nil {
		return maps{}, err
	}
	m, pool := maps{Across: across, Down: down}, 1
	for m.Across*m.Down > min(mostCells, usageBytes/d.Len()) {
		pool++
		m.Across, m.Down = (across+pool-1)/pool, (down+pool-1)/pool
	}
	width, height, cell := float64(img.Width), float64(img.Height), pool*grid.Side
	m.Frame = [4]float64{float64(grid.Offset) / width, float64(grid.Offset) / height, float64(m.Across*cell) / width, float64(m.Down*cell) / height}

	cells := m.Across * m.Down
	usage, ratios, blocks, live := make([]float64, d.Len()*cells), make([]float64, cells), make([]float64, cells), make([]float64, cells)
	for row := range down {
		y, err := patches.Cut(img.Band(row*grid.Side, grid.Offset+(row+1)*grid.Side), grid)
		if err != nil {
			return maps{}, err
		}
		first := row / pool * m.Across
		x := d.Encode(y) // with the means, so that a flat atom has its map too
		for k := range d.Len() {
			for column, v := range x.RawRowView(k) {
				usage[k*cells+first+column/pool] += math.Abs(v)
			}
		}
		if d.Settings.Center {
			x = d.Encode(result.Prepare(d, y))
		}
		for column, ratio := range dict.Ratios(x) {
			at := first + column/pool
			ratios[at], blocks[at], live[at] = ratios[at]+ratio, blocks[at]+1, live[at]+min(ratio, 1)
		}
	}
	for atom := range slices.Chunk(usage, cells) {
		for at := range atom {
			atom[at] /= blocks[at]
		}
		largest := max(slices.Max(atom), math.SmallestNonzeroFloat64)
		for _, v := range atom {
			m.Usage = append(m.Usage, byte(255*math.Sqrt(v/largest)))
		}
	}
	m.setRatios(ratios, live)
	return m, nil
}

// setRatios scales the means of sums between their 1st and 99th percentiles.
func (m *maps) setRatios(sums, counts []float64) {
	var means []float64
	for at, count := range counts {
		if count > 0 {
			means = append(means, sums[at]/count)
		}
	}
	m.Ratio = make([]byte, len(sums))
	if len(means) == 0 {
		return
	}
	slices.Sort(means)
	m.Low = means[len(means)/100]
	m.High = max(means[len(means)-1-len(means)/100], m.Low+0.1)
	for at, count := range counts {
		if count > 0 {
			m.Ratio[at] = byte(1.5 + 254*min(max((sums[at]/count-m.Low)/(m.High-m.Low), 0), 1))
		}
	}
}
