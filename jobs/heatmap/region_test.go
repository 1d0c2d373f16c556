package heatmap_test

import (
	"image"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/patchdict/patchdict"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/testimage"
	"github.com/patchdict/patchdict/photo"
)

// grain returns mid grey with noise.
func grain(width, height int, seed uint64) *raster.Image {
	img := testimage.Noise(width, height, 1, 16000, seed)
	for i := range img.Pix {
		img.Pix[i] += 24000
	}
	return img
}

func fromMiddle(x, y int) float64 { return math.Hypot(float64(x-60), float64(y-60)) }

func discOf(radius float64) photo.Source {
	return photo.Image("disc", &raster.NewRegion(image.Pt(120, 120), func(x, y int) bool {
		return fromMiddle(x, y) < radius
	}).Gray)
}

func TestNothingOutsideTheRegionCounts(t *testing.T) {
	mapWith := func(outside float32, size int, against bool) *patchdict.HeatMap {
		part, good := grain(120, 120, 1), grain(120, 120, 2)
		for i := range part.Pix {
			if fromMiddle(i%120, i/120) >= 50 {
				part.Pix[i], good.Pix[i] = outside, outside
			}
		}
		var samples []photo.Source
		if against {
			samples = []photo.Source{photo.Image("good", good), photo.Image("of another size", grain(90, 70, 3))}
		}
		heat, err := patchdict.Map(t.Context(), patchdict.Options{Patch: 4, Size: size, Region: discOf(50)},
			photo.Image("part", part), samples...)
		if err != nil {
			t.Fatal(err)
		}
		return heat
	}
	for i := range 4 {
		size, against := i/2*80, i%2 == 1
		heat, neutral, counted := mapWith(0, size, against), float32(0), 0
		if !against {
			neutral = float32(heat.Baseline)
		}
		if !slices.Equal(heat.Values, mapWith(60000, size, against).Values) ||
			fromMiddle(heat.Peak.X, heat.Peak.Y) >= 50 {
			t.Errorf("case %d: the outside shows, or holds the peak %v", i, heat.Peak)
		}
		for at, v := range heat.Values {
			inside, radius := heat.Region.Pix[at] != 0, fromMiddle(at%120, at/120)
			if inside {
				counted++
			}
			if inside && (radius >= 50 || !(v > 0)) || !inside && (radius < 47 || v != neutral) {
				t.Fatalf("case %d: at radius %.1f, counted is %v and the value %v", i, radius, inside, v)
			}
		}
		if heat.RegionShare != float64(counted)/(120*120) {
			t.Errorf("case %d: the share is %v for %d pixels", i, heat.RegionShare, counted)
		}
	}
}

func TestTheEdgeOfARegionScoresLikeTheRest(t *testing.T) {
	var edge, inner []float64
	for seed := range uint64(3) {
		heat, err := patchdict.Map(t.Context(), patchdict.Options{Patch: 4, Region: discOf(50)},
			photo.Image("part", grain(120, 120, seed)), photo.Image("good", grain(200, 150, 9)))
		if err != nil {
			t.Fatal(err)
		}
		for at, v := range heat.Values {
			if radius := fromMiddle(at%120, at/120); radius < 40 {
				inner = append(inner, float64(v))
			} else if radius > 46 && v > 0 {
				edge = append(edge, float64(v))
			}
		}
	}
	// The tolerance allows for chance, and for a single power that is fitted to straight edges.
	if ratio := stat.Mean(edge, nil) / stat.Mean(inner, nil); math.Abs(ratio-1) > 0.08 {
		t.Errorf("the edge has %v times the value of the rest", ratio)
	}
}

func TestASurroundIsLeftOutOfThePictureAndTheSamples(t *testing.T) {
	framed := func(seed uint64) *raster.Image {
		img := grain(140, 140, seed)
		clear(img.Pix[:20*140])
		return img
	}
	heat := mapOf(t, 0, framed(1), photo.Image("good", framed(2)))
	if heat.Peak.Y < 20 || heat.RegionShare > 120.0/140 || heat.RegionShare < 0.8 || heat.Baseline > 2.5 {
		t.Errorf("the peak is at %v, the share %v, and the baseline %v", heat.Peak, heat.RegionShare, heat.Baseline)
	}
}

func TestAThinFlawStandsAboveTheHeldOutPeak(t *testing.T) {
	for _, good := range []*raster.Image{grain(200, 100, 2), grain(100, 200, 3)} {
		part := grain(120, 120, 1)
		sound := mapOf(t, 0, part, photo.Image("good", good))
		// The peaks of equal areas of noise differ by about a tenth.
		if ratio := float64(slices.Max(sound.Values)) / sound.Baseline; math.Abs(ratio-1) > 0.25 {
			t.Errorf("a sound part peaks at %v times the baseline", ratio)
		}
		for y := 30; y < 90; y++ {
			part.Row(y)[70] *= 0.5
		}
		heat := mapOf(t, 0, part, photo.Image("good", good))
		if !heat.Peak.In(image.Rect(68, 30, 73, 90)) || float64(slices.Max(heat.Values)) < 1.3*heat.Baseline {
			t.Errorf("the peak is %v at %v, and the baseline %v", slices.Max(heat.Values), heat.Peak, heat.Baseline)
		}
	}
}

func TestABadRegionIsNamed(t *testing.T) {
	for words, region := range map[string]photo.Source{
		"the region is 50x50": photo.Image("small", grain(50, 50, 1)),
		"is empty":            discOf(0),
		"whole blocks":        discOf(6),
	} {
		_, err := patchdict.Map(t.Context(), patchdict.Options{Patch: 4, Region: region},
			photo.Image("part", grain(120, 120, 1)), photo.Image("good", grain(90, 90, 2)))
		if err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("got %v, want %q", err, words)
		}
	}
}
