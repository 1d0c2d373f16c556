package denoise

import (
	"image"
	"math"

	"github.com/patchdict/patchdict/internal/num/kernel"
)

const (
	// familySize is the number of blocks in a family. Haar's basis needs a power of two.
	familySize = kernel.StackDepth
	// regionSide is the side of the largest region in which a family is sought.
	regionSide = tileSide + 2*searchReach
	// packedRow is the length that one row of pixels takes in matcher.candidates.
	packedRow = BlockSide * kernel.Lanes
)

// A family is found as one kernel.Shortlist. This does not compile if the two sizes differ.
var _ [familySize]int32 = kernel.Shortlist{}.Labels

// family is a head and then the nearby blocks that are most like it, nearest first. The
// block that begins at (x, y) from the corner of the region has the label y*regionSide + x.
type family [familySize]uint16

// places returns the place in p of each block of f, which was found in region.
func (f *family) places(p plane, region image.Rectangle) (places [familySize]int) {
	corner := p.place(region.Min)
	for i, label := range f {
		places[i] = corner + int(label/regionSide)*p.width + int(label%regionSide)
	}
	return places
}

// matcher finds the families of one tile at a time.
//
// The squared distance of a candidate c from a head h is ‖h‖² + ‖c‖² − 2hᵀc. The
// first term does not affect which is nearest, and the kernel gives the last for
// all heads and kernel.Lanes candidates at once.
type matcher struct {
	lists       []kernel.Shortlist     // lists holds the nearest candidates so far, for each head.
	heads       kernel.Matrix[float32] // heads holds −2h in each row.
	candidates  kernel.Group           // candidates is filled by packCandidates.
	rowEnergies kernel.Group           // rowEnergies holds each packed row's share of ‖c‖².
	products    kernel.Group           // products holds −2hᵀc, with a head in each entry and a candidate in each lane.
}

func newMatcher() *matcher {
	const (
		mostHeads = tileSide * tileSide
		mostRows  = regionSide + BlockSide
	)
	return &matcher{
		lists:       make([]kernel.Shortlist, mostHeads),
		heads:       kernel.New[float32](mostHeads, blockArea),
		candidates:  kernel.NewGroup(mostRows * BlockSide),
		rowEnergies: kernel.NewGroup(mostRows),
		products:    kernel.NewGroup(mostHeads),
	}
}

// rowAdder sums BlockSide entries of a kernel.Group.
var rowAdder = kernel.Matrix[float32]{Data: []float32{1}, Rows: 1, Cols: BlockSide}

// match returns the family of each of heads, among the blocks of p that begin in
// region, which is at least kernel.Lanes wide and at most regionSide each way. It never returns nil.
func (m *matcher) match(p plane, heads []image.Point, region image.Rectangle) []family {
	if len(heads) == 0 {
		return []family{}
	}
	// The offset is taken off every pixel, or float32 would lose faint differences.
	offset := p.pix[p.place(heads[0])]
	m.setHeads(p, heads, region, offset)
	lists, factors := m.lists[:len(heads)], m.heads.RowRange(0, len(heads))
	columns := kernel.Groups(region.Dx())
	for i := range columns {
		// The last columns are moved left to fit, and the lanes that then repeat are barred.
		x := fromTheMiddle(i, columns) * kernel.Lanes
		left := min(x, region.Dx()-kernel.Lanes)
		m.packCandidates(p, p.place(region.Min)+left, region.Dy()+BlockSide-1, offset)
		for j := range region.Dy() {
			y := fromTheMiddle(j, region.Dy())
			var energies kernel.Scalars
			kernel.Group(energies[:]).Transform(rowAdder, m.rowEnergies[y*kernel.Lanes:])
			m.products.Transform(factors, m.candidates[y*packedRow:])
			for lane := range x - left {
				energies[lane] = float32(math.Inf(1))
			}
			kernel.Offer(lists, m.products, &energies, int32(y*regionSide+left))
		}
	}
	families := make([]family, len(heads))
	for i := range families {
		for member, label := range &lists[i].Labels {
			families[i][member] = uint16(label)
		}
	}
	return families
}

// fromTheMiddle returns number i of 0 to count−1, in the order of their distance from the
// middle. The best candidates tend to lie there, and once they are found few others enter a list.
func fromTheMiddle(i, count int) int {
	if i%2 == 0 {
		return count/2 + i/2
	}
	return count/2 - 1 - i/2
}

// setHeads fills m.heads, and starts a list for each head.
func (m *matcher) setHeads(p plane, heads []image.Point, region image.Rectangle, offset float32) {
	for i, head := range heads {
		inRegion := head.Sub(region.Min)
		m.lists[i] = kernel.NewShortlist(int32(inRegion.Y*regionSide + inRegion.X))
		block := (*kernel.Block)(m.heads.Row(i))
		block.Load(p.pix[p.place(head):], p.width)
		for j, v := range block {
			block[j] = -2 * (v - offset)
		}
	}
}

// packCandidates copies rows of pixels, less offset, from the place corner
// downwards. Pixel (x+lane, y) goes to y*packedRow + x*kernel.Lanes + lane. Any
// BlockSide consecutive rows are then a kernel.Group of the blocks that begin at
// neighbouring pixels.
func (m *matcher) packCandidates(p plane, corner, rows int, offset float32) {
	var pixels [regionSide + BlockSide][kernel.Lanes + BlockSide - 1]float32
	for y := range rows {
		row := &pixels[y]
		for x, v := range p.pix[corner+y*p.width:][:len(row)] {
			row[x] = v - offset
		}
	}
	for y := range rows {
		packed := m.candidates[y*packedRow:][:packedRow]
		for x := range BlockSide {
			*(*kernel.Scalars)(packed[x*kernel.Lanes:]) = kernel.Scalars(pixels[y][x:])
		}
		*(*kernel.Scalars)(m.rowEnergies[y*kernel.Lanes:]) = kernel.Dots(packed, packed)
	}
}
