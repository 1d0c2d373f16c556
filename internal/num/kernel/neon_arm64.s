//go:build !noasm

#include "textflag.h"

// The micro-kernel of strip.go. A tile of 6 rows keeps its sums in V0-V23, a
// row of B in V24-V27 and a broadcast entry of A in V28; V30 holds sign bits
// and V31 ones. Tiles of 2 rows and of 1 finish the strip. T is the
// arrangement of a vector: S4 or D2.
//
// R0 mode, R1 rows, R2 depth, R3 a, R4 aRow, R5 aCol, R6 b, R8 c,
// R9 cRow; R10-R15 walk the rows of A, R16 walks B and R17 counts.

#define ZERO(a, b, c, d) \
	VEOR a.B16, a.B16, a.B16 \
	VEOR b.B16, b.B16, b.B16 \
	VEOR c.B16, c.B16, c.B16 \
	VEOR d.B16, d.B16, d.B16

#define BEGIN(p, a, b, c, d) \
	MOVD R3, p \
	ADD  R4, R3 \
	ZERO(a, b, c, d)

#define LOADB(T) \
	VLD1.P 64(R16), [V24.T, V25.T, V26.T, V27.T]

#define STEP(T, p, a, b, c, d) \
	VLD1R (p), [V28.T] \
	ADD   R5, p \
	VFMLA V24.T, V28.T, a.T \
	VFMLA V25.T, V28.T, b.T \
	VFMLA V26.T, V28.T, c.T \
	VFMLA V27.T, V28.T, d.T

#define SIGN(v) \
	VAND V30.B16, v.B16, v.B16 \
	VORR V31.B16, v.B16, v.B16

// Go's assembler has no vector addition of floats, so C is added as 1·C.
#define END(T, a, b, c, d) \
	TBZ   $0, R0, 6(PC) \
	VLD1  (R8), [V24.T, V25.T, V26.T, V27.T] \
	VFMLA V24.T, V31.T, a.T \
	VFMLA V25.T, V31.T, b.T \
	VFMLA V26.T, V31.T, c.T \
	VFMLA V27.T, V31.T, d.T \
	TBZ   $1, R0, 9(PC) \
	SIGN(a) \
	SIGN(b) \
	SIGN(c) \
	SIGN(d) \
	VST1  [a.T, b.T, c.T, d.T], (R8) \
	ADD   R9, R8

#define TILE(height, next) \
	CMP  $height, R1 \
	BLT  next \
	SUB  $height, R1 \
	MOVD R6, R16 \
	MOVD R2, R17

#define AGAIN(counter, label) \
	SUB  $1, counter \
	CBNZ counter, label

#define STRIP(T) \
	MOVD mode+0(FP), R0 \
	MOVD rows+8(FP), R1 \
	MOVD depth+16(FP), R2 \
	MOVD a+24(FP), R3 \
	MOVD aRow+32(FP), R4 \
	MOVD aCol+40(FP), R5 \
	MOVD b+48(FP), R6 \
	MOVD c+56(FP), R8 \
	MOVD cRow+64(FP), R9 \
tile6: \
	TILE(6, tile2) \
	BEGIN(R10, V0, V1, V2, V3) \
	BEGIN(R11, V4, V5, V6, V7) \
	BEGIN(R12, V8, V9, V10, V11) \
	BEGIN(R13, V12, V13, V14, V15) \
	BEGIN(R14, V16, V17, V18, V19) \
	BEGIN(R15, V20, V21, V22, V23) \
depth6: \
	LOADB(T) \
	STEP(T, R10, V0, V1, V2, V3) \
	STEP(T, R11, V4, V5, V6, V7) \
	STEP(T, R12, V8, V9, V10, V11) \
	STEP(T, R13, V12, V13, V14, V15) \
	STEP(T, R14, V16, V17, V18, V19) \
	STEP(T, R15, V20, V21, V22, V23) \
	AGAIN(R17, depth6) \
	END(T, V0, V1, V2, V3) \
	END(T, V4, V5, V6, V7) \
	END(T, V8, V9, V10, V11) \
	END(T, V12, V13, V14, V15) \
	END(T, V16, V17, V18, V19) \
	END(T, V20, V21, V22, V23) \
	B tile6 \
tile2: \
	TILE(2, tile1) \
	BEGIN(R10, V0, V1, V2, V3) \
	BEGIN(R11, V4, V5, V6, V7) \
depth2: \
	LOADB(T) \
	STEP(T, R10, V0, V1, V2, V3) \
	STEP(T, R11, V4, V5, V6, V7) \
	AGAIN(R17, depth2) \
	END(T, V0, V1, V2, V3) \
	END(T, V4, V5, V6, V7) \
	B tile2 \
tile1: \
	TILE(1, done) \
	BEGIN(R10, V0, V1, V2, V3) \
depth1: \
	LOADB(T) \
	STEP(T, R10, V0, V1, V2, V3) \
	AGAIN(R17, depth1) \
	END(T, V0, V1, V2, V3) \
done: \
	RET

// func strip32NEON(mode, rows, depth int, a *float32, aRow, aCol int, b *float32, c *float32, cRow int)
TEXT ·strip32NEON(SB), NOSPLIT, $0-72
	MOVW $0x80000000, R10
	VDUP R10, V30.S4
	MOVW $0x3f800000, R10
	VDUP R10, V31.S4
	STRIP(S4)

// func strip64NEON(mode, rows, depth int, a *float64, aRow, aCol int, b *float64, c *float64, cRow int)
TEXT ·strip64NEON(SB), NOSPLIT, $0-72
	MOVD $0x3ff0000000000000, R10
	VDUP R10, V31.D2
	STRIP(D2)

// V0-V3 += V4-V7 times the four given vectors.
#define MULADD(a, b, c, d) \
	VFMLA V4.S4, a.S4, V0.S4 \
	VFMLA V5.S4, b.S4, V1.S4 \
	VFMLA V6.S4, c.S4, V2.S4 \
	VFMLA V7.S4, d.S4, V3.S4

// func dotsNEON(out, a, b *float32, rows int)
TEXT ·dotsNEON(SB), NOSPLIT, $0-32
	MOVD out+0(FP), R0
	MOVD a+8(FP), R1
	MOVD b+16(FP), R2
	MOVD rows+24(FP), R3
	ZERO(V0, V1, V2, V3)

row:
	VLD1.P 64(R1), [V4.S4, V5.S4, V6.S4, V7.S4]
	VLD1.P 64(R2), [V8.S4, V9.S4, V10.S4, V11.S4]
	MULADD(V8, V9, V10, V11)
	AGAIN(R3, row)
	VST1   [V0.S4, V1.S4, V2.S4, V3.S4], (R0)
	RET

// func combineNEON(out, alpha, a, beta, b *float32, rows int)
TEXT ·combineNEON(SB), NOSPLIT, $0-48
	MOVD out+0(FP), R0
	MOVD alpha+8(FP), R1
	MOVD a+16(FP), R2
	MOVD beta+24(FP), R3
	MOVD b+32(FP), R4
	MOVD rows+40(FP), R5
	VLD1 (R1), [V8.S4, V9.S4, V10.S4, V11.S4]
	VLD1 (R3), [V12.S4, V13.S4, V14.S4, V15.S4]

row:
	ZERO(V0, V1, V2, V3)
	VLD1.P 64(R2), [V4.S4, V5.S4, V6.S4, V7.S4]
	MULADD(V8, V9, V10, V11)
	VLD1.P 64(R4), [V4.S4, V5.S4, V6.S4, V7.S4]
	MULADD(V12, V13, V14, V15)
	VST1.P [V0.S4, V1.S4, V2.S4, V3.S4], 64(R0)
	AGAIN(R5, row)
	RET

// Vector instructions on four float32 that Go's assembler lacks: Vd = Vn op Vm.
#define FLOAT3(code, m, n, d) WORD $(code | m<<16 | n<<5 | d)
#define FMUL4(m, n, d) FLOAT3(0x6e20dc00, m, n, d)
#define FDIV4(m, n, d) FLOAT3(0x6e20fc00, m, n, d)
#define FMAX4(m, n, d) FLOAT3(0x4e20f400, m, n, d)
#define FMIN4(m, n, d) FLOAT3(0x4ea0f400, m, n, d)

// to = term + from·V1
#define HORNER(from, term, to) \
	VMOV  term.B16, to.B16 \
	VFMLA from.S4, V1.S4, to.S4

// func tanhNEON(z, terms *float32, rows int)
TEXT ·tanhNEON(SB), NOSPLIT, $0-24
	MOVD    z+0(FP), R0
	MOVD    terms+8(FP), R1
	MOVD    rows+16(FP), R2
	LSL     $2, R2
	VLD4R.P 16(R1), [V16.S4, V17.S4, V18.S4, V19.S4]
	VLD4R.P 16(R1), [V20.S4, V21.S4, V22.S4, V23.S4]
	VLD4R.P 16(R1), [V24.S4, V25.S4, V26.S4, V27.S4]
	VLD1R   (R1), [V28.S4]

vector:
	VLD1   (R0), [V0.S4]
	FMUL4(16, 0, 0)
	FMAX4(17, 0, 0)
	FMIN4(18, 0, 0)
	FMUL4(0, 0, 1)
	HORNER(V19, V20, V2)
	HORNER(V2, V21, V3)
	HORNER(V3, V22, V2)
	HORNER(V2, V23, V3)
	FMUL4(3, 0, 0)
	HORNER(V24, V25, V2)
	HORNER(V2, V26, V3)
	HORNER(V3, V27, V2)
	HORNER(V2, V28, V3)
	FDIV4(3, 0, 0)
	VST1.P [V0.S4], 16(R0)
	AGAIN(R2, vector)
	RET

#define SQUARE(a, b, c, d) \
	VFMLA V31.S4, V31.S4, a.S4 \
	VFMLA V31.S4, V31.S4, b.S4 \
	VFMLA V31.S4, V31.S4, c.S4 \
	VFMLA V31.S4, V31.S4, d.S4

// func peakNEON(rounds int)
TEXT ·peakNEON(SB), NOSPLIT, $0-8
	MOVD rounds+0(FP), R0
	MOVW $0x3a83126f, R1  // 0.001
	VDUP R1, V31.S4

round:
	SQUARE(V0, V1, V2, V3)
	SQUARE(V4, V5, V6, V7)
	SQUARE(V8, V9, V10, V11)
	SQUARE(V12, V13, V14, V15)
	SQUARE(V16, V17, V18, V19)
	SQUARE(V20, V21, V22, V23)
	AGAIN(R0, round)
	RET
