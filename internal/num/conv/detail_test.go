package conv

import (
	"math"
	"testing"

	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/testimage"
)

func TestAPictureInOtherUnitsHasTheSameSharesAndDetail(t *testing.T) {
	photo := testimage.Photo(23, 17, 3)
	counts := raster.Levels{Black: 1000, White: 1510}.New(23, 17, 3)
	for i, v := range photo.Pix {
		counts.Pix[i] = 1000 + 2*v/257 // The photo has 8 bits, so this is a whole number.
	}
	shares, detail, wantDetail := Shares(counts), Detail(counts), Detail(photo)
	for i, v := range photo.Pix {
		// A float32 below 1 is rounded by less than 1e-7, and the detail gathers that over a few dozen steps.
		if want := float64(v) / 65535; math.Abs(float64(shares.Pix[i])-want) > 1e-7 {
			t.Fatalf("sample %d has the share %v for %v", i, shares.Pix[i], want)
		}
		if math.Abs(float64(detail.Pix[i]-wantDetail.Pix[i])) > 1e-5 {
			t.Fatalf("sample %d has the detail %v for %v", i, detail.Pix[i], wantDetail.Pix[i])
		}
	}
}
