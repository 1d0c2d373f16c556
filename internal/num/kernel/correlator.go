package kernel

import (
	"github.com/patchdict/patchdict/internal/sys/parallel"
)

// roundedPanel is the number of rounded blocks that go through both products together.
// Each 16-bit sum of byteStrip then adds up 128 bytes times signs, and cannot overflow.
const roundedPanel = 256

// Correlator holds the buffers with which one goroutine works on rounded blocks.
type Correlator struct {
	// padded holds q, and then the sums, with zeros up to whole quads.
	padded Group
	// vectors holds q as the right factor of byteStrip.
	vectors []byte
	// signs holds sign(yᵀq) for a panel in the same form.
	signs []byte
}

// NewCorrelator returns a Correlator for blocks of n samples.
func NewCorrelator(n int) *Correlator {
	return &Correlator{
		padded:  NewGroup(WholeQuads(n)),
		vectors: make([]byte, WholeQuads(n)*Lanes),
		signs:   make([]byte, roundedPanel*Lanes),
	}
}

// Correlate is [Group.Correlate] with the sign, on rounded blocks and with q rounded too.
// No vector of q may be longer than 1. The sign of 0 is 0 here.
func (c *Correlator) Correlate(g Group, blocks Rounded, q Group) {
	copy(c.padded, q)
	c.begin(blocks)
	addCorrelations(blocks, c)
	g.Combine(All(blocks.unit), c.padded, Scalars{}, c.padded)
}

// begin rounds the vectors in padded, and sets the sums to zero.
func (c *Correlator) begin(blocks Rounded) {
	clear(c.padded[blocks.Cols*Lanes:])
	roundToQuads(c.vectors, c.padded, vectorScale, 0)
	clear(c.padded)
}

// addCorrelations adds to the sums of each Correlator, in multiples of the blocks' unit. Several
// take turns at each piece of the blocks while it is in the cache.
func addCorrelations(blocks Rounded, correlators ...*Correlator) {
	for first := 0; first < blocks.Rows; first += roundedPanel {
		panel := blocks.RowRange(first, roundedPanel)
		for _, c := range correlators {
			byteStrip(panel.byBlock(), c.vectors, c.signs, nil)
		}
		for sample := 0; sample < blocks.Cols; sample += slabSamples {
			for _, c := range correlators {
				byteStrip(panel.bySample(sample), c.signs, nil, c.padded[sample*Lanes:])
			}
		}
	}
}

// Correlators has a Correlator for each group of the columns of a matrix.
type Correlators []*Correlator

// NewCorrelators returns the buffers for count vectors of n samples.
func NewCorrelators(n, count int) Correlators {
	all := make(Correlators, Groups(count))
	for i := range all {
		all[i] = NewCorrelator(n)
	}
	return all
}

// Correlate is [CorrelateAll] with the sign, on rounded blocks. The columns of q may have
// any length.
func (all Correlators) Correlate(g Matrix[float32], blocks Rounded, q Matrix[float32]) {
	const leastJobs, mostPerJob = 8, 4
	perJob := min(max(len(all)/leastJobs, 1), mostPerJob)
	parallel.Each((len(all)+perJob-1)/perJob, func(job int) {
		first := job * perJob
		some := all[first:min(first+perJob, len(all))]
		for i, c := range some {
			group := c.padded[:q.Rows*Lanes]
			group.SetColumns(q.ColRange((first+i)*Lanes, Lanes))
			group.Normalize()
			c.begin(blocks)
		}
		addCorrelations(blocks, some...)
		for i, c := range some {
			Scale(c.padded, blocks.unit)
			c.padded.CopyColumns(g.ColRange((first+i)*Lanes, Lanes))
		}
	})
}
