package main

import (
	"fmt"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/testimage"
)

// The checks of this file are parts of TestResultPageInABrowser. They hold a page's words against what it shows.

// checkAtomsAsSolved wants nothing beside such an atom that was measured on the refined one.
func (e explorer) checkAtomsAsSolved() {
	e.openResult()
	shown := eachNode("#usage, #atom-histogram, #atom-caption", "node.checkVisibility()", ",")
	e.arrange("sparsity")
	e.click(`[data-view="solved"]`)
	e.expect(shown, "false,false,false")
	e.expect(`/Sparsity \d|sparsest first/.test(document.getElementById("explorer").innerText)`, "false")
	e.expect(`document.querySelector("[data-order=sparsity]").disabled`, "true")
	e.text(`location.hash = "view=solved&order=sparsity"`)
	e.reload()
	e.expect(`document.querySelector("[data-order=sparsity]").ariaPressed`, "false")

	e.click(`[data-view="basis"]`)
	e.expect(shown, "true,true,true")
	e.click(`[data-order="sparsity"]`)
	e.desk.mentions(e.text(`document.getElementById("explorer").innerText`), "sparsest first", "Sparsity 0.")
}

// savePatchwork saves a photo of a few strong colours, some of whose atoms become tiles of one colour.
func (e explorer) savePatchwork(name string, side int) {
	img := raster.From(testimage.Photo(side, side, 1), 3)
	tints := [][]float32{{1, 0.2, 0.1}, {0.1, 0.9, 0.2}, {0.2, 0.3, 1}, {0.9, 0.9, 0.8}}
	for i, v := range img.Pix {
		x, y := i/3%side, i/3/side
		img.Pix[i] = (30000+v/4)*tints[(x/24+2*(y/24))%4][i%3] + float32(i*i%251)
	}
	e.desk.save(name, img)
}

// checkSolidTiles reads the tiles' pixels. One of a single colour has no stripes, and one with strong contrast has.
func (e explorer) checkSolidTiles() {
	e.savePatchwork("patchwork.png", 96)
	const contrast = `((pixels) => Math.max(...[0, 1, 2].map((channel) => pixels.filter((_, i) => i % 4 === channel))
		.map((levels) => Math.max(...levels) - Math.min(...levels))))(
		node.getContext("2d").getImageData(0, 0, 3, 3).data)`
	const isStriped = `(node.click(), Number(/Orientation|fit/.test(document.getElementById("atom-shape").innerText)))`
	for args, view := range map[string]string{
		"--method joint":                          "atoms",
		"--atoms 32 --keep 2 --iterations 3":      "",
		"--atoms 12 --lambda 0.1 --positive both": "",
	} {
		e.desk.run(exitDone, strings.Fields("learn patchwork.png --color --patch 3 -o solid "+args)...)
		e.open(e.desk.path("solid/report.html"))
		e.text(fmt.Sprintf(`document.querySelector("[data-view='%s']")?.click()`, view))
		contrasts, striped := e.numbers("#mosaic canvas", contrast), e.numbers("#mosaic canvas", isStriped)
		for k, levels := range contrasts {
			if levels <= 20 && striped[k] == 1 || levels >= 128 && striped[k] == 0 {
				e.t.Errorf("%s: tile %d spans %v levels, and has stripes: %v", args, k+1, levels, striped[k] == 1)
			}
		}
		if slices.Min(contrasts) > 20 {
			e.t.Errorf("%s: no tile is solid", args)
		}
	}
}

// checkCellsOfMaps wants the captions to say how many blocks a cell of the maps holds.
func (e explorer) checkCellsOfMaps() {
	const captions = "figure:has(> #usage), figure:has(> #ratios)"
	e.openResult()
	e.expect(eachNode(captions, "/each block/.test(node.innerText) + ' ' + /×/.test(node.innerText)", ","),
		"false false,true false")

	e.desk.save("wide.png", testimage.Photo(400, 400, 1))
	e.desk.run(exitDone, strings.Fields("learn wide.png --patch 2 --method joint --refine=false -o cells")...)
	e.open(e.desk.path("cells/report.html"))
	e.expect(eachNode("#usage canvas, #ratios canvas", "node.width", ","), "100,100") // It has 200 blocks across.
	e.expect(eachNode(captions, "/each block/.test(node.innerText) + ' ' + /2×2 blocks/.test(node.innerText)", ","),
		"false true,false true")
}

// checkLinks wants a link to every other file of the folder, and to nothing else.
func (e explorer) checkLinks() {
	e.desk.write("table.csv", []byte(strings.Repeat("1,0\n0,2\n-3,1\n0,-1\n2,5\n", 20)))
	e.desk.run(exitDone, strings.Fields("learn table.csv --matrix rows --figures svg -o table")...)
	for _, dir := range []string{"result", "table"} {
		entries, err := os.ReadDir(e.desk.path(dir))
		if err != nil {
			e.t.Fatal(err)
		}
		var want []string
		for _, entry := range entries {
			if name := entry.Name(); name != "report.html" && !strings.HasPrefix(name, ".") {
				want = append(want, name)
			}
		}
		e.open(e.desk.path(dir + "/report.html"))
		got := strings.Fields(e.text(eachNode("#files a", `node.getAttribute("href")`, " ")))
		if slices.Sort(got); !slices.Equal(got, want) {
			e.t.Errorf("%s links to %v, and holds %v", dir, got, want)
		}
	}
}

// checkPositiveCodes opens a lasso's result, which has no flat atom, no DCT and no negative coefficient.
func (e explorer) checkPositiveCodes() {
	e.desk.run(exitDone, strings.Fields("learn a/corner.png --patch 3 --atoms 6 --lambda 0.1 --positive both -o parts")...)
	e.open(e.desk.path("parts/report.html"))
	e.expect(`/DCT|flat atom|Laplace/.exec(document.body.innerText)`, "null")
	e.expect(eachNode("#whole, #zoom, #atom-histogram", `node.textContent.includes("−")`, ","), "false,false,false")

	// The exponential fit gives the count of a bar about the end of the range from the coefficients' mean.
	figures := e.numbers("#data", `(({ whole, perAtom }) => [whole.laplace.at(-1), whole.limit,
		2 * whole.limit / whole.counts.length, perAtom.reduce((sum, a) => sum + a.uses, 0),
		perAtom.reduce((sum, a) => sum + a.uses * a.meanAbs, 0)].join(" "))(JSON.parse(node.text))`)
	got, end, width, count, sum := figures[0], figures[1], figures[2], figures[3], figures[4]
	beyond := func(v float64) float64 { return count * math.Exp(-v*count/sum) }
	if want := beyond(end-width/2) - beyond(end+width/2); math.Abs(got/want-1) > 1e-6 {
		e.t.Errorf("the fit ends at %v, want %v", got, want)
	}
}
