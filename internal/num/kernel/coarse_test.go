package kernel

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestAWindowFindsNearlyTheBestCorrelation(t *testing.T) {
	onEverySet(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(1, 1))
		for _, c := range []struct{ tiles, rows, line, places int }{{3, 2, 2, 12}, {35, 3, 9, 7}, {16, 8, 8, 1}, {5, 14, 42, 24}} {
			const stride = 90
			tiles, picture := New[float32](c.tiles, c.rows*c.line), make([]float32, 40*stride)
			for _, values := range [][]float32{tiles.Data, picture} {
				for i := range values {
					values[i] = float32(rng.NormFloat64())
				}
			}
			for k := range c.tiles {
				Scale(tiles.Row(k), float32(1/math.Sqrt(float64(Dot(tiles.Row(k), tiles.Row(k))))))
			}
			rows, samples := c.places+c.rows-1, 2*c.line-1
			window := NewCoarse(tiles, c.rows).NewWindow(40, stride)
			window.Set(picture[stride:], stride, 39, stride) // This leaves bytes behind that must not count.
			window.Set(picture, stride, rows, samples)
			for first := range c.line {
				exact := func(k, row int) (sum float64) {
					for i, v := range tiles.Row(k) {
						sum += float64(v * picture[(row+i/c.line)*stride+first+i%c.line])
					}
					return math.Abs(sum)
				}
				best := 0.0
				for i := range c.tiles * c.places {
					best = max(best, exact(i%c.tiles, i/c.tiles))
				}
				// Both roundings together are off by about 0.003 of the part's length, so this is five times that.
				tolerance := 0.015 * math.Sqrt(float64(rows*samples))
				k, row, size := window.Best(first)
				if row >= c.places || math.Abs(float64(size)-best) > tolerance || exact(k, row) < best-tolerance {
					t.Fatalf("%v, from %d: tile %d at row %d has %v, and the best %v", c, first, k, row, size, best)
				}
			}
		}
	})
}
