package measure

import (
	"math"
	"math/cmplx"

	"gonum.org/v1/gonum/floats"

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
	envelope := t.envelope(m)
	best := t.spectralPeak()
	most := t.explained(best, envelope)
	for step := 0.25 / float64(t.side); step >= finest; {
		from := best
		for _, move := range []wave{{step, 0}, {-step, 0}, {0, step}, {0, -step}} {
			w := wave{from.across + move.across, from.down + move.down}
			if max(math.Abs(w.across), math.Abs(w.down)) > 0.5 || math.Hypot(w.across, w.down) < slowest {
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
	step := 0.5 / float64(t.side)
	phasors := make([][]complex128, 2*t.side+1) // These run from −0.5 to 0.5 cycles a pixel.
	for i := range phasors {
		phasors[i] = fillPhasors(make([]complex128, t.side), float64(i-t.side)*step)
	}
	most := 0.0
	rows, powers := make([]complex128, t.side), make([]float64, len(phasors))
	for i, across := range phasors[t.side:] {
		clear(powers)
		for _, plane := range t.planes {
			clear(rows)
			for y := range rows {
				for x, v := range plane[y*t.side:][:t.side] {
					rows[y] += complex(v*real(across[x]), v*imag(across[x]))
				}
			}
			for j, down := range phasors {
				var sum complex128
				for y, row := range rows {
					sum += row * down[y]
				}
				powers[j] += real(sum)*real(sum) + imag(sum)*imag(sum)
			}
		}
		if j := floats.MaxIdx(powers); powers[j] > most {
			best, most = wave{float64(i) * step, float64(j-t.side) * step}, powers[j]
		}
	}
	return best
}

// explained returns the energy of the tile's least-squares fit by a constant and by
// the cosine and the sine of w under the envelope.
func (t tile) explained(w wave, envelope []float64) (energy float64) {
	across, down := fillPhasors(t.scratch[:t.side], w.across), fillPhasors(t.scratch[t.side:], w.down)
	var sumCos, sumSin, cosCos, cosSin, sinSin float64
	var withCos, withSin [3]float64
	for y, rowPhasor := range down {
		for x, phasor := range across {
			i := y*t.side + x
			z := rowPhasor * phasor
			cos, sin := envelope[i]*real(z), envelope[i]*imag(z)
			sumCos += cos
			sumSin += sin
			cosCos += cos * cos
			cosSin += cos * sin
			sinSin += sin * sin
			for c, plane := range t.planes {
				withCos[c] += plane[i] * cos
				withSin[c] += plane[i] * sin
			}
		}
	}
	pixels := float64(len(envelope))
	ridge := 1e-6 * (cosCos + sinSin) // At half a cycle a pixel the sine is zero.
	cosCos += ridge - sumCos*sumCos/pixels
	cosSin -= sumCos * sumSin / pixels
	sinSin += ridge - sumSin*sumSin/pixels
	for c := range t.planes {
		a, b := withCos[c], withSin[c]
		energy += (a*a*sinSin - 2*a*b*cosSin + b*b*cosCos) / (cosCos*sinSin - cosSin*cosSin)
	}
	return energy
}
