//go:build !noasm

#include "textflag.h"

// The routines of bytestrip.go.

// Vector instructions that Go's assembler lacks, on numbered registers: Vd = Vn op Vm.
#define VECTOR(code, m, n, d) WORD $(code | m<<16 | n<<5 | d)
#define SDOT(m, n, d)   VECTOR(0x4e809400, m, n, d)
#define SMULL(m, n, d)  VECTOR(0x0e20c000, m, n, d)
#define SMULL2(m, n, d) VECTOR(0x4e20c000, m, n, d)
#define SADALP(n, d)    VECTOR(0x4e606800, 0, n, d)
#define SMAX(m, n, d)   VECTOR(0x4ea06400, m, n, d)
#define SMIN(m, n, d)   VECTOR(0x4ea06c00, m, n, d)
#define SCVTF(n, d)     VECTOR(0x4e21d800, 0, n, d)
#define FCVTNS(n, d)    VECTOR(0x4e21a800, 0, n, d)
#define FADD(m, n, d)   VECTOR(0x4e20d400, m, n, d)
#define FMUL(m, n, d)   VECTOR(0x6e20dc00, m, n, d)

// LONGDOT is SDOT for processors without it. The sums of pairs fit 16 bits.
#define LONGDOT(m, n, d) \
	SMULL(m, n, 21) \
	SMULL2(m, n, 22) \
	VADDP V22.H8, V21.H8, V21.H8 \
	SADALP(21, d)

#define ALL(value, v) \
	MOVW $value, R17 \
	VDUP R17, v.S4

// CLIP keeps four vectors of integers within V29..V30.
#define CLIP1(d) \
	SMAX(29, d, d) \
	SMIN(30, d, d)

#define CLIP(a, b, c, d) \
	CLIP1(a) \
	CLIP1(b) \
	CLIP1(c) \
	CLIP1(d)

// QUADS puts the low bytes of the lanes of b, c and d above those of a.
#define QUADS(a, b, c, d) \
	VSLI $8, b.S4, a.S4 \
	VSLI $16, c.S4, a.S4 \
	VSLI $24, d.S4, a.S4

// A tile of byteStrip keeps the sums of its 4 rows in V0-V15, a row of B in V16-V19,
// and a quad of A in V20, which V28 makes signed.
//
// R0 tiles, R1 depth, R2 a, R3 aRow, R4 aQuad, R5 b, R6 signs, R7 sums;
// R10-R13 walk the rows of A, R14 walks B and R15 counts.

#define BEGIN(p, a, b, c, d) \
	MOVD R2, p \
	ADD  R3, R2 \
	VEOR a.B16, a.B16, a.B16 \
	VEOR b.B16, b.B16, b.B16 \
	VEOR c.B16, c.B16, c.B16 \
	VEOR d.B16, d.B16, d.B16

#define STEP(DOT, p, a, b, c, d) \
	VLD1R (p), [V20.S4] \
	ADD   R4, p \
	VEOR  V28.B16, V20.B16, V20.B16 \
	DOT(16, 20, a) \
	DOT(17, 20, b) \
	DOT(18, 20, c) \
	DOT(19, 20, d)

#define ADD1(sum, d) \
	SCVTF(sum, sum) \
	FADD(sum, d, d)

#define ADDROW(a, b, c, d) \
	VLD1   (R7), [V16.S4, V17.S4, V18.S4, V19.S4] \
	ADD1(a, 16) \
	ADD1(b, 17) \
	ADD1(c, 18) \
	ADD1(d, 19) \
	VST1.P [V16.S4, V17.S4, V18.S4, V19.S4], 64(R7)

#define BYTESTRIP(DOT) \
	MOVD tiles+0(FP), R0 \
	MOVD depth+8(FP), R1 \
	MOVD a+16(FP), R2 \
	MOVD aRow+24(FP), R3 \
	MOVD aQuad+32(FP), R4 \
	MOVD b+40(FP), R5 \
	MOVD signs+48(FP), R6 \
	MOVD sums+56(FP), R7 \
	VMOVI $0x80, V28.B16 \
	ALL(-1, V29) \
	ALL(1, V30) \
tile: \
	BEGIN(R10, V0, V1, V2, V3) \
	BEGIN(R11, V4, V5, V6, V7) \
	BEGIN(R12, V8, V9, V10, V11) \
	BEGIN(R13, V12, V13, V14, V15) \
	MOVD R5, R14 \
	MOVD R1, R15 \
quad: \
	VLD1.P 64(R14), [V16.B16, V17.B16, V18.B16, V19.B16] \
	STEP(DOT, R10, 0, 1, 2, 3) \
	STEP(DOT, R11, 4, 5, 6, 7) \
	STEP(DOT, R12, 8, 9, 10, 11) \
	STEP(DOT, R13, 12, 13, 14, 15) \
	SUB  $1, R15 \
	CBNZ R15, quad \
	CBZ  R6, addsums \
	CLIP(0, 1, 2, 3) \
	CLIP(4, 5, 6, 7) \
	CLIP(8, 9, 10, 11) \
	CLIP(12, 13, 14, 15) \
	QUADS(V0, V4, V8, V12) \
	QUADS(V1, V5, V9, V13) \
	QUADS(V2, V6, V10, V14) \
	QUADS(V3, V7, V11, V15) \
	VST1.P [V0.B16, V1.B16, V2.B16, V3.B16], 64(R6) \
	B next \
addsums: \
	ADDROW(0, 1, 2, 3) \
	ADDROW(4, 5, 6, 7) \
	ADDROW(8, 9, 10, 11) \
	ADDROW(12, 13, 14, 15) \
next: \
	SUB  $1, R0 \
	CBNZ R0, tile \
	RET

// func byteStripNEON(tiles, depth int, a *byte, aRow, aQuad int, b, signs *byte, sums *float32)
TEXT ·byteStripNEON(SB), NOSPLIT, $0-64
	BYTESTRIP(LONGDOT)

// func byteStripNEONDot(tiles, depth int, a *byte, aRow, aQuad int, b, signs *byte, sums *float32)
TEXT ·byteStripNEONDot(SB), NOSPLIT, $0-64
	BYTESTRIP(SDOT)

#define ROUND(p, v, number) \
	VLD1.P 16(p), [v.S4] \
	FMUL(27, number, number) \
	FCVTNS(number, number)

// func roundToQuadsNEON(out *byte, x *float32, count, vectors int, scale float32, zero uint32)
TEXT ·roundToQuadsNEON(SB), NOSPLIT, $0-40
	MOVD  out+0(FP), R0
	MOVD  x+8(FP), R10
	MOVD  count+16(FP), R2
	MOVD  vectors+24(FP), R3
	FMOVS scale+32(FP), F27
	MOVWU zero+36(FP), R4
	VDUP  V27.S[0], V27.S4
	VDUP  R4, V28.B16
	ALL(-128, V29)
	ALL(127, V30)
	ADD   R2<<2, R10, R11
	ADD   R2<<2, R11, R12
	ADD   R2<<2, R12, R13
	LSL   $1, R3           // The caller counts vectors of eight quads.

vector:
	ROUND(R10, V0, 0)
	ROUND(R11, V1, 1)
	ROUND(R12, V2, 2)
	ROUND(R13, V3, 3)
	CLIP(0, 1, 2, 3)
	QUADS(V0, V1, V2, V3)
	VADD   V28.B16, V0.B16, V0.B16
	VST1.P [V0.B16], 16(R0)
	SUB    $1, R3
	CBNZ   R3, vector
	RET
