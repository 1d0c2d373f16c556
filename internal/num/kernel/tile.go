package kernel

// tileLanes is the number of float32 in a vector of the assembly.
const tileLanes = 8

// Tile is a small picture that is laid over parts of a large one. Only AVX2 has assembly for it.
type Tile struct {
	// data holds the rows, each filled up with zeros to whole vectors.
	data          []float32
	rows, vectors int
}

// NewTile returns a tile of zeros, whose rows have the given number of samples.
func NewTile(rows, samples int) Tile {
	vectors := (samples + tileLanes - 1) / tileLanes
	return Tile{data: make([]float32, rows*vectors*tileLanes), rows: rows, vectors: vectors}
}

// TileOverhang is the most samples past the end of a row that the methods of a [Tile] read,
// and write back unchanged. They must be finite.
const TileOverhang = tileLanes - 1

// Row returns row y, with the zeros that fill it up.
func (t *Tile) Row(y int) []float32 { return t.data[y*t.vectors*tileLanes:][:t.vectors*tileLanes] }

// Dot returns the inner product with the part of picture that begins at its first sample.
// The rows of picture are stride apart.
func (t *Tile) Dot(picture []float32, stride int) (sum float32) {
	_ = picture[(t.rows-1)*stride+t.vectors*tileLanes-1] // The assembly checks no bounds.
	if onAVX2() {
		return tileDotAVX2(&t.data[0], &picture[0], t.rows, t.vectors, stride)
	}
	for y := range t.rows {
		under := picture[y*stride:]
		for x, v := range t.Row(y) {
			sum += v * under[x]
		}
	}
	return sum
}

// AddTo adds scale times the tile to that part of picture.
func (t *Tile) AddTo(picture []float32, stride int, scale float32) {
	_ = picture[(t.rows-1)*stride+t.vectors*tileLanes-1] // The assembly checks no bounds.
	if onAVX2() {
		tileAddAVX2(&t.data[0], &picture[0], t.rows, t.vectors, stride, scale)
		return
	}
	for y := range t.rows {
		under := picture[y*stride:]
		for x, v := range t.Row(y) {
			under[x] += scale * v
		}
	}
}
