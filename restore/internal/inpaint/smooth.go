package inpaint

import (
	"context"
	"image"
	"math"
	"slices"

	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/sys/ram"
)

const (
	// faintDetail is the share of the contrast below which detail counts as none. The
	// last threshold of the learned bases drops such detail, and the shape of a smooth surface with it.
	faintDetail = lastThreshold
	// mostRough is the largest share of a smooth image's pixels that have more, as at a cliff.
	mostRough = 0.05
	// edgeDetail is how many times the faint detail makes an edge. The noise of a smooth image stays below it.
	edgeDetail = 2
	// clearWin is the share of the first fill's RMS error that bending must stay below in the trials.
	clearWin = 0.5
)

// SmoothHoles replaces the holes of filled, which [Fill] made of source by method, with the
// surface that bends least. It does so only in a smooth image, such as a height map, whose
// known pixels that surface predicts clearly better than method does, and only for holes that no edge enters.
func SmoothHoles(ctx context.Context, source Holed, filled *raster.Image, method Method) error {
	if !slices.Contains(source.Missing, true) {
		return nil
	}
	s := surface{Holed: Holed{Image: filled, Missing: source.Missing}}
	s.faint = faintDetail * measureUnits(source).contrast
	if filled.Whole {
		s.faint = max(s.faint, 0.75*source.step()) // Rounding alone leaves 0.29 of a step.
	}
	if !s.isSmooth() {
		return nil
	}
	if wins, err := s.bendingWins(ctx, method); !wins {
		return err
	}
	return s.bend(ctx)
}

// bendingWins reports whether bending beats method under each of several shifted copies of the holes,
// and clearly so under all together. In a soft photo either may win at one place by chance.
func (s surface) bendingWins(ctx context.Context, method Method) (bool, error) {
	var allBent, allUnbent float64
	for _, twelfths := range []image.Point{{4, 3}, {7, 8}, {10, 5}} {
		trial := s
		trial.Missing = s.withShiftedHoles(image.Pt(s.Width*twelfths.X/12, s.Height*twelfths.Y/12))
		if !slices.Contains(trial.Missing, false) {
			return false, nil
		}
		var err error
		if trial.Image, err = Fill(ctx, trial.Holed, method, nil); err != nil {
			return false, err
		}
		unbent := s.squaredError(trial.Image)
		if err := trial.bend(ctx); err != nil {
			return false, err
		}
		bent := s.squaredError(trial.Image)
		if bent >= unbent {
			return false, nil
		}
		allBent += bent
		allUnbent += unbent
	}
	return math.Sqrt(allBent/allUnbent) < clearWin, nil
}

// squaredError sums how far guess is from the known pixels.
func (s surface) squaredError(guess *raster.Image) (sum float64) {
	for i, sample := range guess.Pix {
		if miss := float64(sample) - float64(s.Pix[i]); !s.Missing[i/s.Channels] {
			sum += miss * miss
		}
	}
	return sum
}

// withShiftedHoles marks the holes and a shifted copy of them, which wraps around. Bending is at its
// worst at the image's border, so the copy keeps clear of that if the holes do.
func (s surface) withShiftedHoles(shift image.Point) []bool {
	const margin = 3 // The detail on a hole's rim looks this far out.
	whole := image.Rectangle{Max: s.Size()}
	allowed := whole.Inset(margin)
	for place, missing := range s.Missing {
		if missing && !image.Pt(place%s.Width, place/s.Width).In(allowed) {
			allowed = whole
		}
	}
	marked := slices.Clone(s.Missing)
	for place, missing := range s.Missing {
		if to := image.Pt(place%s.Width, place/s.Width).Add(shift).Mod(whole); missing && to.In(allowed) {
			marked[to.Y*s.Width+to.X] = true
		}
	}
	return marked
}

// bend gives each hole that has a smooth rim the surface that bends least.
func (s surface) bend(ctx context.Context) error {
	filled := s.Image
	free, count := s.smoothHoles()
	if count == 0 {
		return nil
	}
	const bytesPerPixel, bytesPerFreePixel = 56, 90
	bytes := bytesPerPixel*float64(len(free)) + bytesPerFreePixel*float64(count)
	if err := ram.Check("filling its holes smoothly", bytes); err != nil {
		return err
	}
	p := newPlate(filled.Size(), free)
	finest := p.levels[0]
	for c := range filled.Channels {
		for place := range finest.values {
			finest.values[place] = float64(filled.Pix[place*filled.Channels+c])
		}
		for i, value := range p.relax(ctx) {
			sample := float32(clamp(value, math.MaxFloat32))
			if filled.Whole {
				sample = filled.Sample(filled.Share(sample))
			}
			filled.Pix[finest.free[i]*filled.Channels+c] = sample
		}
	}
	return ctx.Err()
}

// step returns the distance between the values that the whole samples of h can have.
func (h Holed) step() float64 {
	const eightBitStep = raster.White / 255
	for i, sample := range h.Pix {
		if !h.Missing[i/h.Channels] && int(sample)%eightBitStep != 0 {
			return 1
		}
	}
	return eightBitStep
}

// surface is an image whose holes have been filled once.
type surface struct {
	Holed
	// faint is the most detail that counts as none, in samples.
	faint float64
}

func (s surface) beside(place int) [4]int {
	return grid{width: s.Width, height: s.Height}.beside(place)
}

// detail returns the Laplacian of the Laplacian at a place, in the channel where it is
// largest. It is scaled so that white noise gives its own σ.
func (s surface) detail(place int) (largest float64) {
	const noiseGain = 26
	for c := range s.Channels {
		laplacian := func(place int) (sum float64) {
			for _, next := range s.beside(place) {
				sum += float64(s.Pix[next*s.Channels+c]) - float64(s.Pix[place*s.Channels+c])
			}
			return sum
		}
		sum := -4 * laplacian(place)
		for _, next := range s.beside(place) {
			sum += laplacian(next)
		}
		largest = max(largest, math.Abs(sum)/noiseGain)
	}
	return largest
}

// isSmooth reports whether nearly all of a sample of the known pixels have only faint detail.
func (s surface) isSmooth() bool {
	var known, rough float64
	for place := 0; place < len(s.Missing); place += len(s.Missing)/mostMeasured | 1 {
		if s.Missing[place] {
			continue
		}
		known++
		if s.detail(place) > s.faint {
			rough++
		}
	}
	return rough < mostRough*known
}

// smoothHoles marks and counts the pixels of each hole that no edge enters.
func (s surface) smoothHoles() (smooth []bool, count int) {
	smooth = make([]bool, len(s.Missing))
	waiting := slices.Clone(s.Missing)
	var hole []int
	for start := range waiting {
		if !waiting[start] {
			continue
		}
		hole, waiting[start] = append(hole[:0], start), false
		sharpest := 0.0
		for i := 0; i < len(hole); i++ {
			for _, next := range s.beside(hole[i]) {
				if waiting[next] {
					hole, waiting[next] = append(hole, next), false
				} else if !s.Missing[next] {
					sharpest = max(sharpest, s.detail(next))
				}
			}
		}
		if sharpest <= edgeDetail*s.faint {
			count += len(hole)
			for _, place := range hole {
				smooth[place] = true
			}
		}
	}
	return smooth, count
}
