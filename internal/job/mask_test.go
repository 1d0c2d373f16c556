package job

import (
	"bytes"
	"image"
	"image/color"
	"testing"

	"github.com/patchdict/patchdict/internal/format/imagefile"
)

func TestMasksAsTheyAreSaved(t *testing.T) {
	black, white := color.NRGBA{A: 255}, color.NRGBA{255, 255, 255, 255}
	for name, pixels := range map[string][4]color.NRGBA{
		"a stray alpha": {{A: 254}, black, white, white},
		"faint strokes": {{}, {}, {A: 100}, {R: 255, A: 30}},
		"labels":        {black, black, {1, 1, 1, 255}, {3, 3, 3, 255}},
		"soft edges":    {black, {100, 100, 100, 255}, {160, 160, 160, 255}, white},
	} {
		img := image.NewNRGBA(image.Rect(0, 0, 4, 1))
		for x, c := range pixels {
			img.SetNRGBA(x, 0, c)
		}
		file := imagefile.OfImage(name, img)
		if err := imagefile.Agree(imagefile.Options{Holes: true}, file); err != nil {
			t.Fatal(err)
		}
		p, _ := file.Read(1, 0)
		if got := maskOf(p).Pix; !bytes.Equal(got, []byte{0, 0, 255, 255}) {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
