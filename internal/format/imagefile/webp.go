package imagefile

import (
	"image"
	"image/color"
	"io"

	"golang.org/x/image/webp"

	"github.com/patchdict/patchdict/internal/raster"
)

// decodeWebP corrects the range of lossy images, for which image.YCbCr assumes
// JPEG's 0 to 255.
func decodeWebP(r io.Reader) (image.Image, error) {
	decoded, err := webp.Decode(r)
	if err != nil {
		return nil, err
	}
	planes, lossy := decoded.(*image.YCbCr)
	alpha, hasAlpha := decoded.(*image.NYCbCrA)
	if hasAlpha {
		planes = &alpha.YCbCr
	} else if !lossy {
		return decoded, nil
	}
	if raster.Transparent(decoded) {
		out := image.NewNRGBA(planes.Rect)
		for y := range planes.Rect.Dy() {
			for x := range planes.Rect.Dx() {
				c, opacity := fromLimitedRange(planes.YCbCrAt(x, y)), alpha.A[alpha.AOffset(x, y)]
				out.SetNRGBA(x, y, color.NRGBA{R: raster.To8(c.R), G: raster.To8(c.G), B: raster.To8(c.B), A: opacity})
			}
		}
		return out, nil
	}
	out := raster.New(planes.Rect.Dx(), planes.Rect.Dy(), 3)
	for y := range out.Height {
		for x := range out.Width {
			out.SetRGBA64(x, y, fromLimitedRange(planes.YCbCrAt(x, y)))
		}
	}
	return &Picture{Image: out}, nil
}

// fromLimitedRange converts a colour whose luma runs from 16 to 235 and whose
// chroma runs from 16 to 240. The ranges and the factors are those of Rec. 601.
func fromLimitedRange(c color.YCbCr) color.RGBA64 {
	luma := (float64(c.Y) - 16) / (235 - 16)
	cb := (float64(c.Cb) - 128) / (240 - 16)
	cr := (float64(c.Cr) - 128) / (240 - 16)
	sample := func(v float64) uint16 { return uint16(raster.Ordinary.Sample(min(max(v, 0), 1))) }
	return color.RGBA64{
		R: sample(luma + 1.402*cr),
		G: sample(luma - 0.344136*cb - 0.714136*cr),
		B: sample(luma + 1.772*cb),
		A: raster.White,
	}
}
