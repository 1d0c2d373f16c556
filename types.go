package patchdict

import (
	"github.com/patchdict/patchdict/jobs"
	"github.com/patchdict/patchdict/jobs/compare"
	"github.com/patchdict/patchdict/jobs/evaluate"
	"github.com/patchdict/patchdict/jobs/fit"
	"github.com/patchdict/patchdict/jobs/heatmap"
)

// Options hold the choices of a job. The zero value is the command without flags.
// [Learn] and [Compare] refuse an option that their method has no use for.
// [jobs.Options] describes every field.
type Options = jobs.Options

// Orientation says how the signals lie in a data matrix.
type Orientation = jobs.Orientation

// The orientations.
const (
	// Rows says that a signal is a row, as in scikit-learn.
	Rows = jobs.Rows
	// Columns says that a signal is a column, as in SPAMS and most MATLAB code.
	Columns = jobs.Columns
)

// Result is a dictionary with its figures, and with what it was learned from. It has the methods
// Mosaic, Coefficients and Save. [jobs.Result] describes every field and method.
type Result = jobs.Result

// Summary holds the figures of a result, as summary.json does. [jobs.Summary] lists its fields.
type Summary = jobs.Summary

// Figures are the numbers of a Summary. [jobs.Figures] lists them.
type Figures = jobs.Figures

// Stops counts the solves of all rounds by why they ended. [jobs.Stops] lists the reasons.
type Stops = jobs.Stops

// Excerpt is a stretch of one atom's coefficients in a recording. [jobs.Excerpt] describes every field.
type Excerpt = jobs.Excerpt

// Motif says how one convolutional atom is used. [jobs.Motif] describes every field.
type Motif = jobs.Motif

// Place is the centre of a convolutional atom, X pixels right of and Y below the picture's first.
type Place = jobs.Place

// Occurrence is a shape that recurs, at one of its places. [jobs.Occurrence] describes every field.
type Occurrence = jobs.Occurrence

// MotifCount has the Atoms that show one shape, and the Count of its occurrences.
type MotifCount = jobs.MotifCount

// Warning is one thing that the user should know beside a result. Its Code is a word that
// never changes, such as "scaled". Its Text is a sentence, which ends with what a flag of
// the command can do about it. Its String method leaves that remedy out.
type Warning = jobs.Warning

// Scores say how sparse pictures are, whatever basis is learned from them. [fit.Scores] describes every field.
type Scores = fit.Scores

// Comparison ranks images, as compare.json does. [compare.Comparison] describes every field.
type Comparison = compare.Comparison

// Entry is what a comparison keeps of one image. [jobs.Entry] describes every field.
type Entry = jobs.Entry

// Group sums up the images of one group. [compare.Group] describes every field.
type Group = compare.Group

// Pair holds one group against another. [compare.Pair] describes every field.
type Pair = compare.Pair

// Criterion names a figure by which images can be ranked. [jobs.Criterion] describes its methods.
type Criterion = jobs.Criterion

// The scores.
const (
	// ByRobust is measure.Robust, which is about the picture and not its file.
	ByRobust = jobs.ByRobust
	// BySparsity is the paper's ℓ1/ℓ2 in the image's own basis.
	BySparsity = jobs.BySparsity
	// ByAtoms is the number of atoms a block that hold 95% of the picture's energy.
	ByAtoms = jobs.ByAtoms
)

// Evaluation holds the PSNR that dictionaries reach with a few atoms a block.
// [evaluate.Evaluation] describes every field and method.
type Evaluation = evaluate.Evaluation

// EvaluationRow is the PSNR of one input under one dictionary. [evaluate.EvaluationRow] lists its fields.
type EvaluationRow = evaluate.EvaluationRow

// HeatMap holds a figure for each pixel of a picture. [heatmap.HeatMap] describes every field.
type HeatMap = heatmap.HeatMap

// Pairing is a way to find the partners of an image in the other groups of a comparison.
type Pairing = jobs.Pairing

// The ways: by the name of the file without its ending, or by the order within each group.
const (
	PairByName     = jobs.PairByName
	PairByPosition = jobs.PairByPosition
)
