package fitsfile

import (
	"encoding/binary"
	"math"
	"strconv"

	"github.com/patchdict/patchdict/internal/format/npyfile/entries"
)

// storedTypes gives the type in the file for each value of BITPIX.
var storedTypes = map[string]entries.Type{
	"8":   entries.Uint8,
	"16":  entries.Int16,
	"32":  entries.Int32,
	"64":  entries.Int64,
	"-32": entries.Float32,
	"-64": entries.Float64,
}

// coding says how physical values are stored: each is zero + scale × the stored one.
type coding struct {
	stored entries.Type
	zero   float64
	scale  float64
	// blank is the stored integer that stands for no value, if hasBlank is set.
	blank    int64
	hasBlank bool
}

func newCoding(h header) (c coding, err error) {
	c.stored = storedTypes[h["BITPIX"]]
	c.zero, err = h.numberOr("BZERO", 0)
	if err != nil {
		return c, err
	}
	c.scale, err = h.numberOr("BSCALE", 1)
	if err != nil {
		return c, err
	}
	// Floats have their own NaN, and a BLANK beside them means nothing.
	c.hasBlank = h["BLANK"] != "" && c.stored != entries.Float32 && c.stored != entries.Float64
	if c.hasBlank {
		c.blank, err = strconv.ParseInt(h["BLANK"], 10, 64)
		if err != nil {
			return c, h.invalid("BLANK")
		}
	}
	return c, nil
}

// physicalType knows the offsets by which FITS stores integers of the other signedness.
func (c coding) physicalType() entries.Type {
	switch {
	case c.scale != 1:
		return entries.Float64
	case c.zero == 0:
		return c.stored
	case c.stored == entries.Uint8 && c.zero == math.MinInt8:
		return entries.Int8
	case c.stored == entries.Int16 && c.zero == -math.MinInt16:
		return entries.Uint16
	case c.stored == entries.Int32 && c.zero == -math.MinInt32:
		return entries.Uint32
	case c.stored == entries.Int64 && c.zero == -math.MinInt64:
		return entries.Uint64
	}
	return entries.Float64
}

// decode fills values from the big-endian numbers in raw.
func (c coding) decode(values []float64, raw []byte) {
	big := binary.BigEndian
	for i := range values {
		switch c.stored {
		case entries.Uint8:
			values[i] = c.fromInteger(int64(raw[i]))
		case entries.Int16:
			values[i] = c.fromInteger(int64(int16(big.Uint16(raw[2*i:]))))
		case entries.Int32:
			values[i] = c.fromInteger(int64(int32(big.Uint32(raw[4*i:]))))
		case entries.Int64:
			values[i] = c.fromInteger(int64(big.Uint64(raw[8*i:])))
		case entries.Float32:
			values[i] = c.zero + c.scale*float64(math.Float32frombits(big.Uint32(raw[4*i:])))
		case entries.Float64:
			values[i] = c.zero + c.scale*math.Float64frombits(big.Uint64(raw[8*i:]))
		}
	}
}

func (c coding) fromInteger(stored int64) float64 {
	if c.hasBlank && stored == c.blank {
		return math.NaN()
	}
	if c.zero == -math.MinInt64 && c.scale == 1 {
		return float64(uint64(stored) + 1<<63) // A sum of floats would round small values away.
	}
	return c.zero + c.scale*float64(stored)
}
