package samples_test

import (
	"fmt"
	"log"

	"github.com/patchdict/patchdict/samples"
)

func Example() {
	for _, photo := range samples.Photos() {
		img, err := samples.Image(photo.Name)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(photo.Name, img.Bounds().Size())
	}
	// Output:
	// camera (512,512)
	// astronaut (512,512)
	// brick (512,512)
	// grass (512,512)
	// gravel (512,512)
	// page (512,512)
}
