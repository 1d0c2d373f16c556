package render_test

import (
	"fmt"
	"log"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/patches"
	"github.com/patchdict/patchdict/render"
)

func Example() {
	mosaic, err := render.Mosaic(dict.DCT(patches.Shape{}).Basis, render.Layout{Scale: 4, Gap: 2})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(mosaic.Bounds().Size()) // ready for png.Encode
	// Output: (274,274)
}
