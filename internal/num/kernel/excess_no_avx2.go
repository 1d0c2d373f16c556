//go:build noasm || !amd64

package kernel

// largestExcessAVX2 stands in for the assembly, like the functions of no_avx2.go.
func largestExcessAVX2(out, base, table []float64, rowStep int, rows []int, weights, limits []float64) (int, float64) {
	panic(noAVX2)
}
