package measure_test

import (
	"context"
	"fmt"
	"log"

	"github.com/patchdict/patchdict/learn"
	"github.com/patchdict/patchdict/measure"
	"github.com/patchdict/patchdict/photo"
	"github.com/patchdict/patchdict/samples"
)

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
