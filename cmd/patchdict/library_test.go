package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/patchdict/patchdict"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/folder"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/testimage"
	"github.com/patchdict/patchdict/samples"
)

// TestAnotherModuleGetsTheCommandsFigures builds testdata/program in a module of its own, which
// can import only what is public. The photo is a JPEG that is stored on its side, and is large
// enough to be scaled down.
func TestAnotherModuleGetsTheCommandsFigures(t *testing.T) {
	if testing.Short() {
		t.Skip("builds a module")
	}
	root, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	d := newDesk(t)
	d.write("main.go", desk{t, "testdata"}.read("program/main.go"))
	// With the library's own requirements, the build needs no module that this test does not.
	const library = "github.com/patchdict/patchdict"
	requirements := bytes.Replace(desk{t, root}.read("go.mod"), []byte(library), []byte("example"), 1)
	d.write("go.mod", fmt.Appendf(requirements, "require %s v0.0.0\nreplace %[1]s => %q\n", library, root))
	d.write("go.sum", desk{t, root}.read("go.sum"))
	build := exec.Command("go", "build", "-o", "program.exe")
	build.Dir, build.Env = d.dir, append(os.Environ(), "GOPROXY=off", "GOFLAGS=")
	if complaints, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, complaints)
	}

	part, tiled := testimage.Photo(400, 400, 3), raster.New(1200, 1100, 3)
	for i := range tiled.Pix {
		x, y := i/3%tiled.Width, i/3/tiled.Width
		tiled.Pix[i] = part.Pix[(y%400*400+x%400)*3+i%3]
	}
	d.save("stored.jpg", tiled)
	const turnRight = "\xff\xe1\x00\x22Exif\x00\x00II*\x00\x08\x00\x00\x00" +
		"\x01\x00\x12\x01\x03\x00\x01\x00\x00\x00\x06\x00\x00\x00\x00\x00\x00\x00"
	d.write("a.jpg", slices.Insert(d.read("stored.jpg"), 2, []byte(turnRight)...))
	for flags, options := range map[string]string{
		"":                                     `{}`,
		"--color --patch 4":                    `{"Color": true, "Patch": 4}`,
		"--atoms 24 --patch 4 --iterations 20": `{"Atoms": 24, "Patch": 4, "Iterations": 20}`,
	} {
		run := exec.Command(d.path("program.exe"), "a.jpg", options)
		run.Dir = d.dir
		output, err := run.CombinedOutput()
		if err != nil {
			t.Fatalf("%s: %v: %s", options, err, output)
		}
		want := d.learn("a.jpg " + flags).Summary
		want.Seconds, want.Command = 0, ""
		summary, _ := json.Marshal(want)
		if text := fmt.Sprintln(*want.SparsityRobust, string(summary)); string(output) != text {
			t.Errorf("%q: the program prints %s and the command %s", flags, output, text)
		}
		if !slices.Equal(d.picture("mosaic.png").Pix, d.picture("result/atoms.png").Pix) {
			t.Errorf("%q: the mosaics differ", flags)
		}
	}
	if got := d.picture("result/image.png"); got.Width != 512 {
		t.Errorf("the photo is not upright: %v", got.Size())
	}
}

func TestWithoutAReportOnlyTheFiguresAreWritten(t *testing.T) {
	d := newDesk(t)
	d.save("a.png", testimage.Photo(80, 80, 1))
	d.save("b.png", testimage.Noise(80, 80, 1, 1<<16, 1))
	holds := func(dir string, want ...string) {
		t.Helper()
		got, _ := filepath.Glob(d.path(dir + "/[^.]*"))
		for i := range got {
			got[i] = filepath.Base(got[i])
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s holds %q", dir, got)
		}
	}
	whole := d.learn("a.png --patch 4")
	dictionary := d.read("result/dictionary.npz")
	bare := d.learn("a.png --patch 4 --report=false") // The pictures of the first run must go.
	holds("result", "dictionary.npz", "summary.json")
	if *bare.Sparsity != *whole.Sparsity || !bytes.Equal(d.read("result/dictionary.npz"), dictionary) {
		t.Error("the report changes the result")
	}

	d.run(exitDone, strings.Fields("compare a.png b.png --patch 4 --report=false -o bare")...)
	holds("bare", "compare.csv", "compare.json")
	stdout, _ := d.run(exitDone, strings.Fields("compare result b.png --patch 4 --json -o mixed")...)
	holds("mixed", "compare.csv", "compare.json", "compare.png", "plane.png", "report.html")
	want := decode[folder.Ranking](d, string(d.read("bare/compare.json")))
	for i, got := range decode[folder.Ranking](d, stdout).Images {
		if *got.SparsityRobust != *want.Images[i].SparsityRobust {
			t.Errorf("%s has another score as a stored result", got.Image)
		}
	}
	d.refuses(exitUsage, "learn a.png --report=false --figures svg", "--figures")

	d.write("result/image.png", d.read("b.png"))
	if r, err := patchdict.Load(t.Context(), d.path("result")); err != nil || r.Image != nil || r.Blocks != nil {
		t.Error("the user's image.png was taken for the result's")
	}
	d.saveArray("fine.npy", samples.Orthogonal(40, 1))
	if d.learn("fine.npy --patch 2 --report=false").BlocksArray {
		t.Error("the summary names a blocks.npy that was not written")
	}
}

func TestEveryWarningHasItsCode(t *testing.T) {
	d := newDesk(t)
	d.save("a.png", testimage.Photo(150, 102, 1))
	d.learn("a.png --patch 4 --size 90 --max-patches 400")
	var codes bytes.Buffer
	json.Compact(&codes, decode[jsonObject](d, string(d.read("result/summary.json")))["warning_codes"])
	if codes.String() != `["scaled","sampled"]` {
		t.Errorf("got %s", &codes)
	}
	for _, args := range []string{
		"compare a.png result -o all --patch 4 --size 90 --max-patches 400", "approx a.png --keep 1 -o b.png",
		"denoise a.png -o b.jpg", "encode a.png --dict result -o x.npy",
	} {
		stdout, _ := d.run(exitDone, strings.Fields(args+" --json")...)
		got := decode[struct {
			Texts []string `json:"warnings"`
			Codes []string `json:"warning_codes"`
		}](d, stdout)
		if got.Codes == nil || len(got.Codes) != len(got.Texts) || slices.Contains(got.Codes, "") {
			t.Errorf("%s: %q have the codes %q", args, got.Texts, got.Codes)
		}
	}
}
