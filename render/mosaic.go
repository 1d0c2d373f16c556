// Package render draws atoms as mosaics fit for a paper.
package render

import (
	"errors"
	"fmt"
	"image"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/plot"
	"github.com/patchdict/patchdict/internal/warning"
	"github.com/patchdict/patchdict/patches"
)

// Layout arranges a mosaic. The zero value works.
type Layout struct {
	// Scale is how many times a tile is enlarged. 0 means to about 96 pixels, or
	// less for many tiles.
	Scale int
	// Gap is the number of white pixels around the tiles. 0 means a sixteenth of
	// a tile, and a negative Gap means none.
	Gap int
	// Columns is the number of tiles in a row. 0 means as many as make a square.
	Columns int
	// KeepFlat draws an atom that is mostly its mean as the nearly flat tile that
	// it is. Its faint ripple would otherwise be magnified, and look like noise.
	// That suits a whitened basis, where one atom carries the mean, and not pixel
	// atoms, which all do.
	KeepFlat bool
	// FromBlack draws 0 as black and an atom's largest sample as white. That suits atoms that are nowhere negative.
	FromBlack bool
}

// Mosaic draws each column of atoms as a tile, left to right and then top to
// bottom, in colour if the columns are colour patches.
//
// Each tile is drawn about its own mean, which is mid-grey, and at its own
// scale, so that its largest deviation is black or white. Pixel atoms carry
// large and unequal means, and on a common scale half would be plain.
func Mosaic(atoms mat.Matrix, layout Layout) (image.Image, error) {
	n, count := kernel.Dims(atoms)
	if count == 0 {
		return nil, errors.New("render: there are no atoms; a dictionary that is no basis has only its Atoms")
	}
	shape, ok := patches.ShapeOf(n)
	if !ok {
		return nil, fmt.Errorf("render: no square tiles can be made of %s of %s",
			warning.Count(count, "atom"), warning.Count(n, "sample"))
	}
	if sum := mat.Sum(atoms); math.IsNaN(sum) || math.IsInf(sum, 0) { // They would be drawn as if they were flat.
		return nil, errors.New("render: the atoms are not finite")
	}
	if layout.Columns < 0 || layout.Scale < 0 {
		return nil, fmt.Errorf("render: columns %d and scale %d must not be negative", layout.Columns, layout.Scale)
	}
	grid := plot.Arrange(count, shape.Side, layout.Columns, layout.Scale, layout.Gap)
	if shape.Color {
		canvas := image.NewNRGBA(grid.Bounds())
		paint(canvas.Pix, canvas.Stride, atoms, shape, grid, layout)
		return canvas, nil
	}
	canvas := image.NewGray(grid.Bounds())
	paint(canvas.Pix, canvas.Stride, atoms, shape, grid, layout)
	return canvas, nil
}

// paint fills the pixels of a mosaic: a byte each in grey, and four in colour.
func paint(pix []byte, stride int, atoms mat.Matrix, shape patches.Shape, grid plot.Tiling, layout Layout) {
	pixelBytes, scale := stride/grid.Bounds().Dx(), grid.Side/shape.Side
	white := slices.Repeat([]byte{math.MaxUint8}, stride)
	for row := range slices.Chunk(pix, stride) { // Everything begins as opaque white.
		copy(row, white)
	}
	n, count := atoms.Dims()
	atom, channels := make([]float64, n), shape.Channels()
	for k := range count {
		if mat.Col(atom, k, atoms); layout.FromBlack {
			toLevelsFromBlack(atom)
		} else {
			toLevels(atom, layout.KeepFlat)
		}
		corner := grid.Tile(k).Min
		for y := range shape.Side {
			rows := pix[(corner.Y+y*scale)*stride+corner.X*pixelBytes:]
			for i, level := range atom[y*shape.Side*channels:][:shape.Side*channels] {
				x, c := i/channels, i%channels
				for repeat := range scale {
					rows[(x*scale+repeat)*pixelBytes+c] = uint8(level)
				}
			}
			for repeat := 1; repeat < scale; repeat++ {
				copy(rows[repeat*stride:], rows[:grid.Side*pixelBytes])
			}
		}
	}
}

// toLevels replaces the samples of an atom by the levels, from 0 to 255, at which they are drawn.
func toLevels(atom []float64, keepFlat bool) {
	floor := 1e-6 * floats.Norm(atom, math.Inf(1)) // A flat atom's rounding errors are no pattern.
	mean := floats.Sum(atom) / float64(len(atom))
	floats.AddConst(-mean, atom)
	scale := 0.0
	if peak := floats.Norm(atom, math.Inf(1)); peak > floor {
		if keepFlat {
			const leastRange = 4 // A deviation of this many means is black or white.
			peak = max(peak, leastRange*math.Abs(mean))
		}
		scale = 127.5 / peak
	}
	for i, v := range atom {
		atom[i] = min(128+scale*v, math.MaxUint8)
	}
}

// toLevelsFromBlack is toLevels for [Layout.FromBlack].
func toLevelsFromBlack(atom []float64) {
	peak := max(floats.Max(atom), math.SmallestNonzeroFloat64)
	for i, v := range atom {
		atom[i] = math.Round(math.MaxUint8 * max(v, 0) / peak)
	}
}
