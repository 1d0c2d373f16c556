package main

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/chromedp/chromedp"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict"
	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/testimage"
)

// The checks of this file are parts of TestResultPageInABrowser.

// inSight returns JavaScript that says whether all of the node that matches selector is on the screen.
func inSight(selector string) string {
	return fmt.Sprintf(`((box) => box.top >= 0 && box.bottom < innerHeight + 1)(
		document.querySelector(%q).getBoundingClientRect())`, selector)
}

func (e explorer) checkFirstScreen() {
	e.open(e.desk.path("result/report.html"))
	e.expect(inSight("header"), "true")
	answer := e.text(eachNode("h1 + p", "node.textContent", ""))
	e.desk.mentions(answer, "16 atoms came from 2 images. They ")
	if strings.Contains(answer, "DCT") || strings.Contains(answer, "whitened") {
		e.t.Errorf("the answer is not in plain words: %s", answer)
	}
	e.expect(eachNode("header dfn", "node.textContent", " "), "atom coefficients Held-out DCT ℓ1/ℓ2 whitened")
	if !bytes.Equal(e.save("the image", "image.png"), e.desk.read("result/image.png")) {
		e.t.Error("the saved image is not the one that was learned from")
	}
}

// checkColourViews opens the basis of an orange photo, in each view.
func (e explorer) checkColourViews() {
	grey := testimage.Photo(64, 64, 1)
	orange := raster.From(grey, 3)
	for i, v := range orange.Pix {
		orange.Pix[i] = v*[]float32{1, 0.6, 0.2}[i%3] + float32(i*i%251)
	}
	e.desk.save("orange.png", orange)
	e.desk.run(exitDone, strings.Fields("learn orange.png --color --patch 3 --method joint -o orange")...)
	e.open(e.desk.path("orange/report.html"))
	for view, noun := range map[string]string{"basis": "whitened atoms", "atoms": "pixel atoms", "filters": "filters"} {
		e.desk.run(exitDone, "show", "orange", "--view", view, "-o", "view.csv")
		if first := e.desk.numbersIn("view.csv")[0]; first["view_"+view] != 1 {
			e.t.Errorf("the table of %s begins with %v", view, first)
		}
		rows := e.desk.atlasRows("view.csv")
		e.text(fmt.Sprintf(`document.querySelector("[data-view=%s]").click()`, view))
		e.expect(eachNode("#atlas h2", "node.textContent", ""), "Atlas of the "+noun)
		e.checkCensus(rows)
		e.choose(1)
		var frequency, fit float64
		const figures = `node.textContent.match(/[\d.]+(?= cycles)|(?<=fit )[\d.]+/g).join(" ")`
		fmt.Sscan(e.text(eachNode("#atom-shape", figures, "")), &frequency, &fit)
		if math.Abs(frequency-rows[1][2]) > 0.0056 || math.Abs(fit-rows[1][8]) > 0.0056 { // Both are rounded.
			e.t.Errorf("%s: the page has %v and %v for %v", view, frequency, fit, rows[1])
		}
	}

	// Only the flat atoms, of which there are three at most, may have more red than blue or less.
	e.text(`document.querySelector("[data-view=atoms]").click()`)
	tints := e.numbers("#mosaic canvas",
		`node.getContext("2d").getImageData(0, 0, 3, 3).data.reduce((sum, v, i) => sum + v * [1, 0, -1, 0][i % 4], 0) / 9`)
	if tinted := slices.DeleteFunc(tints, func(v float64) bool { return math.Abs(v) < 1 }); len(tinted) > 3 {
		e.t.Errorf("the pixel atoms have the tints %v", tinted)
	}
	_, texts := e.saveSVG("the histogram of bandwidth", "atoms-bandwidth.svg")
	e.desk.mentions(texts, "|bandwidth (octaves", "|pixel atoms")
}

// checkCensus reads each bar off its axes, and counts the rows of an atoms.csv that belong in it.
func (e explorer) checkCensus(rows [][]float64) {
	for name, column := range map[string]int{"orientation": 1, "frequency": 2, "bandwidth": 6} {
		x, y := e.reader("#"+name, "x"), e.reader("#"+name, "y")
		bars := e.numbers("#"+name+" rect", `["x", "y", "width"].map((name) => node.getAttribute(name)).join(" ")`)
		total := 0
		for bar := range slices.Chunk(bars, 3) {
			low, high := x(bar[0]-0.5), x(bar[0]+bar[2]+0.5)
			fewest, most := 0, 0 // The file is rounded, so an atom on an edge may belong on either side.
			for _, row := range rows {
				v := row[column]
				if name == "orientation" && v >= 172.5 {
					v -= 180
				} else if name == "bandwidth" && (v == 0 || v > 4.25) {
					v = 4.25
				}
				if row[8] > 0.5 && v > low+0.001 && v < high-0.001 {
					fewest++
				}
				if row[8] >= 0.5 && v > low-0.001 && v < high+0.001 {
					most++
				}
			}
			count := int(math.Round(y(bar[1])))
			if total += count; count < fewest || count > most {
				e.t.Errorf("%s from %.2f: the bar has %d atoms, want %d to %d", name, low, count, fewest, most)
			}
		}
		e.desk.mentions(e.text(eachNode("#census-caption", "node.textContent", "")), fmt.Sprintf(" %d of the 27", total))
	}
}

// checkOvercomplete opens a dictionary of 10,000 blocks, whose tiny atoms crowd the atlas.
func (e explorer) checkOvercomplete() {
	e.desk.save("large.png", testimage.Photo(200, 200, 1))
	e.desk.run(exitDone, strings.Fields("learn large.png --patch 2 --atoms 24 --keep 2 --iterations 2 -o crowd")...)
	r, err := patchdict.Load(e.t.Context(), e.desk.path("crowd"))
	if err != nil {
		e.t.Fatal(err)
	}
	codes := r.Dictionary.Coder(dict.Coding{}).Encode(r.Blocks)
	e.open(e.desk.path("crowd/report.html"))
	var uses []int
	for _, atom := range e.arrange("use") {
		uses = append(uses, -len(slices.DeleteFunc(mat.Row(nil, atom, codes), func(v float64) bool { return v == 0 })))
	}
	total, peak := 0, 0.0
	for _, v := range codes.RawMatrix().Data[:23*codes.RawMatrix().Cols] { // The last atom is flat.
		if v != 0 {
			total, peak = total+1, max(peak, math.Abs(v))
		}
	}
	const whole = `JSON.parse(node.text).whole`
	if limit := e.numbers("#data", whole+".limit")[0]; !slices.IsSorted(uses) || math.Abs(limit/peak-1) > 1e-6 {
		e.t.Errorf("most used first are %v, and the whole range ends at %v for %v", uses, limit, peak)
	}
	e.expect(eachNode("#data", whole+".counts.reduce((a, b) => a + b)", ""), strconv.Itoa(total))
	e.desk.mentions(e.text(eachNode("#pooled", "node.textContent", "")), "not zero", "flat atom")

	// Clicks on its dot reach each atom, though dots lie on each other.
	const dots = "#frequencies svg > g:not(.cursor) circle:first-child"
	e.desk.mentions(e.text(eachNode(dots, `(node.scrollIntoView(), ((box) =>
		document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2) !== node)(node.getBoundingClientRect()))
		&& !node.parentNode.isEqualNode(node.closest("svg").lastChild.firstChild)`, " ")), "true")
	e.expect(eachNode(dots, `(node.scrollIntoView(), Array.from({ length: 24 }).some(() => {
		const box = node.getBoundingClientRect(), clientX = box.x + box.width / 2, clientY = box.y + box.height / 2;
		const click = new MouseEvent("click", { clientX, clientY, bubbles: true });
		document.elementFromPoint(clientX, clientY).dispatchEvent(click);
		const number = [...node.closest("svg").querySelectorAll("g")].indexOf(node.parentNode) + 1;
		return `+atomTitle+`.startsWith("Atom " + number + " ");
	})) ? "" : "hidden"`, ""), "")

	e.do(chromedp.EmulateViewport(390, 500))
	e.text(`document.getElementById("places").scrollIntoView({ block: "end" })`)
	e.click("#places svg")
	e.expect(inSight("#atlas-choice canvas"), "true")
	e.expect(distinct("#atom, #atlas-choice canvas", "node.toDataURL()"), "1")
}

// checkTopographic wants a fresh page to have the tiles of "show --order topographic", at any width.
func (e explorer) checkTopographic() {
	e.desk.run(exitDone, strings.Fields("learn a/corner.png --patch 3 --atoms 22 --iterations 2 -o more")...)
	const top = `document.querySelector("#mosaic canvas").offsetTop`
	for dir, columns := range map[string]string{"result": "4", "more": "5"} {
		e.desk.run(exitDone, "show", dir, "--order", "topographic", "--columns", columns, "-o", "order.csv")
		var want []float64
		for _, row := range e.desk.atlasRows("order.csv") {
			want = append(want, row[0])
		}
		e.open(e.desk.path(dir + "/report.html"))
		e.expect(eachNode(`#orders [aria-pressed="true"]`, "node.textContent", ""), "topographic")
		for _, width := range []int64{390, 1280} {
			e.do(chromedp.EmulateViewport(width, 800))
			if got := e.numbers("#mosaic canvas", `node.ariaLabel.split(" ")[1]`); !slices.Equal(got, want) {
				e.t.Errorf("%s has the tiles %v, want %v", dir, got, want)
			}
			e.expect(`[...document.querySelectorAll("#mosaic canvas")].filter((tile) => tile.offsetTop === `+top+`).length`,
				columns)
		}
	}
}
