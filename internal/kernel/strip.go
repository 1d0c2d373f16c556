package kernel

import "unsafe"

// store says what strip does with the product. The assembly knows the values.
type store int

const (
	storeSet  store = iota // C = AB
	storeAdd               // C += AB
	storeSign              // C = ±1 by the sign bit of AB; float32 only
)

// width is the number of elements in a row of a strip: 64 bytes.
func width[T Float]() int {
	return 64 / int(unsafe.Sizeof(T(0)))
}

// strip is the micro-kernel. It multiplies A, of any shape and steps but not
// empty, by B, which is A.Cols×width, and stores the product in C, which is
// A.Rows×width. B is packed, row after row. The rows of C are contiguous and
// begin cRow elements apart. C overlaps neither factor. Nothing need be aligned, and no
// memory outside the three matrices is touched.
func strip[T Float](mode store, a Matrix[T], b []T, c []T, cRow int) {
	if !vectorized {
		stripGo(mode, a, b, c, cRow)
		return
	}
	// The assembly checks no bounds.
	_ = a.Data[(a.Rows-1)*a.RowStep+(a.Cols-1)*a.ColStep]
	_ = b[a.Cols*width[T]()-1]
	_ = c[(a.Rows-1)*cRow+width[T]()-1]
	pa, pb, pc := unsafe.Pointer(&a.Data[0]), unsafe.Pointer(&b[0]), unsafe.Pointer(&c[0])
	if width[T]() == Lanes {
		strip32Asm(int(mode), a.Rows, a.Cols, (*float32)(pa), 4*a.RowStep, 4*a.ColStep, (*float32)(pb), (*float32)(pc), 4*cRow)
	} else {
		strip64Asm(int(mode), a.Rows, a.Cols, (*float64)(pa), 8*a.RowStep, 8*a.ColStep, (*float64)(pb), (*float64)(pc), 8*cRow)
	}
}

// aligned returns buffer from its first cache-line boundary on: a vector that
// straddles two lines costs two loads.
func aligned[T Float](buffer []T) []T {
	return buffer[-uintptr(unsafe.Pointer(&buffer[0]))%64/unsafe.Sizeof(T(0)):]
}
