package learn

import (
	"cmp"
	"context"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/num/ica"
	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/num/orthogonal"
	"github.com/patchdict/patchdict/internal/num/random"
	"github.com/patchdict/patchdict/internal/sys/parallel"
	"github.com/patchdict/patchdict/internal/warning"
)

// independent returns the atoms, one a row, whose coefficients are the most independent. It
// finds them roughly on blocks, and ends on the pool if there is one. toSolver takes a block of
// the pool to the coordinates of blocks.
func (f *fit) independent(ctx context.Context, blocks kernel.Matrix[float32], toSolver *mat.Dense) (*mat.Dense, error) {
	const (
		defaultSteps  = 500
		mostSaddles   = 3
		run           = 16   // Neighbours in the pool are read sooner together.
		enoughForEach = 1024 // This many blocks for each atom tell even faint sources apart.
	)
	search := &ica.Search{Rotation: f.icaStart(blocks.Cols), Steps: cmp.Or(f.Iterations, defaultSteps), Sharing: 1}
	stage := func(stage Stage, progress parallel.Progress) {
		const usualSteps, glimpseEvery = 30, 8
		search.Watch = func(step int) {
			f.Steps++
			progress.Report(float64(step) / float64(step+usualSteps))
			if f.Observe != nil && step%glimpseEvery == 0 {
				f.observe(stage, search.Rotation)
			}
		}
	}
	progress := parallel.Progress(f.Progress)
	stage(Solving, progress.Part(0, 0.3))
	if f.Pool != nil && !f.areSignals { // The pool shows the same pixels again, at other shifts.
		_, pooled := f.Pool.Dims()
		search.Sharing = max(float64(pooled)/float64(blocks.Rows), 1)
	}
	if err := search.Approach(ctx, blocks); err != nil {
		return nil, err
	}
	if f.Pool != nil {
		pool := f.shuffledPool(toSolver, run)
		var err error
		if blocks, err = pool.first(ctx, len(pool.order)); err != nil {
			return nil, err
		}
		stage(Refining, progress.Part(0.3, 0.6))
		if err := search.Approach(ctx, blocks.RowRange(0, enoughForEach*max(blocks.Cols, 64))); err != nil {
			return nil, err
		}
	}
	stage(Refining, progress.Part(0.6, 1))
	converged, err := search.Finish(ctx, blocks)
	// The components of a picture depend on each other, so only those of a recording show a saddle by that.
	for try := 0; try < mostSaddles && err == nil && converged && f.areSignals && search.LeaveSaddles(blocks); try++ {
		converged, err = search.Finish(ctx, blocks)
	}
	if err != nil {
		return nil, err
	}
	if !converged {
		f.warn(warning.New(warning.Unsettled, "the components had not converged after %s",
			warning.Count(search.Steps, "iteration")))
	}
	progress.Report(1)
	return mat.DenseCopyOf(search.Rotation.T()), nil
}

// icaStart returns the identity for patches, as [fit.joint] does. Other signals get a random
// rotation, since two channels that mix two sources evenly would start on a saddle.
func (f *fit) icaStart(r int) *mat.Dense {
	if !f.areSignals {
		return kernel.Identity[float64](r).Dense()
	}
	start, rng := kernel.New[float32](r, r), random.New(f.Seed, random.Joint)
	for i := range start.Data {
		start.Data[i] = float32(rng.NormFloat64())
	}
	return orthogonal.Exact(start)
}
