package restore_test

import (
	"context"
	"fmt"
	"image"
	"image/draw"
	"log"

	"github.com/patchdict/patchdict/restore"
	"github.com/patchdict/patchdict/samples"
)

func ExampleInpaint() {
	photo, err := samples.Image("camera")
	if err != nil {
		log.Fatal(err)
	}
	// The mask is white along a scratch, three pixels wide.
	mask := image.NewGray(photo.Bounds())
	draw.Draw(mask, image.Rect(30, 150, 230, 153), image.White, image.Point{}, draw.Src)
	filled, err := restore.Inpaint(context.Background(), photo, mask, restore.InpaintSettings{})
	if err != nil {
		log.Fatal(err)
	}
	psnr, err := restore.PSNR(filled, photo)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("above 50 dB:", psnr > 50)
	// Output: above 50 dB: true
}
