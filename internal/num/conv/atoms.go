// Package conv codes pictures with atoms that may stand at any pixel, and learns such atoms.
//
// The code of a picture s, with zeros around it, is the set of weights z that minimises
//
//	½‖Σₖ dₖ ∗ zₖ − s‖² + λ·Σₖ‖zₖ‖₁.
//
// An atom of P×P may stand wherever it overlaps the picture. Place (x, y) puts its last pixel on
// pixel (x, y), so a picture of W×H has (W+P−1)×(H+P−1) places. Everything runs on all cores,
// with a result that does not depend on their number.
package conv

import (
	"github.com/patchdict/patchdict/internal/num/kernel"
)

// Atoms are unit atoms, laid out for coding.
type Atoms struct {
	side, channels int
	// rows has one atom a row, in the order of package patches.
	rows kernel.Matrix[float32]
	// packed, coarse and tiles hold the same atoms, for products with all of them and with one.
	packed kernel.Packed[float32]
	coarse kernel.Coarse
	tiles  []kernel.Tile
}

// NewAtoms prepares the rows, each of which has length 1 or is zero. It keeps them without a copy.
func NewAtoms(rows kernel.Matrix[float32], side, channels int) *Atoms {
	a := &Atoms{side: side, channels: channels, rows: rows, packed: kernel.Pack(rows.Transposed())}
	a.coarse = kernel.NewCoarse(rows, side)
	line := side * channels
	for k := range rows.Rows {
		tile := kernel.NewTile(side, line)
		for y := range side {
			copy(tile.Row(y), rows.Row(k)[y*line:][:line])
		}
		a.tiles = append(a.tiles, tile)
	}
	return a
}

// likeness returns the largest correlation of atom k with another, at shifts of up to a quarter of the side.
func (a *Atoms) likeness(k int) (largest float32) {
	reach, line := a.side/4+1, a.side*a.channels
	stride := line + 2*reach*a.channels + kernel.TileOverhang
	picture := make([]float32, (a.side+2*reach)*stride)
	a.tiles[k].AddTo(picture[reach*stride+reach*a.channels:], stride, 1)
	for other, tile := range a.tiles {
		for shift := 0; shift < (2*reach+1)*(2*reach+1) && other != k; shift++ {
			product := tile.Dot(picture[shift/(2*reach+1)*stride+shift%(2*reach+1)*a.channels:], stride)
			largest = max(largest, product, -product)
		}
	}
	return largest
}
