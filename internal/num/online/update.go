package online

import "github.com/patchdict/patchdict/internal/num/kernel"

// update moves one atom after the other along the sphere, towards where it leaves the least residuals. Its firmness
// holds it back, of which it keeps the share memory. The codes have that many terms.
func (l *Learner) update(codes [][]term, terms int, memory float64) {
	const denseShare = 4 // From one term in this many coefficients on, whole products are faster than the terms.
	for k := range l.Firmness {
		l.Firmness[k] *= memory
	}
	if denseShare*terms >= len(codes)*l.Atoms.Rows {
		l.updateByProducts(codes)
	} else {
		l.updateByTerms(codes)
	}
}

// updateByTerms keeps the residuals up with each move, so its cost follows the number of the terms.
func (l *Learner) updateByTerms(codes [][]term) {
	for k := range l.users {
		l.users[k] = l.users[k][:0]
	}
	for _, code := range codes {
		for _, t := range code {
			l.users[t.atom] = append(l.users[t.atom], t)
		}
	}
	pull, back := make([]float32, l.Atoms.Cols), make([]float32, l.Atoms.Cols)
	for k, users := range l.users {
		clear(pull)
		for _, t := range users {
			l.Firmness[k] += float64(t.value * t.value)
			kernel.AddScaled(pull, t.value, l.residuals.Row(int(t.signal)))
		}
		if len(users) > 0 && l.move(k, pull, back) {
			for _, t := range users {
				kernel.AddScaled(l.residuals.Row(int(t.signal)), t.value, back)
			}
		}
	}
}

// updateByProducts makes the same moves, but reads the residuals only once, on all cores. That
// serves learning a few atoms of long signals.
func (l *Learner) updateByProducts(codes [][]term) {
	count, n := l.Atoms.Dims()
	x := kernel.New[float32](len(codes), count)
	for i, code := range codes {
		for _, t := range code {
			x.Row(i)[t.atom] = t.value
		}
	}
	if l.pulls.Rows == 0 {
		l.pulls = kernel.New[float32](count, n)
	}
	shared, back := kernel.New[float32](count, count), make([]float32, n)
	kernel.Mul(shared, x.Transposed(), x)
	kernel.Mul(l.pulls, x.Transposed(), l.residuals.RowRange(0, len(codes)))
	for k := range count {
		l.Firmness[k] += shared.At(k, k)
		if shared.At(k, k) > 0 && l.move(k, l.pulls.Row(k), back) {
			for later := k + 1; later < count; later++ {
				kernel.AddScaled(l.pulls.Row(later), shared.Row(k)[later], back)
			}
		}
	}
}

// move lets atom k follow pull, which is the sum of the residuals by its coefficients, and overwrites that.
// It sets back to the way from the new atom to the old one, or reports that the atom has stayed.
func (l *Learner) move(k int, pull, back []float32) bool {
	// The move goes beyond the least residuals, since the next codes will follow it.
	const overshoot = 1.7
	// An atom that is hardly used must not leap on that evidence.
	leastFirmness := 0.02*l.Lambda*l.Lambda + 1e-12
	atom, moved := l.Atoms.Row(k), pull
	// λ leaves a pull along the atom, which holds it on the sphere as its firmness does. Where λ takes much of the
	// coefficients, the atom would otherwise swing ever further about its place.
	along := kernel.Dot(pull, atom)
	kernel.AddScaled(moved, -along, atom)
	kernel.Scale(moved, float32(overshoot/(l.Firmness[k]+float64(max(along, 0))+leastFirmness)))
	kernel.AddScaled(moved, 1, atom)
	if !l.project(moved) {
		return false
	}
	copy(back, atom)
	kernel.AddScaled(back, -1, moved)
	copy(atom, moved)
	return true
}
