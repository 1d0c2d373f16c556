package photo_test

import (
	"bytes"
	"context"
	"fmt"
	"log"

	"github.com/patchdict/patchdict/photo"
	"github.com/patchdict/patchdict/samples"
)

func ExampleDraw() {
	brick, err := samples.Image("brick")
	if err != nil {
		log.Fatal(err)
	}
	camera, err := samples.PNG("camera")
	if err != nil {
		log.Fatal(err)
	}
	blocks, err := photo.Draw(context.Background(), photo.Settings{MaxPatches: 5000},
		photo.Image("brick", brick),
		photo.Reader("camera", bytes.NewReader(camera)),
		photo.File("../docs/images/atoms.png"))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(blocks.Y.Dims())
	fmt.Println(blocks.Warnings[0])
	// Output:
	// 64 5000
	// 1 of the 3 images was scaled down to a shorter side of 512
}

func ExampleSource() {
	file, err := samples.PNG("camera")
	if err != nil {
		log.Fatal(err)
	}
	img, err := photo.Reader("camera", bytes.NewReader(file)).Decode()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(img.Bounds().Size())
	// Output: (512,512)
}
