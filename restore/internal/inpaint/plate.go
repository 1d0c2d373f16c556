package inpaint

import (
	"context"
	"image"

	"gonum.org/v1/gonum/floats"
)

// grid holds a value for each pixel, row by row. A place in it is y·width + x.
type grid struct {
	width, height int
	values        []float64
}

func newGrid(width, height int) grid { return grid{width, height, make([]float64, width*height)} }

// beside returns the four neighbours of a place. Beyond the border, the place stands in for its neighbour.
func (g grid) beside(place int) [4]int {
	y, x := place/g.width, place%g.width
	return [4]int{place - min(x, 1), place + min(g.width-1-x, 1),
		place - g.width*min(y, 1), place + g.width*min(g.height-1-y, 1)}
}

func (g grid) laplacian(place int) float64 {
	n := g.beside(place)
	return g.values[n[0]] + g.values[n[1]] + g.values[n[2]] + g.values[n[3]] - 4*g.values[place]
}

// plate finds the values at free places that bend an image least: those of a biharmonic fill.
type plate struct {
	// levels holds the image's own grid, and then ever coarser ones.
	levels []level
	// bent holds the free places and their neighbours.
	bent       []int
	laplacians grid
}

// level is a grid of quadratic splines. A spline is free if all the finer ones that make it up are.
type level struct {
	grid
	free []int
}

// splineWeights are the shares of the four finer splines along each side of a coarser one.
var splineWeights = [4]float64{0.25, 0.75, 0.75, 0.25}

// children yields the places in l that make up the spline at a place of coarse, with their weights.
func (l level) children(coarse grid, place int, yield func(child int, weight float64)) {
	left, top := 2*(place%coarse.width)-1, 2*(place/coarse.width)-1
	for j, down := range splineWeights {
		row := min(max(top+j, 0), l.height-1) * l.width
		for i, across := range splineWeights {
			yield(row+min(max(left+i, 0), l.width-1), down*across)
		}
	}
}

func newPlate(size image.Point, isFree []bool) *plate {
	p := &plate{laplacians: newGrid(size.X, size.Y)}
	fine := level{grid: newGrid(size.X, size.Y)}
	for place, free := range isFree {
		n := fine.beside(place)
		if free || isFree[n[0]] || isFree[n[1]] || isFree[n[2]] || isFree[n[3]] {
			p.bent = append(p.bent, place)
		}
		if free {
			fine.free = append(fine.free, place)
		}
	}
	for len(fine.free) > 0 {
		p.levels = append(p.levels, fine)
		coarse := level{grid: newGrid((fine.width+1)/2, (fine.height+1)/2)}
		coarseIsFree := make([]bool, len(coarse.values))
		for place := range coarseIsFree {
			free := true
			fine.children(coarse.grid, place, func(child int, _ float64) { free = free && isFree[child] })
			if free {
				coarseIsFree[place] = true
				coarse.free = append(coarse.free, place)
			}
		}
		fine, isFree = coarse, coarseIsFree
	}
	return p
}

// relax changes the free values, of which the finest grid holds a guess among the known ones, and
// returns them. It takes conjugate gradients, with the preconditioner of Bramble, Pasciak and Xu,
// "Parallel Multilevel Preconditioners", so that a wide hole needs hardly more steps than a small one.
func (p *plate) relax(ctx context.Context) []float64 {
	const mostSteps, tolerance = 1000, 1e-10
	finest := p.levels[0]
	vector := func() []float64 { return make([]float64, len(finest.free)) }
	values, residual, direction, scratch := vector(), vector(), vector(), vector()
	finest.gather(values)
	p.forces(residual)
	floats.Scale(-1, residual)
	clear(finest.values)
	p.spread(direction, residual)
	energy := floats.Dot(residual, direction)
	enough := tolerance * energy
	for step := 0; step < mostSteps && energy > enough && ctx.Err() == nil; step++ {
		finest.scatter(direction)
		p.forces(scratch)
		length := energy / floats.Dot(direction, scratch)
		floats.AddScaled(values, length, direction)
		floats.AddScaled(residual, -length, scratch)
		p.spread(scratch, residual)
		next := floats.Dot(residual, scratch)
		floats.AddScaledTo(direction, scratch, next/energy, direction)
		energy = next
	}
	return values
}

// forces gives the Laplacian of the finest grid's Laplacian at each free place.
func (p *plate) forces(to []float64) {
	for _, place := range p.bent {
		p.laplacians.values[place] = p.levels[0].laplacian(place)
	}
	for i, place := range p.levels[0].free {
		to[i] = p.laplacians.laplacian(place)
	}
}

// spread sums the moves that each free spline would make alone under the given forces.
func (p *plate) spread(to, forces []float64) {
	p.levels[0].scatter(forces)
	for i, coarse := range p.levels[1:] {
		fine := p.levels[i]
		for _, place := range coarse.free {
			sum := 0.0
			fine.children(coarse.grid, place, func(child int, weight float64) { sum += weight * fine.values[child] })
			coarse.values[place] = 4 * sum // A spline of twice the width is a quarter as stiff.
		}
	}
	for i := len(p.levels) - 1; i > 0; i-- {
		coarse, fine := p.levels[i], p.levels[i-1]
		for _, place := range coarse.free {
			move := coarse.values[place]
			fine.children(coarse.grid, place, func(child int, weight float64) { fine.values[child] += weight * move })
		}
	}
	p.levels[0].gather(to)
}

// gather copies the values at the free places.
func (l level) gather(to []float64) {
	for i, place := range l.free {
		to[i] = l.values[place]
	}
}

// scatter sets them.
func (l level) scatter(from []float64) {
	for i, place := range l.free {
		l.values[place] = from[i]
	}
}
