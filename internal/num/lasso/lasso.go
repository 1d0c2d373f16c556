// Package lasso minimises ½‖y − Dx‖² + Σ penaltyⱼ·|xⱼ| for atoms D of length 1,
// given DᵀD and Dᵀy.
//
// With the correlations c = Dᵀ(y − Dx), a code x is the minimum exactly if
//
//	cⱼ = penaltyⱼ·sign(xⱼ) for the atoms in use, and |cⱼ| ≤ penaltyⱼ for the rest.
//
// For codes that may not be negative, the second condition is cⱼ ≤ penaltyⱼ instead.
//
// The first condition holds all along. Each step takes in the atom that breaks
// the second by most, and drops any atom whose coefficient reaches zero on the
// way. The objective falls with every step, so no set of signed atoms comes
// twice, and the search ends at the minimum itself, however correlated the atoms
// are. This is the method of Goldfarb and Idnani, "A numerically stable dual
// method for solving strictly convex quadratic programs", applied to the
// projection of y on the set where |Dᵀr| ≤ penalty, which is the best residual r.
package lasso

import (
	"math"
	"slices"

	"github.com/patchdict/patchdict/internal/num/kernel"
)

const (
	// leastOutside is the least square that an atom's part outside the span of
	// others is taken to have. It is found as 1 minus a sum, so below some tens
	// of units in the last place of 1 it is rounding error.
	leastOutside = 1e-14
	// tolerance is the share of the numbers that went into a correlation by which
	// it may pass its penalty. It is above the error that leastOutside brings in,
	// so that an atom and its duplicate do not take turns.
	tolerance = 10 * leastOutside
	// stepsPerAtom bounds the steps, for each atom that a code can hold, in case
	// rounding should lead in a circle. The hardest codes, with penalties near
	// zero, take fewer than ten.
	stepsPerAtom = 1000
)

// Solver codes one block at a time. It is not safe for concurrent use.
type Solver struct {
	// gram holds the inner products of the atoms with each other.
	gram kernel.Matrix[float64]
	// penalties holds the weight of each atom's coefficient in the objective.
	penalties []float64
	// positive says that no coefficient may be negative.
	positive bool
	// most is the number of atoms that a code can hold.
	most int
	// limits is penalties with +Inf for the atoms in use, which hides them from the search.
	limits []float64
	// correlations holds the inner products of the atoms with the residual.
	correlations []float64
	// atoms lists the atoms in use.
	atoms []int
	// values holds the coefficients of atoms.
	values []float64
	// signs holds ±1 for each of atoms: the side of zero on which its coefficient stays.
	signs []float64
	// factor is the Cholesky factor of the inner products of atoms.
	factor cholesky
	// magnitude is the size of the block plus the distance that the
	// coefficients have moved. The rounding errors are in proportion to it.
	magnitude float64
}

// NewSolver returns a solver for atoms of n entries each, whose inner products
// are gram. It only reads gram and penalties, which solvers may therefore share.
// No penalty is negative, and a zero atom has the penalty +Inf. Zero atoms fill
// up their number to a multiple of [kernel.ExcessWidth], and need no rows in gram.
func NewSolver(gram kernel.Matrix[float64], n int, penalties []float64, positive bool) *Solver {
	return &Solver{
		gram:         gram,
		penalties:    penalties,
		positive:     positive,
		most:         min(n, gram.Rows),
		limits:       slices.Clone(penalties),
		correlations: make([]float64, gram.Cols),
	}
}

// Solve returns the atoms in use and their coefficients, for the block whose
// inner products with the atoms are products. These are finite. size is a norm of
// the block, and tells how much of them is rounding error. The results are valid
// until the next call.
func (s *Solver) Solve(products []float64, size float64) (atoms []int, values []float64) {
	s.reset()
	s.magnitude = size
	for range stepsPerAtom * s.most {
		atom, excess := kernel.LargestExcess(s.correlations, products, &s.gram, s.atoms, s.values, s.limits, s.positive)
		if atom < 0 || excess <= tolerance*s.magnitude {
			break
		}
		entered := s.enter(atom, math.Copysign(1, s.correlations[atom]), excess)
		if !entered {
			break
		}
	}
	return s.atoms, s.values
}

// reset goes back to the code of no atoms.
func (s *Solver) reset() {
	for _, atom := range s.atoms {
		s.limits[atom] = s.penalties[atom]
	}
	s.atoms = s.atoms[:0]
	s.values = s.values[:0]
	s.signs = s.signs[:0]
	s.factor.reset()
}

// enter moves the coefficient of atom away from zero, on the side of sign, until
// the excess of its correlation is gone. The atoms in use give way so that their
// own correlations stay as they are. It reports false, and changes nothing, if
// the code is full and no atom gives way, which only rounding can bring about.
func (s *Solver) enter(atom int, sign, excess float64) bool {
	value := 0.0
	for {
		shares, outside := s.factor.project(s.gram.Row(atom), s.atoms)
		outside = max(outside, leastOutside)
		distance := excess / outside
		if len(s.atoms) == s.most {
			// The atoms in use span every block, so one of them has to leave.
			outside = 0
			distance = math.Inf(1)
		}
		leaving := -1
		for i, share := range shares {
			// For each unit of distance, coefficient i comes nearer to zero by rate.
			rate := sign * share * s.signs[i]
			room := math.Abs(s.values[i])
			if rate*distance > room {
				leaving = i
				distance = room / rate
			}
		}
		if leaving < 0 && len(s.atoms) == s.most {
			return false
		}
		moved := 1.0
		for i, share := range shares {
			s.values[i] -= sign * distance * share
			moved += math.Abs(share)
		}
		s.magnitude += distance * moved
		value += sign * distance
		if leaving < 0 {
			s.add(atom, sign, value, outside)
			return true
		}
		excess = max(excess-distance*outside, 0)
		s.drop(leaving)
	}
}

// add takes into use the atom that was last projected.
func (s *Solver) add(atom int, sign, value, outside float64) {
	s.limits[atom] = math.Inf(1)
	s.atoms = append(s.atoms, atom)
	s.values = append(s.values, value)
	s.signs = append(s.signs, sign)
	s.factor.add(outside)
}

// drop takes number i of the atoms in use out of the code.
func (s *Solver) drop(i int) {
	s.limits[s.atoms[i]] = s.penalties[s.atoms[i]]
	s.atoms = slices.Delete(s.atoms, i, i+1)
	s.values = slices.Delete(s.values, i, i+1)
	s.signs = slices.Delete(s.signs, i, i+1)
	s.factor.drop(i)
}
