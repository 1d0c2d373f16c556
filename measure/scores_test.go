package measure

import (
	"image"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/num/random"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/testimage"
	"github.com/patchdict/patchdict/patches"
)

// plainAtomsNeeded sorts all coefficients of the block at every pixel.
func plainAtomsNeeded(img image.Image, shape patches.Shape) float64 {
	y, _ := patches.Cut(img, patches.Grid{Shape: shape, Stride: 1})
	centerColumns(kernel.View(y), shape.Channels())
	var gram, axes, x mat.Dense
	var svd mat.SVD
	gram.Mul(y, y.T())
	svd.Factorize(&gram, mat.SVDFull)
	svd.UTo(&axes)
	x.Mul(axes.T(), y)
	x.MulElem(&x, &x)
	squares := x.RawMatrix().Data
	slices.Sort(squares)
	slices.Reverse(squares)
	held := floats.CumSum(squares, squares)
	count, _ := slices.BinarySearch(held, 0.95*held[len(held)-1])
	return float64(count+1) / float64(y.RawMatrix().Cols)
}

func TestAtomsNeededEqualThoseOfAllBlocks(t *testing.T) {
	photo := testimage.Photo(120, 120, 1)
	for name, c := range map[string]struct {
		img   *raster.Image
		shape patches.Shape
	}{
		"photo":  {photo, patches.Shape{Side: 8}},
		"colour": {testimage.Photo(100, 100, 3), patches.Shape{Side: 5, Color: true}},
		"grating, which has no robust score": {testimage.Draw(100, 100, func(x, y int) uint16 {
			return testimage.Shade(0.5 + 0.3*math.Sin(0.7*float64(x)+0.2*float64(y)))
		}), patches.Shape{Side: 8}},
		"flat middle": {testimage.Draw(120, 120, func(x, y int) uint16 {
			if image.Pt(x, y).In(image.Rect(20, 20, 100, 100)) {
				return 1 << 15
			}
			return photo.RGBA64At(x, y).R
		}), patches.Shape{Side: 6}},
	} {
		// The survey counts a sample of 10,000 blocks, which scatters by about 1%.
		got, _ := surveyOf(c.shape, c.img).AtomsNeeded()
		if want := plainAtomsNeeded(c.img, c.shape); math.Abs(*got/want-1) > 0.03 {
			t.Errorf("%s: got %.3f, want %.3f", name, *got, want)
		}
	}
	if got, _ := surveyOf(patches.Shape{}, testimage.Photo(40, 40, 1)).AtomsNeeded(); got != nil {
		t.Errorf("a tiny picture needs %v atoms", *got)
	}
}

func TestNoiseNeedsTheAtomsOfItsYardstick(t *testing.T) {
	for _, shape := range []patches.Shape{{Side: 6}, {Side: 4, Color: true}} {
		got := plainAtomsNeeded(gaussianNoise(100, shape.Channels()), shape)
		if want := AtomsNeededByNoise(shape); math.Abs(got/want-1) > 0.01 { // The noise is a finite sample.
			t.Errorf("%+v: got %.2f, want %.2f", shape, got, want)
		}
	}
}

// whitened returns the rows of z under the symmetric whitening.
func whitened(z *mat.Dense) *mat.Dense {
	var svd mat.SVD
	var u, v, out mat.Dense
	svd.Factorize(z, mat.SVDThin)
	svd.UTo(&u)
	svd.VTo(&v)
	out.Mul(&u, v.T())
	return &out
}

func plainScore(z *mat.Dense) float64 {
	var products, energy float64
	for row := range slices.Chunk(z.RawMatrix().Data, z.RawMatrix().Cols) {
		products += floats.Norm(row, 1) * floats.Norm(row, 2)
		energy += floats.Dot(row, row)
	}
	return products / energy
}

func TestTheJackknifeWhitensAgain(t *testing.T) {
	const tileCount, each, rank = 9, 500, 6
	rng := random.New(1, random.Noise)
	z, tiles := mat.NewDense(tileCount*each, rank, nil), make([]uint8, tileCount*each)
	for i := range tiles {
		tiles[i] = uint8(i / each)
		for k := range rank {
			// The first direction is by far the sparsest, and its strength differs from tile to tile.
			z.Set(i, k, rng.NormFloat64())
		}
		z.Set(i, 0, math.Pow(rng.NormFloat64(), 3)*(1+0.1*float64(tiles[i])))
	}
	z = whitened(z)
	scores := make([]float64, tileCount)
	for tile := range scores {
		rest := slices.Delete(slices.Clone(z.RawMatrix().Data), tile*each*rank, (tile+1)*each*rank)
		scores[tile] = plainScore(whitened(mat.NewDense(len(rest)/rank, rank, rest)))
	}
	want := math.Sqrt((tileCount - 1) * stat.PopVariance(scores, nil))

	places, identity := make([]int, len(tiles)), kernel.Identity[float32](rank)
	for i := range places {
		places[i] = i
	}
	got := rotate(weighByEnergy(kernel.Single(z), identity, places), identity).errorOf(plainScore(z), tiles)
	if math.Abs(got/want-1) > 0.15 { // The second order is left out, and a tile holds up to a fifth of a direction.
		t.Errorf("got %.5f, want %.5f", got, want)
	}
}

func TestStandardErrorTellsAnUnevenPictureFromAnEvenOne(t *testing.T) {
	photo, noise, shape := testimage.Photo(150, 150, 1), gaussianNoise(150, 1), patches.Shape{Side: 6}
	even := robustOf(t, shape, noise).StandardError
	for _, edge := range []image.Point{{50, 150}, {150, 50}} {
		uneven := robustOf(t, shape, testimage.Draw(150, 150, func(x, y int) uint16 {
			if x < edge.X && y < edge.Y {
				return noise.RGBA64At(x, y).R/2 + 1<<14
			}
			return photo.RGBA64At(x, y).R
		})).StandardError
		if even <= 0 || uneven < 4*even {
			t.Errorf("noise has an error of %.4f, and noise beside a photo %.4f", even, uneven)
		}
	}
}

// The jackknife alone claims two thirds of the spread of these, and unties a fifth of their pairs.
func TestSamplesOfOneTextureSpreadByTheirStandardError(t *testing.T) {
	const samples, side, reach = 30, 200, 6
	var scores, errors, atoms, atomErrors []float64
	for seed := range uint64(samples) {
		rng, img := random.New(seed, random.Noise), raster.Levels{White: 1}.New(side, side, 1)
		for range side * side / 50 {
			x, y := rng.IntN(side), rng.IntN(side)
			for i := range (2*reach + 1) * (2*reach + 1) {
				right, down := i%(2*reach+1)-reach, i/(2*reach+1)-reach
				img.Row((y + down + side) % side)[(x+right+side)%side] += float32(math.Exp(-float64(right*right+down*down) / 5))
			}
		}
		for i := range img.Pix {
			img.Pix[i] += float32(0.035 * rng.NormFloat64())
		}
		survey := surveyOf(patches.Shape{}, img)
		robust, _ := survey.Robust(t.Context())
		needed, neededError := survey.AtomsNeeded()
		scores, errors = append(scores, robust.Sparsity), append(errors, robust.StandardError)
		atoms, atomErrors = append(atoms, *needed), append(atomErrors, *neededError)
	}
	// Thirty samples give their spread to within 13%.
	if ratio := stat.Mean(errors, nil) / stat.StdDev(scores, nil); ratio < 0.85 || ratio > 1.5 {
		t.Errorf("the error is %.2f times the spread", ratio)
	}
	if ratio := stat.Mean(atomErrors, nil) / stat.StdDev(atoms, nil); ratio < 0.85 || ratio > 1.5 {
		t.Errorf("that of the atoms needed is %.2f times their spread", ratio)
	}
}

func TestTheRegionalErrorIsThatOfTheMeansOfNineRuns(t *testing.T) {
	means := []float64{4, 5, 7, 4.5, 6, 3, 5, 5.5, 6}
	var ratios []float64
	for _, mean := range means {
		ratios = append(ratios, mean-1, 0, mean+1)
	}
	if got, want := regionalError(ratios), 1.25*stat.StdDev(means, nil)/3; math.Abs(got-want) > 1e-12 {
		t.Errorf("got %v, want %v", got, want)
	}
}
