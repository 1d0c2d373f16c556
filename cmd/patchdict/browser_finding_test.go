package main

import (
	"fmt"
	"net/url"
	"strings"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/patchdict/patchdict/cmd/patchdict/internal/folder"
	"github.com/patchdict/patchdict/internal/testimage"
)

// checkOneMoreImage ticks an image, and reloads after a run with another that comes before it and has a margin.
func checkOneMoreImage(b browser, d desk) {
	const ticked, name = "#ranking th:has(:checked)", "雑音 a&b,c+1%.png"
	args := []string{"compare", "set", "--patch", "4", "--json", "-o", "out"}
	d.save("set/"+name, testimage.Noise(64, 64, 1, 1<<16, 1))
	d.run(exitDone, args...)
	b.open(d.path("out/report.html"))
	b.expect(distinct("#counted, .counted", "node"), "0")
	b.click("#ranking input")

	photo := testimage.Photo(64, 64, 1)
	d.save("set/margin.png", testimage.Draw(64, 80, func(x, y int) uint16 {
		if y >= 64 {
			return 0xffff
		}
		return photo.RGBA64At(x, y).R / 2
	}))
	stdout, _ := d.run(exitDone, args...)
	b.reload()
	b.expect(eachNode(ticked, "node.textContent + node.parentNode.sectionRowIndex", "|"), name+"1")

	share := *decode[folder.Ranking](d, stdout).Images[0].RegionShare
	if share < 0.7 || share > 0.8 { // The margin is a fifth, and a few rows more go with it.
		b.t.Errorf("%v of the image with a margin was counted", share)
	}
	b.expect(eachNode(".counted", "node.textContent", "|"), fmt.Sprintf("%.1f%%|100%%", 100*share))
	b.expect(`document.getElementById("counted").innerText.includes("of 1 image. Blue stripes")`, "true")
	b.expect(`document.getElementById("plane").innerText.includes("it gives its place")`, "true")
}

// checkCrowd finds one photo among noise, by tap and by keys, on a phone.
func checkCrowd(b browser, d desk) {
	const odd = "odd.png"
	for i := range 40 {
		group := []string{"a_group_with_a_long_name", "雑音"}[i%2]
		d.save(fmt.Sprintf("set/%s/%d.png", group, i), testimage.Noise(96, 96, 1, 1<<16, uint64(i)))
	}
	d.save("set/a_group_with_a_long_name/"+odd, testimage.Photo(96, 96, 1))
	d.run(exitDone, strings.Fields("compare set --groups --scores-only --patch 4 --size 72 -o out")...)
	page := url.URL{Scheme: "file", Path: d.path("out/report.html")}
	b.do(chromedp.EmulateViewport(390, 700), chromedp.Navigate(page.String()),
		chromedp.WaitReady(chromedp.CSS(".strip")))
	b.expect(`document.getElementById("pairs").getBoundingClientRect().right <= 390`, "true")
	b.expect(eachNode("#groups tbody th", "node.textContent", "|"), "a_group_with_a_long_name|雑音 (group 2)")
	b.expect(`document.querySelector(".scaled").textContent`, "0.750")
	b.expect(eachNode("#outliers a, text.outlier", "node.textContent", "|"), odd+"|"+odd)
	b.expect(`document.querySelector(".strip circle:last-of-type").matches(".outlier")`, "true")

	const focused, readout = `document.activeElement.cells[1].textContent`, `document.querySelector("output a").text`
	b.click("#plane a")
	b.expect(focused, odd)
	b.do(chromedp.Focus(chromedp.CSS("#outliers a")), chromedp.KeyEvent(kb.Enter))
	b.expect(focused, odd)
	b.click("circle.outlier")
	b.expect(readout, odd)
	next := b.text(`document.querySelector(".strip title").textContent.split(":")[0]`)
	b.do(chromedp.KeyEvent(kb.ArrowRight))
	b.expect(readout, next)
	b.do(chromedp.KeyEvent(kb.Home + kb.Tab + kb.Enter))
	b.expect(focused, odd)
}
