package restoring

import (
	"math"

	"github.com/patchdict/patchdict/internal/format/imagefile"
	"github.com/patchdict/patchdict/measure"
	"github.com/patchdict/patchdict/restore"
)

// errorTally gives the PSNR of the frames of a stack together.
type errorTally struct {
	// meanSquares is the sum of the frames' mean square errors.
	meanSquares float64
	frames      int
}

func (t *errorTally) add(p, reference *imagefile.Picture) error {
	psnr, err := restore.PSNR(p.Image, reference.Image)
	t.addPSNR(psnr)
	return err
}

func (t *errorTally) addPSNR(psnr float64) {
	t.meanSquares += math.Pow(10, -psnr/10)
	t.frames++
}

func (t errorTally) psnr() measure.Decibels {
	return measure.Decibels(-10 * math.Log10(t.meanSquares/float64(t.frames)))
}
