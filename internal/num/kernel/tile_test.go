package kernel

import (
	"slices"
	"testing"
)

func TestATileReadsAndChangesOnlyWhatItCovers(t *testing.T) {
	onEverySet(t, func(t *testing.T) {
		for _, samples := range []int{1, 8, 9, 42} {
			const rows, stride = 5, 53
			tile, picture := NewTile(rows, samples), make([]float32, (rows-1)*stride+samples+TileOverhang)
			for i := range picture {
				picture[i] = float32(i%13 - 6) // Small whole numbers make every sum exact.
			}
			want, dot := slices.Clone(picture), float32(0)
			for i := range rows * samples {
				y, x := i/samples, i%samples
				tile.Row(y)[x] = float32(i%5 + 1)
				dot += tile.Row(y)[x] * picture[y*stride+x]
				want[y*stride+x] -= 2 * tile.Row(y)[x]
			}
			if got := tile.Dot(picture, stride); got != dot {
				t.Errorf("rows of %d: the product is %v for %v", samples, got, dot)
			}
			if tile.AddTo(picture, stride, -2); !slices.Equal(picture, want) {
				t.Errorf("rows of %d: the sum is wrong", samples)
			}
		}
	})
}
