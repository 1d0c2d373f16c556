package patchdict

import (
	"context"

	"github.com/patchdict/patchdict/jobs"
	"github.com/patchdict/patchdict/jobs/compare"
	"github.com/patchdict/patchdict/jobs/evaluate"
	"github.com/patchdict/patchdict/jobs/fit"
	"github.com/patchdict/patchdict/jobs/heatmap"
	"github.com/patchdict/patchdict/jobs/motif"
	"github.com/patchdict/patchdict/learn"
	"github.com/patchdict/patchdict/photo"
)

// Learn learns one dictionary from all the inputs, and measures it on blocks that it held out.
func Learn(ctx context.Context, options Options, inputs ...photo.Source) (*Result, error) {
	if options.Method == learn.Convolutional {
		return motif.Learn(ctx, options, inputs...)
	}
	return fit.Learn(ctx, options, inputs...)
}

// Score returns the scores that [Learn] would put in its summary, and learns nothing. Several
// inputs count as the one set of all their blocks. It fails if they have too little detail.
// Of the options it takes Patch, Color, Size, KeepOutliers, Frames, Channels, Black, White and Progress.
func Score(ctx context.Context, options Options, inputs ...photo.Source) (*Scores, error) {
	return fit.Score(ctx, options, inputs...)
}

// Compare learns a basis from each input by itself, unless Options.ScoresOnly is set, and ranks them. An
// input that is the path of a result folder is loaded instead, and must have been learned in a comparable way.
// One that fails is listed in Failed and the rest are finished. If all fail, the error joins theirs.
func Compare(ctx context.Context, options Options, inputs ...photo.Source) (*Comparison, error) {
	return compare.Compare(ctx, options, inputs...)
}

// Evaluate tests every dictionary on every input, beside the DCT of its patches. The blocks do
// not overlap, only a positive Size scales pictures, and one input is in memory at a time.
//
// Of the options it takes Keeps, Size, Matrix, Frames, Channels, Black, White and Progress. The range
// gives a data matrix its peak. Where no dictionary has patches, Patch and Color ask for a DCT.
func Evaluate(ctx context.Context, options Options, dictionaries []*Result,
	inputs ...photo.Source) (*Evaluation, error) {
	return evaluate.Evaluate(ctx, options, dictionaries, inputs...)
}

// Map says where a picture is sparse: it gives the robust score of the blocks around each pixel, and
// lower is sparser. With good samples it says instead how far the texture there departs from
// theirs, and higher is stranger. They may have any size, but must have the picture's magnification.
// The map shows where to look, and does not pass or fail a part.
//
// Only blocks count that lie wholly inside Options.Region and have data. One region serves the picture and the
// good samples of its size, and a folder serves each by name. Without a region, a surround is left out.
//
// Of the other options it takes Patch, Color, Size, KeepOutliers, Frames, Channels, Black, White, Seed and
// Progress. Size 0 keeps every pixel, and another scales the good samples by the picture's factor.
// Outliers are left out only of what is learned from, and never of the picture that is mapped.
func Map(ctx context.Context, options Options, picture photo.Source, good ...photo.Source) (*HeatMap, error) {
	return heatmap.Map(ctx, options, picture, good...)
}

// Load opens a result folder of the command, or a dictionary.npz, without learning anything
// again. A dictionary in a result folder brings that with it. What was not stored is left empty:
// a lone dictionary has no Summary, and a folder that was written with --report=false has no
// Image and no Blocks. So is what cannot be read, and then a warning in the Summary says why.
func Load(ctx context.Context, path string) (*Result, error) {
	return jobs.Load(ctx, path)
}
