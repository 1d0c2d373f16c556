package kernel

import "unsafe"

// storeMode says what strip does with the product. The assembly knows the values.
type storeMode int

const (
	storeSet  storeMode = 0 // storeSet sets C = AB.
	storeAdd  storeMode = 1 // storeAdd sets C += AB.
	storeSign storeMode = 2 // storeSign sets C = ±1 by the sign bit of AB, in float32 only.
)

const (
	// stripBytes is the length of a row of a strip. A row of a Group is as long,
	// so a Group can be B or C as it is.
	stripBytes = 64
	// cacheLineBytes is the length of a cache line on amd64 and most of arm64.
	cacheLineBytes = 64
)

// elementBytes returns the size of a T.
func elementBytes[T Float]() int { return int(unsafe.Sizeof(T(0))) }

// isFloat32 reports whether T is float32. The compiler works it out.
func isFloat32[T Float]() bool { return elementBytes[T]() == elementBytes[float32]() }

// stripWidth returns the number of elements in a row of a strip.
func stripWidth[T Float]() int { return stripBytes / elementBytes[T]() }

// strip is the micro-kernel. It multiplies A, of any shape and steps but not
// empty, by B, which is A.Cols×stripWidth, and stores the product in C, which is
// A.Rows×stripWidth. B is packed, row after row. The rows of C are contiguous and
// begin cRowStep elements apart. C overlaps neither factor. Nothing need be
// aligned, and no memory outside the three matrices is touched.
func strip[T Float](mode storeMode, a Matrix[T], b, c []T, cRowStep int) {
	// The assembly checks no bounds, so the last entry of each matrix is checked here.
	_ = a.Data[(a.Rows-1)*a.RowStep+(a.Cols-1)*a.ColStep]
	_ = b[a.Cols*stripWidth[T]()-1]
	_ = c[(a.Rows-1)*cRowStep+stripWidth[T]()-1]

	// The assembly takes its steps in bytes.
	size := elementBytes[T]()
	aRow, aCol, cRow := size*a.RowStep, size*a.ColStep, size*cRowStep
	onNEON := active == neon || active == neonDot
	switch {
	case active == avx512 && isFloat32[T]():
		strip32AVX512(int(mode), a.Rows, a.Cols, first32(a.Data), aRow, aCol, first32(b), first32(c), cRow)
	case active == avx512:
		strip64AVX512(int(mode), a.Rows, a.Cols, first64(a.Data), aRow, aCol, first64(b), first64(c), cRow)
	case active == avx2 && isFloat32[T]():
		strip32AVX2(int(mode), a.Rows, a.Cols, first32(a.Data), aRow, aCol, first32(b), first32(c), cRow)
	case active == avx2:
		strip64AVX2(int(mode), a.Rows, a.Cols, first64(a.Data), aRow, aCol, first64(b), first64(c), cRow)
	case onNEON && isFloat32[T]():
		strip32NEON(int(mode), a.Rows, a.Cols, first32(a.Data), aRow, aCol, first32(b), first32(c), cRow)
	case onNEON:
		strip64NEON(int(mode), a.Rows, a.Cols, first64(a.Data), aRow, aCol, first64(b), first64(c), cRow)
	default:
		stripPortable(mode, a, b, c, cRowStep)
	}
}

// first32 returns the address of x[0]. T must be float32.
func first32[T Float](x []T) *float32 { return (*float32)(unsafe.Pointer(&x[0])) }

// first64 returns the address of x[0]. T must be float64.
func first64[T Float](x []T) *float64 { return (*float64)(unsafe.Pointer(&x[0])) }

// stripRow returns the memory of x, which is as long as a row of a strip.
func stripRow[T Float](x []T) *[stripBytes]byte { return (*[stripBytes]byte)(unsafe.Pointer(&x[0])) }

// aligned returns buffer from its first cache-line boundary on: a vector that
// straddles two lines costs two loads.
func aligned[T Float](buffer []T) []T {
	address := uintptr(unsafe.Pointer(&buffer[0]))
	bytesToBoundary := int(-address % cacheLineBytes)
	return buffer[bytesToBoundary/elementBytes[T]():]
}
