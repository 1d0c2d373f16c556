package report

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/dict"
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
	// usageBytes bounds the size of Usage, and so that of the page.
	usageBytes = 500_000
	mostCells  = 160 * 160
)

// cellSums adds up, for each cell, what the maps show the mean of.
type cellSums struct {
	// usage sums |coefficient|, atom after atom.
	usage []float64
	// ratios sums ℓ1/ℓ2.
	ratios []float64
	// blocks counts the blocks, and nonZero those that have a ratio.
	blocks, nonZero []float64
}

// newMaps codes every block of the photo that does not overlap another, a row at a time.
// A data matrix has no maps.
func newMaps(r *Result) (*maps, error) {
	d, img := r.Dictionary, r.Picture
	if img == nil {
		return nil, nil
	}
	shape, _ := d.Shape()
	grid := patches.Grid{Shape: shape, Offset: d.Settings.Offset}
	across, down, err := grid.Dims(img.Size())
	if err != nil {
		return nil, err
	}
	m := &maps{Across: across, Down: down}
	cellSide := 1 // This is counted in blocks.
	for m.Across*m.Down > min(mostCells, usageBytes/d.Len()) {
		cellSide++
		m.Across = (across + cellSide - 1) / cellSide
		m.Down = (down + cellSide - 1) / cellSide
	}
	width, height := float64(img.Width), float64(img.Height)
	offset, cell := float64(grid.Offset), float64(cellSide*grid.Side)
	m.Frame = [4]float64{offset / width, offset / height, float64(m.Across) * cell / width,
		float64(m.Down) * cell / height}

	cells := m.Across * m.Down
	sums := cellSums{
		usage:   make([]float64, d.Len()*cells),
		ratios:  make([]float64, cells),
		blocks:  make([]float64, cells),
		nonZero: make([]float64, cells),
	}
	coder := d.Coder(dict.Coding{})
	for row := range down {
		y, err := patches.Cut(img.Band(row*grid.Side, grid.Offset+(row+1)*grid.Side), grid)
		if err != nil {
			return nil, err
		}
		sums.add(d, y, coder.Encode(y), row/cellSide*m.Across, cellSide)
	}
	m.setUsage(sums.usage, sums.blocks)
	m.setRatios(sums.ratios, sums.nonZero)
	return m, nil
}

// add takes in a row of blocks y, of which the first cellSide lie in the cell first.
// x holds their coefficients with their means, so that a flat atom has its map too.
func (s cellSums) add(d *dict.Dictionary, y, x *mat.Dense, first, cellSide int) {
	for k := range d.Len() {
		usage, row := s.usage[k*len(s.blocks)+first:], x.RawRowView(k)
		for offset := range cellSide {
			for cell, column := 0, offset; column < len(row); cell, column = cell+1, column+cellSide {
				usage[cell] += math.Abs(row[column])
			}
		}
	}
	if d.Centered {
		x = d.Encode(patches.Center(y))
	}
	for column, ratio := range dict.Ratios(x) {
		at := first + column/cellSide
		s.ratios[at] += ratio
		s.blocks[at]++
		if ratio > 0 {
			s.nonZero[at]++
		}
	}
}

// setUsage scales the means of sums, which it changes, to each atom's largest.
func (m *maps) setUsage(sums, counts []float64) {
	m.Usage = make([]byte, 0, len(sums))
	for atom := range slices.Chunk(sums, len(counts)) {
		floats.Div(atom, counts)
		largest := max(floats.Max(atom), math.SmallestNonzeroFloat64)
		for _, v := range atom {
			m.Usage = append(m.Usage, byte(255*math.Sqrt(v/largest)))
		}
	}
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
