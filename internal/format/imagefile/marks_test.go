package imagefile

import (
	"bytes"
	"image"
	"image/color"
	"image/color/palette"
	"image/jpeg"
	"slices"
	"testing"

	"github.com/disintegration/imaging"
)

func TestMasksAsTheyAreSaved(t *testing.T) {
	black, white := color.NRGBA{A: 255}, color.NRGBA{255, 255, 255, 255}
	for name, pixels := range map[string][4]color.NRGBA{
		"a stray alpha":    {{A: 254}, black, white, white},
		"faint strokes":    {{}, {}, {A: 100}, {R: 255, A: 30}},
		"labels":           {black, black, {1, 1, 1, 255}, {3, 3, 3, 255}},
		"red and white":    {black, black, {255, 0, 0, 255}, white},
		"both on a layer":  {{}, {}, {255, 0, 0, 255}, white},
		"white on a layer": {{}, {}, white, white},
		"red on blue":      {{0, 0, 128, 255}, {0, 0, 128, 255}, {128, 0, 0, 255}, {128, 0, 0, 255}},
		"soft edges":       {black, {100, 100, 100, 255}, {160, 160, 160, 255}, white},
	} {
		img := image.NewNRGBA(image.Rect(0, 0, 4, 1))
		for x, c := range pixels {
			img.SetNRGBA(x, 0, c)
		}
		file, err := OfImage(name, img).Alone(Options{Holes: true})
		if err != nil {
			t.Fatal(err)
		}
		p, _ := file.Read(StoredChannels, 0)
		if got := marked(p); !bytes.Equal(got, []byte{0, 0, 255, 255}) {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestLabelsAllCountAndSoftEdgesKeepTheirThreshold(t *testing.T) {
	labels := func(label func(cell int) color.Color) image.Image {
		img := imaging.New(64, 64, color.Black)
		for y := 8; y < 56; y++ {
			for x := 8; x < 56; x++ {
				img.Set(x, y, label(y/8*6+x/8-7)) // These are 36 cells that touch.
			}
		}
		return img
	}
	square := labels(func(int) color.Color { return color.White })
	dots := imaging.New(64, 64, color.Black)
	for i, x := range []int{1, 2, 10, 20, 30, 40, 50} {
		dots.Set(x, 9, color.Gray{Y: uint8(10 + i*i)})
	}
	compressed := func(quality int) image.Image {
		var file bytes.Buffer
		jpeg.Encode(&file, imaging.Paste(square, square, image.Pt(3, 3)), &jpeg.Options{Quality: quality})
		img, _ := jpeg.Decode(&file)
		return img
	}
	for name, c := range map[string]struct {
		img image.Image
		// above is the level that some channel of a marked pixel exceeds.
		above uint8
	}{
		"labels":                   {labels(func(i int) color.Color { return color.Gray{Y: uint8(1 + i)} }), 0},
		"labels beside white":      {labels(func(i int) color.Color { return color.Gray{Y: []uint8{1, 2, 255}[i%3]} }), 0},
		"a palette":                {labels(func(i int) color.Color { return palette.WebSafe[1+6*i] }), 0},
		"dots, of which two touch": {dots, 0},
		"feathered":                {imaging.Blur(square, 2), 127},
		"a coarse JPEG":            {compressed(30), 127},
		"a fine JPEG":              {compressed(98), 127},
	} {
		file, _ := OfImage(name, c.img).Alone(Options{})
		p, _ := file.Read(StoredChannels, 0)
		levels := imaging.Clone(c.img).Pix
		mask, soft := p.Marks()
		if c.above == 0 && soft || name == "feathered" && !soft {
			t.Errorf("%s: soft is %v", name, soft)
		}
		for i, v := range mask.Pix {
			if want := slices.Max(levels[4*i:][:3]) > c.above; want != (v > 0) {
				t.Errorf("%s: pixel %d, of %v, gives %d", name, i, levels[4*i:][:3], v)
				break
			}
		}
	}
}

func marked(p *Picture) []uint8 {
	mask, _ := p.Marks()
	return mask.Pix
}
