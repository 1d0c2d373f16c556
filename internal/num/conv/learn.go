package conv

import (
	"cmp"
	"context"
	"image"
	"math"
	"math/rand/v2"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/num/minibatch"
	"github.com/patchdict/patchdict/internal/raster"
)

// DefaultSteps is the number of steps after which more gain little.
const DefaultSteps = 280

// Learning says which atoms to learn, and how.
type Learning struct {
	// Count is the number of atoms, and Side that of their pixels across and down.
	Count, Side int
	// Lambda is the lasso's weight. If it is 0, it is steered until the codes have about Keep
	// terms for each Side×Side pixels.
	Lambda, Keep float64
	Steps        int
	Rand         *rand.Rand
	// Watch is shown the atoms, one a row, before each step.
	Watch func(step int, atoms kernel.Matrix[float32])
}

// learner is the state of one run.
type learner struct {
	Learning
	pictures []*raster.Image
	heldOut  [][]image.Rectangle
	// boxes bound the pictures' regions, and areas count their pixels.
	boxes []image.Rectangle
	areas []int
	// pixels is the sum of the areas.
	channels, pixels int
	// turn runs round the pictures, from 0 to 1.
	turn float64
	// atoms has one unit atom a row.
	atoms kernel.Matrix[float32]
	// energy holds a running mean of the sum of each atom's squared weights in a step.
	energy []float32
}

// Run learns unit atoms, one a row, from pictures that are at least as large as an atom. It also
// returns the lasso's weight. Each step codes one tile roughly, and moves the atoms down the gradient.
func (settings Learning) Run(ctx context.Context, pictures []*raster.Image) (kernel.Matrix[float32], float64, error) {
	const (
		firstStep, lastStep = 2, 0.1
		searching           = 0.7 // In this share of the steps, atoms are also centred and restarted.
		centreEvery         = 10
		restartEvery        = 4
	)
	l := &learner{Learning: settings, pictures: pictures, channels: pictures[0].Channels}
	for i, picture := range pictures {
		l.heldOut = append(l.heldOut, HeldOut(i, picture.Size(), l.Side))
		l.boxes, l.areas = append(l.boxes, picture.Box()), append(l.areas, picture.Area())
		l.pixels += l.areas[i]
	}
	l.start()
	for step := range l.Steps {
		l.Watch(step, l.atoms)
		done := float64(step) / float64(l.Steps)
		batch, density, err := l.codeBatch(ctx)
		if err != nil {
			return l.atoms, 0, err
		}
		l.descend(batch, float32(minibatch.Geometric(firstStep, lastStep, step, l.Steps)))
		if settings.Lambda == 0 {
			l.steer(density, done)
		}
		if done < searching && (step+1)%restartEvery == 0 {
			l.restartLeastNeeded(batch[0].tile, batch[0].code)
		}
		if done < searching && (step+1)%centreEvery == 0 {
			for k := range l.Count {
				l.centre(l.atoms.Row(k))
			}
		}
	}
	return l.atoms, l.Lambda, nil
}

// codedTile is a tile with its rough code.
type codedTile struct {
	tile
	code *Code
}

// codeBatch codes one tile, or of small pictures as many as make up for one. It also returns
// the number of terms for each patch of their area.
func (l *learner) codeBatch(ctx context.Context) (batch []codedTile, density float64, err error) {
	atoms, terms, pixels := NewAtoms(l.atoms, l.Side, l.channels), 0, 0
	for pixels < min(leastTileSide*leastTileSide, l.pixels) {
		t := l.drawTile()
		if t.Area() == 0 {
			continue
		}
		code := NewCode(atoms, t.Image)
		if _, err := code.Solve(ctx, l.Lambda, Rough); err != nil {
			return nil, 0, err
		}
		batch = append(batch, codedTile{t, code})
		terms, pixels = terms+code.Count(), pixels+t.Area()
	}
	return batch, float64(terms*l.Side*l.Side) / float64(pixels), nil
}

// descend moves each atom along the part of its gradient that is tangent to the sphere.
func (l *learner) descend(batch []codedTile, length float32) {
	const memory = 0.9
	line := l.Side * l.channels
	gradients, squares := kernel.New[float32](l.atoms.Dims()), make([]float32, l.Count)
	for _, t := range batch {
		for term := range t.code.Terms() {
			x, y := int(term.X), int(term.Y)
			if !t.teaches(image.Pt(x+1-l.Side, y+1-l.Side), l.Side) {
				continue
			}
			squares[term.Atom] += term.Weight * term.Weight
			for row := range l.Side {
				kernel.AddScaled(gradients.Row(int(term.Atom))[row*line:][:line], term.Weight, t.code.under(x, y+row))
			}
		}
	}
	for k, square := range squares {
		l.energy[k] = memory*cmp.Or(l.energy[k], square) + (1-memory)*square
		if !(l.energy[k] > 0 && square > 0) {
			continue
		}
		atom, gradient := l.atoms.Row(k), gradients.Row(k)
		kernel.AddScaled(gradient, -kernel.Dot(gradient, atom), atom)
		kernel.AddScaled(atom, length/l.energy[k], gradient)
		normalize(atom)
	}
}

// steer moves λ towards the density that is wanted, by ever smaller steps.
func (l *learner) steer(density, done float64) {
	const firstGain, lastGain, mostAbove = 0.15, 0.01, 4
	gain := firstGain * math.Pow(lastGain/firstGain, done)
	l.Lambda *= math.Exp(gain * min(density/l.Keep-1, mostAbove))
}

func normalize(atom []float32) {
	if length := math.Sqrt(float64(kernel.Dot(atom, atom))); length > 0 {
		kernel.Scale(atom, float32(1/length))
	}
}
