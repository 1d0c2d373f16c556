package denoise

import "math"

// classCount is the number of orientations that are told apart.
const classCount = 16

// classify sets classes[place] to the class of each block of p. That is the
// orientation of the block's structure tensor: class c has gradients at an angle
// of c/classCount of a half turn, from the x axis towards the y axis.
func classify(classes []uint8, p plane) {
	inRanges(p.starts().Dy(), func(top, bottom int) { classifyRows(classes, p, top, bottom) })
}

// classifyRows classifies the blocks that begin in the rows from top up to bottom.
//
// Each cell of 2×2 pixels has a gradient. As a complex number, a gradient's
// square has twice its angle, so opposite gradients add up. The sum of these
// squares over a block stands for its structure tensor, and is kept as a running
// sum in both directions.
func classifyRows(classes []uint8, p plane, top, bottom int) {
	const cells = BlockSide - 1 // along one side of a block
	width := p.width
	columns := make([]complex128, width) // the sums over a block's height
	addRow := func(y int, sign float64) {
		for x := range width - 1 {
			cell := p.pix[y*width+x:]
			dx := cell[1] - cell[0] + cell[width+1] - cell[width]
			dy := cell[width] - cell[0] + cell[width+1] - cell[1]
			gradient := complex(float64(dx), float64(dy))
			columns[x] += gradient * gradient * complex(sign, 0)
		}
	}
	for y := top; y < top+cells-1; y++ {
		addRow(y, 1)
	}
	for y := top; y < bottom; y++ {
		addRow(y+cells-1, 1)
		var tensor complex128
		for _, column := range columns[:cells-1] {
			tensor += column
		}
		for x := range p.starts().Dx() {
			tensor += columns[x+cells-1]
			classes[y*width+x] = nearestClass(tensor)
			tensor -= columns[x]
		}
		addRow(y, -1)
	}
}

// borders holds the slopes of the borders between the classes, in the first quadrant of a tensor's angle.
var borders = func() (slopes [classCount / 4]float64) {
	for i := range slopes {
		slopes[i] = math.Tan(2 * math.Pi * (float64(i) + 0.5) / classCount)
	}
	return slopes
}()

// nearestClass rounds the angle of a sum of squared gradients to a class.
func nearestClass(tensor complex128) uint8 {
	x, y := math.Abs(real(tensor)), math.Abs(imag(tensor))
	var class uint64
	for _, slope := range &borders {
		class += math.Float64bits(slope*x-y) >> 63 // The sign bit is 1 beyond the border, and costs no branch.
	}
	if real(tensor) < 0 {
		class = classCount/2 - class
	}
	if imag(tensor) < 0 {
		class = classCount - class
	}
	return uint8(class % classCount)
}
