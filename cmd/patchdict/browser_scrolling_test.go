package main

import (
	"fmt"
	"math"
	"strings"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/patchdict/patchdict/samples"
)

// The explorer's checks in this file are parts of TestResultPageInABrowser.

// staysOverAReload scrolls to the last node that matches selector, and wants it at the same height after a reload.
func (b browser) staysOverAReload(selector string) {
	b.t.Helper()
	node := fmt.Sprintf(`[...document.querySelectorAll(%q)].at(-1)`, selector)
	b.text(node + `.scrollIntoView({ block: "center" })`)
	height := func() (top float64) {
		b.text(`(window.settled = false, setTimeout(() => (window.settled = true), 150))`) // A jump may come late.
		b.until("window.settled")
		fmt.Sscan(b.text(node+`?.getBoundingClientRect().top ?? Infinity`), &top)
		return top
	}
	before := height()
	b.reload()
	if after := height(); !(math.Abs(after-before) <= 1) {
		b.t.Errorf("a reload moved %s from %v to %v", selector, before, after)
	}
}

func (e explorer) checkReloading() {
	e.openResult()
	e.click("#frequencies svg")
	e.staysOverAReload("#frequencies")
	e.do(chromedp.EmulateViewport(390, 700))
	e.staysOverAReload("#places")
	e.staysOverAReload("#whole")

	e.desk.saveArray("many.npy", samples.Planted(samples.Orthogonal(4, 1), 500, 0.3, 1))
	e.desk.run(exitDone, strings.Fields("learn many.npy --matrix columns --atoms 40 --keep 1 --iterations 1 -o many")...)
	e.open(e.desk.path("many/report.html"))
	e.click("#more")
	e.staysOverAReload("#components figure:nth-child(36)")
}

// checkDownScrolls presses Down where the reader has not turned to the mosaic.
func (e explorer) checkDownScrolls() {
	e.openResult()
	first := e.text(atomTitle)
	e.do(chromedp.KeyEvent(kb.ArrowDown))
	e.expect(atomTitle, first)
	if !e.t.Failed() {
		e.until("scrollY > 0")
	}
}

// checkReloadingAtTheAtlas is a part of TestTheServedPageLosesNothing.
func (v visit) checkReloadingAtTheAtlas() {
	v.expect(pageReport+`.querySelector("#orders [aria-pressed=true]").textContent`, "topographic")
	const height = `(` + pageFrame + `.getBoundingClientRect().top + ` +
		pageReport + `.getElementById("places").getBoundingClientRect().top)`
	v.text(`scrollBy(0, ` + height + ` - 200)`)
	v.until(pageFrame + `.contentWindow.scrollY > 0 && Math.abs(` + height + ` - 200) < 2`)
	v.do(chromedp.Reload())
	v.shows("photo.png")
	v.until(pageRebuilt + ` && Math.abs(` + height + ` - 200) < 2`)
}
