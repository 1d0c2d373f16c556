package restore

import (
	"image"
	"math"

	"github.com/patchdict/patchdict/internal/kernel"
)

// family is a patch and the 15 nearby that are most like it, nearest first.
type family struct {
	places    [kernel.Lanes]int     // of the patches' first pixels
	distances [kernel.Lanes]float32 // squared, less the first patch's own energy
}

// offer takes in a patch that is nearer than the last.
func (f *family) offer(at int, distance float32) {
	if at == f.places[0] {
		return
	}
	i := kernel.Lanes - 1
	for ; i > 1 && f.distances[i-1] > distance; i-- {
		f.places[i], f.distances[i] = f.places[i-1], f.distances[i-1]
	}
	f.places[i], f.distances[i] = at, distance
}

// matcher finds families. Distances are ‖a‖² + ‖b‖² − 2aᵀb, so that the kernel
// compares many patches with 16 candidates at once.
type matcher struct {
	plane
	families []family
	firsts   kernel.Matrix[float32] // −2 times each family's first patch
	columns  kernel.Group
	products kernel.Group
}

func newMatcher(p plane) *matcher {
	const most = (tile/stride + 2) * (tile/stride + 2)
	return &matcher{p, make([]family, most), kernel.New[float32](most, area),
		make([]float32, (window+side)*side*kernel.Lanes), kernel.NewGroup(most)}
}

// match returns the families of the patches that begin at firsts, among those
// that begin in region, which is at least 16 wide. They last until the next call.
func (m *matcher) match(firsts []int, region image.Rectangle) []family {
	families, patches, products := m.families[:len(firsts)], m.firsts.RowRange(0, len(firsts)), m.products[:len(firsts)*kernel.Lanes]
	level := m.pix[firsts[0]] // is taken off everything, or float32 would lose faint differences
	for i, at := range firsts {
		families[i] = family{distances: kernel.All(math.MaxFloat32)}
		families[i].places[0] = at
		row := patches.Row(i)
		m.patch(row, 1, at, side)
		for j, v := range row {
			row[j] = -2 * (v - level)
		}
	}
	const line = side * kernel.Lanes
	for next := region.Min.X; next < region.Max.X; next += kernel.Lanes {
		// Laid out so, any side consecutive lines are a group of 16 patches that
		// begin at neighbouring pixels.
		left := min(next, region.Max.X-kernel.Lanes)
		for y := range region.Dy() + side - 1 {
			var run [2 * kernel.Lanes]float32
			for x, v := range m.pix[(region.Min.Y+y)*m.width+left:][:kernel.Lanes+side-1] {
				run[x] = v - level
			}
			for x := range side {
				copy(m.columns[y*line+x*kernel.Lanes:][:kernel.Lanes], run[x:])
			}
		}
		for y := range region.Dy() {
			candidates := m.columns[y*line:][:side*line]
			products.Transform(patches, candidates)
			energies := kernel.Dots(candidates, candidates)
			for i := range families {
				f, row := &families[i], (*kernel.Scalars)(products[i*kernel.Lanes:])
				for lane := uint(next - left); lane < kernel.Lanes; lane++ {
					if distance := row[lane] + energies[lane]; distance < f.distances[kernel.Lanes-1] {
						f.offer((region.Min.Y+y)*m.width+left+int(lane), distance)
					}
				}
			}
		}
	}
	return families
}
