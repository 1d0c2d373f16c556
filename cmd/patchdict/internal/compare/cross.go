package compare

import (
	"context"
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/cmd/patchdict/internal/result"
	"github.com/patchdict/patchdict/internal/kernel"
	"github.com/patchdict/patchdict/internal/parallel"
	"github.com/patchdict/patchdict/internal/sparse"
)

// cross codes each image with each dictionary.
func (c *Comparison) cross(ctx context.Context) error {
	inverses := make([]mat.Dense, len(c.Images))
	for j, e := range c.Images {
		if err := inverses[j].Solve(e.Basis, kernel.Identity[float64](e.Basis.RawMatrix().Rows)); err != nil {
			return fmt.Errorf("%s: %w", e.Source, err)
		}
	}
	for _, coded := range c.Images {
		y := mat.NewDense(coded.blocks.Raw.Rows, coded.blocks.Raw.Cols, nil)
		kernel.CopyRows(kernel.View(y), coded.blocks, 0)
		y = result.AsLearned(coded.dictionary, y)
		white := kernel.Product(coded.dictionary.Whitening, y)
		whole, basis := make([]float64, len(c.Images)), make([]float64, len(c.Images))
		err := parallel.For(ctx, len(c.Images), func(j int) {
			whole[j] = sparse.NormsOfProduct(c.Images[j].dictionary.Filters, y).Sparsity().Mean
			basis[j] = sparse.NormsOfProduct(&inverses[j], white).Sparsity().Mean
		})
		if err != nil {
			return err
		}
		c.Cross = append(c.Cross, whole)
		c.CrossBasis = append(c.CrossBasis, basis)
	}
	return nil
}
