package compare

import (
	"context"
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/cmd/patchdict/internal/result"
	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/kernel"
	"github.com/patchdict/patchdict/internal/parallel"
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
		y := result.AsLearned(coded.dictionary, mat.DenseCopyOf(coded.blocks))
		white := kernel.Product(coded.dictionary.Whitening, y)
		whole, basis := make([]float64, len(c.Images)), make([]float64, len(c.Images))
		err := parallel.For(ctx, len(c.Images), func(j int) {
			whole[j] = dict.Measure(c.Images[j].dictionary.Encode(y)).Mean
			basis[j] = dict.Measure(kernel.Product(&inverses[j], white)).Mean
		})
		if err != nil {
			return err
		}
		c.Cross = append(c.Cross, whole)
		c.CrossBasis = append(c.CrossBasis, basis)
	}
	return nil
}
