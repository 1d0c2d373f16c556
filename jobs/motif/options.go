package motif

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/jobs"
	"github.com/patchdict/patchdict/learn"
)

// check reports an option that does not fit the method.
func check(o jobs.Plan) error {
	switch side := o.Shape().Side; {
	case o.Matrix != "":
		return errors.New("--method convolutional learns from images, and not from a --matrix")
	case side < 2 || side > dict.MaxSide:
		return fmt.Errorf("--patch %d is no side of a convolutional atom, which has 2 to %d", side, dict.MaxSide)
	case o.SizeLimit() != 0 && o.SizeLimit() < side:
		return fmt.Errorf("--size %d leaves no room for --patch %d", o.SizeLimit(), side)
	case min(o.Atoms, o.Keep, o.Iterations) < 0 || o.Atoms > learn.MaxAtoms:
		return fmt.Errorf("--atoms, --keep and --iterations must not be negative, nor --atoms above %d", learn.MaxAtoms)
	case o.Lambda != 0 && !(1e-30 <= o.Lambda && o.Lambda <= 1e30):
		return fmt.Errorf("--lambda %v is not from 1e-30 to 1e30", o.Lambda)
	case o.Lambda != 0 && o.Keep != 0:
		return errors.New("--keep chooses λ, so it does not go with --lambda")
	}
	return cmp.Or(CheckKeep(o.Keep, o.Shape()), o.Refuse("--method convolutional", jobs.CenterFlag, jobs.InitFlag,
		jobs.MaxPatchesFlag, jobs.OffsetFlag, jobs.PositiveFlag, jobs.PruneFlag, jobs.SolverFlag,
		jobs.StartsFlag, jobs.StrideFlag))
}
