package mosaic

import (
	"slices"
	"testing"

	"gonum.org/v1/plot/vg"
)

func TestTheOutlineOfALongCurveKeepsItsSpikes(t *testing.T) {
	points := make([]vg.Point, 1000)
	for i := range points {
		points[i].X = vg.Length(i)
	}
	points[503].Y, points[507].Y = 1, -1
	got := outline(points, 10)
	if up := slices.Index(got, points[503]); len(got) != 20 || up < 0 || got[up+1] != points[507] {
		t.Errorf("the outline is %v", got)
	}
}
