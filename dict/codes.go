package dict

import (
	"slices"
	"sync"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/sys/parallel"
)

// Codes holds the coefficients of some blocks that are not zero, block after block and by rising atom.
type Codes struct {
	// Ends holds, for each block, the number of coefficients up to its last.
	Ends []int
	// Atoms and Values have an entry for each coefficient.
	Atoms  []int32
	Values []float64
}

// addCode appends the code of the next block, whose atoms differ from each other and come in any order.
func addCode[Atom int | int32, T kernel.Float](c *Codes, atoms []Atom, values []T) {
	start := len(c.Atoms)
	c.Atoms = slices.Grow(c.Atoms, len(atoms))[:start+len(atoms)]
	c.Values = slices.Grow(c.Values, len(atoms))[:start+len(atoms)]
	for i, atom := range atoms {
		place := start
		for _, other := range atoms { // Counting has no branch to mispredict, as sorting has.
			place += int(uint32(other-atom) >> 31)
		}
		c.Atoms[place], c.Values[place] = int32(atom), float64(values[i])
	}
	c.Ends = append(c.Ends, len(c.Atoms))
}

// CodesOf returns the codes in the columns of x.
func CodesOf(x *mat.Dense) (c Codes) {
	if kernel.IsEmpty(x) {
		return c
	}
	rows := kernel.View(x).Transposed().Dense()
	for block := range rows.RawMatrix().Rows {
		for atom, value := range rows.RawRowView(block) {
			if value != 0 {
				c.Atoms, c.Values = append(c.Atoms, int32(atom)), append(c.Values, value)
			}
		}
		c.Ends = append(c.Ends, len(c.Atoms))
	}
	return c
}

// Rows returns codes in r atoms with their zeros, one block a row. It is empty if there is none.
func Rows(parts []Codes, r int) *mat.Dense {
	m := 0
	for _, part := range parts {
		m += len(part.Ends)
	}
	if m == 0 || r <= 0 {
		return new(mat.Dense)
	}
	x, block := mat.NewDense(m, r, nil), 0
	for _, part := range parts {
		start := 0
		for _, end := range part.Ends {
			row := x.RawRowView(block)
			for k := start; k < end; k++ {
				row[part.Atoms[k]] = part.Values[k]
			}
			block, start = block+1, end
		}
	}
	return x
}

// rowCoder appends the codes of the rows of blocks. Each goroutine needs its own.
type rowCoder[T kernel.Float] func(codes *Codes, blocks kernel.Matrix[T])

// codeAll returns the codes of the columns of y, in parts that follow each other. It runs on all cores.
func codeAll[T kernel.Float](y mat.Matrix, newCoder func() rowCoder[T]) []Codes {
	const blocksAPart = 96
	type worker struct {
		code    rowCoder[T]
		codes   Codes
		doubles kernel.Matrix[float64]
		blocks  kernel.Matrix[T]
	}
	n, m := y.Dims()
	workers := sync.Pool{New: func() any { return &worker{code: newCoder()} }}
	parts := make([]Codes, (m+blocksAPart-1)/blocksAPart)
	parallel.Each(len(parts), func(job int) {
		w := workers.Get().(*worker)
		defer workers.Put(w)
		first := job * blocksAPart
		var blocks kernel.Matrix[T]
		if columns, ok := y.(kernel.Matrix[T]); ok && columns.RowStep == 1 {
			blocks = columns.Transposed().RowRange(first, blocksAPart)
		} else {
			if w.blocks.Data == nil {
				w.doubles, w.blocks = kernel.New[float64](blocksAPart, n), kernel.New[T](blocksAPart, n)
			}
			blocks = w.blocks.RowRange(0, m-first)
			kernel.CopyRows(w.doubles.RowRange(0, blocks.Rows), y.T(), first)
			kernel.Copy(blocks, w.doubles.RowRange(0, blocks.Rows))
		}
		c := &w.codes
		c.Ends, c.Atoms, c.Values = c.Ends[:0], c.Atoms[:0], c.Values[:0]
		w.code(c, blocks)
		parts[job] = Codes{Ends: slices.Clone(c.Ends), Atoms: slices.Clone(c.Atoms), Values: slices.Clone(c.Values)}
	})
	return parts
}
