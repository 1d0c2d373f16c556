package minibatch

import "github.com/patchdict/patchdict/internal/kernel"

// Cycle hands out batches of blocks that are in random order already. It goes
// round and round them, and copies nothing.
type Cycle struct {
	blocks kernel.Matrix[float32]
	// next is the row at which the next batch begins, if enough follow it.
	next int
}

// NewCycle returns a cycle over the rows of blocks.
func NewCycle(blocks kernel.Matrix[float32]) *Cycle { return &Cycle{blocks: blocks} }

// Next returns size blocks, or all if there are no more than that.
func (c *Cycle) Next(size int) kernel.Matrix[float32] {
	size = min(size, c.blocks.Rows)
	first := min(c.next, c.blocks.Rows-size)
	c.next = (first + size) % c.blocks.Rows
	return c.blocks.RowRange(first, size)
}
