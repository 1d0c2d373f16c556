package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	vectorBytes = 32              // vectorBytes is the length of a YMM register.
	rowBytes    = 2 * vectorBytes // rowBytes is the length of a row of a strip or a group, and of a ZMM register.
)

// vectors describes the registers of one instruction set.
type vectors struct {
	suffix string // suffix ends the names of the set's routines.
	bytes  int    // bytes is the length of a register.
	// register returns a register that is not yet in use.
	register func() reg.VecVirtual
	// fusesBroadcast says that a multiply-add can broadcast a factor from memory itself.
	fusesBroadcast bool
	// hasMasks says that comparisons write to registers of their own.
	hasMasks bool
}

var (
	avx2   = vectors{suffix: "AVX2", bytes: vectorBytes, register: build.YMM}
	avx512 = vectors{suffix: "AVX512", bytes: rowBytes, register: build.ZMM, fusesBroadcast: true, hasMasks: true}
)

// Most routines exist for AVX2 only, and use these short names.
var (
	half     = avx2.at
	load     = avx2.load
	zeroed   = avx2.zeroed
	constant = avx2.constant
)

// perRow returns the number of vectors that make a row.
func (s vectors) perRow() int { return rowBytes / s.bytes }

// at addresses vector number i from p on.
func (s vectors) at(p reg.Register, i int) operand.Mem {
	return operand.Mem{Base: p, Disp: s.bytes * i}
}

// load returns a new vector that is read from m.
func (s vectors) load(m operand.Mem) reg.VecVirtual {
	v := s.register()
	build.VMOVUPS(m, v)
	return v
}

// zeroed returns a new vector of zeros.
func (s vectors) zeroed() reg.VecVirtual {
	v := s.register()
	build.VXORPS(v, v, v)
	return v
}

// constant returns a vector with the given bits in each of its lanes.
func (s vectors) constant(bits uint32) reg.VecVirtual {
	word, v := build.GP32(), s.register()
	build.MOVL(operand.U32(bits), word)
	build.VMOVD(word, v.AsX())
	build.VPBROADCASTD(v.AsX(), v)
	return v
}
