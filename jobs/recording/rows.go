package recording

import (
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/num/kernel"
)

// selection is a view of some of the signals of data matrices, one a row.
type selection struct {
	// parts has the matrices, with one signal a row.
	parts []mat.Matrix
	// ends holds, for each part, the number of signals up to its end.
	ends []int
	// chosen lists the signals in ascending order. They are numbered right through the parts.
	chosen []int
}

// add takes in all signals of a matrix, which has one a column.
func (s *selection) add(signals mat.Matrix) {
	_, count := signals.Dims()
	s.chosen = slices.Grow(s.chosen, count)
	for range count {
		s.chosen = append(s.chosen, len(s.chosen))
	}
	s.parts = append(s.parts, signals.T())
	s.ends = append(s.ends, len(s.chosen))
}

// at returns the given rows of s, none of which is named twice. They keep the order that they have in s.
func (s selection) at(rows []int) selection {
	if len(rows) == len(s.chosen) {
		return s
	}
	wanted := make([]bool, len(s.chosen))
	for _, row := range rows {
		wanted[row] = true
	}
	return s.without(func(row int) bool { return !wanted[row] })
}

// without returns s less the rows that are to be left out.
func (s selection) without(leftOut func(row int) bool) selection {
	chosen := make([]int, 0, len(s.chosen))
	for row, signal := range s.chosen {
		if !leftOut(row) {
			chosen = append(chosen, signal)
		}
	}
	s.chosen = chosen
	return s
}

// between returns those of s whose numbers are at least first, and below end.
func (s selection) between(first, end int) selection {
	from, _ := slices.BinarySearch(s.chosen, first)
	to, _ := slices.BinarySearch(s.chosen, end)
	s.chosen = s.chosen[from:to]
	return s
}

// view returns s with one signal a column. That is the matrix itself if s is all of one.
func (s selection) view() mat.Matrix {
	if len(s.parts) == 1 && len(s.chosen) == s.ends[0] {
		return s.parts[0].T()
	}
	return s.T()
}

// dense returns a copy with one signal a column, or nil if there is none.
func (s selection) dense() *mat.Dense {
	if len(s.chosen) == 0 {
		return nil
	}
	m, n := s.Dims()
	out := mat.NewDense(n, m, nil)
	kernel.EachColumns(s.T(), func(_, first int, run kernel.Matrix[float64]) {
		kernel.Copy(kernel.View(out).ColRange(first, run.Rows), run.Transposed())
	})
	return out
}

// locate returns the part that holds a row, and the row's place in it.
func (s selection) locate(row int) (part mat.Matrix, place int) {
	index, _ := slices.BinarySearch(s.ends, s.chosen[row]+1)
	if index > 0 {
		return s.parts[index], s.chosen[row] - s.ends[index-1]
	}
	return s.parts[0], s.chosen[row]
}

// CopyRows makes s a [kernel.RowCopier].
func (s selection) CopyRows(dst kernel.Matrix[float64], first int) {
	for i, count := 0, 0; i < dst.Rows; i += count {
		part, place := s.locate(first + i)
		rows, _ := part.Dims()
		most := min(dst.Rows-i, rows-place)
		for count = 1; count < most && s.chosen[first+i+count] == s.chosen[first+i]+count; {
			count++
		}
		kernel.CopyRows(dst.RowRange(i, count), part, place) // These rows follow each other there too.
	}
}

func (s selection) T() mat.Matrix { return mat.Transpose{Matrix: s} }

func (s selection) Dims() (rows, cols int) {
	_, cols = s.parts[0].Dims()
	return len(s.chosen), cols
}

func (s selection) At(i, j int) float64 {
	part, place := s.locate(i)
	return part.At(place, j)
}
