package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/patchdict/patchdict/cmd/patchdict/internal/server"
	"github.com/patchdict/patchdict/internal/testimage"
)

// visit is the page of a server, open in a browser, with the result of photo.png at patch 3.
type visit struct {
	browser
	desk desk
	web  *httptest.Server
}

// Expressions for parts of the page that the visits look at.
const (
	pageTitle   = pageReport + `?.querySelector("h1")?.textContent`
	pageRebuilt = `document.getElementById("learned").checkVisibility()`
)

func TestTheServedPageLosesNothing(t *testing.T) {
	if testing.Short() {
		t.Skip("needs a browser")
	}
	d, b := newDesk(t), startBrowser(t)
	d.save("photo.png", testimage.Photo(61, 45, 1))
	d.save("noise.png", testimage.Noise(40, 40, 1, 1<<16, 1))
	d.write("bad.png", d.read("photo.png")[:200])
	d.write("empty.png", nil)
	web := httptest.NewServer(server.New(parseForPage, methods[1:]))
	defer web.Close()
	for _, c := range []struct {
		name  string
		check func(visit)
	}{
		{"refusals", visit.checkRefusals},
		{"reload", visit.checkReload},
		{"atlas", visit.checkReloadingAtTheAtlas},
		{"edited file", visit.checkEditedFile},
		{"failed rebuilding", visit.checkFailedRebuilding},
		{"small copy", visit.checkSmallCopy},
		{"long run", visit.checkLongRun},
		{"sticking", visit.checkSticking},
		{"names", visit.checkNames},
		{"arrays", visit.checkArrays},
		{"refused settings", visit.checkRefusedSettings},
		{"tabs", visit.checkTabs},
		{"words", visit.checkWords},
		{"links", visit.checkLinks},
		{"gone", visit.checkGone}, // This one ends the server.
	} {
		t.Run(c.name, func(t *testing.T) {
			v := visit{browser{t, b.ctx}, desk{t, d.dir}, web}
			v.do(chromedp.EmulateViewport(1000, 700), chromedp.Navigate(web.URL))
			v.set("patch", "3")
			v.choose("photo.png")
			v.shows("photo.png")
			v.until(pageRebuilt)
			c.check(v)
		})
	}
}

// set types a value into a control.
func (v visit) set(name, value string) {
	v.text(fmt.Sprintf(`(document.forms[0].elements[%q].value = %q, document.forms[0].dispatchEvent(new Event("input")))`,
		name, value))
}

// choose gives the page files on disk.
func (v visit) choose(names ...string) {
	v.t.Helper()
	for i, name := range names {
		names[i] = v.desk.path(name)
	}
	v.do(chromedp.SetUploadFiles(chromedp.CSS("#files"), names))
}

// shows waits for the report of the named photo.
func (v visit) shows(name string) {
	v.t.Helper()
	v.until(fmt.Sprintf(`%s === %q && %s.checkVisibility() && %s.querySelector("#zoom svg")`,
		pageTitle, name, pageFrame, pageReport))
}

// says waits for the words in the element with that id.
func (v visit) says(id, words string) {
	v.t.Helper()
	v.until(fmt.Sprintf(`document.getElementById(%q).innerText.includes(%q)`, id, words))
}

// hold keeps the next run under way, before its first event of a kind that matches, until the page's release is called.
func (v visit) hold(kind string) {
	v.text(fmt.Sprintf(`(() => {
		const plain = fetch, { promise, resolve } = Promise.withResolvers();
		window.release = resolve;
		window.fetch = async (address, options) => {
			if (address !== "/runs") return plain(address, options);
			window.fetch = plain;
			const held = new TransformStream({ async transform(text, lines) {
				for (const line of text.split(/^/m)) {
					if (/^{"(%s)"/.test(line)) await promise;
					lines.enqueue(line);
				}
			} });
			const { body } = await plain(address, options);
			const lines = body.pipeThrough(new TextDecoderStream()).pipeThrough(held);
			return new Response(lines.pipeThrough(new TextEncoderStream()));
		};
	})()`, kind))
}

func (v visit) checkRefusals() {
	drop := func(files string) {
		v.text(`(() => {
			const dataTransfer = new DataTransfer();
			for (const file of ` + files + `) dataTransfer.items.add(file);
			document.dispatchEvent(new DragEvent("drop", { dataTransfer }));
		})()`)
	}
	refuseAll := func() {
		v.choose("empty.png")
		v.says("error", "empty.png")
		v.choose("bad.png", "empty.png")
		v.says("error", "bad.png")
		drop(`[new File(Array(251).fill(new Blob([new Uint8Array(1e6)])), "huge.png")]`)
		v.says("error", "250 MB")
		drop(`Array.from({ length: 51 }, (_, i) => new File(["x"], i + ".png"))`)
		v.says("error", "50 photos")
		v.set("atoms", "5000")
		v.press("again", kb.Enter)
		v.says("error", "4096")
		v.set("atoms", "")
	}
	const shown = `[document.querySelector("iframe")?.src, document.getElementById("step-caption").textContent, ` +
		pageStatus + `, ` + pageRebuilt + `]`
	before := v.text(shown)
	refuseAll()
	v.expect(shown, before)

	v.hold("result")
	v.press("again", kb.Enter)
	v.says("status", "Learning…")
	refuseAll()
	v.expect(pageStatus, "Learning…")
	v.text("release()")
	v.says("status", "Done.")
	v.shows("photo.png")

	v.hold("result")
	v.choose("noise.png")
	v.says("step-caption", "noise.png")
	v.press("stop", kb.Enter)
	v.shows("photo.png")
	v.says("step-caption", "photo.png")
}

func (v visit) checkReload() {
	const atom = pageReport + `.getElementById("atom-title").textContent`
	v.text(pageReport + `.querySelector("[aria-label='Atom 5']").click()`)
	v.hold("result")
	v.choose("noise.png")
	v.says("status", "Learning…")
	v.do(chromedp.Reload())
	v.shows("photo.png")
	v.says("status", "The run on noise.png was lost.")
	v.says("step-caption", "photo.png: finished")
	v.expect(`document.forms[0].patch.value`, "3")
	v.expect(atom, "Atom 5 of 9")
	v.press("again", kb.Enter)
	v.says("error", "keeps no file over a reload")

	address := v.text("location")
	v.do(chromedp.Navigate("about:blank"), chromedp.Navigate(address))
	v.shows("photo.png")
	v.until(pageRebuilt)
}

func (v visit) checkEditedFile() {
	v.desk.write("edited.png", v.desk.read("photo.png"))
	v.choose("edited.png")
	v.shows("edited.png")
	v.desk.write("edited.png", v.desk.read("noise.png"))
	info, _ := os.Stat(v.desk.path("edited.png"))
	os.Chtimes(v.desk.path("edited.png"), info.ModTime(), info.ModTime().AddDate(0, 0, 1)) // A browser may go by seconds.
	v.press("again", kb.Enter)
	v.says("error", "edited.png: the file has changed")
	v.shows("edited.png")
}

func (v visit) checkFailedRebuilding() {
	const figures = `["keep-value", "learned-psnr", "dct-psnr"].map((id) => document.getElementById(id).textContent)`
	before := v.text(figures)
	v.text(`(window.plain = fetch, window.fetch = async (address, options) =>
		address.includes("rebuilt") ? new Response("busy", { status: 429 }) : plain(address, options))`)
	v.press("keep", kb.ArrowRight)
	v.says("rebuild-error", "busy")
	v.expect(figures, before)

	v.choose("noise.png")
	v.shows("noise.png")
	v.until(`document.getElementById("rebuild-error").checkVisibility()`)
	v.expect(pageRebuilt, "false")
	v.text(`window.fetch = plain`)
	v.press("keep", kb.ArrowRight)
	v.says("learned-keep", "5 atoms")
}

func (v visit) checkSmallCopy() {
	v.desk.save("large.jpg", testimage.Noise(530, 530, 3, 256, 1))
	v.set("patch", "2")
	v.choose("large.jpg")
	v.shows("large.jpg")
	v.until(pageRebuilt)
	v.desk.mentions(v.text(`document.getElementById("rebuild").innerText`), "the small grey copy", "not large.jpg itself")
	v.press("keep", kb.Home)
	v.says("command", "--keep 1 ")
	v.rebuildsAsItsCommand("large")
}

func (v visit) checkLongRun() {
	v.set("patch", "16")
	v.hold("percent|step")
	v.press("again", kb.Enter)
	v.until(`document.getElementById("progress").matches(":indeterminate")`)
	v.says("forming", "choose the method joint")
	v.says("status", "Preparing photo.png")
	v.press("stop", kb.Enter)
	v.expect(`document.getElementById("advice").textContent`, "")
}

func (v visit) checkSticking() {
	// top is where an element of the report stands in the window.
	top := func(selector string) string {
		return fmt.Sprintf(`(%s.getBoundingClientRect().top + %s.querySelector(%q).getBoundingClientRect().top)`,
			pageFrame, pageReport, selector)
	}
	v.text("scrollBy(0, " + top("#mosaic") + " + 60)")
	v.until("Math.abs(" + top("#mosaic") + " - 8) < 2") // It sticks half a line below the edge.
	// The page follows where the report scrolls by itself.
	v.text(pageReport + `.querySelector("#zoom").scrollIntoView({ block: "center" })`)
	v.until(top("#zoom") + " > 0 && " + top("#zoom") + " < innerHeight")
	v.until(`Math.abs(document.getElementById("explorer").getBoundingClientRect().top + ` + pageFrame +
		`.contentWindow.scrollY) < 2`)

	var names []string
	for i := range 12 {
		names = append(names, fmt.Sprint(i, ".png"))
		v.desk.save(names[i], testimage.Noise(16, 16, 1, 256, uint64(i)))
	}
	v.choose(names...)
	v.until(pageReport + `?.querySelector("#ranking") && ` + pageReport + `.querySelector("#zoom svg")`)
	const table = pageReport + `.querySelector("#ranking").closest(".scroll")`
	v.until(pageReport + `.documentElement.style.overflowY === "hidden"`) // The page follows the report from now on.
	v.text("scrollBy(0, " + top("#ranking") + ")")
	v.until("Math.abs(" + top("#ranking") + ") < 2")
	v.text(table + `.querySelector("tbody tr:last-child").scrollIntoView({ block: "nearest" })`)
	v.until(table + ".scrollTop > 0 && Math.abs(" + top("#ranking thead") + ") < 2")
}

func (v visit) checkNames() {
	v.save("this step", "photo-atoms-step-"+v.text(pageSteps+".valueAsNumber + 1")+".png")
	v.text(pageFrame + `.contentWindow.HTMLAnchorElement.prototype.click = function () { top.saved = this.download; }`)
	v.text(pageReport + `.querySelector("[aria-label='Save the histogram']").click()`)
	v.expect("saved", "photo-histogram.svg")

	v.set("method", "orthonormal")
	v.set("atoms", "5")
	v.press("again", kb.Enter)
	v.says("error", "“Atoms” does not apply to “Method” orthonormal")
	v.set("atoms", "5000")
	v.press("again", kb.Enter)
	v.says("error", "“Atoms”: it must be a number from 1 to 4096")
	v.set("atoms", "")

	const hasCommand = `/patchdict (learn|compare) /.test(` + pageReport + `.body.innerText)`
	v.expect(hasCommand, "true")
	v.desk.write("image.png", v.desk.read("photo.png"))
	v.hand(v.desk, "paste", "image.png")
	v.shows("pasted picture")
	v.expect(hasCommand, "false")
	v.desk.write("other/photo.png", v.desk.read("noise.png"))
	v.choose("photo.png", "other/photo.png")
	v.until(pageReport + `?.querySelector("#ranking")?.innerText.includes("photo (2).png")`)
	v.expect(hasCommand, "false")
}

func (v visit) checkGone() {
	address := v.text("location")
	v.text(`(async () => {
		for (let run = 0; run < 8; run++) {
			const body = new FormData();
			body.append("patch", 2);
			const photo = await fetch(document.getElementById("download").href.replace(/zip$/, "photo"));
			body.append("photo", await photo.blob());
			await (await fetch("/runs", { method: "POST", body })).text();
		}
		window.displaced = true;
	})()`)
	v.until("window.displaced")
	if response, err := http.Get(v.text(`document.getElementById("download").href`)); err != nil ||
		response.StatusCode != http.StatusNotFound {
		v.t.Fatal("the result is still kept", err)
	}
	v.press("download", kb.Enter)
	v.says("status", "is gone")
	v.checkSliderWithoutResult("is gone")
	v.shows("photo.png")
	v.do(chromedp.Navigate("about:blank"), chromedp.Navigate(address))
	v.says("error", "is gone")

	v.choose("noise.png")
	v.shows("noise.png")
	v.until(pageRebuilt)
	v.web.Close()
	v.checkSliderWithoutResult("does not answer")
	v.says("status", "is gone")
}
