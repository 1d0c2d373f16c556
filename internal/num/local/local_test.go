package local

import (
	"context"
	"image"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/sys/parallel"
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

// around returns the weighted mean of the figures of the blocks around a cell of the given side, and the share of a
// whole window, whose sigma is 6.
func around(b Bank, img *raster.Image, cell, column, row int,
	figures func(x []float64) []float64) ([]float64, float64) {
	var mean []float64
	var total, squares float64
	reach := (18 + cell - 1) / cell
	for top := max(cell*(row-reach), 0); top < min(cell*(row+reach+1), img.Height-2); top++ {
		for left := max(cell*(column-reach), 0); left < min(cell*(column+reach+1), img.Width-2); left++ {
			if !img.Region.Holds(image.Rect(left, top, left+3, top+3)) {
				continue
			}
			x, line := make([]float64, 5), 3*img.Channels
			for k := range x {
				for i := range 3 * line {
					x[k] += b.Filters.At(k, i) * img.Share(img.Row(top + i/line)[left*img.Channels+i%line])
				}
			}
			dx, dy := float64((left/cell-column)*cell), float64((top/cell-row)*cell)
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

func magnitudes(x []float64) []float64 {
	for k, v := range x {
		x[k] = math.Abs(v)
	}
	return x
}

// expect allows for the float32 of the responses.
func expect(t *testing.T, field *Field, columns, rows int, want func(column, row int) float64) {
	t.Helper()
	if size := field.Cells.Size(); size != image.Pt(columns, rows) {
		t.Fatalf("%v cells, want %dx%d", size, columns, rows)
	}
	for i := 0; i < columns*rows; i += 3 {
		if got, want := float64(field.Cells.Pix[i]), want(i%columns, i/columns); !(math.Abs(got-want) < 1e-4*want) {
			t.Fatalf("cell %d is %v, want %v", i, got, want)
		}
	}
}

func TestSparsityIsThatOfAPlainLoop(t *testing.T) {
	// One picture is taller than the rows that are held, and the other wider than a batch.
	holed := raster.NewRegion(image.Pt(40, 30), func(x, y int) bool { return x%13 != 7 || y%11 != 3 })
	for _, img := range []*raster.Image{testimage.Photo(13, 301, 1), testimage.Photo(109, 12, 3),
		testimage.Photo(40, 30, 1).Within(holed)} {
		b := randomBank(img.Channels)
		cells, err := b.Sparsity(t.Context(), img, 2, nil)
		if err != nil {
			t.Fatal(err)
		}
		expect(t, cells, (img.Width+1)/4, (img.Height+1)/4, func(column, row int) float64 {
			mean, _ := around(b, img, 4, column, row, func(x []float64) []float64 {
				return []float64{floats.Norm(x, 1) * floats.Norm(x, 2), floats.Dot(x, x)}
			})
			return mean[0] / mean[1]
		})
	}
	cells, _ := randomBank(1).Sparsity(t.Context(), raster.New(6, 6, 1), 2, nil)
	expect(t, cells, 1, 1, func(int, int) float64 { return 2 })
}

// plainProfile returns the profile of a cell of a grey image, and its share of a window.
func plainProfile(b Bank, img *raster.Image, column, row int) ([]float64, float64) {
	profile, share := around(b, img, 2, column, row, magnitudes)
	for k, v := range profile {
		profile[k] = math.Log(v + 0.01)
	}
	under := func(sigma float64) float64 {
		var sum, total float64
		for i := range (img.Width - 2) * (img.Height - 2) {
			left, top := i%(img.Width-2), i/(img.Width-2)
			dx, dy := math.Abs(float64(left/2-column)), math.Abs(float64(top/2-row))
			if max(dx, dy) <= math.Ceil(1.5*sigma) {
				weight := math.Exp(-2 * (dx*dx + dy*dy) / (sigma * sigma))
				sum, total = sum+weight*img.Share(img.Row(top + 1)[left+1]), total+weight
			}
		}
		return sum / total
	}
	gain := mat.Norm(b.Filters, 2) / math.Sqrt(5)
	return append(profile, gain*(under(1)-under(4)), gain*(under(2)-under(8)), gain*(under(4)-under(16))), share
}

// plainDistance returns the function that gives the distance of a cell from one good sample, without the
// discount at an edge.
func plainDistance(b Bank, good *raster.Image) func(img *raster.Image, column, row int) float64 {
	across, down := (good.Width-1)/2, (good.Height-1)/2
	profiles, shares := mat.NewDense(across*down, 8, nil), make([]float64, across*down)
	for i := range shares {
		profile, share := plainProfile(b, good, i%across, i/across)
		profiles.SetRow(i, profile)
		shares[i] = share
	}
	squared := func(profile []float64, from, to int, divisor float64) (weighed, root float64) {
		var covariance mat.SymDense
		stat.CovarianceMatrix(&covariance, profiles.Slice(0, len(shares), from, to), shares)
		covariance.ScaleSym((floats.Sum(shares)-1)/divisor, &covariance)
		v := mat.NewVecDense(to-from, nil)
		for k := range to - from {
			covariance.SetSym(k, k, covariance.At(k, k)+4e-4)
			v.SetVec(k, profile[from+k]-stat.Mean(mat.Col(nil, from+k, profiles), shares))
		}
		var inverse mat.Dense
		if inverse.Inverse(&covariance) != nil {
			return math.NaN(), 0
		}
		root = math.Sqrt(max(float64(to-from)-4e-4*inverse.Trace(), float64(to-from)/4))
		return mat.Inner(v, &inverse, v) / root, root
	}
	return func(img *raster.Image, column, row int) float64 {
		profile, _ := plainProfile(b, img, column, row)
		responses, first := squared(profile, 0, 5, float64(len(shares)))
		tones, second := squared(profile, 5, 8, floats.Sum(shares))
		return math.Sqrt((responses + tones) / (first + second))
	}
}

// The plain share leaves out that the window ends at three sigmas, which moves a distance by about 0.3%.
func TestDepartureAndTheHeldOutPeakAreThoseOfAPlainLoop(t *testing.T) {
	b := randomBank(1)
	good := []*raster.Image{testimage.Noise(30, 24, 1, 9000, 1), testimage.Noise(20, 26, 1, 12000, 2)}
	near := func(what string, got, want float64) {
		if !(math.Abs(got/want-1) < 0.01) {
			t.Fatalf("%s is %v, want %v", what, got, want)
		}
	}
	noGain := edgeGain{{squares: 1}, {squares: 1}}
	one := NewTexture(b, 1)
	one.gain = noGain
	if err := one.Add(t.Context(), 0, good[0], nil); err != nil {
		t.Fatal(err)
	}
	field, _, err := one.Departure(t.Context(), good[1], nil)
	if err != nil {
		t.Fatal(err)
	}
	distance := plainDistance(b, good[0])
	for i, got := range field.Cells.Pix {
		near("a distance", float64(got), distance(good[1], i%9, i/9))
	}
	texture := NewTexture(b, 2)
	for _, step := range []func(context.Context, int, *raster.Image, parallel.Progress) error{
		texture.Add, texture.HoldOut} {
		for i, img := range good {
			if err := step(t.Context(), i, img, nil); err != nil {
				t.Fatal(err)
			}
		}
	}
	texture.gain = noGain
	peak := 0.0
	for k, img := range good {
		across, fromOther := (img.Width-1)/2, plainDistance(b, good[1-k])
		for i := range across * ((img.Height - 1) / 2) {
			peak = max(peak, fromOther(img, i%across, i/across))
		}
	}
	near("the held-out peak", texture.HeldOutPeak(), peak)
}

func TestThePowerOfTheShareIsRecovered(t *testing.T) {
	at := func(share float64) deviation {
		return deviation{{3 * math.Pow(share, -0.7), share}, {math.Pow(share, -0.2), share}}
	}
	var gain edgeGain
	for _, share := range []float64{1, 0.8, 0.5} {
		gain.add(at(1), at(share))
	}
	if got := gain.distance(at(0.3)); math.Abs(got-2) > 1e-5 {
		t.Errorf("the distance at an edge is %v for 2", got)
	}
}

func TestSpreadPutsEachCellAtItsMiddle(t *testing.T) {
	// Blocks of 3×3 from pixels 0 to 3 cover 0 to 6, so the middles lie at 3 and 7.
	field := Bank{Side: 3}.cellsOf(raster.New(10, 9, 1), 4).newField()
	copy(field.Cells.Pix, []float32{3 + 300, 7 + 300, 3 + 700, 7 + 700})
	for _, zoom := range []int{1, 3} {
		for i, got := range field.Spread(image.Pt(10*zoom, 9*zoom)).Pix {
			place := func(pixel int) float64 { return min(max((float64(pixel)+0.5)/float64(zoom), 3), 7) }
			if want := place(i%(10*zoom)) + 100*place(i/(10*zoom)); math.Abs(float64(got)-want) > 1e-3 {
				t.Fatalf("zoom %d: pixel %d is %v, want %v", zoom, i, got, want)
			}
		}
	}
}
