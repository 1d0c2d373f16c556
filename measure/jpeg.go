package measure

import (
	"cmp"
	"image"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/blas/blas32"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/patches"
)

const (
	// jpegSide is the side of the blocks in which a JPEG is compressed.
	jpegSide = 8
	// jpegShifts is the number of places that its grid can have.
	jpegShifts = jpegSide * jpegSide
	// windowSide is the side of a window that holds one block at each of them.
	windowSide = 2*jpegSide - 1
)

// hasJPEGGrid looks for a grid in the given area of img.
//
// JPEG rounds many of a block's DCT coefficients to zero, and they stay near zero
// only for the blocks of its own grid. So the mean of log |coefficient| is taken
// at each of the 64 shifts, in the same windows. One shift must lie clearly below
// every other, which a picture that merely has a period of 2 or 4 does not.
func hasJPEGGrid(img *raster.Image, area image.Rectangle, rng *rand.Rand) bool {
	const (
		mostWindows, leastWindows = 192, 12
		// leastGap is in bits, and leastErrors in standard errors of the gap. Photos
		// saved at quality 95 have a gap above 0.4, and others one below 0.1.
		leastGap, leastErrors = 0.2, 4
	)
	across, down := area.Dx()/jpegSide-1, area.Dy()/jpegSide-1
	if min(across, down) < 1 {
		return false
	}
	scanner := newShiftScanner()
	var sizes [jpegShifts][]float64
	// Some windows are flat and do not count, so more are tried.
	tries := min(across*down, 4*mostWindows)
	for _, run := range rng.Perm(tries) {
		from, to := run*across*down/tries, (run+1)*across*down/tries
		place := from + rng.IntN(to-from)
		window, ok := scanner.scan(img, area.Min.Add(image.Pt(place%across, place/across).Mul(jpegSide)))
		if !ok {
			continue
		}
		for shift, size := range window {
			sizes[shift] = append(sizes[shift], size)
		}
		if len(sizes[0]) == mostWindows {
			break
		}
	}
	count := len(sizes[0])
	if count < leastWindows {
		return false
	}
	slices.SortFunc(sizes[:], func(a, b []float64) int { return cmp.Compare(floats.Sum(a), floats.Sum(b)) })
	gaps := floats.SubTo(make([]float64, count), sizes[1], sizes[0])
	gap, deviation := stat.MeanStdDev(gaps, nil)
	return gap > leastGap && gap > leastErrors*deviation/math.Sqrt(float64(count))
}

// shiftScanner takes the DCT of a window's blocks at every shift.
type shiftScanner struct {
	// dct has one atom a column, the flat one first.
	dct kernel.Matrix[float32]
	// blocks and coefficients have one shift a row.
	blocks, coefficients kernel.Matrix[float32]
}

func newShiftScanner() shiftScanner {
	const n = jpegSide * jpegSide
	return shiftScanner{
		dct:          kernel.Single(dict.DCT(patches.Shape{Side: jpegSide}).Atoms),
		blocks:       kernel.New[float32](jpegShifts, n),
		coefficients: kernel.New[float32](jpegShifts, n),
	}
}

// scan returns the mean of log₂ |coefficient| of the brightness at each shift from
// corner. It fails if a block is flat, which says nothing of JPEG.
func (s shiftScanner) scan(img *raster.Image, corner image.Point) (sizes [jpegShifts]float64, ok bool) {
	var window [windowSide][windowSide]float32
	for y := range window {
		for x := range window[y] {
			window[y][x] = img.Luma(corner.X+x, corner.Y+y) - img.Luma(corner.X, corner.Y)
		}
	}
	for shift := range jpegShifts {
		block := s.blocks.Row(shift)
		for y := range jpegSide {
			*(*[jpegSide]float32)(block[y*jpegSide:]) = [jpegSide]float32(window[shift/jpegSide+y][shift%jpegSide:])
		}
		if slices.Equal(block[1:], block[:len(block)-1]) {
			return sizes, false
		}
	}
	kernel.Mul(s.coefficients, s.blocks, s.dct)
	// The floor keeps a few exact zeros from ruling the mean.
	unshifted := s.coefficients.Row(0)[1:]
	floor := blas32.Asum(blas32.Vector{N: len(unshifted), Inc: 1, Data: unshifted}) / 10_000
	for shift := range sizes {
		detail := s.coefficients.Row(shift)[1:]
		var sum uint64
		for _, c := range detail {
			const signBit = 1 << 31
			sum += uint64(math.Float32bits(math.Float32frombits(math.Float32bits(c)&^signBit) + floor))
		}
		// The bits of a float32 are 2²³ times its logarithm, near enough, plus a constant.
		sizes[shift] = float64(sum) / float64(len(detail)) / (1 << 23)
	}
	return sizes, true
}
