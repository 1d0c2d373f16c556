package kernel

import (
	"math"
	"slices"

	"github.com/patchdict/patchdict/internal/sys/parallel"
)

// panelRows is the number of blocks that go through both products together. It is
// a multiple of the 6 or 12 rows that the assembly holds in registers, and with 64
// pixels a block, all that is in use fits in 32 KB.
const panelRows = 72

// Correlate sets each vector of g to Σ y·φ(yᵀq) over the rows y of blocks,
// with q the same vector of the group q. It costs 64 flops for each entry of blocks.
func (g Group) Correlate(blocks Matrix[float32], q Group, phi Response) {
	// The buffer stays on the stack. Its extra row leaves room for the alignment.
	var buffer [(panelRows + 1) * Lanes]float32
	responses := aligned(buffer[:])
	mode := storeSet
	if phi.kind == signResponse {
		mode = storeSign
	}
	clear(g)
	for first := 0; first < blocks.Rows; first += panelRows {
		panel := blocks.RowRange(first, panelRows)
		strip(mode, panel, q, responses, Lanes)
		phi.apply(responses[:panel.Rows*Lanes])
		strip(storeAdd, panel.Transposed(), responses, g, Lanes)
	}
}

// CorrelateTanh is Correlate with φ = tanh. It also returns Σ φ(yᵀq)² for each vector.
func (g Group) CorrelateTanh(blocks Matrix[float32], q Group) (squares Scalars) {
	var buffer [(panelRows + 1) * Lanes]float32
	clear(g)
	for first := 0; first < blocks.Rows; first += panelRows {
		panel := blocks.RowRange(first, panelRows)
		responses := aligned(buffer[:])[:panel.Rows*Lanes]
		strip(storeSet, panel, q, responses, Lanes)
		applyTanh(responses, 1)
		strip(storeAdd, panel.Transposed(), responses, g, Lanes)
		for lane, square := range Dots(responses, responses) {
			squares[lane] += square
		}
	}
	return squares
}

// Magnitudes returns Σ |yᵀq| over the rows y of blocks, for each vector of q. It costs half
// as much as Correlate.
func Magnitudes(blocks Matrix[float32], q Group) (sums [Lanes]float64) {
	var buffer [(panelRows + 1) * Lanes]float32
	products := aligned(buffer[:])
	ones := slices.Repeat([]float32{1}, panelRows*Lanes)
	for first := 0; first < blocks.Rows; first += panelRows {
		panel := blocks.RowRange(first, panelRows)
		z := products[:panel.Rows*Lanes]
		strip(storeSet, panel, q, z, Lanes)
		for i, v := range z {
			z[i] = math.Float32frombits(math.Float32bits(v) &^ signBit)
		}
		for lane, sum := range Dots(z, ones) {
			sums[lane] += float64(sum)
		}
	}
	return sums
}

// CorrelateAll is Correlate for the columns of q, on all cores. Its results
// are the columns of g.
func CorrelateAll(g, blocks, q Matrix[float32], phi Response) {
	parallel.Each(Groups(q.Cols), func(i int) {
		in, out := NewGroup(q.Rows), NewGroup(q.Rows)
		in.SetColumns(q.ColRange(i*Lanes, Lanes))
		out.Correlate(blocks, in, phi)
		out.CopyColumns(g.ColRange(i*Lanes, Lanes))
	})
}
