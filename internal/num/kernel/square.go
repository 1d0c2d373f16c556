package kernel

import "unsafe"

// SquareSide is the most rows and columns of a [Square].
const SquareSide = 4 * Lanes

// Square is a small symmetric matrix, for products that are too short to repay the setting up of [Mul].
// Their assembly serves each step of the lasso. Entry (i, j) is at [j/Lanes][i][j%Lanes].
type Square [SquareSide / Lanes][SquareSide]Scalars

// Side is a vector that fits a Square.
type Side [SquareSide]float32

// Times sets out to the first count rows of s, weighted by x and added up. It works on whole runs of Lanes columns.
func (s *Square) Times(out, x *Side, count int) {
	for run := range Groups(count) {
		rows, sums := s[run][:count], (*Scalars)(out[run*Lanes:])
		if onAVX2() {
			weighRowsAVX2(&sums[0], &rows[0][0], &x[0], count)
			continue
		}
		strip(storeSet, AsRow(x[:count]), unsafe.Slice(&rows[0][0], count*Lanes), sums[:], Lanes)
	}
}

// AddSquare adds weight·x·xᵀ to the first count rows of s. It works on whole runs of Lanes columns.
func (s *Square) AddSquare(weight float32, x *Side, count int) {
	for run := range Groups(count) {
		rows, part := s[run][:count], (*Scalars)(x[run*Lanes:])
		if onAVX2() {
			addToRowsAVX2(&rows[0][0], &part[0], &x[0], count, weight)
			continue
		}
		scaled := part.Times(weight)
		strip(storeAdd, AsRow(x[:count]).Transposed(), scaled[:], unsafe.Slice(&rows[0][0], count*Lanes), Lanes)
	}
}
