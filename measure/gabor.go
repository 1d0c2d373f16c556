package measure

import (
	"math"
	"math/cmplx"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack/lapack64"
)

// gabor holds the parameters of
//
//	offset + amplitude · exp(−u²/2·widthAcross² − v²/2·widthAlong²) · cos(2π·frequency·u + phase),
//
// where u runs from the centre across the stripes, at the angle heading, and v along them.
type gabor [gaborParameters]float64

const (
	offset = iota
	amplitude
	phase
	frequency
	heading
	centreX
	centreY
	widthAcross
	widthAlong
	gaborParameters
)

// bandwidth returns the octaves between the two frequencies at which the spectrum has half
// its peak, or 0 if the lower one would not be above zero.
func (g gabor) bandwidth() float64 {
	reach := math.Sqrt(2*math.Ln2) / (2 * math.Pi * g[widthAcross])
	if reach >= g[frequency] {
		return 0
	}
	return math.Log2((g[frequency] + reach) / (g[frequency] - reach))
}

// within keeps g to what a tile of that side can tell apart.
func (g gabor) within(side float64) gabor {
	const thinnest = 0.3 // Such an envelope has all but vanished at the next pixel.
	clamp := func(k int, low, high float64) { g[k] = min(max(g[k], low), high) }
	sin, cos := math.Sincos(g[heading])
	clamp(frequency, slowestCycles/side, 0.5/max(math.Abs(sin), math.Abs(cos)))
	clamp(centreX, -1, side)
	clamp(centreY, -1, side)
	clamp(widthAcross, thinnest, side)
	clamp(widthAlong, thinnest, side)
	return g
}

// bestGabor returns the Gabor function that is nearest to the tile, and the share of the tile's
// energy that it explains. It descends from the wave w under the envelope of m, by the method
// of Levenberg and Marquardt. The moments alone would not do: the tile cuts an envelope off.
func (t tile) bestGabor(m moments, w wave) (g gabor, share float64) {
	const mostSteps, leastGain = 20, 0.02 // The gain is a share of what is not yet explained.
	const mostDamping = 100               // Under more, a step gains next to nothing.
	const exact = 1e-6                    // This is a share of the energy.
	f := newGaborFit(t)
	energy := floats.Dot(f.target, f.target)
	g = f.start(m, w)
	miss := f.evaluate(g)
	f.linearise()
	for step, damping := 0, 0.01; step < mostSteps && damping < mostDamping; step++ {
		next := f.step(g, damping).within(float64(t.side))
		nextMiss := f.evaluate(next)
		if !(nextMiss < miss) {
			damping *= 10
			continue
		}
		settled := nextMiss > (1-leastGain)*miss || nextMiss < exact*energy
		g, miss, damping = next, nextMiss, damping/5
		if settled {
			break
		}
		f.linearise()
	}
	return g, max(energy-miss, 0) / floats.Sum(t.energies())
}

// gaborFit is the least-squares problem of one tile.
type gaborFit struct {
	tile
	target []float64
	// residual and slopes are those of the Gabor last evaluated, which has a slope for each parameter.
	residual []float64
	slopes   [gaborParameters][]float64
	// normal and gradient are the normal equations that linearise last made of them.
	normal   [gaborParameters * gaborParameters]float64
	gradient gabor
}

func newGaborFit(t tile) *gaborFit {
	pixels := t.side * t.side
	f := &gaborFit{tile: t, target: t.strongestTint(), residual: make([]float64, pixels)}
	for k := range f.slopes {
		f.slopes[k] = make([]float64, pixels)
	}
	return f
}

// strongestTint returns the mix of the channels that has the most energy, by power iteration.
func (t tile) strongestTint() []float64 {
	if len(t.planes) == 1 {
		return t.planes[0]
	}
	const rounds = 8
	mix, tint := make([]float64, t.side*t.side), make([]float64, len(t.planes))
	for c, plane := range t.planes {
		tint[c] = floats.Dot(plane, plane)
	}
	copy(mix, t.planes[floats.MaxIdx(tint)])
	for range rounds {
		for c, plane := range t.planes {
			tint[c] = floats.Dot(plane, mix)
		}
		clear(mix)
		for c, plane := range t.planes {
			floats.AddScaled(mix, tint[c]/floats.Norm(tint, 2), plane)
		}
	}
	return mix
}

// start returns the Gabor of the wave w whose energy has the moments m.
func (f *gaborFit) start(m moments, w wave) gabor {
	g := gabor{amplitude: 1, centreX: m.x, centreY: m.y,
		frequency: math.Hypot(w.across, w.down), heading: math.Atan2(w.down, w.across)}
	sin, cos := math.Sincos(g[heading])
	across := m.xx*cos*cos + 2*m.xy*sin*cos + m.yy*sin*sin
	g[widthAcross] = math.Sqrt(2 * (across + pixelVariance))
	g[widthAlong] = math.Sqrt(2 * (m.xx + m.yy - across + pixelVariance))
	g = g.within(float64(f.side))
	f.evaluate(g)
	even, odd := f.slopes[amplitude], f.slopes[phase]
	energy := (floats.Dot(even, even) + floats.Dot(odd, odd)) / 2
	g[amplitude], g[phase] = cmplx.Polar(complex(floats.Dot(f.target, even)/energy, floats.Dot(f.target, odd)/energy))
	return g
}

// evaluate sets the residual and the slopes at g, and returns the squared error.
func (f *gaborFit) evaluate(g gabor) float64 {
	sin, cos := math.Sincos(g[heading])
	pace := 2 * math.Pi * g[frequency]
	perAcross, perAlong := 1/g[widthAcross], 1/g[widthAlong]
	turn := cmplx.Rect(1, pace*cos)
	// Along a row the envelope grows by a factor, which itself changes by the factor bend.
	stepAcross, stepAlong := cos*perAcross, -sin*perAlong
	stride := stepAcross*stepAcross + stepAlong*stepAlong
	bend := math.Exp(-stride)
	for y := range f.side {
		var envelope, growth float64
		dx, dy := -g[centreX], float64(y)-g[centreY]
		u, v := dx*cos+dy*sin, dy*cos-dx*sin
		carrier := cmplx.Rect(1, pace*u+g[phase])
		for i := y * f.side; i < (y+1)*f.side; i++ {
			across, along := u*perAcross, v*perAlong
			envelope, growth = envelope*growth, growth*bend
			if !(envelope > 1e-200) { // It starts here, or is too small to go on from.
				envelope = math.Exp(-(across*across + along*along) / 2)
				growth = math.Exp(-across*stepAcross - along*stepAlong - stride/2)
			}
			even := envelope * real(carrier)
			value, byPhase := g[amplitude]*even, -g[amplitude]*envelope*imag(carrier)
			byU, byV := pace*byPhase-value*across*perAcross, -value*along*perAlong
			f.residual[i] = f.target[i] - value - g[offset]
			f.slopes[offset][i] = 1
			f.slopes[amplitude][i] = even
			f.slopes[phase][i] = byPhase
			f.slopes[frequency][i] = 2 * math.Pi * u * byPhase
			f.slopes[heading][i] = byU*v - byV*u
			f.slopes[centreX][i] = byV*sin - byU*cos
			f.slopes[centreY][i] = -byU*sin - byV*cos
			f.slopes[widthAcross][i] = value * across * across * perAcross
			f.slopes[widthAlong][i] = value * along * along * perAlong
			u, v, carrier = u+cos, v-sin, carrier*turn
		}
	}
	return floats.Dot(f.residual, f.residual)
}

func (f *gaborFit) linearise() {
	for k, slope := range f.slopes {
		f.gradient[k] = floats.Dot(slope, f.residual)
		for j := k; j < gaborParameters; j++ {
			f.normal[k*gaborParameters+j] = floats.Dot(slope, f.slopes[j])
		}
	}
}

// step returns g moved by the solution of the damped normal equations, or g if they have none.
func (f *gaborFit) step(g gabor, damping float64) gabor {
	const n, leastCurvature = gaborParameters, 1e-3 // The atom's peak is 1.
	normal, move := f.normal, f.gradient
	for k := range n {
		normal[k*n+k] += damping * (normal[k*n+k] + leastCurvature)
	}
	factor, ok := lapack64.Potrf(blas64.Symmetric{N: n, Stride: n, Uplo: blas.Upper, Data: normal[:]})
	if ok {
		lapack64.Potrs(factor, blas64.General{Rows: n, Cols: 1, Stride: 1, Data: move[:]})
		floats.Add(g[:], move[:])
	}
	return g
}
