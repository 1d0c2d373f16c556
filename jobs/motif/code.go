package motif

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/format/imagefile"
	"github.com/patchdict/patchdict/internal/num/conv"
	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/warning"
	"github.com/patchdict/patchdict/patches"
)

const (
	// DefaultAtoms is the number of atoms that are learned, and DefaultKeep that of the terms for
	// each patch of area, unless the user says.
	DefaultAtoms, DefaultKeep = 32, 2
)

// CheckKeep refuses so many terms for each patch of area that the code would not be sparse.
func CheckKeep(keep int, shape patches.Shape) error {
	if 2*keep > shape.Len() {
		return fmt.Errorf("--keep %d is more than half of the %d samples of an atom", keep, shape.Len())
	}
	return nil
}

// Signal returns what the atoms code of img, which is p or a part of it: its detail or its pixels.
// White is 1 above black. Black is 0, unless the file's own zero lies between the two.
// Outside the region of img it is 0.
func Signal(img *raster.Image, p *imagefile.Picture, highpass bool) *raster.Image {
	if highpass {
		return zeroOutside(conv.Detail(img.Extended()), img.Region)
	}
	if p.Units != nil {
		if zero := -p.Units.Origin / p.Units.Step; img.Black < zero && zero < img.White {
			img = img.WithLevels(raster.Levels{Black: zero, White: zero + img.White - img.Black})
		}
	}
	return zeroOutside(conv.Shares(img), img.Region)
}

// zeroOutside gives a signal its region, and clears the rest of it.
func zeroOutside(signal *raster.Image, region *raster.Region) *raster.Image {
	for i := 0; region != nil && i < len(region.Pix); i++ {
		if region.Pix[i] == 0 {
			clear(signal.Pix[i*signal.Channels:][:signal.Channels])
		}
	}
	return signal.Within(region)
}

// Atoms prepares unit atoms of the given shape, one a column.
func Atoms(columns mat.Matrix, shape patches.Shape) *conv.Atoms {
	n, count := columns.Dims()
	rows := kernel.New[float32](count, n)
	kernel.Copy(rows, kernel.View(columns).Transposed())
	return conv.NewAtoms(rows, shape.Side, shape.Channels())
}

// DCT returns the count atoms of the DCT that hold the most energy of the signals' blocks, or all if it has fewer.
func DCT(shape patches.Shape, count int, signals []*raster.Image) (*conv.Atoms, error) {
	const blocks = 1024
	dct, energy := dict.DCT(shape), make([]float64, shape.Len())
	for _, signal := range signals {
		y, err := patches.Sample(signal, patches.Grid{Shape: shape}, blocks/len(signals)+1, 0)
		if err != nil {
			return nil, err
		}
		x := dct.Encode(y)
		for k := range energy {
			energy[k] += floats.Dot(x.RawRowView(k), x.RawRowView(k))
		}
	}
	chosen := mat.NewDense(shape.Len(), min(count, shape.Len()), nil)
	for i, k := range StrongestFirst(energy)[:chosen.RawMatrix().Cols] {
		chosen.SetCol(i, dct.Filters.RawRowView(k))
	}
	return Atoms(chosen, shape), nil
}

// StrongestFirst returns the indices of the energies, from that of the largest down.
func StrongestFirst(energy []float64) []int {
	order := make([]int, len(energy))
	for k := range order {
		order[k] = k
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(energy[b], energy[a]) })
	return order
}

// Code returns the precise code of a signal, at the coding's Lambda or else with its Keep terms
// for each patch of area. It warns of a code that could not be finished.
func Code(ctx context.Context, atoms *conv.Atoms, signal *raster.Image, coding dict.Coding,
	warnings *warning.List) (code *conv.Code, lambda float64, err error) {
	if coding.Lambda == 0 {
		codes, lambda, err := conv.LambdaFor(ctx, atoms, []*raster.Image{signal}, float64(coding.Keep), 0)
		return codes[0], lambda, err
	}
	code = conv.NewCode(atoms, signal)
	solved, err := code.Solve(ctx, coding.Lambda, conv.Precise)
	if !solved {
		warnings.Add(warning.New(warning.DenseCode,
			"at λ = %.3g the code is far from sparse, and was stopped short of the lasso's minimum", coding.Lambda))
	}
	return code, coding.Lambda, err
}

// ErrGreyImage is the cause for which colour atoms refuse a picture.
var ErrGreyImage = errors.New("the image is grey and the dictionary is in colour")
