package compare

import (
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/num/sparse"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/sys/parallel"
	"github.com/patchdict/patchdict/jobs"
)

// maxCross is the number of images up to which each is coded with each other's dictionary.
const maxCross = 50

// coded is an image's dictionary and its blocks.
type coded struct {
	dictionary *dict.Dictionary
	// blocks takes half the memory of the result's, and is exact for pictures of 16 bits.
	blocks kernel.Scaled
}

func newCoded(r *jobs.Result) *coded {
	raw := kernel.New[float32](r.Blocks.Dims())
	for i, v := range r.Blocks.RawMatrix().Data {
		raw.Data[i] = float32(v * raster.White)
	}
	return &coded{dictionary: r.Dictionary, blocks: kernel.Scaled{Raw: raw, Unit: raster.White}}
}

// cross codes each image with each dictionary, if all were kept.
func (c *Comparison) cross(ctx context.Context, kept map[int]*coded) error {
	images := make([]*coded, len(c.Images))
	for i, e := range c.Images {
		images[i] = kept[e.Input]
	}
	if slices.Contains(images, nil) {
		return nil
	}
	inverses := make([]mat.Dense, len(images))
	for j, image := range images {
		d := image.dictionary
		if err := inverses[j].Solve(d.Basis, kernel.Identity[float64](d.Samples())); err != nil {
			return fmt.Errorf("%s: %w", c.Images[j].Source, err)
		}
	}
	for _, image := range images {
		y := mat.NewDense(image.blocks.Raw.Rows, image.blocks.Raw.Cols, nil)
		kernel.CopyRows(kernel.View(y), image.blocks, 0)
		y = image.dictionary.Coder(dict.Coding{}).AsLearned(y)
		white := kernel.Product(image.dictionary.Whitening, y)
		whole, basis := make([]float64, len(images)), make([]float64, len(images))
		err := parallel.For(ctx, len(images), func(j int) {
			whole[j] = sparse.NormsOfProduct(images[j].dictionary.Filters, y).Sparsity().Mean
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
