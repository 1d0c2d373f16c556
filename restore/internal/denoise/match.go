package denoise

import (
	"image"
	"math"

	"github.com/patchdict/patchdict/internal/kernel"
)

// familySize is the number of blocks in a family. Haar's basis needs a power of two.
const familySize = 16

// A family is filtered as one kernel.Group, with a block in each lane. This does
// not compile if the two sizes differ.
var _ [familySize]float32 = kernel.Scalars{}

// family is a head and the nearby blocks that are most like it, nearest first.
type family struct {
	// places holds the place of each block. The head's is the first.
	places [familySize]int
	// distances holds each other block's squared distance from the head, less a
	// constant of the family.
	distances [familySize]float32
}

// newFamily returns a family that any block can still join.
func newFamily(head int) (f family) {
	f.places[0] = head
	for i := range f.distances {
		f.distances[i] = math.MaxFloat32
	}
	return f
}

// insert replaces the furthest block by a nearer one, unless that is the head itself.
func (f *family) insert(place int, distance float32) {
	if place == f.places[0] {
		return
	}
	i := familySize - 1
	for ; i > 1 && f.distances[i-1] > distance; i-- {
		f.places[i], f.distances[i] = f.places[i-1], f.distances[i-1]
	}
	f.places[i], f.distances[i] = place, distance
}

// matcher finds the families of one tile at a time.
//
// The squared distance of a candidate c from a head h is ‖h‖² + ‖c‖² − 2hᵀc. The
// first term does not affect which is nearest, and the kernel gives the last for
// all heads and kernel.Lanes candidates at once.
type matcher struct {
	plane
	families   []family               // families is the storage of match's result.
	heads      kernel.Matrix[float32] // heads holds −2h in each row.
	candidates kernel.Group           // candidates is filled by packCandidates.
	products   kernel.Group           // products holds −2hᵀc, with a head in each entry and a candidate in each lane.
}

func newMatcher(p plane) *matcher {
	const (
		headsPerSide = tileSide/headStride + 2 // one more for rounding up, and one at the plane's edge
		mostHeads    = headsPerSide * headsPerSide
		mostRows     = tileSide + 2*searchReach + BlockSide
	)
	return &matcher{
		plane:      p,
		families:   make([]family, mostHeads),
		heads:      kernel.New[float32](mostHeads, blockArea),
		candidates: kernel.NewGroup(mostRows * BlockSide),
		products:   kernel.NewGroup(mostHeads),
	}
}

// match returns the family of the head at each of places, among the blocks that
// begin in region, which is at least kernel.Lanes wide. The result is valid
// until the next call.
func (m *matcher) match(places []int, region image.Rectangle) []family {
	families := m.families[:len(places)]
	heads := m.heads.RowRange(0, len(places))
	products := m.products[:len(places)*kernel.Lanes]
	// The offset is taken off every pixel, or float32 would lose faint differences.
	offset := m.pix[places[0]]
	for i, place := range places {
		families[i] = newFamily(place)
		head := heads.Row(i)
		m.copyBlock(head, 1, place, BlockSide)
		for j, v := range head {
			head[j] = -2 * (v - offset)
		}
	}
	for x := region.Min.X; x < region.Max.X; x += kernel.Lanes {
		// The last columns are moved left to fit, and the lanes that then repeat are skipped.
		left := min(x, region.Max.X-kernel.Lanes)
		firstLane := uint(x - left)
		corner := region.Min.Y*m.width + left
		m.packCandidates(corner, region.Dy()+BlockSide-1, offset)
		for y := range region.Dy() {
			candidates := m.candidates[y*packedRow:][:BlockSide*packedRow]
			products.Transform(heads, candidates)
			energies := kernel.Dots(candidates, candidates)
			for i := range families {
				f := &families[i]
				product := (*kernel.Scalars)(products[i*kernel.Lanes:])
				for lane := firstLane; lane < kernel.Lanes; lane++ {
					if distance := product[lane] + energies[lane]; distance < f.distances[familySize-1] {
						f.insert(corner+y*m.width+int(lane), distance)
					}
				}
			}
		}
	}
	return families
}

// packedRow is the length that one row of pixels takes in matcher.candidates.
const packedRow = BlockSide * kernel.Lanes

// packCandidates copies rows of pixels, less offset, from the place corner
// downwards. Pixel (x+lane, y) goes to y*packedRow + x*kernel.Lanes + lane. Any
// BlockSide consecutive rows are then a kernel.Group of the blocks that begin at
// neighbouring pixels.
func (m *matcher) packCandidates(corner, rows int, offset float32) {
	for y := range rows {
		var row [kernel.Lanes + BlockSide - 1]float32
		for x, v := range m.pix[corner+y*m.width:][:len(row)] {
			row[x] = v - offset
		}
		for x := range BlockSide {
			copy(m.candidates[y*packedRow+x*kernel.Lanes:][:kernel.Lanes], row[x:])
		}
	}
}
