package entries

import (
	"encoding/binary"
	"math"
	"slices"
	"strings"
)

// IsFloat reports whether the type has fractions.
func (t Type) IsFloat() bool { return strings.HasPrefix(string(t), "f") }

// IsSigned reports whether the type is one of integers with a sign.
func (t Type) IsSigned() bool { return strings.HasPrefix(string(t), "i") }

// IsInteger reports whether the type is one of integers, with a sign or without.
func (t Type) IsInteger() bool { return t.IsSigned() || strings.HasPrefix(string(t), "u") }

// Nearest returns the value of an integer type, Float32 or Float64 that is nearest to v.
func (t Type) Nearest(v float64) float64 {
	switch t {
	case Float64:
		return v
	case Float32:
		return float64(float32(v))
	}
	least, beyond := 0.0, 2*float64(uint64(1)<<(8*t.Size()-1))
	if t.IsSigned() {
		least, beyond = -beyond/2, beyond/2
	}
	// A float64 cannot hold the largest integer of 64 bits.
	largest := min(beyond-1, math.Float64frombits(math.Float64bits(beyond)-1))
	return min(max(math.Round(v), least), largest)
}

// Append appends the entries that are nearest to the values. It takes the types that [Type.Nearest] takes.
func (t Type) Append(data []byte, order binary.ByteOrder, values ...float64) []byte {
	size, signed := t.Size(), t.IsSigned()
	if t == Float32 && order == binary.LittleEndian { // The codes of a data matrix are millions of these.
		start := len(data)
		data = slices.Grow(data, size*len(values))[:start+size*len(values)]
		for i, v := range values {
			binary.LittleEndian.PutUint32(data[start+4*i:], math.Float32bits(float32(v)))
		}
		return data
	}
	for _, v := range values {
		var bits uint64
		switch {
		case t == Float64:
			bits = math.Float64bits(v)
		case t == Float32:
			bits = uint64(math.Float32bits(float32(v)))
		case signed:
			bits = uint64(int64(t.Nearest(v)))
		default:
			bits = uint64(t.Nearest(v))
		}
		start := len(data)
		data = binary.LittleEndian.AppendUint64(data, bits)[:start+size]
		if order == binary.BigEndian {
			slices.Reverse(data[start:])
		}
	}
	return data
}
