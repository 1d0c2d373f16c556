package photo

import (
	"fmt"

	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/patches"
)

// regionCounts says how many blocks lie wholly inside a picture's region.
type regionCounts struct {
	// byStride counts those on the plan's grid, for each stride that it may come to have.
	byStride map[int]int
	// shifts counts those at every pixel.
	shifts int
}

// countInRegions reads the pictures that may have a region, since their headers cannot say how many blocks they have.
func (p *plan) countInRegions() error {
	for _, file := range p.files {
		if !file.MayHaveRegion() {
			p.regions = append(p.regions, make([]*regionCounts, file.Frames)...)
			continue
		}
		for picture, err := range file.Each(p.grid.Channels(), p.limit) {
			if err != nil {
				return err
			}
			p.regions = append(p.regions, countsOf(picture.Region.Corners(p.grid.Side), p.grid))
		}
	}
	return nil
}

func countsOf(corners *raster.Region, grid patches.Grid) *regionCounts {
	if corners == nil {
		return nil
	}
	counts := &regionCounts{byStride: map[int]int{}, shifts: corners.Count()}
	for stride := grid.Stride; stride > 0; stride = min(stride-1, grid.Side) {
		counts.byStride[stride] = corners.CountOn(grid.Offset, stride)
	}
	return counts
}

// shiftsOf returns how many blocks picture i has at all shifts, and how many of those lie inside its region.
func (p *plan) shiftsOf(i int) (all, inside int) {
	across, down := shifts(p.scaledSize(p.frames[i]), p.grid.Side)
	if region := p.regions[i]; region != nil {
		return across * down, region.shifts
	}
	return across * down, across * down
}

// checkRegions refuses regions that leave fewer blocks than are wanted, unless the whole pictures have hardly more.
// It also refuses those that the grid's offset passes by.
func (p *plan) checkRegions(wanted int) error {
	all, inside, reached := 0, 0, false
	for i := range p.frames {
		pictureAll, pictureInside := p.shiftsOf(i)
		all, inside = all+pictureAll, inside+pictureInside
		reached = reached || p.regions[i] == nil || p.regions[i].byStride[1] > 0
	}
	if inside > 0 && !reached {
		return fmt.Errorf("%s: no block lies wholly inside the region beyond the offset of %d; give a smaller --offset",
			p.files[0].Name, p.grid.Offset)
	}
	if inside >= wanted || 2*inside > all {
		return nil
	}
	return fmt.Errorf("%s: only %d blocks of %dx%[3]d lie wholly inside the region and clear of missing pixels, and %d "+
		"are needed; give a smaller --patch or a larger region, or let patchdict inpaint fill scattered holes",
		p.files[0].Name, inside, p.grid.Side, wanted)
}
