package imagefile

import (
	"image"
	"image/jpeg"
	"io"
)

// decodeJPEG interpolates the subsampled channels of a JPEG that is stored as
// RGB, as libjpeg does. Go repeats their samples instead, which is harmless for
// chroma but, in green, makes the whole picture blocky.
func decodeJPEG(r io.Reader) (image.Image, error) {
	decoded, err := jpeg.Decode(r)
	if rgb, ok := decoded.(*image.RGBA); ok {
		size := rgb.Rect.Size()
		for _, a := range []axis{{rgb.Pix, size.X, 4, size.Y, rgb.Stride}, {rgb.Pix, size.Y, rgb.Stride, size.X, 4}} {
			for channel := 1; channel <= 2; channel++ {
				if a.repeats(channel) && !a.repeats(0) { // the first channel is never subsampled
					a.interpolate(channel)
				}
			}
		}
	}
	return decoded, err
}

// axis sees pixels as lines in one direction.
type axis struct {
	pix             []uint8
	length, step    int
	lines, lineStep int
}

func (a axis) repeats(channel int) bool {
	for line := range a.lines {
		pix := a.pix[line*a.lineStep+channel:]
		for i := 1; i < a.length; i += 2 {
			if pix[i*a.step] != pix[(i-1)*a.step] {
				return false
			}
		}
	}
	return true
}

// interpolate filters by 1, 2, 1, which turns repeated samples into linear ramps.
func (a axis) interpolate(channel int) {
	for line := range a.lines {
		pix := a.pix[line*a.lineStep+channel:]
		before := int(pix[0])
		for i := range a.length {
			here, after := int(pix[i*a.step]), int(pix[min(i+1, a.length-1)*a.step])
			pix[i*a.step], before = uint8((before+2*here+after+1+i%2)/4), here
		}
	}
}
