package conv

import (
	"context"
	"slices"

	"github.com/patchdict/patchdict/internal/sys/parallel"
)

// settle moves the weights until none would move by more than least, or for a few sweeps. It
// then drops the terms that are zero.
func (c *Code) settle(ctx context.Context, least float32) {
	const turns, sweeps = 3, 8
	for range turns {
		c.eachBand(ctx, func(band []segment) {
			for i := 0; i < sweeps && c.sweep(band, least); i++ {
			}
		})
	}
	c.eachBand(ctx, func(band []segment) {
		for i := range band {
			for j := range band[i].terms {
				t := &band[i].terms[j]
				if moved := max(t.Weight-t.scanned, t.scanned-t.Weight); moved > 0 {
					c.eachNeighbour(t.Term, func(s *segment) { s.highest += moved })
					t.scanned = t.Weight
				}
			}
			band[i].terms = slices.DeleteFunc(band[i].terms, func(t term) bool { return t.Weight == 0 })
		}
	})
}

// eachBand calls work with each two rows of segments: with every other pair at once, and then
// with the rest. A term reaches one row up and one down, so no two calls touch the same memory.
func (c *Code) eachBand(ctx context.Context, work func(band []segment)) {
	const worthSharing = 1 << 17 // A smaller picture is swept before another core has woken.
	length := 2 * c.columns
	bands := (len(c.segments) + length - 1) / length
	for parity := range 2 {
		jobs, job := (bands+1-parity)/2, func(job int) {
			first := (2*job + parity) * length
			work(c.segments[first:min(first+length, len(c.segments))])
		}
		if c.across*c.down*c.atoms.channels >= worthSharing {
			parallel.Seldom(ctx, jobs, job)
			continue
		}
		for i := range jobs {
			job(i)
		}
	}
}

// sweep moves each term of the segments that are awake to its best weight, given all others. It
// reports whether any has moved by more than least.
func (c *Code) sweep(band []segment, least float32) (moved bool) {
	const overRelaxation = 1.4 // Overlapping terms hold each other back, so each goes a little too far.
	for i := range band {
		if !band[i].awake {
			continue
		}
		band[i].awake = false
		for j := range band[i].terms {
			t := &band[i].terms[j]
			tile, under := &c.atoms.tiles[t.Atom], c.under(int(t.X), int(t.Y))
			step := shrink(t.Weight+tile.Dot(under, c.stride), c.lambda) - t.Weight
			if step != -t.Weight && step <= least && -step <= least || step == 0 {
				continue
			}
			if further := overRelaxation * step; t.Weight*(t.Weight+further) > 0 {
				step = further
			}
			t.Weight += step
			tile.AddTo(under, c.stride, -step)
			c.eachNeighbour(t.Term, func(s *segment) { s.awake = true })
			moved = true
		}
	}
	return moved
}

// shrink moves v towards zero by lambda.
func shrink(v, lambda float32) float32 {
	switch {
	case v > lambda:
		return v - lambda
	case v < -lambda:
		return v + lambda
	}
	return 0
}

// eachNeighbour calls use with each segment in which an atom can overlap t.
func (c *Code) eachNeighbour(t Term, use func(*segment)) {
	columns, rows := c.reachAcross[t.X], c.reachDown[t.Y]
	for row := rows.first; row < rows.end; row++ {
		for column := columns.first; column < columns.end; column++ {
			use(&c.segments[row*c.columns+column])
		}
	}
}

// reach is a run of columns or rows of segments.
type reach struct{ first, end int }

// reaches returns, for each place along one axis, the segments that lie within an atom's side of it.
func reaches(places, side, segmentLength int) []reach {
	all := make([]reach, places)
	for i := range all {
		all[i] = reach{max(i-side+1, 0) / segmentLength, min(i+side-1, places-1)/segmentLength + 1}
	}
	return all
}
