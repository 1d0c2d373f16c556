package restoring

import (
	"github.com/patchdict/patchdict/internal/format/imagefile"
	"github.com/patchdict/patchdict/internal/sys/parallel"
	"github.com/patchdict/patchdict/internal/sys/ram"
)

// memoryCost is the most bytes that a job holds for each sample of a frame.
type memoryCost float64

// These are about a quarter above the measured growth of the peak with the size of an image.
const (
	denoisingCost     memoryCost = 36
	inpaintingCost    memoryCost = 26
	approximationCost memoryCost = 14
)

// checkFile refuses a file before it is decoded, when it is not yet known whether it is in colour.
func (c memoryCost) checkFile(file *imagefile.File) error {
	const decodingColour = 28 // This is in bytes for each pixel.
	return checkMemory(file.Name, max(float64(c), decodingColour)*float64(file.Size.X*file.Size.Y))
}

// guard returns work that first refuses a frame that is too large.
func (c memoryCost) guard(file *imagefile.File, work frameWork) frameWork {
	return func(p *imagefile.Picture, progress parallel.Progress) (*imagefile.Picture, error) {
		if err := checkMemory(file.Name, float64(c)*float64(len(p.Pix))); err != nil {
			return nil, err
		}
		return work(p, progress)
	}
}

func checkMemory(name string, bytes float64) error {
	const anySize = 96 << 20 // This holds the bases, the workers' buffers and the program itself.
	return ram.Check(name+": restoring it", anySize+bytes)
}
