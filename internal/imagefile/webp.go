package imagefile

import (
	"image"
	"image/color"
	"io"

	"golang.org/x/image/webp"

	"github.com/patchdict/patchdict/internal/raster"
)

// decodeWebP corrects lossy images: their luma runs from 16 to 235 and their
// chroma from 16 to 240, where image.YCbCr assumes JPEG's 0 to 255.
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
	out := raster.New(planes.Rect.Dx(), planes.Rect.Dy(), 3)
	for y := range out.Height {
		for x := range out.Width {
			c, opacity := planes.YCbCrAt(x, y), 1.0
			if hasAlpha {
				opacity = float64(alpha.A[alpha.AOffset(x, y)]) / 255
			}
			luma, blue, red := (float64(c.Y)-16)/219, (float64(c.Cb)-128)/224, (float64(c.Cr)-128)/224
			sample := func(v float64) uint16 { return raster.Sample(min(max(v, 0), 1) * opacity) }
			out.SetRGBA64(x, y, color.RGBA64{
				R: sample(luma + 1.402*red), G: sample(luma - 0.344136*blue - 0.714136*red), B: sample(luma + 1.772*blue), A: sample(1),
			})
		}
	}
	return &Picture{Image: out, Transparent: raster.Transparent(decoded)}, nil
}
