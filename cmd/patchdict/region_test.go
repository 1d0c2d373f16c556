package main

import (
	"bytes"
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict"
	"github.com/patchdict/patchdict/internal/format/imagefile"
	"github.com/patchdict/patchdict/internal/format/matrix"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/testimage"
)

const regionSide = 160

// leftOf returns the photo left of the middle, and what other gives right of it.
func leftOf(other func(x, y int) uint16) *raster.Image {
	photo := testimage.Photo(regionSide/2, regionSide, 1)
	return testimage.Draw(regionSide, regionSide, func(x, y int) uint16 {
		if x < regionSide/2 {
			return uint16(photo.Row(y)[x])
		}
		return other(x, y)
	})
}

func maskWhere(side int, white func(x, y int) bool) *raster.Image {
	return testimage.Draw(side, side, func(x, y int) uint16 {
		if white(x, y) {
			return raster.White
		}
		return 0
	})
}

func regionDesk(t *testing.T) desk {
	d := newDesk(t)
	d.save("half.png", testimage.Photo(regionSide/2, regionSide, 1))
	d.save("photos/a.png", leftOf(func(x, y int) uint16 { return uint16(x * y * 7919) }))
	d.save("photos/b.png", leftOf(func(x, y int) uint16 { return uint16(x%2) * raster.White }))
	d.save("left.png", maskWhere(regionSide, func(x, _ int) bool { return x < regionSide/2 }))
	return d
}

func TestARegionGivesTheResultOfItsCrop(t *testing.T) {
	d := regionDesk(t)
	photo, holed := d.picture("photos/a.png"), mat.NewDense(regionSide, regionSide, nil)
	holed.Apply(func(y, x int, _ float64) float64 {
		if x >= regionSide/2 {
			return math.NaN()
		}
		return photo.Share(photo.Row(y)[x])
	}, holed)
	var file bytes.Buffer
	if err := matrix.Write(&file, "holed.npy", "", holed, matrix.Columns, 0); err != nil {
		t.Fatal(err)
	}
	d.write("holed.npy", file.Bytes())

	want := d.learn("half.png --patch 4")
	for _, args := range []string{"photos/a.png --region left.png", "holed.npy"} {
		got := d.learn(args + " --patch 4")
		loaded, err := patchdict.Load(t.Context(), d.path("result"))
		if err != nil {
			t.Fatal(err)
		}
		if got.Patches != want.Patches || *got.SparsityHeldOut != *want.SparsityHeldOut ||
			*got.SparsityRobust != *want.SparsityRobust || *got.AtomsNeeded != *want.AtomsNeeded {
			t.Errorf("%s: got %+v, want %+v", args, got.Figures, want.Figures)
		}
		if *got.RegionShare != 0.5 || loaded.Region.GrayAt(79, 0).Y == 0 || loaded.Region.GrayAt(80, 0).Y != 0 ||
			loaded.Blocks.RawMatrix().Cols != want.Patches {
			t.Errorf("%s: the share is %v, or the folder lacks the region or its blocks", args, *got.RegionShare)
		}
		if !strings.Contains(string(d.read("result/report.html")), "count 50% of the pixels") {
			t.Errorf("%s: the report does not say what was counted", args)
		}
	}
}

func TestWhatLiesOutsideARegionChangesNoDictionary(t *testing.T) {
	d := regionDesk(t)
	for _, flags := range []string{"--size 100 --method joint", "--method convolutional --atoms 4 --iterations 10"} {
		var files [][]byte
		for _, name := range []string{"a", "b"} {
			d.learn("photos/" + name + ".png --region left.png --patch 4 " + flags)
			files = append(files, d.read("result/dictionary.npz"))
		}
		if !bytes.Equal(files[0], files[1]) {
			t.Errorf("%s: the dictionaries differ", flags)
		}
	}
}

func TestAFolderOfRegionsServesEachImageByItsName(t *testing.T) {
	d := regionDesk(t)
	d.save("masks/a.tif", maskWhere(regionSide, func(x, _ int) bool { return x < 40 }))
	d.save("masks/b.png", maskWhere(regionSide, func(int, int) bool { return true }))
	d.save("masks/photos/b.png", maskWhere(regionSide, func(x, _ int) bool { return x < 80 }))
	if got := *d.learn("photos --region masks --patch 2").RegionShare; got != (0.25+0.5)/2 {
		t.Errorf("the share is %v", got)
	}
	d.refuses(1, "learn half.png --region masks", "no region named half")
}

func TestAMarginLeavesTheScoreAndIsStillLearnedFrom(t *testing.T) {
	d := newDesk(t)
	photo := testimage.Photo(200, 200, 1)
	d.save("bare.png", photo)
	d.save("margin.png", testimage.Draw(240, 200, func(x, y int) uint16 {
		if x < 200 {
			return uint16(photo.Row(y)[x])
		}
		return uint16(64000 + 257*(x*y%3))
	}))
	bare, got := d.learn("bare.png --method joint"), d.learn("margin.png --method joint --stride 4")
	// Three columns of the picture go with the margin, and the sample of blocks is another.
	if math.Abs(*got.SparsityRobust-*bare.SparsityRobust) > 0.02 || *got.RegionShare != 197.0/240 || got.Patches != 59*49 {
		t.Errorf("the score is %v for %v, of the share %v, with %d blocks", *got.SparsityRobust, *bare.SparsityRobust,
			*got.RegionShare, got.Patches)
	}
	shown, err := imagefile.Read(d.path("result/region.png"), 1)
	if err != nil || shown.Row(0)[196] == 0 || shown.Row(0)[197] != 0 {
		t.Errorf("region.png does not end at the margin: %v", err)
	}
}

func TestLoadingTakesNoFigureFromOutsideTheRegion(t *testing.T) {
	d := regionDesk(t)
	d.save("strip.png", maskWhere(regionSide, func(x, _ int) bool { return x < 16 }))
	learned := d.learn("photos/a.png --region strip.png --method orthonormal")
	loaded, err := patchdict.Load(t.Context(), d.path("result"))
	if err != nil {
		t.Fatal(err)
	}
	if learned.AtomsNeeded != nil || loaded.Summary.AtomsNeeded != nil {
		t.Error("a strip that is too small for a score has one")
	}
}

func TestRegionsThatCannotServeAreRefused(t *testing.T) {
	d := regionDesk(t)
	d.save("small.png", maskWhere(50, func(int, int) bool { return true }))
	d.save("empty.png", maskWhere(regionSide, func(int, int) bool { return false }))
	d.save("speck.png", maskWhere(regionSide, func(x, y int) bool { return max(x, y) < 20 }))
	d.save("thin.png", maskWhere(regionSide, func(x, _ int) bool { return x%8 < 4 }))
	for region, words := range map[string]string{
		"small.png": "the region is 50x50, and the image 160x160", "empty.png": "the region is empty",
		"speck.png": "only 169 blocks", "thin.png": "only 0 blocks", "none.png": "none.png",
	} {
		d.refuses(1, "learn photos/a.png --region "+region, words)
		d.refuses(1, "compare photos/a.png --scores-only --region "+region, words)
	}
	d.refuses(1, "learn photos/a.png --region left.png --offset 80", "give a smaller --offset")
	d.refuses(1, "learn photos/a.png --method convolutional --region thin.png", "no atom of 8x8 fits")
	d.refuses(exitUsage, "learn y.npy --matrix rows --region left.png", "--region does not apply")
	d.learn("half.png --patch 2")
	d.refuses(exitUsage, "compare result --region left.png", "--region does not apply")
}
