package lasso

import (
	"math"

	"github.com/patchdict/patchdict/internal/num/kernel"
)

// capacity is the most atoms in a code of a singleSolver.
const capacity = kernel.SquareSide

// singleSolver takes the steps of a [Solver] in float32, and holds the inverse of the inner products of the atoms in
// use where that holds their Cholesky factor. So all its work is on whole vectors, which takes over half off learning
// and coding. It is less stable, so it checks the conditions of the minimum at its end, and may give up.
type singleSolver struct {
	// inverse is 0 from column count on. It comes first, so that its rows begin at cache lines.
	inverse kernel.Square
	// given and shares are the two sides of a product with the inverse.
	given, shares           kernel.Side
	gram                    *kernel.Matrix[float32]
	penalties, correlations []float32
	positive                bool
	// count is the number of atoms in use, and of the entries of the following arrays that hold.
	count         int
	atoms         [capacity]int
	values, signs [capacity]float32
}

// solve returns the atoms in use and their coefficients, or reports that it gave up. Each condition
// of the minimum holds to within slack.
func (s *singleSolver) solve(products []float32, slack float32) (atoms []int, values []float32, solved bool) {
	s.count = 0
	for range 4 * capacity {
		atoms, values = s.atoms[:s.count], s.values[:s.count]
		atom, excess := kernel.LargestExcess(s.correlations, products, s.gram, atoms, values, s.penalties, s.positive)
		if excess <= slack {
			return atoms, values, s.isBalanced(slack)
		}
		if !s.enter(atom, excess) {
			break
		}
	}
	return nil, nil, false
}

// isBalanced reports whether the correlations of the atoms in use are within slack of where they belong.
func (s *singleSolver) isBalanced(slack float32) bool {
	for i, atom := range s.atoms[:s.count] {
		if off := s.signs[i]*s.correlations[atom] - s.penalties[atom]; !(off >= -slack) {
			return false
		}
	}
	return true
}

// enter is [Solver.enter]. It reports false if the code is full, or the atom is nearly in the span of those that stay.
func (s *singleSolver) enter(atom int, excess float32) bool {
	const leastOutside, rounding = 1e-3, 1e-7
	sign := math.Float32frombits(math.Float32bits(s.correlations[atom])&(1<<31) | math.Float32bits(1))
	cosines, value := s.gram.Data[atom*s.gram.RowStep:], float32(0)
	for {
		given, shares := s.given[:s.count], s.shares[:s.count]
		for i, other := range s.atoms[:len(given)] {
			given[i] = cosines[other]
		}
		s.inverse.Times(&s.shares, &s.given, s.count)
		outside := float32(1)
		for i, share := range shares {
			outside -= given[i] * share
		}
		distance, leaving := excess/rounding, -1
		if outside > rounding {
			distance = excess / outside
		}
		values, signs := s.values[:len(shares)], s.signs[:len(shares)]
		for i, share := range shares {
			if rate, room := sign*share*signs[i], values[i]*signs[i]; rate*distance > room && rate > 0 {
				distance, leaving = room/rate, i
			}
		}
		for i, share := range shares {
			values[i] -= sign * distance * share
		}
		value += sign * distance
		if leaving >= 0 {
			excess = max(excess-distance*outside, 0)
			s.drop(leaving)
			continue
		}
		if !(outside >= leastOutside) || s.count == capacity {
			return false
		}
		s.add(atom, sign, value, outside)
		return true
	}
}

// add takes into use the atom whose shares were last found.
func (s *singleSolver) add(atom int, sign, value, outside float32) {
	k := s.count
	s.atoms[k], s.values[k], s.signs[k] = atom, value, sign
	if k%kernel.Lanes == 0 {
		clear(s.inverse[k/kernel.Lanes][:k])
		clear(s.shares[k:][:kernel.Lanes])
	}
	s.count++
	for run := range kernel.Groups(s.count) {
		s.inverse[run][k] = kernel.Scalars{}
	}
	s.shares[k] = -1
	s.inverse.AddSquare(1/outside, &s.shares, s.count)
}

// drop takes number i of the atoms in use out of the code. The last takes its place.
func (s *singleSolver) drop(i int) {
	last := s.count - 1
	for run := range kernel.Groups(s.count) {
		copy(s.shares[run*kernel.Lanes:], s.inverse[run][i][:])
	}
	s.inverse.AddSquare(-1/s.shares[i], &s.shares, s.count)
	for run := range kernel.Groups(s.count) {
		s.inverse[run][i] = s.inverse[run][last]
	}
	to, from := &s.inverse[i/kernel.Lanes], &s.inverse[last/kernel.Lanes]
	for row := range last {
		to[row][i%kernel.Lanes] = from[row][last%kernel.Lanes]
		from[row][last%kernel.Lanes] = 0
	}
	s.atoms[i], s.values[i], s.signs[i], s.count = s.atoms[last], s.values[last], s.signs[last], last
}
