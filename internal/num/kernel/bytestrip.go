package kernel

import (
	"math"
	"slices"
)

const (
	// quad is the number of bytes that the processor multiplies and adds in one lane.
	quad = 4
	// byteZero is the byte that stands for 0 in the left factor of byteStrip. AVX2
	// multiplies only an unsigned byte by a signed one.
	byteZero = 128
)

// quads is the left factor of byteStrip. Its entries lie four to a quad: entry
// (i, 4j+k) is data[i*rowStep+j*quadStep+k] − byteZero.
type quads struct {
	data     []byte
	rows     int // rows is a multiple of four, and not 0.
	depth    int // depth is the number of quads in a row, and not 0.
	rowStep  int
	quadStep int
}

// byteStrip is the micro-kernel for integers. It multiplies A by B, which is
// (4·A.depth)×Lanes and holds signed bytes: entry (4j+k, lane) is b[(j*Lanes+lane)*4+k].
//
// If signs is not nil, it receives the sign of each entry of AB as −1, 0 or 1, laid out
// as B is. Otherwise AB is added to sums. Nothing need be aligned, and no other memory
// is touched.
//
// AVX2 keeps two sums of 16 bits for each entry, one for the first half of every quad
// and one for the second. So the two magnitudes in each half of a quad of B must add up to 128
// at most, and both sums must end within 16 bits. Every instruction set then gives the same bits.
func byteStrip(a quads, b, signs []byte, sums Group) {
	// The assembly checks no bounds, so the last entry of each matrix is checked here.
	_ = a.data[(a.rows-1)*a.rowStep+(a.depth-1)*a.quadStep+quad-1]
	_ = b[a.depth*quad*Lanes-1]
	var firstSign *byte
	var firstSum *float32
	if signs != nil {
		_ = signs[a.rows*Lanes-1]
		firstSign = &signs[0]
	} else {
		_ = sums[a.rows*Lanes-1]
		firstSum = &sums[0]
	}
	switch active {
	case avx512:
		byteStripAVX512(a.rows/quad, a.depth, &a.data[0], a.rowStep, a.quadStep, &b[0], firstSign, firstSum)
	case avx2:
		byteStripAVX2(a.rows/quad, a.depth, &a.data[0], a.rowStep, a.quadStep, &b[0], firstSign, firstSum)
	case neonDot:
		byteStripNEONDot(a.rows/quad, a.depth, &a.data[0], a.rowStep, a.quadStep, &b[0], firstSign, firstSum)
	case neon:
		byteStripNEON(a.rows/quad, a.depth, &a.data[0], a.rowStep, a.quadStep, &b[0], firstSign, firstSum)
	default:
		byteStripPortable(a, b, signs, sums)
	}
}

// byteStripPortable is byteStrip in Go. It lays three lanes side by side in an int64, which has
// room for their sums, so that one multiplication does the work of three.
func byteStripPortable(a quads, b, signs []byte, sums Group) {
	const bits, perWord, words = 21, 3, 6
	var buffer [roundedPanel][words]int64 // Only long blocks need more than this, from the heap.
	packed := slices.Grow(buffer[:0], quad*a.depth)[:quad*a.depth]
	for i, v := range b[:len(packed)*Lanes] {
		lane := i / quad % Lanes
		packed[i/(quad*Lanes)*quad+i%quad][lane/perWord] += int64(int8(v)) << (lane % perWord * bits)
	}
	for i := range a.rows {
		var s0, s1, s2, s3, s4, s5 int64
		row := a.data[i*a.rowStep:]
		for j := range packed {
			x, y := int64(row[j>>2*a.quadStep+j&3])-byteZero, &packed[j]
			s0, s1, s2, s3, s4, s5 = s0+x*y[0], s1+x*y[1], s2+x*y[2], s3+x*y[3], s4+x*y[4], s5+x*y[5]
		}
		lane := 0
		for _, word := range [words]int64{s0, s1, s2, s3, s4, s5} {
			for end := min(lane+perWord, Lanes); lane < end; lane++ {
				product := word << (64 - bits) >> (64 - bits)
				word = (word - product) >> bits
				if signs != nil {
					signs[(i/quad*Lanes+lane)*quad+i%quad] = byte(min(max(product, -1), 1))
				} else {
					sums[i*Lanes+lane] += float32(product)
				}
			}
		}
	}
}

// roundToQuads cuts x into four equal parts, and makes quad j of their entries j:
//
//	out[4j+k] = zero + round(scale·x[k*len(x)/4+j]).
//
// Ties go to the even number, and what lies beyond −128..127 is clipped. The products
// must be below 2³¹ in magnitude.
func roundToQuads(out []byte, x []float32, scale float32, zero byte) {
	const vectorQuads = 8 // The assembly makes this many quads at a time.
	count := len(x) / quad
	out = out[:len(x):len(out)]
	if active == portable || count < vectorQuads {
		roundToQuadsPortable(out, x, scale, zero)
		return
	}
	vectorsFrom := func(first, vectors int) {
		if onAVX2() {
			roundToQuadsAVX2(&out[quad*first], &x[first], count, vectors, scale, uint32(zero))
		} else {
			roundToQuadsNEON(&out[quad*first], &x[first], count, vectors, scale, uint32(zero))
		}
	}
	vectorsFrom(0, count/vectorQuads)
	if count%vectorQuads > 0 {
		vectorsFrom(count-vectorQuads, 1) // This makes some quads a second time.
	}
}

// roundToQuadsPortable is roundToQuads in Go.
func roundToQuadsPortable(out []byte, x []float32, scale float32, zero byte) {
	count := len(x) / quad
	for k := range quad {
		for j, v := range x[k*count:][:count] {
			rounded := int32(math.RoundToEven(float64(scale * v)))
			out[quad*j+k] = zero + byte(min(max(rounded, math.MinInt8), math.MaxInt8))
		}
	}
}
