package minibatch

// Blocks is kernel.Matrix[float32] or kernel.Rounded, with one block a row.
type Blocks[Self any] interface {
	Dims() (rows, cols int)
	RowRange(first, count int) Self
}

// Cycle hands out batches of blocks that are in random order already. It goes
// round and round them, and copies nothing.
type Cycle[B Blocks[B]] struct {
	blocks B
	// next is the row at which the next batch begins, if enough follow it.
	next int
}

// NewCycle returns a cycle over the rows of blocks.
func NewCycle[B Blocks[B]](blocks B) *Cycle[B] { return &Cycle[B]{blocks: blocks} }

// Next returns size blocks, or all if there are no more than that.
func (c *Cycle[B]) Next(size int) B {
	rows, _ := c.blocks.Dims()
	size = min(size, rows)
	first := min(c.next, rows-size)
	c.next = (first + size) % rows
	return c.blocks.RowRange(first, size)
}
