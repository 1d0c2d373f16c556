package main

import (
	"math"
	"strings"
	"testing"

	"github.com/patchdict/patchdict/internal/testimage"
)

func TestRefinementIsOnUnlessItIsRuledOut(t *testing.T) {
	d := newDesk(t)
	d.save("a.png", testimage.Photo(100, 100, 1))
	refined := d.learn("a.png --patch 5")
	d.mentions(string(d.read("result/report.html")), `"name":"solved"`, "DCT of whitened blocks")
	plain := d.learn("a.png --patch 5 --refine=false")
	d.mentions(plain.Command, "--refine=false")
	if !refined.Refined || plain.Refined || *refined.SparsityHeldOut > *plain.SparsityHeldOut-0.05 {
		t.Errorf("held out, the refined basis scores %v and the other %v", *refined.SparsityHeldOut,
			*plain.SparsityHeldOut)
	}
	if strings.Contains(string(d.read("result/report.html")), `"name":"solved"`) {
		t.Error("the page offers a view that is not there")
	}
	if d.learn("a.png --patch 5 --prune paper").Refined {
		t.Error("the paper's basis was refined")
	}
	d.refuses(exitUsage, "learn a.png --prune paper --refine", "--refine", "--prune paper")
}

func TestTheTerminalSaysWhichDCTItMeans(t *testing.T) {
	d := newDesk(t)
	d.save("a.png", testimage.Photo(80, 80, 1))
	for args, whitened := range map[string]bool{
		"learn": true, "compare": true, "learn --method orthonormal": false, "compare --method orthonormal": false,
	} {
		stdout, _ := d.run(exitDone, strings.Fields(args+" a.png --patch 4")...)
		if strings.Contains(stdout, "of the whitened blocks") != whitened {
			t.Errorf("%s: %s", args, stdout)
		}
	}
}

func TestFewerAtomsAreHeldAgainstNoiseAlone(t *testing.T) {
	d := newDesk(t)
	d.save("a.png", testimage.Photo(120, 120, 1))
	s := d.learn("a.png --patch 6 --atoms 16")
	const noiseIn16 = 3.24176
	if s.Rank != 16 || math.Abs(*s.SparsityNoise-noiseIn16) > 1e-5 || len(s.Texts) > 0 {
		t.Errorf("got %+v", s)
	}
	if s.SparsityDCT != nil || s.SparsityHeldOutDCT != nil || s.HeldOutGapSE != nil || s.SparsityHeldOut == nil {
		t.Errorf("got figures of the DCT, or none held out: %+v", s)
	}
	d.load("result")
	stdout, _ := d.run(exitDone, strings.Fields("learn a.png --patch 6 --atoms 16 -o other")...)
	if strings.Contains(stdout, "DCT") {
		t.Errorf("got %s", stdout)
	}
	d.run(exitDone, "compare", "result", "other")
	d.refuses(exitFailed, "compare result a.png --patch 6", "--atoms=16", "--atoms=36")
	d.refuses(exitUsage, "learn a.png --atoms 1 --center", "flat atom")
	d.refuses(exitUsage, "learn a.png --atoms 9 --method orthonormal", "--atoms")
}
