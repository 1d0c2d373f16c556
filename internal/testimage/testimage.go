// Package testimage makes the pictures that tests work on.
package testimage

import (
	"image"
	"image/png"
	"math/rand/v2"

	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/samplefiles"
)

// Photo returns a busy part of the astronaut, at most 400 pixels a side, on 8 bits.
func Photo(width, height, channels int) *raster.Image {
	file, err := samplefiles.Files.Open("astronaut.png")
	if err != nil {
		panic(err)
	}
	defer file.Close()
	photo, err := png.Decode(file)
	if err != nil {
		panic(err)
	}
	part := raster.From(photo.(*image.RGBA).SubImage(image.Rect(110, 60, 110+width, 60+height)), channels)
	part.RoundTo8()
	return part
}

// Noise returns samples drawn uniformly from 0..levels-1.
func Noise(width, height, channels, levels int, seed uint64) *raster.Image {
	rng := rand.New(rand.NewPCG(seed, 0))
	m := raster.New(width, height, channels)
	for i := range m.Pix {
		m.Pix[i] = float32(rng.IntN(levels))
	}
	return m
}

// Noisy returns m with Gaussian noise of the given σ on 0..1, clipped.
func Noisy(m *raster.Image, sigma float64) *raster.Image {
	rng := rand.New(rand.NewPCG(1, 0))
	out := raster.New(m.Width, m.Height, m.Channels)
	for i, v := range m.Pix {
		out.Pix[i] = out.Sample(m.Share(v) + sigma*rng.NormFloat64())
	}
	return out
}

// Draw returns the grey image whose pixel (x, y) is shade(x, y).
func Draw(width, height int, shade func(x, y int) uint16) *raster.Image {
	m := raster.New(width, height, 1)
	for i := range m.Pix {
		m.Pix[i] = float32(shade(i%width, i/width))
	}
	return m
}

// Shade returns the 16-bit shade nearest to v on 0..1.
func Shade(v float64) uint16 { return uint16(raster.Ordinary.Sample(v)) }
