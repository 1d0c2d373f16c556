package measure_test

import (
	"context"
	"fmt"
	"log"

	"github.com/patchdict/patchdict/learn"
	"github.com/patchdict/patchdict/measure"
	"github.com/patchdict/patchdict/patches"
	"github.com/patchdict/patchdict/photo"
	"github.com/patchdict/patchdict/samples"
)

func ExampleSurvey() {
	for _, name := range []string{"brick", "grass"} {
		img, err := samples.Image(name)
		if err != nil {
			log.Fatal(err)
		}
		survey := measure.NewSurvey(patches.Shape{}, 1)
		survey.Add(img)
		robust, err := survey.Robust(context.Background())
		if err != nil {
			log.Fatal(err)
		}
		y, err := patches.Cut(img, patches.Grid{})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%s: %.1f against %.2f, JPEG grid %t, flat share %.1f\n", name, robust.Sparsity, robust.Noise,
			survey.JPEGGrid(), measure.FlatShare(y, patches.Shape{}))
	}
	// Output:
	// brick: 2.5 against 3.24, JPEG grid false, flat share 0.0
	// grass: 3.1 against 3.24, JPEG grid true, flat share 0.0
}

func Example() {
	ctx := context.Background()
	gravel, err := samples.Image("gravel")
	if err != nil {
		log.Fatal(err)
	}
	blocks, err := photo.Draw(ctx, photo.Settings{}, photo.Image("gravel", gravel))
	if err != nil {
		log.Fatal(err)
	}
	fit, err := learn.Fit(ctx, blocks.Y, learn.Settings{Method: learn.Joint, Pool: blocks.Pool})
	if err != nil {
		log.Fatal(err)
	}
	figures, err := measure.Basis(fit.Dictionary, blocks.Y, blocks.HeldOut)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.60s\n", figures.Verdict())
	// Output: On held-out blocks the learned basis is sparser than the DCT
}
