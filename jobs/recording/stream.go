package recording

import (
	"cmp"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/format/matrix"
	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/jobs"
	"github.com/patchdict/patchdict/photo"
)

// EachPart calls use with the signals of data matrices in their order, a part at a time. A part is valid until use
// returns. Only a .npy with one signal after the other is read in parts, and any other file is read whole.
func EachPart(o jobs.Plan, sources []photo.Source, use func(part Signals) error) (warnings []jobs.Warning,
	channels []string, err error) {
	const partSize = 1 << 14
	form, expect := expected(o)
	for _, source := range sources {
		var failure error
		read, err := matrix.ReadParts(source, o.Matrix, expect, partSize, func(y mat.Matrix) {
			part := Signals{Form: form}
			if expect.Samples, part.Count = y.Dims(); failure == nil {
				part.Y = kernel.View(y).Dense()
				failure = use(part)
			}
		})
		if err := cmp.Or(err, failure); err != nil {
			return nil, nil, err
		}
		if expect.Channels == nil {
			expect.Channels = read.Channels
		}
		warnings = append(warnings, read.Warnings...)
	}
	return warnings, expect.Channels, nil
}
