package local

import (
	"image"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/testimage"
)

// randomBank returns five filters of 3×3 without a mean.
func randomBank(channels int) Bank {
	rng, filters := rand.New(rand.NewPCG(1, 0)), mat.NewDense(5, 9*channels, nil)
	for k := range 5 {
		row := filters.RawRowView(k)
		for i := range row {
			row[i] = 10 * rng.NormFloat64()
		}
		floats.AddConst(-floats.Sum(row)/float64(len(row)), row)
	}
	return Bank{Filters: filters, Side: 3}
}

// around returns the weighted mean of the figures of the blocks around a cell, and the share of a whole window.
func around(b Bank, img *raster.Image, column, row int, figures func(x []float64) []float64) ([]float64, float64) {
	var mean []float64
	var total, squares float64
	for top := max(4*row-20, 0); top < min(4*row+24, img.Height-2); top++ {
		for left := max(4*column-20, 0); left < min(4*column+24, img.Width-2); left++ {
			x, line := make([]float64, 5), 3*img.Channels
			for k := range x {
				for i := range 3 * line {
					x[k] += b.Filters.At(k, i) * img.Share(img.Row(top + i/line)[left*img.Channels+i%line])
				}
			}
			dx, dy := float64(left/4-column)*4, float64(top/4-row)*4
			weight, f := math.Exp(-(dx*dx+dy*dy)/72), figures(x)
			if mean == nil {
				mean = make([]float64, len(f))
			}
			floats.AddScaled(mean, weight, f)
			total += weight
			squares += weight * weight
		}
	}
	floats.Scale(1/total, mean)
	return mean, total * total / squares / (144 * math.Pi)
}

// expect allows for the float32 of the responses.
func expect(t *testing.T, cells [][]float64, columns, rows int, want func(column, row int) float64) {
	t.Helper()
	if len(cells) != rows || len(cells[0]) != columns {
		t.Fatalf("%dx%d cells, want %dx%d", len(cells[0]), len(cells), columns, rows)
	}
	for i := 0; i < columns*rows; i += 3 {
		if got, want := cells[i/columns][i%columns], want(i%columns, i/columns); !(math.Abs(got-want) < 1e-4*want) {
			t.Fatalf("cell %d is %v, want %v", i, got, want)
		}
	}
}

func TestSparsityIsThatOfAPlainLoop(t *testing.T) {
	// One picture is taller than the rows that are held, and the other wider than a batch.
	for _, img := range []*raster.Image{testimage.Photo(13, 301, 1), testimage.Photo(109, 12, 3)} {
		b := randomBank(img.Channels)
		cells, err := b.Sparsity(t.Context(), img, 2, nil)
		if err != nil {
			t.Fatal(err)
		}
		expect(t, cells, (img.Width+1)/4, (img.Height+1)/4, func(column, row int) float64 {
			mean, _ := around(b, img, column, row, func(x []float64) []float64 {
				return []float64{floats.Norm(x, 1) * floats.Norm(x, 2), floats.Dot(x, x)}
			})
			return mean[0] / mean[1]
		})
	}
	cells, _ := randomBank(1).Sparsity(t.Context(), raster.New(6, 6, 1), 2, nil)
	expect(t, cells, 1, 1, func(int, int) float64 { return 2 })
}

func TestDepartureIsThatOfAPlainLoop(t *testing.T) {
	b, part := randomBank(1), testimage.Noisy(testimage.Photo(29, 23, 1), 0.05)
	profile := func(img *raster.Image, column, row int) (*mat.VecDense, float64) {
		mean, share := around(b, img, column, row, func(x []float64) []float64 {
			for k, v := range x {
				x[k] = math.Abs(v)
			}
			return x
		})
		for k, v := range mean {
			mean[k] = math.Log(v + 0.01)
		}
		return mat.NewVecDense(5, mean), share
	}
	texture, mean := NewTexture(b), mat.NewVecDense(5, nil)
	var profiles []*mat.VecDense
	var shares []float64
	for _, good := range []*raster.Image{testimage.Photo(50, 42, 1), testimage.Noise(18, 22, 1, 9000, 1)} {
		if err := texture.Add(t.Context(), good, nil); err != nil {
			t.Fatal(err)
		}
		for i := range good.Width / 4 * (good.Height / 4) {
			v, share := profile(good, i%(good.Width/4), i/(good.Width/4))
			profiles, shares = append(profiles, v), append(shares, share)
			mean.AddScaledVec(mean, share, v)
		}
	}
	mean.ScaleVec(1/floats.Sum(shares), mean)
	covariance := mat.DenseCopyOf(mat.NewDiagDense(5, []float64{4e-4, 4e-4, 4e-4, 4e-4, 4e-4}))
	for i, v := range profiles {
		v.SubVec(v, mean)
		covariance.RankOne(covariance, shares[i]/float64(len(shares)), v, v)
	}
	var inverse mat.Dense
	cells, _, err := texture.Departure(t.Context(), part, nil)
	if err != nil || inverse.Inverse(covariance) != nil {
		t.Fatal(err)
	}
	expect(t, cells, 7, 6, func(column, row int) float64 {
		v, share := profile(part, column, row)
		v.SubVec(v, mean)
		return math.Sqrt(share * mat.Inner(v, &inverse, v) / 5)
	})
}

func TestSpreadPutsEachCellAtItsMiddle(t *testing.T) {
	// Blocks of 3×3 from pixels 0 to 3 cover 0 to 6, so the middles lie at 3 and 7.
	cells := [][]float64{{3 + 300, 7 + 300}, {3 + 700, 7 + 700}}
	for _, zoom := range []int{1, 3} {
		for i, got := range (Bank{Side: 3}).Spread(cells, raster.New(10, 9, 1), image.Pt(10*zoom, 9*zoom)) {
			place := func(pixel int) float64 { return min(max((float64(pixel)+0.5)/float64(zoom), 3), 7) }
			if want := place(i%(10*zoom)) + 100*place(i/(10*zoom)); math.Abs(float64(got)-want) > 1e-3 {
				t.Fatalf("zoom %d: pixel %d is %v, want %v", zoom, i, got, want)
			}
		}
	}
}
