package kernel

import (
	"math/rand/v2"
	"runtime"
	"testing"
	"time"

	"github.com/patchdict/patchdict/internal/sys/parallel"
)

// BenchmarkCorrelate runs a full pass of the main job: 1331 starts over 4096
// blocks of 64 pixels. It takes turns with one core, with two, with rounded
// blocks, and with bare multiply-adds, so that a noisy machine slows all alike.
func BenchmarkCorrelate(b *testing.B) {
	defer func(before instructionSet) { active = before }(active)
	for _, candidate := range instructionSets {
		if candidate.available {
			active = candidate.set
			b.Run(candidate.name, benchmarkCorrelate)
		}
	}
}

func benchmarkCorrelate(b *testing.B) {
	const n, m, starts = 64, 4096, 1331
	rng := rand.New(rand.NewPCG(1, 1))
	y := Matrix[float32]{Data: integers[float32](rng, m*n), Rows: m, Cols: n, RowStep: n, ColStep: 1}
	q, g := make([]Group, Groups(starts)), make([]Group, Groups(starts))
	for i := range q {
		q[i] = integers[float32](rng, n*Lanes)
		q[i].Normalize()
		g[i] = NewGroup(n)
	}
	const passes = 4
	flops := passes * len(q) * Lanes * 4 * n * m
	pass := func() {
		parallel.Each(len(q), func(i int) {
			for range passes {
				g[i].Correlate(y, q[i], Sign())
			}
		})
	}
	rounded, correlator := roundedFrom(y, 8), NewCorrelator(n)
	roundedPass := func() {
		for i := range passes * len(q) {
			correlator.Correlate(g[i/passes], rounded, q[i/passes])
		}
	}
	timed := func(cores int, work func()) float64 {
		before := runtime.GOMAXPROCS(cores)
		defer runtime.GOMAXPROCS(before)
		start := time.Now()
		work()
		return time.Since(start).Seconds()
	}
	const flopsPerRound = 192         // The assembly fixes this. It is twice as many in AVX-512.
	var one, two, bytes, peak float64 // These add up seconds.
	for b.Loop() {
		one += timed(1, pass)
		two += timed(2, pass)
		bytes += timed(1, roundedPass)
		switch active {
		case avx512:
			peak += timed(1, func() { peakAVX512(flops / (2 * flopsPerRound)) })
		case avx2:
			peak += timed(1, func() { peakAVX2(flops / flopsPerRound) })
		case neon, neonDot:
			peak += timed(1, func() { peakNEON(flops / flopsPerRound) })
		}
	}
	giga := float64(b.N) * float64(flops) / 1e9
	b.ReportMetric(giga/one, "GFLOP/s")
	b.ReportMetric(one/two, "two-cores/one")
	b.ReportMetric(giga/bytes, "integer-Gop/s")
	if active != portable {
		b.ReportMetric(peak/bytes, "integer/peak")
		b.ReportMetric(giga/peak, "peak-GFLOP/s")
		b.ReportMetric(100*peak/one, "%-of-peak")
	}
}
