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
	// mostRows is the number of rows of pixels that its blocks cover.
	mostRows = regionSide + BlockSide - 1
	// packedRow is the length that one row of pixels takes in a band.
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
	lists    []kernel.Shortlist     // lists holds the nearest candidates so far, for each head.
	heads    kernel.Matrix[float32] // heads holds −2h in each row.
	bands    [regionSide / kernel.Lanes]band
	products kernel.Group // products holds −2hᵀc, with a head in each entry and a candidate in each lane.
}

// band holds the candidates that begin in kernel.Lanes neighbouring columns of a region.
type band struct {
	left int // left is the first of those columns.
	// pixels holds pixel (left+x+lane, y) at y*packedRow + x*kernel.Lanes + lane. Any BlockSide
	// consecutive rows are then a kernel.Group of the blocks that begin at neighbouring pixels.
	pixels kernel.Group
	// energies holds ‖c‖², with a row of the region in each entry.
	energies kernel.Group
}

func newMatcher() *matcher {
	const mostHeads = tileSide * tileSide
	m := &matcher{
		lists:    make([]kernel.Shortlist, mostHeads),
		heads:    kernel.New[float32](mostHeads, blockArea),
		products: kernel.NewGroup(mostHeads),
	}
	for i := range m.bands {
		m.bands[i] = band{pixels: kernel.NewGroup(mostRows * BlockSide), energies: kernel.NewGroup(regionSide)}
	}
	return m
}

// match returns the family of each of heads, among the blocks of p that begin in
// region, which is at least kernel.Lanes wide and at most regionSide each way. It never returns nil.
//
// The search takes every fourth row at a time. It ends early for a head whose family lies within the
// squared distance nearEnough, which takes a tenth off denoising a large photo.
func (m *matcher) match(p plane, heads []image.Point, region image.Rectangle, nearEnough float32) []family {
	if len(heads) == 0 {
		return []family{}
	}
	// The offset is taken off every pixel, or float32 would lose faint differences.
	offset := p.pix[p.place(heads[0])]
	m.setHeads(p, heads, region, offset)
	bands := m.bands[:kernel.Groups(region.Dx())]
	for i := range bands {
		bands[i].pack(p, region, fromTheMiddle(i, len(bands))*kernel.Lanes, offset)
	}
	firstRows := [...]int{0, 2, 1, 3}
	for round, seeking := 0, len(heads); round < len(firstRows) && seeking > 0; round++ {
		lists, factors := m.lists[:seeking], m.heads.RowRange(0, seeking)
		rows := (region.Dy() - firstRows[round] + len(firstRows) - 1) / len(firstRows)
		for _, b := range bands {
			for j := range rows {
				y := firstRows[round] + len(firstRows)*fromTheMiddle(j, rows)
				m.products.Transform(factors, b.pixels[y*packedRow:])
				kernel.Offer(lists, m.products, (*kernel.Scalars)(b.energies[y*kernel.Lanes:]), int32(y*regionSide+b.left))
			}
		}
		seeking = m.retire(seeking, nearEnough)
	}
	families := make([]family, len(heads))
	for i := range families {
		for member, label := range &m.lists[i].Labels {
			families[i][member] = uint16(label)
		}
	}
	return families
}

// retire moves the lists that are near enough behind the others of the first count, and
// returns the number of those others. Their heads move with them.
func (m *matcher) retire(count int, nearEnough float32) (seeking int) {
	for i := range count {
		head := m.heads.Row(i)
		if farthest := m.lists[i].Worst() + kernel.Dot(head, head)/4; farthest >= nearEnough {
			m.lists[seeking], m.lists[i] = m.lists[i], m.lists[seeking]
			copy(m.heads.Row(seeking), head)
			seeking++
		}
	}
	return seeking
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
		kernel.AddScaled(block[:], -offset, ones)
	}
	kernel.Scale(m.heads.Data[:len(heads)*blockArea], -2)
}

// pack fills b with the pixels of p, less offset, for the columns of region from first on.
// The last columns are moved left to fit, and the lanes that then repeat are barred.
func (b *band) pack(p plane, region image.Rectangle, first int, offset float32) {
	b.left = min(first, region.Dx()-kernel.Lanes)
	corner, rows := p.place(region.Min)+b.left, region.Dy()+BlockSide-1
	const length = kernel.Lanes + BlockSide - 1
	var pixels [mostRows * length]float32
	for y := range rows {
		copy(pixels[y*length:][:length], p.pix[corner+y*p.width:])
	}
	kernel.AddScaled(pixels[:rows*length], -offset, ones)
	var rowEnergies [mostRows * kernel.Lanes]float32
	for y := range rows {
		packed := b.pixels[y*packedRow:][:packedRow]
		for x := range BlockSide {
			shifted := kernel.Scalars(pixels[y*length+x:])
			*(*kernel.Scalars)(packed[x*kernel.Lanes:]) = shifted
		}
		*(*kernel.Scalars)(rowEnergies[y*kernel.Lanes:]) = kernel.Dots(packed, packed)
	}
	energies := b.energies[:region.Dy()*kernel.Lanes]
	copy(energies, rowEnergies[:])
	for y := 1; y < BlockSide; y++ {
		kernel.AddScaled(energies, 1, rowEnergies[y*kernel.Lanes:])
	}
	for lane := range first - b.left {
		for i := lane; i < len(energies); i += kernel.Lanes {
			energies[i] = float32(math.Inf(1))
		}
	}
}
