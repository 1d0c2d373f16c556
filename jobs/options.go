package jobs

import (
	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/format/matrix"
	"github.com/patchdict/patchdict/learn"
	"github.com/patchdict/patchdict/learn/sphere"
	"github.com/patchdict/patchdict/photo"
)

// Options hold the choices of a job. The zero value is the command without flags.
// Learn and Compare refuse an option that their method has no use for.
type Options struct {
	// Method is the way to learn. Where it is nil or Sphere, and Solver is nil, the other options
	// choose: more Atoms than a block has samples take Overcomplete, Init takes Joint for a
	// basis and Overcomplete for other atoms, and all else takes Sphere.
	Method learn.Method
	// Atoms is their number. 0 means as many as a block has samples, for Overcomplete 256,
	// and for Convolutional 32.
	Atoms int
	// Patch is the side of a block, in pixels. 0 means 8. The signals of a data matrix are
	// patches only if Patch or Color is set, or if the atoms of Init are.
	Patch int
	// Color takes blocks of red, green and blue instead of grey.
	Color bool
	// Center removes each block's mean.
	Center bool
	// KeepMeans leaves each block its mean, even where Init was learned with Center.
	KeepMeans bool

	// Size is the longest that a picture's shorter side may be before it is scaled down. 0 means
	// 512, and a negative Size keeps every pixel. For Evaluate, so does 0.
	Size int
	// Stride is the distance from one block to the next. 0 means Patch.
	Stride int
	// Offset is the distance of the first block from the left and from the top.
	Offset int
	// MaxPatches is the most blocks that are learned from. 0 means 16,384.
	MaxPatches int

	// Region, unless it is zero, is an image of the inputs' size that is white where to look. It may also be
	// the path of a folder, in which each input has such an image of its own name. A block counts only if it
	// lies wholly inside. Without it the scores and the map leave out a surround that they find.
	Region photo.Source

	// KeepOutliers mends no hot pixel and shrinks no long block or signal: see [photo.Settings] and [learn.Settings].
	KeepOutliers bool

	// Frames says which frames of a stack are read.
	Frames photo.Frames
	// Channels says whether the channels of a pixel are colours, or each a picture.
	Channels photo.Channels
	// Black and White are the values that stand for those, in the files' own units. If
	// both are 0, they are found from the files.
	Black, White float64
	// Matrix, unless it is empty, says that the inputs are data matrices.
	Matrix Orientation
	// UseColumns, unless it is nil, lists the columns of a table that are data: each by its name, by its
	// place counted from 1, or as a range such as "2-9".
	UseColumns []string
	// Header, unless it is nil, says whether a table has a row that names its columns.
	Header *bool
	// KeepOffsets leaves the offsets of a data matrix's channels in the signals.
	KeepOffsets bool

	// Solver serves Sphere and Deflate. Nil means sphere.Momentum.
	Solver sphere.Solver
	// Prune is Sphere's way to choose atoms among its solutions.
	Prune learn.Pruning
	// Starts is the number of random starts. 0 means round(5·n·ln n) for blocks of n
	// samples, but at most 1331 before a refinement, or for Deflate 32 an atom.
	Starts int
	// Iterations is the number of steps. 0 means the method's own. A Solver holds its own.
	Iterations int
	// SkipRefinement leaves out the last stage, which works on the blocks at every shift.
	SkipRefinement bool
	// Keep is the number of atoms a block that Overcomplete learns for. 0 means 8, but at most
	// half the atoms and half the samples of a block. For Convolutional it is the number of places for each patch of
	// area, and 0 means 2.
	Keep int
	// Lambda, unless it is 0, is the lasso's weight, in place of Keep. Overcomplete then learns by the lasso, and so
	// does a job without a Method.
	Lambda float64
	// Positive says what the lasso of Overcomplete keeps at 0 or above:
	// dict.PositiveCodes, PositiveAtoms or PositiveBoth.
	Positive dict.Positive
	// Stream has that lasso learn from data matrices a part at a time, and from each signal once. It goes on
	// with what Init remembers of earlier signals, and tests nothing.
	Stream bool
	// AtomsOnly learns from all signals of data matrices, silent ones too. It holds none out and measures nothing, so
	// the result has no verdict and no fingerprints.
	AtomsOnly bool
	// SkipHighpass makes Convolutional learn from the pixels, and not from their detail.
	SkipHighpass bool
	// Init, if not nil, holds the dictionary to go on from. It gives Patch, Color,
	// Center, Atoms, Keep, Lambda and Positive their defaults.
	Init *Result
	// Seed decides all random choices. Nil means 1.
	Seed *uint64

	// By is the score by which Compare ranks and orders the images. If it is empty, they are
	// ranked by the robust score, and listed by ℓ1/ℓ2.
	By Criterion
	// ScoresOnly makes Compare learn nothing, which is many times quicker. The images then have no
	// ℓ1/ℓ2, and a result folder needs only its summary.json.
	ScoresOnly bool
	// Groups, if not nil, names the group of each input of Compare.
	Groups []string
	// Names, if not nil, has the name under which each input of Compare is shown, in place of its path.
	Names []string
	// Pairing, unless it is empty, gives each input of Compare a partner in every other group.
	// The groups are then tested by the differences between partners.
	Pairing Pairing
	// Keeps lists the numbers of atoms a block that Evaluate tests. Nil means the powers
	// of two up to 16, as far as every dictionary has that many.
	Keeps []int

	// Progress, if not nil, is told the fraction done, by one goroutine at a time.
	Progress func(done float64)
	// Observe, if not nil, is shown the atoms of the named input as they form.
	Observe func(name string, step learn.Step)
	// Visit, if not nil, is shown the whole result of each input of Compare, which itself
	// keeps only the figures. Under ScoresOnly a result may have no Dictionary.
	Visit func(*Result)
}

// Orientation says how the signals lie in a data matrix.
type Orientation = matrix.Orientation

// The orientations.
const (
	// Rows says that a signal is a row, as in scikit-learn.
	Rows = matrix.Rows
	// Columns says that a signal is a column, as in SPAMS and most MATLAB code.
	Columns = matrix.Columns
)
