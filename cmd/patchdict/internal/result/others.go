package result

import (
	"image"

	"github.com/patchdict/patchdict/internal/raster"
)

// thumbnails collects small copies of the pictures that follow the first.
type thumbnails struct {
	pastFirst bool
	kept      []image.Image
}

// add is shown each picture in turn. Its limits bound the size of the report.
func (t *thumbnails) add(img image.Image) {
	const most, side = 24, 256
	if t.pastFirst && len(t.kept) < most {
		t.kept = append(t.kept, raster.From(img, raster.Channels(img)).Thumbnail(side).Standard(false))
	}
	t.pastFirst = true
}
