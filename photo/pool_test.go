package photo

import (
	"math"
	"slices"
	"testing"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/num/random"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/testimage"
	"github.com/patchdict/patchdict/patches"
)

// Each pixel holds its own number, so a block's first sample tells where it lay.
func TestThePoolHasEveryShiftButTheHeldOutOne(t *testing.T) {
	const side = 250
	numbered := Image("a", testimage.Draw(side, side, func(x, y int) uint16 { return uint16(y*side + x) }))
	pool := mustDraw(t, Settings{Grid: patches.Grid{Offset: 1}}, numbered).Pool
	var perShift [8][8]int
	_, count := pool.Dims()
	for j := range count {
		first := int(math.Round(pool.At(0, j) * math.MaxUint16))
		if last := int(math.Round(pool.At(63, j) * math.MaxUint16)); last != first+7*side+7 {
			t.Fatalf("block %d runs from pixel %d to %d", j, first, last)
		}
		perShift[first/side%8][first%side%8]++
	}
	for y, row := range perShift {
		for x, got := range row {
			if heldOut := x == 5 && y == 5; heldOut && got > 0 || !heldOut && got < 30*30 {
				t.Errorf("the shift (%d, %d) has %d blocks", x, y, got)
			}
		}
	}
}

func TestThePoolIsBoundedAndShared(t *testing.T) {
	dark := Image("dark", testimage.Noise(500, 500, 1, 1<<15, 1))
	bright := Image("bright", testimage.Draw(150, 150, func(x, y int) uint16 { return 1<<15 + uint16(x*y) }))
	sources := append(slices.Repeat([]Source{dark}, 9), bright)
	pool := mustDraw(t, Settings{Grid: smallGrid}, sources...).Pool
	_, count := pool.Dims()
	fromBright := 0
	for j := range count {
		if pool.At(0, j) > 0.5 {
			fromBright++
		}
	}
	// The held-out grid takes a sixteenth of the places.
	if count > poolSize || count < poolSize*9/10 || math.Abs(float64(fromBright)/float64(count)-0.1) > 0.005 {
		t.Errorf("%d of %d blocks are from one picture of ten", fromBright, count)
	}
	if mustDraw(t, Settings{SkipPool: true}, dark).Pool != nil {
		t.Error("there is a pool that was not asked for")
	}
}

func TestThePoolHoldsWholeBlocksOfColour(t *testing.T) {
	const width = 30
	numbered := raster.New(width, 20, 3)
	for i := range numbered.Pix {
		numbered.Pix[i] = float32(i)
	}
	grid := patches.Grid{Shape: patches.Shape{Side: 2, Color: true}}
	pool := mustDraw(t, Settings{Grid: grid}, Image("a", numbered)).Pool
	n, count := pool.Dims()
	for j := range count {
		first := int(math.Round(pool.At(0, j) * raster.White))
		for i := range n {
			got := int(math.Round(pool.At(i, j) * raster.White))
			if want := first/3*3 + i/6*3*width + i%6; got != want {
				t.Fatalf("sample %d of block %d is %d, want %d", i, j, got, want)
			}
		}
	}
}

// The large picture gives the pool its blocks, and the small one gives it all its pixels.
func TestThePoolCopiesTheBlocksOfLargeAndSmallPictures(t *testing.T) {
	p := pool{shape: patches.Shape{Side: 3, Color: true}}
	widths := []int{40, 5}
	for _, width := range widths {
		numbered := raster.New(width, 6, 3)
		numbered.Levels = raster.Levels{Black: -10, White: 90}
		for i := range numbered.Pix {
			numbered.Pix[i] = float32(i)
		}
		p.add(numbered, 8, nil, random.New(1, random.Pool))
	}
	if large, small := len(p.parts[0]), len(p.parts[1]); large != 8*27 || small != 5*6*3 {
		t.Errorf("the pool holds %d and %d samples", large, small)
	}
	rows := kernel.New[float64](15, 27)
	p.CopyRows(rows, 1)
	for i := range rows.Rows {
		width := widths[(i+1)/8]
		for j, got := range rows.Row(i) {
			want := rows.At(i, 0) + float64(j/9*3*width+j%9)/100
			if math.Abs(got-want) > 1e-12 || math.Abs(got-p.At(i+1, j)) > 1e-12 {
				t.Fatalf("sample %d of block %d is %v, want %v, and At gives %v", j, i+1, got, want, p.At(i+1, j))
			}
		}
	}
}
