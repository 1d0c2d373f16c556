// Package prune chooses atoms from candidates: unit vectors of one length,
// which the caller lists best first. A vector and its negative are one atom.
//
// [Span] keeps a candidate only if it is mostly new to those kept before, which
// gives a well-conditioned basis. [Distinct] and [Decorrelate] are the rule of
// Bai, Jiang and Sun's Appendix I, which on photos gives a nearly singular one.
package prune

import (
	"cmp"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/num/kernel"
)

// Span is the subspace of the atoms kept so far.
type Span struct {
	// complement holds orthonormal rows that span all that is orthogonal to the atoms.
	complement kernel.Matrix[float64]
	// outside is a buffer for a candidate's coordinates along those rows.
	outside []float64
}

// NewSpan returns the empty span in n dimensions.
func NewSpan(n int) *Span {
	return &Span{complement: kernel.Identity[float64](n), outside: make([]float64, n)}
}

// Missing returns how many more atoms make a basis.
func (s *Span) Missing() int { return cmp.Or(s, &Span{}).complement.Rows }

// Complement returns Missing() orthonormal rows that are orthogonal to every
// atom kept, or nil once the basis is complete.
func (s *Span) Complement() *mat.Dense {
	if s.Missing() == 0 {
		return nil
	}
	return s.complement.Dense()
}

// Offer adds q to the span, and reports so, if its part outside the span is at
// least novelty long. That one test drops duplicates, negatives and correlated
// atoms alike.
func (s *Span) Offer(q []float64, novelty float64) bool {
	if s.Missing() == 0 || len(q) == 0 {
		return false
	}
	outside := s.outside[:s.Missing()]
	for i := range outside {
		outside[i] = floats.Dot(s.complement.Row(i), q)
	}
	length := math.Sqrt(floats.Dot(outside, outside))
	isNew := length > 0 && length >= novelty && !math.IsInf(length, 0) // This is false for NaN too.
	if !isNew {
		return false
	}
	// A Householder reflection of the rows turns the first into the direction of
	// that part, and it is then dropped. outside becomes the normal of the mirror,
	// in coordinates along the rows, and normal is the same vector in q's.
	outside[0] += math.Copysign(length, outside[0])
	normal := make([]float64, len(q))
	for i, v := range outside {
		floats.AddScaled(normal, v, s.complement.Row(i))
	}
	for i, v := range outside {
		floats.AddScaled(s.complement.Row(i), -v/(length*math.Abs(outside[0])), normal)
	}
	s.complement = s.complement.RowRange(1, s.complement.Rows)
	return true
}
