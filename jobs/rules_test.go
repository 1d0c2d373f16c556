package jobs_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/patchdict/patchdict"
	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/testimage"
	"github.com/patchdict/patchdict/learn"
	"github.com/patchdict/patchdict/patches"
	"github.com/patchdict/patchdict/photo"
)

func smallPhoto() photo.Source { return photo.Image("a", testimage.Photo(60, 60, 1)) }

func TestOtherOptionsChooseTheMethod(t *testing.T) {
	basis := &patchdict.Result{Dictionary: dict.DCT(patches.Shape{Side: 3})}
	for want, o := range map[string]patchdict.Options{
		"sphere":       {Patch: 3, Atoms: 9},
		"overcomplete": {Patch: 3, Atoms: 10, Keep: 2, Iterations: 5},
		"joint":        {Init: basis},
	} {
		r, err := patchdict.Learn(t.Context(), o, smallPhoto())
		if err != nil || r.Summary.Method != want || r.Summary.Dimension != 9 {
			t.Errorf("want %s, got %+v, %v", want, r, err)
		}
	}
}

func TestOptionsThatTakeNoPartAreRefused(t *testing.T) {
	for word, o := range map[string]patchdict.Options{
		"--keep":    {Keep: 2},
		"--starts":  {Method: learn.Joint, Starts: 5},
		"--size":    {Matrix: patchdict.Rows, Size: 100},
		"--matrix":  {Matrix: "diagonal"},
		"--patch":   {Patch: -1},
		"no method": {Method: learn.BlockMethod(99)},
		"--atoms":   {Method: learn.Joint, Atoms: 65},
	} {
		if _, err := patchdict.Learn(t.Context(), o, smallPhoto()); err == nil || !strings.Contains(err.Error(), word) {
			t.Errorf("%+v: want %s, got %v", o, word, err)
		}
	}
	_, err := patchdict.Compare(t.Context(), patchdict.Options{Atoms: 65}, smallPhoto())
	if err == nil || !strings.Contains(err.Error(), "more than a basis has") {
		t.Errorf("an overcomplete comparison: %v", err)
	}
}

func TestEveryJobEndsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, learning := patchdict.Learn(ctx, patchdict.Options{}, smallPhoto())
	_, scoring := patchdict.Score(ctx, patchdict.Options{}, smallPhoto())
	_, comparing := patchdict.Compare(ctx, patchdict.Options{}, smallPhoto())
	_, evaluating := patchdict.Evaluate(ctx, patchdict.Options{Patch: 4}, nil, smallPhoto())
	for i, err := range []error{learning, scoring, comparing, evaluating} {
		if !errors.Is(err, context.Canceled) {
			t.Errorf("job %d: %v", i, err)
		}
	}
}

func TestTheZeroCriterionIsTheRobustScore(t *testing.T) {
	var e patchdict.Entry
	e.Sparsity, e.SparsityRobust = new(5.0), new(3.0)
	if got := patchdict.Criterion("").Of(&e); *got != 3 || patchdict.Criterion("").Name() != patchdict.ByRobust.Name() {
		t.Errorf("got %v", *got)
	}
}
