package ica

import (
	"math"
	"testing"
)

// withFlatness returns count values, half of them a and half b, whose mean size over their root mean square is f.
func withFlatness(f float64, count int) []float64 {
	// With a = cos θ and b = sin θ, that ratio is cos(θ − π/4).
	b, a := math.Sincos(math.Pi/4 - math.Acos(f))
	x := make([]float64, count)
	for i := range x {
		x[i] = []float64{a, -b}[i%2]
	}
	return x
}

func TestACharacterIsClaimedOnlyBeyondWhatASearchFindsInNoise(t *testing.T) {
	const signals = 10000
	// For Gaussian noise the flatness is √(2/π), and by the delta method its variance is (1 − 3/π)/signals.
	ofNoise, standardError := math.Sqrt(2/math.Pi), math.Sqrt((1-3/math.Pi)/signals)
	// The bound is 3 + √(2·components) standard errors.
	for components, bound := range map[int]float64{2: 5, 32: 11} {
		// The margin of 2% is above the rounding of the code's constants to four digits.
		characters := map[float64]Character{-1.02: Sparser, -0.98: LikeNoise, 0.98: LikeNoise, 1.02: Flatter}
		for share, want := range characters {
			x := withFlatness(ofNoise+share*bound*standardError, signals)
			if got := CharacterOf(x, components); got != want {
				t.Errorf("among %d components, %.1f standard errors give %v for %v", components, share*bound, got, want)
			}
		}
	}
}
