package encode

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/format/matrix"
	"github.com/patchdict/patchdict/internal/format/npyfile/entries"
	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/patches"
)

// CheckOutput reports why no codes could be written to path.
func CheckOutput(path string) error {
	if !isSparse(path) && matrix.CheckOutput(path) != nil {
		return fmt.Errorf("%s: the name of the codes to write must end in .npy, .npz, .mat, .csv or .tsv", path)
	}
	return nil
}

func isSparse(path string) bool { return strings.EqualFold(filepath.Ext(path), ".npz") }

// writing codes blocks a batch at a time, on their way to a file.
type writing struct {
	Encoding
	coder *dict.Coder
	// y has one block a column.
	y mat.Matrix
	// precision is Single for a .npy or .npz of float32.
	precision dict.Precision
	// terms counts the coefficients that were not zero.
	terms int
	// lost is the energy of what the filters of too few atoms leave, and detail that of the blocks less their means.
	lost, detail float64
}

// write writes the codes of all blocks, in the kind of file that path ends in.
func (c *writing) write(ctx context.Context, w io.Writer, path string) error {
	const sparseBatch = 1 << 14
	_, count := c.y.Dims()
	kind, o := entries.Float64, cmp.Or(c.Matrix, matrix.Columns)
	if c.precision == dict.Single {
		kind = entries.Float32
	}
	if !isSparse(path) {
		return matrix.WriteBatches(w, path, "X", c.Dictionary.Len(), count, o, kind, c.dense)
	}
	var parts []dict.Codes
	for first := 0; first < count && ctx.Err() == nil; first += sparseBatch {
		parts = append(parts, c.sparse(first, min(sparseBatch, count-first))...)
	}
	return cmp.Or(ctx.Err(), writeSparse(w, parts, c.Dictionary.Len(), o, kind))
}

// usesFilters reports whether the coder gives every atom a coefficient.
func (c *writing) usesFilters() bool { return c.coder.Coding == dict.Coding{} }

// batch returns a view of count blocks from first on, and reports that those before it are done.
func (c *writing) batch(first, count int) mat.Matrix {
	_, all := c.y.Dims()
	c.Progress.Report(float64(first) / float64(all))
	if single, ok := c.y.(kernel.Matrix[float32]); ok {
		return single.ColRange(first, count)
	}
	return kernel.View(c.y).ColRange(first, count)
}

// sparse returns the codes of count blocks from first on.
func (c *writing) sparse(first, count int) []dict.Codes {
	if c.usesFilters() {
		return []dict.Codes{dict.CodesOf(c.filtered(first, count))}
	}
	parts := c.coder.Sparse(c.batch(first, count), c.precision)
	for _, part := range parts {
		c.terms += len(part.Values)
	}
	return parts
}

// dense returns the same with their zeros, one a column.
func (c *writing) dense(first, count int) mat.Matrix {
	if c.usesFilters() {
		return c.filtered(first, count)
	}
	return dict.Rows(c.sparse(first, count), c.Dictionary.Len()).T()
}

// filtered returns the codes that the filters give, and adds up what they lose. The lasso and the pursuit
// lose what they are asked to, which needs no such account.
func (c *writing) filtered(first, count int) *mat.Dense {
	d, y := c.Dictionary, c.batch(first, count)
	x := c.coder.Encode(y)
	c.terms += floats.Count(func(v float64) bool { return v != 0 }, x.RawMatrix().Data)
	if d.Len() < d.Samples() {
		residual := d.Decode(x)
		residual.Sub(residual, y)
		c.lost += math.Pow(residual.Norm(2), 2)
		c.detail += math.Pow(patches.Center(y).Norm(2), 2)
	}
	return x
}

// lostShare returns lost as a share of detail, and 0 where it is rounding error.
func (c *writing) lostShare() float64 {
	const rounding = 1e-12
	if c.lost <= rounding*c.detail || c.detail == 0 {
		return 0
	}
	return c.lost / c.detail
}
