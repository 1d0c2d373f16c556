package patches_test

import (
	"fmt"
	"log"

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
	fmt.Println(y.Dims())
	// Output: 64 4096
}
