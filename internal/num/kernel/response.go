package kernel

import "math"

// Response is a function φ of one coefficient. The zero Response is the sign,
// which is ±1 even at 0: any value there gives a subgradient.
type Response struct {
	kind  responseKind
	level float32 // level is the mu of Tanh or the tau of Soft.
}

type responseKind int

const (
	signResponse responseKind = iota
	tanhResponse
	softResponse
)

// Sign returns the derivative of |z|.
func Sign() Response { return Response{kind: signResponse} }

// Tanh returns tanh(z/mu), within 10⁻⁵: the derivative of mu·log cosh(z/mu).
func Tanh(mu float32) Response { return Response{kind: tanhResponse, level: mu} }

// Soft returns the soft threshold, which moves z towards zero by tau.
func Soft(tau float32) Response { return Response{kind: softResponse, level: tau} }

// apply replaces z by φ(z). It does nothing for the sign, which strip takes as
// it stores z.
func (r Response) apply(z Group) {
	switch r.kind {
	case tanhResponse:
		applyTanh(z, r.level)
	case softResponse:
		applySoft(z, r.level)
	}
}

// tanhTerms describes tanh(scale·z) as x·p(x²)/q(x²), where x is scale·z clamped
// to low..high. The assembly reads the fields in this order.
type tanhTerms struct {
	scale       float32
	low         float32
	high        float32
	numerator   [5]float32 // numerator holds p's coefficients, the highest power first.
	denominator [5]float32 // denominator holds q's in the same order.
}

// padeTanh returns Lambert's continued fraction for tanh, cut at degree 9.
func padeTanh(scale float32) tanhTerms {
	const reachesOne = 6.29 // The fraction passes 1 here, which tanh never does.
	return tanhTerms{
		scale:       scale,
		low:         -reachesOne,
		high:        reachesOne,
		numerator:   [5]float32{1, 990, 135135, 4729725, 34459425},
		denominator: [5]float32{45, 13860, 945945, 16216200, 34459425},
	}
}

// applyTanh replaces z by tanh(z/mu).
func applyTanh(z Group, mu float32) {
	terms := padeTanh(1 / mu)
	switch active {
	case avx2, avx512:
		tanhAVX2(&z[0], &terms.scale, len(z)/Lanes)
	case neon, neonDot:
		tanhNEON(&z[0], &terms.scale, len(z)/Lanes)
	default:
		tanhPortable(z, &terms)
	}
}

// signBit is that of a float32.
const signBit = 1 << 31

// applySoft replaces z by sign(z)·max(|z| − tau, 0). Its assembly takes a tenth off approximating a large photo.
func applySoft(z Group, tau float32) {
	if onAVX2() {
		softAVX2(&z[0], len(z)/Lanes, -tau, tau)
		return
	}
	// This works on the bits, since a branch would be mispredicted all the time.
	for i, x := range z {
		bits := math.Float32bits(x)
		magnitude := math.Float32frombits(bits &^ signBit)
		excess := math.Float32bits(magnitude - tau)
		onesIfNegative := uint32(int32(excess) >> 31)
		z[i] = math.Float32frombits(excess&^onesIfNegative | bits&signBit)
	}
}
