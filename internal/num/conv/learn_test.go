package conv

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/raster"
)

func TestEveryPictureTeachesItsMotif(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	motifs := []*Atoms{randomAtoms(1, 6, 1, 2), randomAtoms(1, 6, 1, 3)}
	var pictures []*raster.Image
	for _, motif := range motifs {
		picture := raster.Levels{White: 1}.New(64, 64, 1)
		plant(picture, motif, picture.Bounds(), 25, rng)
		pictures = append(pictures, picture)
	}
	learning := Learning{Count: 4, Side: 8, Lambda: 0.3, Steps: 80, Rand: rng,
		Watch: func(int, kernel.Matrix[float32]) {}}
	rows, _, err := learning.Run(t.Context(), pictures)
	if err != nil {
		t.Fatal(err)
	}
	for i, motif := range motifs {
		// By chance, the best shift of an unrelated atom matches 36 random samples at about 0.5.
		if match := bestMatch(motif, 0, NewAtoms(rows, 8, 1)); match < 0.95 {
			t.Errorf("the motif of picture %d is found at %.3f", i, match)
		}
	}
}

func TestAnAtomIsLikeItsShiftedNegative(t *testing.T) {
	// Atom 1 is the negative of atom 0, one pixel to the right and one down.
	rows := kernel.New[float32](2, 4*4)
	copy(rows.Row(0)[4:], []float32{0.6, 0.8})
	copy(rows.Row(1)[9:], []float32{-0.6, -0.8})
	// The tolerance is a few roundings of a float32.
	if got := NewAtoms(rows, 4, 1).likeness(0); math.Abs(float64(got)-1) > 1e-6 {
		t.Errorf("the likeness is %v for 1", got)
	}
}

func TestCentringMovesADotToTheMiddleFromAnywhere(t *testing.T) {
	const side, channels, green = 5, 3, 1
	l := &learner{Learning: Learning{Side: side}, channels: channels}
	want := make([]float32, side*side*channels)
	want[(2*side+2)*channels+green] = 1
	for pixel := range side * side {
		atom := make([]float32, len(want))
		atom[pixel*channels+green] = 1
		l.centre(atom)
		if !slices.Equal(atom, want) {
			t.Fatalf("the dot of pixel %d has become %v", pixel, atom)
		}
	}
}
