package entries

import (
	"encoding/binary"
	"fmt"
	"math"
	"strings"
)

// Type is the type of an entry, as NumPy's code without the byte order: a
// letter for the kind, and the size in bytes.
type Type string

// The types that are read.
const (
	Bool    Type = "b1"
	Uint8   Type = "u1"
	Uint16  Type = "u2"
	Uint32  Type = "u4"
	Uint64  Type = "u8"
	Int8    Type = "i1"
	Int16   Type = "i2"
	Int32   Type = "i4"
	Int64   Type = "i8"
	Float16 Type = "f2"
	Float32 Type = "f4"
	Float64 Type = "f8"
)

// widest is the largest Size.
const widest = 8

// Size returns the bytes of one entry, or 0 for a type that is not read.
func (t Type) Size() int {
	switch t {
	case Bool, Uint8, Int8:
		return 1
	case Uint16, Int16, Float16:
		return 2
	case Uint32, Int32, Float32:
		return 4
	case Uint64, Int64, Float64:
		return 8
	}
	return 0
}

// FitsSingle reports whether a float32 holds every value of the type exactly.
func (t Type) FitsSingle() bool { return t == Float32 || t.Size() == 1 || t.Size() == 2 }

// Refusal says what a type is that is not read, to follow "the array holds".
func (t Type) Refusal() string {
	what := "entries"
	if strings.HasPrefix(string(t), "c") {
		what = "complex numbers"
	}
	return fmt.Sprintf("%s of the type %.20s, and only integers, booleans and real numbers of up to 64 bits are read",
		what, t)
}

type float interface{ float32 | float64 }

// decode fills out from the little-endian entries in raw.
func decode[T float](out []T, raw []byte, stored Type) {
	little := binary.LittleEndian
	switch stored {
	case Bool:
		for i := range out {
			out[i] = T(min(raw[i], 1))
		}
	case Uint8:
		for i := range out {
			out[i] = T(raw[i])
		}
	case Int8:
		for i := range out {
			out[i] = T(int8(raw[i]))
		}
	case Uint16:
		for i := range out {
			out[i] = T(little.Uint16(raw[2*i:]))
		}
	case Int16:
		for i := range out {
			out[i] = T(int16(little.Uint16(raw[2*i:])))
		}
	case Uint32:
		for i := range out {
			out[i] = T(little.Uint32(raw[4*i:]))
		}
	case Int32:
		for i := range out {
			out[i] = T(int32(little.Uint32(raw[4*i:])))
		}
	case Uint64:
		for i := range out {
			out[i] = T(little.Uint64(raw[8*i:]))
		}
	case Int64:
		for i := range out {
			out[i] = T(int64(little.Uint64(raw[8*i:])))
		}
	case Float16:
		for i := range out {
			out[i] = T(fromHalf(little.Uint16(raw[2*i:])))
		}
	case Float32:
		for i := range out {
			out[i] = T(math.Float32frombits(little.Uint32(raw[4*i:])))
		}
	case Float64:
		for i := range out {
			out[i] = T(math.Float64frombits(little.Uint64(raw[8*i:])))
		}
	}
}

// fromHalf returns the value of IEEE 754's binary16: a sign, 5 bits of exponent and 10 of fraction.
func fromHalf(bits uint16) float64 {
	const (
		fractionBits = 10
		topExponent  = 31
		signBit      = 1 << 15
		// step is the distance between neighbours at the exponents 0 and 1.
		step = 0x1p-24
	)
	exponent := bits >> fractionBits & topExponent
	fraction := float64(bits & (1<<fractionBits - 1))
	var size float64
	switch {
	case exponent == 0:
		size = fraction * step
	case exponent < topExponent:
		size = (1<<fractionBits + fraction) * step * float64(uint32(1)<<(exponent-1))
	case fraction == 0:
		size = math.Inf(1)
	default:
		return math.NaN()
	}
	if bits&signBit != 0 {
		return -size
	}
	return size
}
