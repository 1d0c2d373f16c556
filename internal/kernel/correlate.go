package kernel

import (
	"math"

	"github.com/patchdict/patchdict/internal/parallel"
)

// panel is the number of blocks between the two products. A multiple of the
// tile's 6 rows; with 64 pixels a block, all that is in use fits in 32 KB.
const panel = 72

// Response is a function φ of one coefficient. The zero Response is the sign,
// which is ±1 even at 0: any value there gives a subgradient.
type Response struct {
	kind  responseKind
	level float32
}

type responseKind int

const (
	sign responseKind = iota
	tanh
	soft
)

// Sign returns the derivative of |z|.
func Sign() Response { return Response{} }

// Tanh returns tanh(z/mu), within 10⁻⁵: the derivative of mu·log cosh(z/mu).
func Tanh(mu float32) Response { return Response{tanh, mu} }

// Soft returns the soft threshold, which moves z towards zero by tau.
func Soft(tau float32) Response { return Response{soft, tau} }

// tanhTerms describes tanh(scale·z) as x·p(x²)/q(x²), x = scale·z clamped to
// low..high. The assembly reads the fields in this order.
type tanhTerms struct {
	scale, low, high       float32
	numerator, denominator [5]float32
}

// padeTanh cuts Lambert's continued fraction at degree 9, which reaches 1 at 6.29.
func padeTanh(scale float32) tanhTerms {
	return tanhTerms{scale, -6.29, 6.29,
		[5]float32{1, 990, 135135, 4729725, 34459425},
		[5]float32{45, 13860, 945945, 16216200, 34459425}}
}

// apply replaces z by φ(z). The sign is left to strip.
func (r Response) apply(z Group) {
	switch r.kind {
	case tanh:
		if terms := padeTanh(1 / r.level); vectorized {
			tanhAsm(&z[0], &terms.scale, len(z)/Lanes)
		} else {
			tanhGo(z, &terms)
		}
	case soft:
		const signBit = 1 << 31 // on the bits, since a branch would be mispredicted all the time
		for i, x := range z {
			bits := math.Float32bits(x)
			excess := int32(math.Float32bits(math.Float32frombits(bits&^signBit) - r.level))
			z[i] = math.Float32frombits(uint32(excess&^(excess>>31)) | bits&signBit)
		}
	}
}

// Correlate sets each vector of g to Σ y·φ(yᵀq) over the rows y of blocks,
// with q the same vector of the group q. It costs 64 flops an entry of blocks.
func (g Group) Correlate(blocks Matrix[float32], q Group, phi Response) {
	var buffer [(panel + 1) * Lanes]float32
	z := aligned(buffer[:])
	mode := storeSet
	if phi.kind == sign {
		mode = storeSign
	}
	clear(g)
	for first := 0; first < blocks.Rows; first += panel {
		y := blocks.RowRange(first, panel)
		strip(mode, y, q, z, Lanes)
		phi.apply(z[:y.Rows*Lanes])
		strip(storeAdd, y.Transposed(), z, g, Lanes)
	}
}

// CorrelateAll is Correlate for the columns of q, on all cores. Its results
// are the columns of g.
func CorrelateAll(g, blocks, q Matrix[float32], phi Response) {
	parallel.Each(Groups(q.Cols), func(i int) {
		in, out := NewGroup(q.Rows), NewGroup(q.Rows)
		columns := q.ColRange(i*Lanes, Lanes)
		Copy(in.Vectors().Transposed(), columns)
		out.Correlate(blocks, in, phi)
		Copy(g.ColRange(i*Lanes, Lanes), out.Vectors().Transposed().ColRange(0, columns.Cols))
	})
}
