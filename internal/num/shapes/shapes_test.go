package shapes

import (
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/patchdict/patchdict/internal/num/conv"
	"github.com/patchdict/patchdict/internal/raster"
)

const side = 13

// glyphs are drawn with their first pixel at (1, 4) of an atom, or at (8, 4) as the second of a pair.
var glyphs = map[byte][]string{
	'x': {"#   #", " # # ", "  #  ", " # # ", "#   #"},
	'o': {" ### ", "#   #", "#   #", "#   #", " ### "},
	'c': {" ### ", "#    ", "#    ", "#    ", " ### "},
}

// sheet draws the words in turn, 60 times each, on a noisy ramp. Word k is coded by atom k, which also has a weak
// place on every other word. sheet returns the centres of each letter too.
func sheet(channels int, words ...string) (coded Coded, centres map[byte][]image.Point) {
	const pitch, columns = 24, 15
	rng, count := rand.New(rand.NewPCG(1, 1)), 60*len(words)
	picture := raster.Levels{White: 1}.New(columns*pitch, (count/columns+1)*pitch, channels)
	for i := range picture.Pix {
		picture.Pix[i] = float32(0.3*float64(i)/float64(len(picture.Pix)) + 0.02*rng.NormFloat64())
	}
	coded.Picture, centres = picture, map[byte][]image.Point{}
	for i := range count {
		corner := image.Pt(i%columns*pitch+rng.IntN(6), i/columns*pitch+rng.IntN(6))
		for at, letter := range []byte(words[i%len(words)]) {
			first := corner.Add(image.Pt(1+7*at, 4))
			centres[letter] = append(centres[letter], first.Add(image.Pt(2, 2)))
			for pixel := range 25 {
				if glyphs[letter][pixel/5][pixel%5] == '#' {
					picture.Row(first.Y + pixel/5)[(first.X+pixel%5+1)*channels-1] += 0.5
				}
			}
		}
		for atom := range words {
			term := conv.Term{Atom: int32(atom), X: int32(corner.X + side - 1), Y: int32(corner.Y + side - 1),
				Weight: 0.1}
			if atom == i%len(words) {
				term.Weight = 1
			}
			if len(words[atom]) == 1 { // Learning puts a single letter in the middle of its atom.
				term.X -= 3
			}
			coded.Terms = append(coded.Terms, term)
		}
	}
	return coded, centres
}

func TestTwinsAndPairsJoinAndEachLetterIsCountedOnce(t *testing.T) {
	for _, channels := range []int{1, 3} {
		coded, centres := sheet(channels, "x", "o", "xo", "x", "c")
		motifs, err := Learn(t.Context(), 6, side, []Coded{coded}, 0.1, rand.New(rand.NewPCG(1, 1)))
		if err != nil || len(motifs) != 3 {
			t.Fatalf("%d channels give %d motifs, %v", channels, len(motifs), err)
		}
		found, _ := Find(t.Context(), motifs, side, coded.Picture, 0.1)
		for letter, atoms := range map[byte][]int{'x': {0, 2, 3}, 'o': {1, 2}, 'c': {4}} {
			k := slices.IndexFunc(motifs, func(m Motif) bool { return slices.Equal(m.Atoms, atoms) })
			own := slices.DeleteFunc(slices.Clone(found), func(o Occurrence) bool { return o.Motif != k })
			for _, c := range centres[letter] {
				// The ink of a "c" lies left of its middle.
				near := func(o Occurrence) bool {
					return math.Hypot(float64(o.X)-float64(c.X), float64(o.Y)-float64(c.Y)) < 1
				}
				if len(own) != len(centres[letter]) || !slices.ContainsFunc(own, near) {
					t.Fatalf("%d channels: %c is motif %d, with %d places and none at %v",
						channels, letter, k, len(own), c)
				}
			}
		}
	}
}

func TestMatchesHaveTheFitAndTheWeightOfPlainSums(t *testing.T) {
	coded, _ := sheet(3, "x", "o")
	motifs, _ := Learn(t.Context(), 2, side, []Coded{coded}, 0.1, rand.New(rand.NewPCG(1, 1)))
	c := newCanvas(coded.Picture, side)
	for k, found := range matches(t.Context(), motifs, c, 0) {
		if len(found) != 60 {
			t.Errorf("motif %d has %d matches", k, len(found))
		}
		for _, m := range found {
			var product, energy float64
			for i, v := range c.patch(m.place) {
				product += float64(motifs[k].Trust[i] * motifs[k].Mean[i] * v)
				energy += float64(motifs[k].Trust[i] * motifs[k].Mean[i] * motifs[k].Mean[i])
			}
			// The glyphs lie on whole pixels, so the peak between them is hardly higher.
			fit := motifs[k].fitAt(use{canvas: c, place: m.place})
			if math.Abs(float64(m.fit)-fit) > 0.005 || math.Abs(float64(m.weight)-product/energy) > 1e-4 {
				t.Fatalf("%+v has the fit %v and the weight %v", m, fit, product/energy)
			}
		}
	}
}

// discs returns a picture with a row of 20 discs, and the place of each.
func discs(radius, noise float64) (picture *raster.Image, places []image.Point) {
	const pitch, count = 40, 20
	rng := rand.New(rand.NewPCG(1, 1))
	picture = raster.Levels{White: 1}.New(count*pitch, pitch, 1)
	for i := range picture.Pix {
		picture.Pix[i] = float32(noise * rng.NormFloat64())
		if math.Hypot(float64(i%pitch-pitch/2), float64(i/picture.Width-pitch/2)) < radius {
			picture.Pix[i]++
		}
	}
	for i := range count {
		places = append(places, image.Pt(i*pitch+pitch/2+side/2, pitch/2+side/2))
	}
	return picture, places
}

func TestAPieceOfAThingIsNotCountedBesideIt(t *testing.T) {
	picture, places := discs(5.5, 0.01)
	c := newCanvas(picture, side)
	var motifs []Motif
	for _, right := range []int{0, 7} {
		shape, _ := shapeUnder([]use{{c, places[0].Add(image.Pt(right, 0)), 1}})
		motifs = append(motifs, Motif{Shape: shape, LeastFit: 0.9})
	}
	found, _ := Find(t.Context(), motifs, side, picture, 0.1)
	if len(found) != len(places) || found[len(found)-1].Motif != 0 {
		t.Errorf("%d discs give %v", len(places), found)
	}
}

func TestAnAtomThatCopiesOneNoisyThingJoinsItsKind(t *testing.T) {
	picture, places := discs(2.5, 0.15)
	coded := Coded{Picture: picture}
	for i, place := range places {
		term := conv.Term{Atom: int32(min(i, 1)), X: int32(place.X), Y: int32(place.Y), Weight: 1}
		coded.Terms = append(coded.Terms, term)
	}
	motifs, err := Learn(t.Context(), 2, side, []Coded{coded}, 0.1, rand.New(rand.NewPCG(1, 1)))
	if err != nil || len(motifs) != 1 || len(motifs[0].Atoms) != 2 {
		t.Errorf("there are %d motifs, %v", len(motifs), err)
	}
}
