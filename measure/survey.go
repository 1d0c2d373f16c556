package measure

import (
	"image"
	"sync"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/num/random"
	"github.com/patchdict/patchdict/internal/num/surround"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/patches"
)

// Survey measures pictures themselves, whatever basis is learned from them. It
// keeps a sample of their blocks, so its memory does not grow with their size.
// It takes no seed: equal pictures give equal figures. One that [NewSurvey] did not
// make stays empty. Its figures may be asked for concurrently, once the pictures are in.
type Survey struct {
	shape patches.Shape
	// quota is the number of blocks that are drawn from each picture.
	quota int
	// blocks has a row for each drawn block, where white is 1. Each channel's first sample is
	// subtracted, and the block is scaled by the root of the number of blocks that it stands for.
	blocks kernel.Matrix[float32]
	// origins has an entry for each of those rows.
	origins []origin
	// places counts the blocks of all pictures, and detailed those that are not flat.
	places   byTile
	detailed int
	// pixels counts those of all pictures, and counted those inside their regions.
	pixels, counted int
	jpegGrid        bool
	// sums is the covariance of the blocks, once it has been asked for.
	sums     *mat.Dense
	sumsLock sync.Mutex
}

// origin says what a drawn block stands for.
type origin struct {
	// weight is a number of blocks.
	weight float32
	// tile numbers the part of its picture, row by row.
	tile uint8
}

// surveyBlocks is the size of the sample. It leaves the robust score of a photo
// a standard error of about 0.004.
const surveyBlocks = 40_000

// NewSurvey prepares for the given number of pictures, and blocks of the given shape.
func NewSurvey(shape patches.Shape, pictures int) *Survey {
	shape, _ = patches.ShapeOf(shape.Len()) // This fills in a default side.
	n := shape.Len()
	blocks := kernel.Matrix[float32]{Cols: n, RowStep: n, ColStep: 1}
	if spare, ok := spareSamples.Get().(*[]float32); ok {
		blocks.Data = *spare
	}
	if cap(blocks.Data) < surveyBlocks*n { // slices.Grow would clear all of it at once, and hold up the collector.
		blocks.Data = make([]float32, 0, surveyBlocks*n)
	}
	quota := max(surveyBlocks/max(pictures, 1), 1)
	return &Survey{shape: shape, quota: quota, blocks: blocks, origins: make([]origin, 0, surveyBlocks)}
}

// spareSamples holds the memory of surveys that have ended. Clearing fresh memory for each picture
// would add a twentieth to a comparison of scores alone.
var spareSamples sync.Pool

// End empties the survey, and lets the next one use its memory.
func (s *Survey) End() {
	if s != nil {
		spareSamples.Put(new(s.blocks.Data[:0]))
		*s = Survey{}
	}
}

// Add takes a picture in, without its surround. It keeps no reference to it. It returns a mask that is
// white where the picture was counted, or nil if all of it was.
func (s *Survey) Add(img image.Image) (counted *image.Gray) {
	if s == nil || s.quota == 0 || raster.Bounds(img).Empty() {
		return nil
	}
	picture := surround.Without(raster.From(img, s.shape.Channels()))
	s.sums = nil
	var detail sync.WaitGroup
	detail.Go(func() { s.drawDetail(picture, random.New(0, random.Survey)) })
	s.jpegGrid = s.jpegGrid || hasJPEGGrid(picture, picture.Box(), random.New(0, random.Survey))
	detail.Wait()
	s.pixels, s.counted = s.pixels+picture.Width*picture.Height, s.counted+picture.Area()
	return picture.Region.Mask()
}

// RegionShare returns the share of the pictures' pixels that were counted.
func (s *Survey) RegionShare() float64 {
	if s == nil {
		return 0
	}
	return float64(s.counted) / float64(max(s.pixels, 1))
}

// AddUnscaled looks for a JPEG's grid in a picture that will be added at a smaller scale, which erases the grid.
func (s *Survey) AddUnscaled(img image.Image) {
	if s != nil && s.quota != 0 && !s.jpegGrid {
		picture := raster.From(img, s.shape.Channels())
		s.jpegGrid = hasJPEGGrid(picture, picture.Box(), random.New(0, random.Survey))
	}
}

// JPEGGrid reports whether any of the pictures shows the 8×8 grid of a JPEG,
// whatever kind of file it came in and wherever it was cropped.
func (s *Survey) JPEGGrid() bool { return s != nil && s.jpegGrid }

// hasDetail reports whether there are enough blocks for a score.
func (s *Survey) hasDetail() bool {
	needed := BlocksForRobust(s.shape)
	return needed > 0 && s.detailed >= needed
}

// BlocksForRobust returns how many blocks with detail the robust score needs, or 0 if such blocks have no score.
func BlocksForRobust(shape patches.Shape) int {
	// This is the least number of blocks with detail for each direction of the robust score.
	// On fewer, the rotation fits chance, and even noise seems sparse.
	const blocksPerDirection = 256
	if rank := shape.Len() / 4; rank >= 2 {
		return blocksPerDirection * rank
	}
	return 0
}

func (s *Survey) covariance() *mat.Dense {
	s.sumsLock.Lock()
	defer s.sumsLock.Unlock()
	if s.sums == nil {
		s.sums = covariance(s.blocks, s.shape.Channels())
	}
	return s.sums
}

// FlatShare returns the share of the blocks y, one a column, that are of one
// colour. ℓ1/ℓ2 counts each of them as much as an edge.
func FlatShare(y mat.Matrix, shape patches.Shape) float64 {
	n, m := kernel.Dims(y)
	channels, flat := shape.Channels(), 0
	for j := range m {
		i := channels
		for i < n && y.At(i, j) == y.At(i-channels, j) {
			i++
		}
		if i >= n {
			flat++
		}
	}
	return float64(flat) / float64(max(m, 1))
}
