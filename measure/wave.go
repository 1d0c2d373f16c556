package measure

import (
	"math"
	"math/cmplx"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/patches"
)

// tile holds the channels of an atom, each less its mean, row after row.
type tile struct {
	side   int
	planes [][]float64
	// scratch has room for the phasors along two sides.
	scratch []complex128
}

func newTile(atom []float64, shape patches.Shape) tile {
	t := tile{side: shape.Side, scratch: make([]complex128, 2*shape.Side)}
	for c := range shape.Channels() {
		plane := make([]float64, t.side*t.side)
		for i := range plane {
			plane[i] = atom[i*shape.Channels()+c]
		}
		floats.AddConst(-floats.Sum(plane)/float64(len(plane)), plane)
		t.planes = append(t.planes, plane)
	}
	return t
}

// energies returns the sum of squares at each pixel.
func (t tile) energies() []float64 {
	energies := make([]float64, t.side*t.side)
	for _, plane := range t.planes {
		for i, v := range plane {
			energies[i] += v * v
		}
	}
	return energies
}

// moments are the centre and the covariance of a tile's energy.
type moments struct{ x, y, xx, xy, yy float64 }

func (t tile) moments() (m moments) {
	shares := t.energies()
	floats.Scale(1/floats.Sum(shares), shares)
	for i, share := range shares {
		m.x += share * float64(i%t.side)
		m.y += share * float64(i/t.side)
	}
	for i, share := range shares {
		dx, dy := float64(i%t.side)-m.x, float64(i/t.side)-m.y
		m.xx += share * dx * dx
		m.xy += share * dx * dy
		m.yy += share * dy * dy
	}
	return m
}

// pixelVariance is that of a pixel's own width, which keeps a thin line from vanishing.
const pixelVariance = 1.0 / 12

// envelope returns, at each pixel, the Gaussian whose square has the moments m.
func (t tile) envelope(m moments) []float64 {
	xx, yy := m.xx+pixelVariance, m.yy+pixelVariance
	determinant := xx*yy - m.xy*m.xy
	heights := make([]float64, t.side*t.side)
	for i := range heights {
		dx, dy := float64(i%t.side)-m.x, float64(i/t.side)-m.y
		heights[i] = math.Exp(-(yy*dx*dx - 2*m.xy*dx*dy + xx*dy*dy) / (4 * determinant))
	}
	return heights
}

// wave is a plane wave, in cycles a pixel.
type wave struct{ across, down float64 }

// slowestCycles is the fewest cycles in a tile. Slower waves all look like a ramp.
const slowestCycles = 0.25

// bestWave returns the wave that explains most of the tile under its envelope. The
// peak of the spectrum is only the start, since in a small tile its mirror image
// pulls on it.
func (t tile) bestWave(m moments) wave {
	const finest = 1.0 / 2048
	slowest := slowestCycles / float64(t.side)
	envelope := t.under(t.envelope(m))
	best := t.spectralPeak()
	most := t.explained(best, envelope)
	for step := 0.25 / float64(t.side); step >= finest; {
		from := best
		for _, move := range []wave{{step, 0}, {-step, 0}, {0, step}, {0, -step}} {
			// On pixels, a wave beyond half a cycle is the one that lies a whole cycle back.
			w := wave{math.Remainder(from.across+move.across, 1), math.Remainder(from.down+move.down, 1)}
			if math.Hypot(w.across, w.down) < slowest {
				continue
			}
			if energy := t.explained(w, envelope); energy > most {
				best, most = w, energy
			}
		}
		if best == from {
			step /= 2
		}
	}
	return best
}

// fillPhasors sets each entry k of phasors to exp(2πi·frequency·k), and returns them.
func fillPhasors(phasors []complex128, frequency float64) []complex128 {
	turn := cmplx.Rect(1, 2*math.Pi*frequency)
	phasors[0] = 1
	for k := 1; k < len(phasors); k++ {
		phasors[k] = phasors[k-1] * turn
	}
	return phasors
}

// spectralPeak returns the strongest wave on a grid twice as fine as the DFT's.
func (t tile) spectralPeak() (best wave) {
	step, count := 0.5/float64(t.side), t.side+1
	// Row 2i is the cosine of i steps along a side, and row 2i+1 its sine.
	waves := mat.NewDense(2*count, t.side, nil)
	for i := range count {
		for x, phasor := range fillPhasors(t.scratch[:t.side], float64(i)*step) {
			waves.Set(2*i, x, real(phasor))
			waves.Set(2*i+1, x, imag(phasor))
		}
	}
	// Each row is for a frequency across. Those down run from −0.5 to 0.5 cycles a pixel.
	powers := mat.NewDense(count, 2*count-1, nil)
	for _, plane := range t.planes {
		sums := kernel.Product(waves, kernel.Product(waves, mat.NewDense(t.side, t.side, plane)).T())
		for i := range count {
			cos, sin := sums.RawRowView(2*i), sums.RawRowView(2*i+1)
			for j, row := -t.side, powers.RawRowView(i); j <= t.side; j++ {
				at, sign := 2*max(j, -j), math.Copysign(1, float64(j))
				re, im := cos[at]-sign*sin[at+1], sin[at]+sign*cos[at+1]
				row[j+t.side] += re*re + im*im
			}
		}
	}
	peak := floats.MaxIdx(powers.RawMatrix().Data)
	return wave{float64(peak/(2*count-1)) * step, float64(peak%(2*count-1)-t.side) * step}
}

// enveloped holds an envelope's heights, their squares and the sum of those, and a tile's planes times the heights.
type enveloped struct {
	heights, squares []float64
	energy           float64
	planes           [][]float64
}

func (t tile) under(heights []float64) enveloped {
	times := func(plane []float64) []float64 { return floats.MulTo(make([]float64, len(plane)), plane, heights) }
	e := enveloped{heights: heights, squares: times(heights), energy: floats.Dot(heights, heights)}
	for _, plane := range t.planes {
		e.planes = append(e.planes, times(plane))
	}
	return e
}

// transform returns the sum over the pixels of plane, each times the phasors of its column and its row.
func transform(plane []float64, across, down []complex128) (sum complex128) {
	for y, rowPhasor := range down {
		var re, im float64
		for x, v := range plane[y*len(across):][:len(across)] {
			re += v * real(across[x])
			im += v * imag(across[x])
		}
		sum += rowPhasor * complex(re, im)
	}
	return sum
}

// explained returns the energy of the tile's least-squares fit by a constant and by
// the cosine and the sine of w under the envelope.
func (t tile) explained(w wave, under enveloped) (energy float64) {
	across, down := fillPhasors(t.scratch[:t.side], w.across), fillPhasors(t.scratch[t.side:], w.down)
	sum := transform(under.heights, across, down)
	sumCos, sumSin := real(sum), imag(sum)
	var with [3]complex128
	for c, plane := range under.planes {
		with[c] = transform(plane, across, down)
	}
	// The squares and the product of a cosine and a sine are waves of twice the frequency.
	doubled := transform(under.squares, fillPhasors(across, 2*w.across), fillPhasors(down, 2*w.down))
	cosCos, sinSin := (under.energy+real(doubled))/2, (under.energy-real(doubled))/2
	cosSin := imag(doubled) / 2
	pixels := float64(len(under.heights))
	ridge := 1e-6 * (cosCos + sinSin) // At half a cycle a pixel the sine is zero.
	cosCos += ridge - sumCos*sumCos/pixels
	cosSin -= sumCos * sumSin / pixels
	sinSin += ridge - sumSin*sumSin/pixels
	for c := range t.planes {
		a, b := real(with[c]), imag(with[c])
		energy += (a*a*sinSin - 2*a*b*cosSin + b*b*cosCos) / (cosCos*sinSin - cosSin*cosSin)
	}
	return energy
}
