package sphere

import (
	"cmp"
	"math"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/num/minibatch"
)

const (
	defaultMomentumIterations = 150
	defaultFirstStep          = 0.7
	defaultFinalStep          = 0.02

	// lastAnnealingStep multiplies the velocity at the end of the annealing.
	lastAnnealingStep = 0.15
	// usualGrowth is the ratio of the last batch of the annealing to the first. A first batch
	// that is larger than usual grows less, by the root of that ratio.
	usualGrowth = 8
	// polishRatio is the ratio of each step of the polishing to the one before.
	polishRatio = 0.75
	// roundedPolishing counts the first steps of the polishing, which are long enough for rounded blocks.
	// They give way where fewer than exactSteps would be left.
	roundedPolishing, exactSteps = 4, 3
	// settlingSteps is the fewest steps in which a start that is still descending
	// leaves its place.
	settlingSteps = 20
)

// schedule says what each step of a Momentum does. The steps are numbered from 0.
type schedule struct {
	n            int // n is the number of samples in a block.
	separate     int // separate counts the first steps, in which each group has batches of its own.
	rounded      int // rounded counts the first steps, which see rounded blocks.
	annealing    int // annealing counts the steps before the polishing.
	total        int // total counts all steps.
	checkpoint   int // checkpoint is the step from which a converged start stays in one basin.
	firstBatch   int // firstBatch is the size of the batch of step 0.
	largestBatch int // largestBatch is the size of the batches in floats, and a limit to all.
	// firstStep is that of step 0, and growth the ratio of the last batch of the annealing to the first.
	firstStep, growth float64
}

// schedule returns the schedule for blocks of n samples, with the defaults filled in.
func (m Momentum) schedule(n, starts int) schedule {
	annealing := cmp.Or(m.Iterations, defaultMomentumIterations)
	finalStep := cmp.Or(m.FinalStep, defaultFinalStep)
	polishing := max(0, int(math.Log(finalStep/lastAnnealingStep)/math.Log(polishRatio)))
	usualBatch := 2 * max(n, 48)
	s := schedule{
		n:            n,
		separate:     int(separateShare(starts) * float64(annealing)),
		annealing:    annealing,
		total:        annealing + polishing,
		checkpoint:   annealing - max(annealing/10, settlingSteps),
		firstBatch:   cmp.Or(m.Batch, usualBatch),
		firstStep:    cmp.Or(m.FirstStep, defaultFirstStep),
		largestBatch: minibatch.Largest(n),
	}
	s.growth = max(usualGrowth*math.Sqrt(float64(usualBatch)/float64(s.firstBatch)), 1)
	if n <= kernel.MaxRounded {
		s.rounded = annealing + max(min(polishing-exactSteps, roundedPolishing), 0)
	}
	return s
}

// separateShare returns the share of the annealing in which each group of starts has batches of
// its own. A rare minimum is found by luck, which grows with those steps and with the starts, so
// thousands of starts need fewer steps.
func separateShare(starts int) float64 {
	const least, most, sharesInAll = 0.1, 0.3, 500
	return min(max(sharesInAll/float64(starts), least), most)
}

// step returns the multiple of the velocity that step k takes.
func (s schedule) step(k int) float64 {
	if k >= s.annealing {
		return lastAnnealingStep * math.Pow(polishRatio, float64(k+1-s.annealing))
	}
	return minibatch.Geometric(s.firstStep, lastAnnealingStep, k, s.annealing)
}

// batchSize returns the number of blocks that step k sees.
func (s schedule) batchSize(k int) int {
	if k >= max(s.annealing, s.rounded) {
		return s.largestBatch
	}
	growth := minibatch.Geometric(1, s.growth, k, s.annealing)
	if k >= s.annealing {
		growth = 2 * s.growth
	}
	return int(min(growth*float64(s.firstBatch), float64(s.largestBatch)))
}

// meetingCosine returns the least |cos| at which two starts have met after step k. The noise
// of the batch throws a start about by step·√(n/batch). Two starts that lie within a few such
// throws, and see the same batches, will end as one.
func (s schedule) meetingCosine(k int) float32 {
	const throws, widestAngle = 2.5, math.Pi / 4
	throw := s.step(k) * math.Sqrt(float64(s.n)/float64(s.batchSize(k)))
	return float32(min(math.Cos(min(throws*throw, widestAngle)), sameBasinCosine))
}

// move is one step of a stage.
type move struct {
	// length is the multiple of the velocity that it takes.
	length float64
	// rounded is its batch if that is rounded, and exact otherwise.
	rounded kernel.Rounded
	exact   kernel.Matrix[float32]
}

// stage returns the steps, from first on, that the live starts take before the next merge. It
// ends early where one more batch would overwrite the others.
func (s schedule) stage(stream *minibatch.Stream, first, live int) []move {
	if first >= s.rounded {
		return []move{{length: s.step(first), exact: stream.Exact(s.batchSize(first))}}
	}
	// Most starts that meet at all do so soon after they begin to share their batches.
	const longStage, shortStage, meetingSteps = 24, 8, 48
	end := first + longStage
	switch {
	case first < s.separate:
		end = min(end, s.separate)
	case first < s.separate+meetingSteps && live > 2*kernel.Lanes:
		end = first + shortStage
	}
	var moves []move
	for k := first; k < min(end, s.rounded); k++ {
		size := s.batchSize(k)
		if k > first && stream.WouldOverwrite(size) {
			break
		}
		moves = append(moves, move{length: s.step(k), rounded: stream.Next(size)})
	}
	return moves
}
