// Package recovery is the experiment of Bai, Jiang and Sun's Section 5: how
// many samples it takes to recover a planted dictionary exactly.
//
// An instance is Y = AX, with A the identity or random orthogonal, and X
// Bernoulli-Gaussian with m = 10·n^power columns. As in the paper, Y is not
// whitened. The truth is used only to score finished solves.
package recovery

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"runtime"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/num/minibatch"
	"github.com/patchdict/patchdict/internal/sys/parallel"
	"github.com/patchdict/patchdict/internal/sys/ram"
	"github.com/patchdict/patchdict/learn/sphere"
	"github.com/patchdict/patchdict/samples"
)

// Experiment is a grid of problem sizes.
type Experiment struct {
	// N, Theta and Power are the values on the three axes of the grid.
	N            []int
	Theta, Power []float64
	// Instances is the number of problems at each point of the grid.
	Instances int
	// Orthogonal plants a random A instead of the identity.
	Orthogonal bool
	Solver     sphere.Solver
	// Starts is the most that an instance gets. 0 means sphere.DefaultStarts(n).
	Starts int
	// Atoms is how many must be found. 0 means all.
	Atoms int
	// Tolerance is the distance within which an atom is found.
	Tolerance float64
	Seed      uint64
}

// Cell is one point of the grid, and a row of recovery.csv.
type Cell struct {
	N         int     `json:"n"`
	Theta     float64 `json:"theta"`
	Power     float64 `json:"power"`
	M         int     `json:"m"`
	Instances int     `json:"instances"`
	Recovered int     `json:"recovered"`
}

func samplesFor(n int, power float64) float64 { return math.Round(10 * math.Pow(float64(n), power)) }

// CheckMemory refuses a grid whose largest instance cannot fit.
func (e Experiment) CheckMemory() error {
	for _, n := range e.N {
		size, m := float64(n), samplesFor(n, floats.Max(e.Power))
		data := 4 * (size + 1) * (m + float64(minibatch.Largest(n))) // This is Y and a batch of it, in float32.
		bytes := data + 200*size*size                                // The rest is A and the points.
		if _, ok := e.Solver.(sphere.BFGS); ok {
			bytes += 8 * size * size * float64(kernel.Lanes*runtime.GOMAXPROCS(0))
		}
		if err := ram.Check(fmt.Sprintf("n = %d with m = %.4g samples", n, m), bytes); err != nil {
			return err
		}
	}
	return nil
}

// Run works through the grid, and after each cell calls done with all so far.
func (e Experiment) Run(ctx context.Context, progress parallel.Progress, done func([]Cell) error) error {
	var cells []Cell
	var total, spent float64
	for _, n := range e.N {
		for _, theta := range e.Theta {
			for _, power := range e.Power {
				cell := Cell{N: n, Theta: theta, Power: power, M: int(samplesFor(n, power)), Instances: e.Instances}
				cells = append(cells, cell)
				total += e.cost(cell) * float64(e.Instances)
			}
		}
	}
	for i := range cells {
		for instance := range e.Instances {
			part := progress.Part(spent/total, (spent+e.cost(cells[i]))/total)
			recovered, err := e.instance(ctx, cells[i], instance, part)
			if err != nil {
				return err
			}
			if recovered {
				cells[i].Recovered++
			}
			spent += e.cost(cells[i])
			part.Report(1)
		}
		if err := done(cells[:i+1]); err != nil {
			return err
		}
	}
	return nil
}

// solver has momentum polish to the tolerance, with batches so large and steps so short
// that the starts spread over all atoms where θ is large.
func (e Experiment) solver(n int) sphere.Solver {
	if momentum, ok := e.Solver.(sphere.Momentum); ok {
		momentum.Batch, momentum.FirstStep, momentum.FinalStep = 24*n, 0.3, e.Tolerance/2
		return momentum
	}
	return e.Solver
}

// cost is roughly proportional to the time of an instance, for the time left.
func (e Experiment) cost(c Cell) float64 {
	seen := c.M
	if _, ok := e.Solver.(sphere.Momentum); ok {
		seen = min(seen, minibatch.Largest(c.N)/4)
	}
	return float64(c.N) * float64(c.N) * float64(seen)
}

// instance draws starts in waves until enough atoms are found or the starts run out.
func (e Experiment) instance(ctx context.Context, c Cell, instance int, progress parallel.Progress) (bool, error) {
	// An instance is the same whatever else is in the grid.
	seed := e.Seed
	for _, part := range []uint64{uint64(c.N), uint64(c.M), math.Float64bits(c.Theta), uint64(instance)} {
		const goldenRatio = 0x9e3779b97f4a7c15 // Multiplying by 2⁶⁴/φ spreads the bits.
		seed = (seed^seed>>29)*goldenRatio + part
	}
	truth := kernel.Identity[float64](c.N).Dense()
	if e.Orthogonal {
		truth = samples.Orthogonal(c.N, seed)
	}
	runtime.GC() // Otherwise the last instance's Y may still be there beside this one's.
	y := samples.Planted(truth, c.M, c.Theta, seed)

	wanted, budget := cmp.Or(e.Atoms, c.N), cmp.Or(e.Starts, sphere.DefaultStarts(c.N))
	wave := 2 * kernel.Lanes * kernel.Groups(wanted)
	found := map[int]bool{}
	for used := 0; used < budget && len(found) < wanted; used += wave {
		solutions, err := sphere.Solve(ctx, y, sphere.Settings{
			Solver: e.solver(c.N), Starts: min(wave, budget-used), Seed: seed + uint64(used)<<32,
			Progress: progress.Part(float64(used)/float64(budget), min(float64(used+wave)/float64(budget), 1)),
		})
		if err != nil {
			return false, err
		}
		for _, solution := range solutions {
			if atom, distance := nearest(truth, solution.Q); distance <= e.Tolerance {
				found[atom] = true
			}
		}
	}
	return len(found) >= wanted, nil
}

// nearest returns the column of the orthogonal truth that is nearest to q or −q.
func nearest(truth *mat.Dense, q []float64) (atom int, distance float64) {
	var product mat.VecDense
	product.MulVec(truth.T(), mat.NewVecDense(len(q), q))
	offset := product.RawVector().Data
	for i, v := range offset {
		if math.Abs(v) > math.Abs(offset[atom]) {
			atom = i
		}
	}
	offset[atom] = math.Abs(offset[atom]) - 1
	return atom, floats.Norm(offset, 2)
}
