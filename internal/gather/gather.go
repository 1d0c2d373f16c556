package gather

import (
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/parallel"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/patches"
)

// Blocks is what was drawn from the images.
type Blocks struct {
	Y       *mat.Dense
	HeldOut *mat.Dense    // from the grid between Y's; nil if there is none
	Grid    patches.Grid  // with the stride that was used
	First   *raster.Image // the first image, upright and scaled
	Notices []string
}

// Read draws at most MaxPatches blocks from the named images, equally many from
// each as far as they have them.
func Read(ctx context.Context, names []string, settings Settings, progress parallel.Progress) (*Blocks, error) {
	p, err := newPlan(names, settings)
	if err != nil {
		return nil, err
	}
	b := &Blocks{Grid: p.Grid, Notices: p.notices}
	shifted := p.heldOutGrid()
	var drawn, heldOut []*mat.Dense
	flat, tick := true, progress.Counter(len(p.files))
	for i, file := range p.files {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if tick(); p.quotas[i] == 0 && i > 0 {
			continue
		}
		picture, err := file.Read(p.Grid.Channels(), p.Size)
		if err != nil {
			return nil, err
		}
		for _, notice := range picture.Notices() {
			if !slices.Contains(b.Notices, notice) {
				b.Notices = append(b.Notices, notice)
			}
		}
		if i == 0 {
			b.First = picture.Image
		}
		if flat = flat && picture.Flat(); p.quotas[i] == 0 {
			continue
		}
		y, err := patches.Sample(picture.Image, p.Grid, p.quotas[i], p.Seed+uint64(i)<<32)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", file.Name, err)
		}
		drawn = append(drawn, y)
		if shifted != p.Grid {
			// A small image may have no shifted block.
			if y, err := patches.Sample(picture.Image, shifted, p.quotas[i], p.Seed+uint64(i)<<32); err == nil {
				heldOut = append(heldOut, y)
			}
		}
	}
	if flat && len(names) == 1 {
		return nil, ErrFlat(names[0])
	} else if flat {
		return nil, fmt.Errorf("%s and the other images are flat: each has one colour", names[0])
	}
	b.Y, b.HeldOut = sideBySide(drawn), sideBySide(heldOut)
	return b, nil
}

// ErrFlat returns the error for an image of one colour.
func ErrFlat(name string) error {
	return fmt.Errorf("%s: the image is flat: all its pixels have one colour, so there is nothing to learn", name)
}

func sideBySide(parts []*mat.Dense) *mat.Dense {
	if len(parts) == 0 {
		return nil
	} else if len(parts) == 1 {
		return parts[0]
	}
	n, total := parts[0].RawMatrix().Rows, 0
	for _, part := range parts {
		total += part.RawMatrix().Cols
	}
	out, at := mat.NewDense(n, total, nil), 0
	for _, part := range parts {
		_, count := out.Slice(0, n, at, total).(*mat.Dense).Copy(part)
		at += count
	}
	return out
}
