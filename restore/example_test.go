package restore_test

import (
	"context"
	"fmt"
	"log"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/patches"
	"github.com/patchdict/patchdict/restore"
	"github.com/patchdict/patchdict/samples"
)

func Example() {
	photo, err := samples.Image("camera")
	if err != nil {
		log.Fatal(err)
	}
	dct := dict.DCT(patches.Shape{})
	rebuilt, err := restore.Approximate(context.Background(), photo, dct, restore.ApproximateSettings{Keep: 8})
	if err != nil {
		log.Fatal(err)
	}
	psnr, err := restore.PSNR(rebuilt, photo)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.0f dB\n", psnr)
	// Output: 31 dB
}
