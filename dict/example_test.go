package dict_test

import (
	"fmt"
	"log"

	"github.com/patchdict/patchdict/dict"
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
	d := dict.DCT(patches.Shape{}) // or dict.Open("out/camera/dictionary.npz")
	x := d.Encode(patches.Center(y))
	fmt.Printf("ℓ1/ℓ2 %.1f, and for noise %.2f\n", dict.Measure(x).Mean, dict.NoiseSparsity(64))
	// Output: ℓ1/ℓ2 5.3, and for noise 6.41
}
