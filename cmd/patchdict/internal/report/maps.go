package report

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/patchdict/patchdict/jobs/heatmap"
)

// maps holds a byte for each cell of a grid over the photo. A cell is one
// block, or a square of them in a large photo.
type maps struct {
	Across int `json:"across"`
	Down   int `json:"down"`
	// Side is that of a cell, in blocks.
	Side int `json:"side"`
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

// newMaps returns nil for a data matrix, which has no maps.
func newMaps(r *Result) (*maps, error) {
	if r.Picture == nil {
		return nil, nil
	}
	usage, err := heatmap.UsageOf(r.Dictionary, r.Picture, min(mostCells, usageBytes/r.Dictionary.Len()))
	if err != nil {
		return nil, err
	}
	width, height, area := float64(r.Picture.Width), float64(r.Picture.Height), usage.Area
	m := &maps{Across: usage.Across, Down: usage.Down, Side: usage.Side}
	m.Frame = [4]float64{float64(area.Min.X) / width, float64(area.Min.Y) / height,
		float64(area.Dx()) / width, float64(area.Dy()) / height}
	m.setUsage(usage.Atoms)
	m.setRatios(usage.Ratios)
	return m, nil
}

// setUsage scales each atom's map to its largest value.
func (m *maps) setUsage(atoms [][]float64) {
	for _, atom := range atoms {
		largest := max(floats.Max(atom), math.SmallestNonzeroFloat64)
		for _, v := range atom {
			m.Usage = append(m.Usage, byte(255*math.Sqrt(v/largest)))
		}
	}
}

// setRatios scales the ratios between their 1st and 99th percentiles.
func (m *maps) setRatios(ratios []float64) {
	m.Ratio = make([]byte, len(ratios))
	sorted := slices.DeleteFunc(slices.Sorted(slices.Values(ratios)), func(ratio float64) bool { return ratio == 0 })
	if len(sorted) == 0 {
		return
	}
	m.Low = sorted[len(sorted)/100]
	m.High = max(sorted[len(sorted)-1-len(sorted)/100], m.Low+0.1)
	for at, ratio := range ratios {
		if ratio > 0 {
			m.Ratio[at] = byte(1.5 + 254*min(max((ratio-m.Low)/(m.High-m.Low), 0), 1))
		}
	}
}
