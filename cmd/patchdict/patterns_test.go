package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/patchdict/patchdict/cmd/patchdict/internal/folder"
)

func TestPatternsStandForTheirMatches(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range strings.Fields("a.png b.png ._a.png [ab].png c.mat x[1]/d.png y/d.png") {
		os.MkdirAll(filepath.Dir(name), 0o777)
		os.WriteFile(name, nil, 0o666)
	}
	for pattern, want := range map[string]string{
		"*.png":      "[ab].png a.png b.png",
		"?.png":      "a.png b.png",
		"[ab].png":   "[ab].png",
		"x[1]/*.png": "x[1]/d.png",
		"*/d.png":    "x[1]/d.png y/d.png",
		"*.mat:Y":    "c.mat:Y",
		"absent.png": "absent.png",
	} {
		got, err := folder.ExpandPatterns([]string{pattern})
		if err != nil || !slices.Equal(got, strings.Fields(filepath.FromSlash(want))) {
			t.Errorf("%s: got %q, %v", pattern, got, err)
		}
	}
}

func TestEveryCommandOfSeveralInputsTakesPatterns(t *testing.T) {
	d := newDesk(t)
	d.saveDots("a.png", 64, 0.1, 1)
	d.saveDots("b.png", 64, 0.2, 2)
	if s := d.learn("*.png --patch 4 --report=false"); s.Images != 2 || !strings.Contains(s.Command, " a.png b.png ") {
		t.Errorf("learned from %d images, by %s", s.Images, s.Command)
	}
	d.refuses(exitUsage, "denoise *.png -o one.tif", "several images")
	for _, args := range []string{"learn", "compare", "denoise -o clean", "evaluate --dict dct",
		"map a.png -o m.npy --against"} {
		d.refuses(exitFailed, args+" *.jpg", "*.jpg", "none matches")
	}
}
