package main

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/patchdict/patchdict/internal/testimage"
	"github.com/patchdict/patchdict/internal/usage"
)

func TestUsersPictureStaysInAResultFolder(t *testing.T) {
	d := newDesk(t)
	d.save("a.png", testimage.Photo(80, 80, 1))
	d.save("b.png", testimage.Photo(70, 90, 1))
	for _, listed := range []bool{true, false} {
		d.learn("a.png b.png --patch 4")
		forget := func() {
			if listed {
				return
			}
			if err := os.Remove(d.path("result/.patchdict-files-summary.json")); err != nil {
				t.Fatal(err)
			}
		}
		forget()
		d.learn("a.png --patch 4")
		if _, err := os.Stat(d.path("result/blocks.png")); err == nil {
			t.Error("the earlier result's blocks.png is left")
		}
		forget()
		d.write("result/blocks.png", []byte("mine"))
		d.learn("a.png --patch 4")
		_, stderr := d.run(exitFailed, strings.Fields("learn a.png b.png --patch 4 -o result")...)
		d.mentions(stderr, "blocks.png", "not part of an earlier result")
		d.mentions(string(d.read("result/blocks.png")), "mine")
		os.Remove(d.path("result/blocks.png"))
	}
}

func TestUsersImageStaysBesideFiguresThatHaveLostTheirList(t *testing.T) {
	d := newDesk(t)
	d.save("a.png", testimage.Photo(80, 80, 1))
	d.learn("a.png --patch 4 --report=false")
	d.write("result/image.png", []byte("mine"))
	if err := os.Remove(d.path("result/.patchdict-files-summary.json")); err != nil {
		t.Fatal(err)
	}
	d.refuses(exitFailed, "learn a.png --patch 4 -o result", "image.png", "not part of an earlier result")
}

func TestCompareIntoItsOwnInput(t *testing.T) {
	for _, args := range []string{"ph/a -o ph/a", "ph -o ph --groups", "ph -o ph/a --groups", "ph -o ph/c --groups"} {
		t.Run(args, func(t *testing.T) {
			d := newDesk(t)
			d.save("ph/a/1.png", testimage.Photo(80, 80, 1))
			d.save("ph/b/2.png", testimage.Photo(70, 90, 1))
			first, firstWarnings := d.run(exitDone, strings.Fields("compare --patch 4 "+args)...)
			second, secondWarnings := d.run(exitDone, strings.Fields("compare --patch 4 "+args)...)
			if first != second || firstWarnings != secondWarnings {
				t.Errorf("got %s%s and then %s%s", first, firstWarnings, second, secondWarnings)
			}
		})
	}
}

func TestCompareNamesARepeatedPhoto(t *testing.T) {
	d := newDesk(t)
	d.save("a.png", testimage.Photo(80, 80, 1))
	d.write("copy.png", d.read("a.png"))
	d.learn("a.png --patch 4")
	_, stderr := d.run(exitDone, strings.Fields("compare result copy.png --patch 4")...)
	d.mentions(stderr, "ranked more than once", "result", "copy.png")
}

func TestUnknownTopicsAreWrongUsage(t *testing.T) {
	d := newDesk(t)
	for _, args := range []string{"help foo", "help learn foo", "completion foo", "completion bash foo"} {
		d.refuses(exitUsage, args, "foo")
	}
	for _, args := range []string{"help", "help learn", "help completion bash", "completion", "completion bash"} {
		stdout, _ := d.run(exitDone, strings.Fields(args)...)
		d.mentions(stdout, "patchdict")
	}
}

func TestTheWorkMayFindWrongUsage(t *testing.T) {
	if status := conclude(failure{usage.Error{Cause: errors.New("too many")}}); status != exitUsage {
		t.Errorf("got status %d", status)
	}
}

func TestPhotosBesideAResultAllCount(t *testing.T) {
	d := newDesk(t)
	const quickly = " --patch 4 --method joint --refine=false"
	count := func(args string) int {
		stdout, _ := d.run(exitDone, strings.Fields("compare --json --report=false -o ranked "+args+quickly)...)
		return len(decode[struct{ Images []jsonObject }](d, stdout).Images)
	}
	for i, name := range []string{"x/a.png", "x/b.png", "x/c.png", "y/d.png", "e.png"} {
		d.save(name, testimage.Photo(48+4*i, 48, 1))
	}
	d.run(exitDone, strings.Fields("learn x/a.png -o x"+quickly)...)
	d.run(exitDone, strings.Fields("learn e.png -o y"+quickly)...)
	for args, want := range map[string]int{"x": 3, "y": 2, "x y --groups": 5} {
		if got := count(args); got != want {
			t.Errorf("compare %s ranks %d, not %d", args, got, want)
		}
	}
	if got := d.learn("x" + quickly).Images; got != 3 {
		t.Errorf("learn takes %d images", got)
	}
}

func TestAFolderOfFoldersSaysWhatToType(t *testing.T) {
	d := newDesk(t)
	d.save("all/cats/a.png", testimage.Photo(32, 32, 1))
	d.save("all/dogs/b.png", testimage.Photo(32, 32, 1))
	for _, args := range []string{"learn all", "compare all", "denoise all -o clean"} {
		d.refuses(exitFailed, args, "2 folders", "cats", "dogs", filepath.Join("all", "*"), "--groups")
	}
}

func TestAGzippedFileIsRestoredUnderItsPlainName(t *testing.T) {
	packed, err := tasksInto("clean", []string{"sky.fits.GZ"})
	plain, _ := tasksInto("clean", []string{"sky.fits"})
	if err != nil || packed[0].out != plain[0].out {
		t.Errorf("got %v, %v", packed, err)
	}
}
