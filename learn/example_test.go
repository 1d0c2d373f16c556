package learn_test

import (
	"context"
	"fmt"
	"log"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/learn"
	"github.com/patchdict/patchdict/patches"
	"github.com/patchdict/patchdict/samples"
)

func Example() {
	photo, err := samples.Image("camera")
	if err != nil {
		log.Fatal(err)
	}
	y, err := patches.Cut(photo, patches.Grid{})
	if err != nil {
		log.Fatal(err)
	}
	result, err := learn.Fit(context.Background(), y, learn.Settings{})
	if err != nil {
		log.Fatal(err)
	}
	d := result.Dictionary
	sparsity := dict.Measure(d.Encode(y))
	fmt.Printf("%d atoms from %d starts, ℓ1/ℓ2 %.1f\n", d.Len(), result.FirstRound.Starts, sparsity.Mean)
	// Output: 64 atoms from 1331 starts, ℓ1/ℓ2 5.1
}

// Twelve dimensions could be colour patches of 2×2, so the form says that they are not.
func Example_signals() {
	y := samples.Planted(samples.Orthogonal(12, 1), 2000, 0.2, 1)
	result, err := learn.Fit(context.Background(), y, learn.Settings{Form: dict.SignalForm()})
	if err != nil {
		log.Fatal(err)
	}
	_, arePatches := result.Dictionary.Shape()
	fmt.Println(result.Dictionary.Len(), arePatches)
	// Output: 12 false
}
