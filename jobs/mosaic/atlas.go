package mosaic

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"image"
	"io"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/measure"
	"github.com/patchdict/patchdict/patches"
)

// Atlas describes the tiles of that view of d.
func (v View) Atlas(d *dict.Dictionary) ([]measure.AtlasEntry, error) {
	m, err := v.Mosaic(d)
	if err != nil {
		return nil, err
	}
	return m.Atlas()
}

// Atlas describes the tiles as they are drawn. One that is drawn in one colour is flat, however regular its faint
// ripple may be.
func (m Mosaic) Atlas() ([]measure.AtlasEntry, error) {
	if m.Curves {
		return nil, errors.New("its atoms are no patches, and so have no orientation or place")
	}
	m.Layout.Scale, m.Layout.Gap, m.Layout.Columns = 1, -1, 1
	tiles, err := m.Image()
	if err != nil {
		return nil, err
	}
	atoms, grid := mat.DenseCopyOf(m.Atoms), m.Grid()
	n, count := atoms.Dims()
	for k := range count {
		if isSolid(tiles, grid.Tile(k)) {
			atoms.SetCol(k, make([]float64, n))
		}
	}
	shape, _ := patches.ShapeOf(n)
	return measure.Atlas(atoms, shape, m.Layout.KeepFlat), nil
}

// isSolid reports whether each channel stays within a fifth of the way from black to white, all over a tile.
func isSolid(img image.Image, tile image.Rectangle) bool {
	const white, widest = math.MaxUint16, math.MaxUint16 / 5
	low, high := [3]uint32{white, white, white}, [3]uint32{}
	for y := tile.Min.Y; y < tile.Max.Y; y++ {
		for x := tile.Min.X; x < tile.Max.X; x++ {
			red, green, blue, _ := img.At(x, y).RGBA()
			for c, level := range [3]uint32{red, green, blue} {
				low[c], high[c] = min(low[c], level), max(high[c], level)
				if high[c]-low[c] > widest {
					return false
				}
			}
		}
	}
	return true
}

// Column is a further one of the atlas, with a cell for each entry.
type Column struct {
	Name  string
	Cells []string
}

// WriteAtlas writes the atlas of that view as CSV: a row for each entry, under a row of names.
// Every cell is a number, so that numpy.loadtxt reads the file. Hence each view has a column,
// which holds 1 for v and 0 for the others.
func (v View) WriteAtlas(w io.Writer, entries []measure.AtlasEntry, more ...Column) error {
	number := func(v float64, decimals int) string { return strconv.FormatFloat(v, 'f', decimals, 64) }
	names := []string{"atom", "orientation", "frequency", "x", "y", "extent", "bandwidth", "aspect", "fit"}
	for _, view := range Views {
		names = append(names, "view_"+string(view))
	}
	marks := slices.Repeat([]string{"0"}, len(Views))
	marks[slices.Index(Views, v)] = "1"
	rows := [][]string{names}
	for _, e := range entries {
		bandwidth := number(e.Bandwidth, 3)
		if e.Bandwidth == 0 && e.Aspect > 0 { // It is unbounded, and a 0 would pass for the narrowest.
			bandwidth = "inf"
		}
		row := []string{strconv.Itoa(e.Atom), number(e.Orientation, 1), number(e.Frequency, 4),
			number(e.X, 3), number(e.Y, 3), number(e.Extent, 3), bandwidth, number(e.Aspect, 3), number(e.Fit, 3)}
		rows = append(rows, append(row, marks...))
	}
	for _, column := range more {
		for i, cell := range append([]string{column.Name}, column.Cells...) {
			rows[i] = append(rows[i], cell)
		}
	}
	return csv.NewWriter(w).WriteAll(rows)
}

// Census counts the atoms that are like Gabor functions, by their figures.
type Census struct {
	// Caption says which atoms those are.
	Caption    string      `json:"caption"`
	Histograms []Histogram `json:"histograms"`
}

// Histogram is that of one figure. Its bars are of equal width, and reach from Low to High.
type Histogram struct {
	Name   string  `json:"name"`
	Unit   string  `json:"unit"`
	Low    float64 `json:"low"`
	High   float64 `json:"high"`
	Counts []int   `json:"counts"`
	// Tick is the step between the numbers on its axis, from zero on.
	Tick float64 `json:"tick"`
}

// CensusOf counts the entries of an atlas, whose tiles are what noun says.
func CensusOf(entries []measure.AtlasEntry, noun string) Census {
	const leastFit = 0.5 // Noise stays below this in tiles of 8 pixels and more.
	// Horizontal and upright stripes are the commonest, and so each lie in the middle of a bar.
	orientation := Histogram{"orientation", "degrees", -7.5, 172.5, make([]int, 12), 45}
	frequency := Histogram{"frequency", "cycles a pixel", 0, 0.75, make([]int, 15), 0.25}
	bandwidth := Histogram{"bandwidth", "octaves; the last bar is 4 or more", 0, 4.5, make([]int, 9), 1}
	counted := 0
	for _, e := range entries {
		if e.Fit >= leastFit {
			counted++
			orientation.add(math.Mod(e.Orientation-orientation.Low, 180) + orientation.Low)
			frequency.add(e.Frequency)
			bandwidth.add(cmp.Or(e.Bandwidth, bandwidth.High))
		}
	}
	return Census{
		Caption: fmt.Sprintf("%d of the %d %s: those with a Gabor fit of %v or more",
			counted, len(entries), noun, leastFit),
		Histograms: []Histogram{orientation, frequency, bandwidth},
	}
}

// add counts a value. The last bar also takes all that lie beyond it.
func (h Histogram) add(value float64) {
	bars := len(h.Counts)
	h.Counts[min(int(float64(bars)*(value-h.Low)/(h.High-h.Low)), bars-1)]++
}
