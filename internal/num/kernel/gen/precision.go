package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
)

// precision holds the instructions that differ between float32 and float64.
type precision struct {
	element         string // element is the name of the Go type.
	elementBytes    uint8
	broadcast       func(from, to operand.Op)
	fma             func(...operand.Op)
	broadcastFMA    func(...operand.Op) // broadcastFMA is broadcast and fma in one, for AVX-512.
	subtractProduct func(...operand.Op)
	add             func(...operand.Op)
	subtract        func(...operand.Op)
	mul             func(...operand.Op)
	div             func(...operand.Op)
	min             func(...operand.Op)
	max             func(...operand.Op)
	compare         func(...operand.Op)
	blend           func(mask, ifSet, ifClear, to operand.Op)
	truncate        func(from, to operand.Op) // truncate makes an integer of the first lane.
}

var (
	single = precision{
		element:         "float32",
		elementBytes:    4,
		broadcast:       func(from, to operand.Op) { build.VBROADCASTSS(from, to) },
		fma:             build.VFMADD231PS,
		broadcastFMA:    build.VFMADD231PS_BCST,
		subtractProduct: build.VFNMADD231PS,
		add:             build.VADDPS,
		subtract:        build.VSUBPS,
		mul:             build.VMULPS,
		div:             build.VDIVPS,
		min:             build.VMINPS,
		max:             build.VMAXPS,
		compare:         build.VCMPPS,
		blend:           build.VBLENDVPS,
		truncate:        build.VCVTTSS2SIQ,
	}
	double = precision{
		element:         "float64",
		elementBytes:    8,
		broadcast:       func(from, to operand.Op) { build.VBROADCASTSD(from, to) },
		fma:             build.VFMADD231PD,
		broadcastFMA:    build.VFMADD231PD_BCST,
		subtractProduct: build.VFNMADD231PD,
		add:             build.VADDPD,
		subtract:        build.VSUBPD,
		mul:             build.VMULPD,
		div:             build.VDIVPD,
		min:             build.VMINPD,
		max:             build.VMAXPD,
		compare:         build.VCMPPD,
		blend:           build.VBLENDVPD,
		truncate:        build.VCVTTSD2SIQ,
	}
)
