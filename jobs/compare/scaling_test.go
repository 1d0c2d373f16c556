package compare

import (
	"strings"
	"testing"

	"github.com/patchdict/patchdict/internal/testimage"
	"github.com/patchdict/patchdict/internal/warning"
	"github.com/patchdict/patchdict/jobs"
)

// Group a scores 1 to 1.4 and kept its pixels. Group b was halved, and then scores 2 to 2.4.
func TestOnlyWhatAlsoHoldsUnscaledIsClaimed(t *testing.T) {
	for name, test := range map[string]struct {
		unscaledStart float64 // This is where b's unscaled scores begin, or 0 if they are unknown.
		p             float64
		tied          bool
	}{
		"both agree": {3, 2.0 / 252, false}, "equal unscaled": {1.01, 174.0 / 252, true},
		"reversed": {0.1, 1, true}, "unknown": {0, 1, true},
	} {
		groups := strings.Split("aaaaabbbbb", "")
		c := ranked([]float64{1, 1.1, 1.2, 1.3, 1.4, 2, 2.1, 2.2, 2.3, 2.4}, make([]float64, 10), groups)
		for i := range 5 {
			a, b := &c.Images[i], &c.Images[5+i]
			a.UnscaledScore, b.Scale = a.SparsityRobust, new(0.5)
			if test.unscaledStart != 0 {
				b.UnscaledScore = new(test.unscaledStart + 0.1*float64(i))
			}
		}
		c.Groups, c.Pairs = nil, nil
		c.summarizeGroups(groups, 1)
		pair, verdict := c.Pairs[0], c.verdict()
		if gap := pair.P - test.p; gap*gap > 1e-20 || (pair.Undecided == Scaling) != test.tied {
			t.Errorf("%s: got %+v", name, pair)
		}
		if Tied(c, &c.Images[4], &c.Images[5]) != test.tied || Tied(c, &c.Images[5], &c.Images[6]) {
			t.Errorf("%s: the ties are wrong", name)
		}
		if strings.Contains(verdict, "is sparser") == test.tied || !strings.Contains(verdict, "--size 0") ||
			!strings.Contains(verdict, "allowing for scaling") {
			t.Errorf("%s: the verdict is %q", name, verdict)
		}
	}
}

func TestTheScaleOfAnEarlierResultIsFoundOrLeftUnknown(t *testing.T) {
	r := &jobs.Result{Summary: jobs.Summary{Pixels: new(40 * 80)}}
	if got := scaleOf(r); *got != 1 {
		t.Errorf("without a warning the scale is %v", *got)
	}
	r.Summary.Warnings = []jobs.Warning{warning.New(warning.Scaled, "it was scaled")}
	if got := scaleOf(r); got != nil {
		t.Errorf("without its picture the scale is %v", *got)
	}
	r.Image = testimage.Photo(10, 20, 1)
	if got := scaleOf(r); *got != 0.25 {
		t.Errorf("with its picture the scale is %v", *got)
	}
}
