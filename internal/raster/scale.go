package raster

import (
	"image"
	"math"

	"golang.org/x/image/draw"

	"github.com/patchdict/patchdict/internal/sys/parallel"
)

// Shrunk returns size with its shorter side brought down to limit and its
// shape kept. A limit of 0, or one that size already meets, changes nothing.
func Shrunk(size image.Point, limit int) image.Point {
	shorter := min(size.X, size.Y)
	if limit == 0 || shorter <= limit {
		return size
	}
	return size.Mul(limit).Add(image.Pt(shorter/2, shorter/2)).Div(shorter)
}

// taps says how one new sample is made of a run of old ones.
type taps struct {
	first   int
	weights []float64
	// gain is the inverse of the weights' sum.
	gain float64
}

// catmullRom returns the taps for each of to samples that are made of from.
func catmullRom(to, from int) []taps {
	ratio := float64(from) / float64(to)
	widening := max(ratio, 1) // In shrinking, the filter covers every old sample.
	reach := draw.CatmullRom.Support * widening
	all := make([]taps, to)
	for i := range all {
		centre := float64((float64(i)+0.5)*ratio) - 0.5
		t := taps{first: max(int(math.Floor(centre-reach)), 0)}
		total := 0.0
		for j := t.first; j < min(int(math.Ceil(centre+reach)), from); j++ {
			weight := 0.0
			if distance := math.Abs((centre - float64(j)) * (1 / widening)); distance < draw.CatmullRom.Support {
				weight = draw.CatmullRom.At(distance)
			}
			t.weights = append(t.weights, weight)
			total += weight
		}
		t.gain = 1 / total
		all[i] = t
	}
	return all
}

// Scale returns m at the given size, by a Catmull-Rom filter across and then down.
// It is m itself if the size is m's.
//
// The sums go by way of 0..1 just where those of x/image's scaler do, so that a
// picture is rounded as the stored results of it were.
func (m *Image) Scale(size image.Point) *Image {
	if size == m.Size() {
		return m
	}
	if m.Region != nil {
		return m.scaleWithin(size)
	}
	narrow := m.Levels.New(size.X, m.Height, m.Channels)
	across := catmullRom(size.X, m.Width)
	parallel.Each(m.Height, func(y int) {
		from, to := m.Row(y), narrow.Row(y)
		for x, t := range across {
			for c := range m.Channels {
				run := from[t.first*m.Channels+c:]
				sum := 0.0
				for j, weight := range t.weights {
					sum += float64(float64(run[j*m.Channels]) * weight)
				}
				to[x*m.Channels+c] = m.round(float64(White * (sum * (t.gain / White))))
			}
		}
	})
	out := m.Levels.New(size.X, size.Y, m.Channels)
	down := catmullRom(size.Y, m.Height)
	parallel.Each(size.Y, func(y int) {
		t, to := down[y], out.Row(y)
		sums := make([]float64, len(to))
		for j, weight := range t.weights {
			for i, v := range narrow.Row(t.first + j) {
				sums[i] += float64(float64(v) * (1.0 / White) * weight)
			}
		}
		for i, sum := range sums {
			to[i] = m.round(float64(White * (sum * t.gain)))
		}
	})
	return out
}

// Thumbnail returns m scaled down until neither side exceeds limit. A picture
// that is too dim to be seen, such as 12 bits in a 16-bit file, is stretched.
func (m *Image) Thumbnail(limit int) *Image {
	const dim = 0.125 // This is a share of the way from black to white.
	longer := max(m.Width, m.Height, limit)
	small := m.Scale(image.Pt(max(1, m.Width*limit/longer), max(1, m.Height*limit/longer)))
	if low, high := small.Extremes(); float64(high) > m.Black && m.Share(high) < dim {
		return small.WithLevels(Levels{Black: min(m.Black, float64(low)), White: float64(high)})
	}
	return small
}
