package tifffile

import (
	"bytes"
	"errors"
	"image"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func open(data []byte) (*File, error) { return Open(bytes.NewReader(data), int64(len(data))) }

// values returns the samples of a page in their own units, without alpha.
func values(p Page) ([]float64, error) {
	if p.layout.isPicture() {
		m, err := p.Image()
		if err != nil {
			return nil, err
		}
		return imageValues(p, m), nil
	}
	out := slices.Repeat([]float64{math.NaN()}, p.Width*p.Height*p.Channels)
	err := p.Samples(func(first, step int, run []float64) {
		for i, v := range run {
			out[first+i*step] = v
		}
	})
	return out, err
}

func imageValues(p Page, m image.Image) []float64 {
	var out []float64
	for y := range p.Height {
		for x := range p.Width {
			r, g, b, _ := m.At(x, y).RGBA()
			for _, v := range []uint32{r, g, b}[:p.Channels] {
				out = append(out, float64(v>>(16-8*p.Type.Size())))
			}
		}
	}
	return out
}

// readAll returns the values of every page, one page after the other.
func readAll(data []byte) ([]float64, error) {
	f, err := open(data)
	if err != nil {
		return nil, err
	}
	var all []float64
	for _, p := range f.Pages {
		for _, part := range partsOf(p) {
			page, err := values(part)
			if err != nil {
				return all, err
			}
			all = append(all, page...)
		}
	}
	return all, nil
}

// partsOf returns the bands of p if they are separate, and else p itself.
func partsOf(p Page) (parts []Page) {
	if !p.Separate {
		return []Page{p}
	}
	for band := range p.Bands {
		parts = append(parts, p.Band(band))
	}
	return parts
}

func pick(r *rand.Rand, choices ...int) int { return choices[r.IntN(len(choices))] }

// randomPicture returns a picture and what readAll must give for it.
func randomPicture(r *rand.Rand) (picture, []float64) {
	p := picture{
		width: 1 + r.IntN(20), height: 1 + r.IntN(10), samples: 1 + r.IntN(5), tile: pick(r, 0, 0, 4, 16),
		format: pick(r, formatUnsigned, formatUnsigned, formatSigned, formatFloat), predictor: noPredictor,
		compression: pick(r, uncompressed, lzwCoded, deflated, packBits), lowBitFirst: r.IntN(8) == 0,
		planar: r.IntN(3) == 0, bigEndian: r.IntN(2) == 0, bigTIFF: r.IntN(3) == 0,
	}
	switch p.format {
	case formatUnsigned:
		p.bits = pick(r, 1, 2, 4, 8, 8, 12, 16, 16, 32, 64)
	case formatSigned:
		p.bits = pick(r, 8, 16, 32, 64)
	case formatFloat:
		p.bits = pick(r, 32, 64)
		p.predictor = pick(r, noPredictor, floatPredictor)
	}
	if p.format != formatFloat && p.bits%8 == 0 {
		p.predictor = pick(r, noPredictor, integerPredictor)
	}
	if p.compression == uncompressed || p.compression == packBits {
		p.predictor = noPredictor
	}
	var want, second []float64
	for i := range p.width * p.height * p.samples {
		stored := r.Uint64() >> (64 - p.bits)
		value := float64(stored)
		switch {
		case p.format == formatSigned:
			value = float64(int64(stored<<(64-p.bits)) >> (64 - p.bits))
		case p.format == formatFloat && p.bits == 32:
			value = float64(float32(r.NormFloat64()))
			stored = uint64(math.Float32bits(float32(value)))
		case p.format == formatFloat:
			value = r.NormFloat64()
			stored = math.Float64bits(value)
		case p.bits < 8:
			value = value * 255 / (math.Exp2(float64(p.bits)) - 1)
		}
		p.values = append(p.values, stored)
		if i%p.samples == 0 || (p.samples >= 3 && i%p.samples < 3) {
			want = append(want, value)
		} else if p.samples == 2 {
			second = append(second, value)
		}
	}
	return p, append(want, second...)
}

func TestEveryLayoutGivesItsValues(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 600 {
		p, want := randomPicture(r)
		got, err := readAll(p.file())
		if err != nil || !slices.Equal(got, want) {
			t.Fatalf("%+v: got %v, %v; want %v", p, got, err, want)
		}
	}
}

func TestACutFileIsCalledCutOrReadRightly(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 300 {
		p, want := randomPicture(r)
		data := p.file()
		got, err := readAll(data[:r.IntN(len(data))])
		if !errors.Is(err, io.ErrUnexpectedEOF) && (err != nil || !slices.Equal(got, want)) {
			t.Fatalf("%+v: got %v, %v", p, got, err)
		}
	}
}

// checkAnyBytes fails if a file that opens has pages that break the promises of Page.
func checkAnyBytes(t *testing.T, data []byte) {
	f, err := open(data)
	if err != nil {
		return
	}
	f.Metadata(len(f.Pages))
	ResolutionOfEXIF(data)
	for _, p := range f.Pages[:min(len(f.Pages), 4)] {
		if p.Width < 1 || p.Height < 1 || p.Type.Size() == 0 {
			t.Fatalf("a page is %+v", p)
		}
		if p.Width*p.Height > 1<<18 {
			continue
		}
		for _, part := range []Page{p, p.Band(p.Bands - 1)} {
			got, err := values(part)
			if err == nil && p.Type[0] != 'f' && slices.ContainsFunc(got, math.IsNaN) {
				t.Fatal("some samples were not handed over")
			}
		}
	}
}

func TestChangedBytesGiveWholePagesOrAnError(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	for range 1000 {
		p, _ := randomPicture(r)
		data := p.file()
		for range 2 {
			data[len(data)-1-r.IntN(min(len(data), 200))] = byte(pick(r, 0, 1, 2, 3, 5, 255))
		}
		checkAnyBytes(t, data)
	}
}

func FuzzOpen(f *testing.F) {
	r := rand.New(rand.NewPCG(7, 8))
	for range 40 {
		p, _ := randomPicture(r)
		f.Add(p.file())
	}
	for _, c := range readCases() {
		f.Add(c.file)
	}
	f.Fuzz(checkAnyBytes)
}
