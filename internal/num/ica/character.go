package ica

import (
	"cmp"
	"math"

	"gonum.org/v1/gonum/floats"
)

// Flatness returns the mean size of a component over its root mean square. That is 0.80 for
// Gaussian noise, and lower for a sparser component.
func Flatness(x []float64) float64 {
	return floats.Norm(x, 1) / cmp.Or(floats.Norm(x, 2), 1) / math.Sqrt(float64(len(x)))
}

// Character says how a component differs from Gaussian noise.
type Character int

// The characters.
const (
	LikeNoise Character = iota
	Sparser
	Flatter
)

// CharacterOf judges by its flatness a component that was found together with count − 1 others.
func CharacterOf(x []float64, count int) Character {
	const (
		ofNoise = 0.7979 // This is √(2/π).
		scatter = 0.2125 // This is its standard error, times the root of the number of signals.
	)
	// The search has had a choice among as many directions as there are components.
	doubt := (3 + math.Sqrt(float64(2*count))) * scatter / math.Sqrt(float64(len(x)))
	switch flatness := Flatness(x); {
	case flatness < ofNoise-doubt:
		return Sparser
	case flatness > ofNoise+doubt:
		return Flatter
	}
	return LikeNoise
}
