package kernel

import (
	"encoding/binary"
	"math"
)

// Coarse holds unit tiles as bytes, to correlate them with a picture in about a third of the time.
// That takes a quarter off learning convolutional atoms. A correlation is off by about a 250th of the
// length of the picture's part that [Window.Set] was given.
type Coarse struct {
	// strips has the right factor of byteStrip for each Lanes tiles.
	strips [][]byte
	// rows is the number of rows of a tile, and line that of the bytes of each, in whole quads.
	rows, line int
}

// NewCoarse rounds tiles of the given number of rows. Each tile is one row of the matrix.
func NewCoarse(tiles Matrix[float32], rows int) Coarse {
	samples := tiles.Cols / rows
	c := Coarse{rows: rows, line: WholeQuads(samples)}
	for k := range tiles.Rows {
		if k%Lanes == 0 {
			c.strips = append(c.strips, make([]byte, rows*c.line*Lanes))
		}
		for i, v := range tiles.Row(k) {
			at := i/samples*c.line + i%samples
			c.strips[k/Lanes][(at/quad*Lanes+k%Lanes)*quad+at%quad] = byte(int32(vectorScale*v+byteZero+0.5) - byteZero)
		}
	}
	return c
}

// Window is a part of a picture as bytes, with the buffers to correlate it. It serves one goroutine.
type Window struct {
	tiles Coarse
	// samples holds the part, in rows that are stride apart, and band the piece of it under one column of places.
	samples, band []byte
	stride        int
	// places is the number of rows at which a tile fits into the part.
	places int
	sums   []float32
	// unit is the correlation that a sum of 1 stands for.
	unit float32
}

// wordBytes is the number of bytes that a Window copies at a time.
const wordBytes = 8

// NewWindow returns room for parts of up to that many rows, and samples in a row.
func (c Coarse) NewWindow(rows, samples int) *Window {
	places := WholeQuads(rows - c.rows + 1)
	rows = places + c.rows - 1
	return &Window{tiles: c, stride: samples, samples: make([]byte, rows*samples+c.line+wordBytes),
		band: make([]byte, rows*c.line+wordBytes), sums: make([]float32, places*Lanes*len(c.strips))}
}

// Set takes the part of picture that begins at its first sample. The rows of picture are stride apart.
func (w *Window) Set(picture []float32, stride, rows, samples int) {
	var energy float32
	for y := range rows {
		row := picture[y*stride:][:samples]
		energy += Dot(row, row)
	}
	// The whole part gets the length blockScale, so no sample overflows, and no sum of byteStrip.
	length := float32(math.Sqrt(float64(energy)))
	scale := ratio(blockScale, length)
	w.places, w.unit = rows-w.tiles.rows+1, length/(blockScale*vectorScale)
	for y := range rows {
		out := w.samples[y*w.stride:][:samples]
		for x, v := range picture[y*stride:][:samples] {
			out[x] = byte(int32(float32(scale*v) + (byteZero + 0.5)))
		}
	}
}

// Best lays each tile on each row of the part, from the given sample of the row on. It returns
// the tile and the row at which the correlation is largest in size, and that size.
func (w *Window) Best(first int) (tile, row int, size float32) {
	line, places := w.tiles.line, WholeQuads(w.places)
	for x := 0; x < line; x += wordBytes {
		// A last word that is too long would spoil the next row, so it overlaps the one before it.
		x := max(min(x, line-wordBytes), 0)
		from, to := first+x, x
		for range w.places + w.tiles.rows - 1 {
			binary.LittleEndian.PutUint64(w.band[to:], binary.LittleEndian.Uint64(w.samples[from:]))
			from, to = from+w.stride, to+line
		}
	}
	patches := quads{data: w.band, rows: places, depth: w.tiles.rows * line / quad, rowStep: line, quadStep: quad}
	sums := w.sums[:places*Lanes*len(w.tiles.strips)]
	clear(sums)
	for s, strip := range w.tiles.strips {
		part := sums[s*places*Lanes:][:places*Lanes]
		byteStrip(patches, strip, nil, part)
		clear(part[w.places*Lanes:])
	}
	best := Largest(sums)
	return best/(places*Lanes)*Lanes + best%Lanes, best / Lanes % places, w.unit * max(sums[best], -sums[best])
}
