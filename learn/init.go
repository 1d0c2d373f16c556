package learn

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/warning"
)

// checkInit reports why s.Init cannot start the learning of blocks of n samples.
func (s Settings) checkInit(n int) error {
	if s.Init == nil {
		return nil
	}
	if kernel.IsEmpty(s.Init.Atoms) {
		return errors.New("learn: the dictionary to start from has no atoms")
	}
	if rows, _ := s.Init.Atoms.Dims(); rows != n {
		return fmt.Errorf("learn: the atoms to start from have %s, and the blocks have %d",
			warning.Count(rows, "sample"), n)
	}
	if sum := mat.Sum(s.Init.Atoms); math.IsNaN(sum) || math.IsInf(sum, 0) {
		return errors.New("learn: the atoms to start from are not finite")
	}
	return nil
}

// jointStart returns the orthogonal matrix from which [fit.joint] starts: the one
// nearest to the atoms of f.Init in the solvers' coordinates, or without those
// the identity. toSolver takes a block to these coordinates.
func (f *fit) jointStart(toSolver *mat.Dense) (kernel.Matrix[float32], error) {
	const dependent = 1e-8 // A singular value below this share of the largest counts as zero.
	n, r := toSolver.Dims()
	if f.Init == nil {
		return kernel.Identity[float32](r), nil
	}
	_, given := f.Init.Atoms.Dims()
	wanted := r
	if f.Center {
		wanted++
	}
	if given != wanted {
		return kernel.Matrix[float32]{}, fmt.Errorf(
			"learn: method joint learns %s here, and the dictionary to start from has %d",
			warning.Count(wanted, "atom"), given)
	}
	errDependent := errors.New("learn: the atoms to start from are not independent on these blocks")
	atoms := kernel.New[float32](r, n)
	if count := setGivenAtoms(atoms, f.Init.Atoms, f.Center); count < r {
		return kernel.Matrix[float32]{}, errDependent
	}
	white := kernel.Product(atoms.Dense(), toSolver)
	for row := range slices.Chunk(white.RawMatrix().Data, r) {
		if length := floats.Norm(row, 2); length > 0 {
			floats.Scale(1/length, row)
		}
	}
	var svd mat.SVD
	converged := svd.Factorize(white.T(), mat.SVDThin)
	if !converged || svd.Rank(dependent) < r {
		return kernel.Matrix[float32]{}, errDependent
	}
	var u, v mat.Dense
	svd.UTo(&u)
	svd.VTo(&v)
	return kernel.Single(kernel.Product(&u, v.T())), nil
}

// setGivenAtoms sets the first rows of atoms to the directions of the columns of
// given, and returns their number. Those without a direction are left out. If the
// flat atom is fixed, the others lose their means, and the one that was nearest to
// flat makes room for it where needed.
func setGivenAtoms(atoms kernel.Matrix[float32], given *mat.Dense, flat bool) (count int) {
	n, r := given.Dims()
	flattest := -1
	if r > atoms.Rows {
		flatness := make([]float64, r)
		for k := range r {
			column := mat.Col(nil, k, given)
			flatness[k] = math.Abs(floats.Sum(column)) / safeLength(column)
		}
		flattest = floats.MaxIdx(flatness)
	}
	column := make([]float64, n)
	for k := range r {
		if k == flattest {
			continue
		}
		length := setUnit(atoms.Row(count), mat.Col(column, k, given), flat)
		if length > 0 {
			count++
		}
	}
	return count
}
