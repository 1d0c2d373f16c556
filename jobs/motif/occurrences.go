package motif

import (
	"cmp"
	"context"
	"image"
	"math"
	"slices"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/num/conv"
	"github.com/patchdict/patchdict/internal/num/random"
	"github.com/patchdict/patchdict/internal/num/shapes"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/jobs"
)

// Pixels returns what motifs are found in: img with black at 0 and white at 1, and with its region.
func Pixels(img *raster.Image) *raster.Image { return conv.Shares(img.Extended()).Within(img.Region) }

// Form returns the motifs that the atoms of d show in pictures which they have coded at the given λ. The
// most common comes first. The list is not nil, even if it is empty. Form also returns the first picture's occurrences.
func Form(ctx context.Context, d *dict.Dictionary, lambda float64,
	coded ...shapes.Coded) ([]dict.Motif, []jobs.Occurrence, error) {
	shape, _ := d.Shape()
	learned, err := shapes.Learn(ctx, d.Len(), shape.Side, coded, lambda, random.New(d.Settings.Seed, random.Noise))
	if err != nil {
		return nil, nil, err
	}
	var all []dict.Motif
	for _, m := range learned {
		all = append(all, dict.Motif{Atoms: m.Atoms, Shape: m.Mean, Trust: m.Trust, LeastFit: m.LeastFit})
	}
	var first []jobs.Occurrence
	counts := make([]float64, len(all))
	for i, c := range coded {
		found, err := Find(ctx, all, shape.Side, c.Picture, lambda)
		if err != nil {
			return nil, nil, err
		}
		for _, o := range found {
			counts[o.Motif]++
		}
		if i == 0 {
			first = found
		}
	}
	// A motif may have lost all its matches to others, as a piece does to the whole.
	motifs, numbers := []dict.Motif{}, make([]int, len(all))
	for _, k := range StrongestFirst(counts) {
		if counts[k] > 0 {
			numbers[k], motifs = len(motifs), append(motifs, all[k])
		}
	}
	for i, o := range first {
		first[i].Motif = numbers[o.Motif]
	}
	slices.SortStableFunc(first, func(a, b jobs.Occurrence) int { return cmp.Compare(a.Motif, b.Motif) })
	return motifs, first, nil
}

// Find returns the occurrences of motifs of the given side in a picture from [Pixels], in the order of motif, row and
// column. Each has a weight above λ. They are in the picture's pixels, and not yet in the file's.
func Find(ctx context.Context, motifs []dict.Motif, side int, picture *raster.Image,
	lambda float64) (occurrences []jobs.Occurrence, err error) {
	var sought []shapes.Motif
	for _, m := range motifs {
		sought = append(sought, shapes.Motif{Shape: shapes.Shape{Mean: m.Shape, Trust: m.Trust}, LeastFit: m.LeastFit})
	}
	found, err := shapes.Find(ctx, sought, side, picture, lambda)
	for _, o := range found {
		occurrences = append(occurrences,
			jobs.Occurrence{Motif: o.Motif, Place: jobs.Place{X: o.X, Y: o.Y}, Weight: o.Weight})
	}
	return occurrences, err
}

// Counts returns what a summary says of the motifs.
func Counts(motifs []dict.Motif, occurrences []jobs.Occurrence) []jobs.MotifCount {
	counts := make([]jobs.MotifCount, len(motifs))
	for k, m := range motifs {
		for _, atom := range m.Atoms {
			counts[k].Atoms = append(counts[k].Atoms, atom+1)
		}
	}
	for _, o := range occurrences {
		counts[o.Motif].Count++
	}
	return counts
}

// InFile returns where a place in a scaled picture lies in its file, to a hundredth of a pixel.
func InFile(place jobs.Place, scaled, file image.Point) jobs.Place {
	along := func(at float32, from, to int) float32 {
		return float32(math.Round(100*((float64(at)+0.5)*float64(to)/float64(from)-0.5)) / 100)
	}
	return jobs.Place{X: along(place.X, scaled.X, file.X), Y: along(place.Y, scaled.Y, file.Y)}
}

// SizeLimit returns the shorter side to which a picture is scaled down so as to meet the atoms of d, or 0 for none.
func SizeLimit(d *dict.Dictionary, size image.Point) int {
	if c := d.Convolution; c.Scale > 0 {
		return max(int(math.Round(c.Scale*float64(min(size.X, size.Y)))), 1)
	}
	// An earlier release stored only the limit that it was given.
	return cmp.Or(d.Convolution.Size, d.Settings.Size)
}
