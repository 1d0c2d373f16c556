package main

import (
	"bytes"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/patchdict/patchdict/internal/format/npyfile"
	"github.com/patchdict/patchdict/internal/format/npyfile/entries"
	"github.com/patchdict/patchdict/internal/testimage"
	"github.com/patchdict/patchdict/jobs/restoring"
)

// These are further checks of TestTheServedPageLosesNothing.

// pageFigures is an expression for the two PSNRs on the page.
const pageFigures = `["learned-psnr", "dct-psnr"].map((id) => document.getElementById(id).textContent)`

// beginsInWindow returns an expression that is true if an element of the page or of its report begins in the window.
func beginsInWindow(element string) string {
	return fmt.Sprintf(`((node) => {
		const frame = node.ownerDocument.defaultView.frameElement?.getBoundingClientRect().top ?? 0;
		const top = frame + node.getBoundingClientRect().top;
		return node.checkVisibility() && top > -1 && top < innerHeight - 16;
	})(%s)`, element)
}

// settle waits until the page and its report have answered each other's scrolling.
func (v visit) settle() {
	v.text(`(window.framesLeft = 6, (function count() { if (--framesLeft) requestAnimationFrame(count); })())`)
	v.until("framesLeft === 0")
}

// learns gives the page a file, and returns the address of its result once that has been rebuilt.
func (v visit) learns(name string) string {
	v.t.Helper()
	before := v.text("location.pathname")
	v.choose(name)
	v.until(fmt.Sprintf("location.pathname !== %q", before))
	v.shows(name)
	v.until(pageRebuilt)
	return v.text("location.pathname")
}

// kept reports whether the server still has the result at that address.
func (v visit) kept(address string) bool {
	response, err := http.Get(v.web.URL + address + "/result")
	if err != nil {
		v.t.Fatal(err)
	}
	response.Body.Close()
	return response.StatusCode == http.StatusOK
}

// rebuildsAsItsCommand runs the command that the page shows in the downloaded folder, and compares the figures.
func (v visit) rebuildsAsItsCommand(folder string) {
	v.t.Helper()
	for name, content := range v.download(folder) {
		v.desk.write(folder+"/"+name, content)
	}
	command := strings.Fields(v.text(`document.getElementById("command").textContent`))
	stdout, _ := desk{v.t, v.desk.path(folder)}.run(exitDone, append(command[1:], "--json")...)
	want := decode[restoring.Approximated](v.desk, stdout)
	v.expect(pageFigures, want.PSNR.String()+","+want.DCT.String())
}

func (v visit) checkArrays() {
	const width, height = 48, 40
	photo := testimage.Photo(width, height, 1)
	least, most := photo.Extremes()
	for _, c := range []struct {
		name      string
		kind      entries.Type
		low, step float64
		clipped   bool
	}{
		{"signed", entries.Int16, -1000, 8, false}, // Its 256 levels run from −1000 to 1040.
		{"shares", entries.Float64, 0, 1.0 / 255, false},
		{"overshooting", entries.Float32, -0.2, 1.5 / 255, true},
	} {
		var values []float64
		for _, sample := range photo.Pix {
			values = append(values, c.low+c.step*float64(int(255*float64(sample-least)/float64(most-least))))
		}
		var file bytes.Buffer
		npyfile.WriteAs(&file, c.kind, []int{height, width}, slices.Values([][]float64{values}))
		v.desk.write(c.name+".npy", file.Bytes())
		v.learns(c.name + ".npy")
		v.rebuildsAsItsCommand(c.name)
		v.expect(`document.getElementById("copy").textContent.includes("clipped")`, fmt.Sprint(c.clipped))
		v.press("keep", kb.End)
		v.says("learned-keep", "9 atoms")
		v.expect(pageFigures, "infinite (exact),infinite (exact)")
	}
}

func (v visit) checkRefusedSettings() {
	for _, c := range []struct{ name, control, refused, right string }{
		{"noise.png", "patch", "40", "3"},  // The browser refuses this one,
		{"photo.png", "atoms", "5000", ""}, // the flags this one,
		{"tiny.png", "patch", "20", "2"},   // and only the photo this one.
	} {
		v.desk.save("tiny.png", testimage.Noise(18, 18, 1, 256, 1))
		v.set(c.control, c.refused)
		v.hand(v.desk, "drop", c.name)
		v.until(`!document.forms[0].checkValidity() || ` + pageError)
		v.set(c.control, c.right)
		v.expect(`document.getElementById("again").textContent`, "Learn again from "+c.name)
		if v.t.Failed() {
			return
		}
		v.press("again", kb.Enter)
		v.shows(c.name)
	}
}

func (v visit) checkTabs() {
	first := v.text("location.pathname")
	ctx, closeTab := chromedp.NewContext(v.ctx)
	defer closeTab()
	other := visit{browser{v.t, ctx}, v.desk, v.web}
	// The other tab begins at the same result, which it must not take away from the first.
	other.do(chromedp.Navigate(v.text("location")))
	other.shows("photo.png")
	var addresses []string
	for run := range 4 {
		addresses = append(addresses, other.learns("noise.png"))
		if run == 1 {
			other.do(chromedp.Reload())
			other.shows("noise.png")
		}
	}
	if !v.kept(first) {
		v.t.Error("the first tab's result is gone")
	}
	for run, address := range addresses {
		if kept := v.kept(address); kept != (run == 3) {
			v.t.Errorf("the other tab's result %d: kept is %t", run+1, kept)
		}
	}
}

func (v visit) checkWords() {
	// This name must stay as it is, though it looks like a remedy.
	const name = "a; b --size --patch.png"
	expectNoFlags := func() {
		v.t.Helper()
		v.expect(fmt.Sprintf(`[document.getElementById("error"), ...%s.querySelectorAll("p, li")]
			.flatMap((node) => node.textContent.replaceAll(%q, "").match(/--[a-z]+/g) ?? [])`,
			pageReport, strings.TrimSuffix(name, ".png")), "")
	}
	const scaled = "the 530x530 image was scaled down to 512x512"
	v.desk.save(name, testimage.Noise(530, 530, 1, 256, 1))
	v.learns(name)
	v.desk.mentions(v.text(pageReport+".body.innerText"), scaled+"\n")
	expectNoFlags()
	// The folder is the command's, and so has its words.
	v.desk.mentions(string(v.download(strings.TrimSuffix(name, ".png"))["report.html"]), scaled+"; --size 0")

	v.desk.save("colour.png", testimage.Photo(60, 60, 3))
	v.text(`document.forms[0].color.checked = true`)
	v.desk.write("table.csv", []byte("1,2\n3,4\n"))
	v.choose(name, "colour.png", "table.csv")
	v.until(pageReport + `?.querySelector("#cautions")`)
	v.says("error", "table.csv: not an image")
	v.desk.mentions(v.text(pageReport+`.querySelector("#cautions").textContent`), scaled, "a; b --size --patch",
		"moves the scores under “Colour”")
	expectNoFlags()
}

func (v visit) checkLinks() {
	v.choose("noise.png", "bad.png", "photo.png")
	v.until(pageReport + `?.querySelector("#ranking") && ` + pageReport + `.querySelector("#zoom svg")`)
	for _, width := range []int64{1280, 390} {
		v.do(chromedp.EmulateViewport(width, 700))
		for _, target := range []string{"#failed", "#coefficients", "#failed"} {
			v.text(`document.getElementById("forming").scrollIntoView()`)
			v.settle()
			v.text(fmt.Sprintf(`%s.querySelector("a[href='%s']").click()`, pageReport, target))
			v.settle()
			v.expect(beginsInWindow(fmt.Sprintf("%s.querySelector(%q)", pageReport, target)), "true")
		}
	}
}

// checkSliderWithoutResult moves the slider when the server has ended or lost the result, and expects those words.
func (v visit) checkSliderWithoutResult(words string) {
	v.t.Helper()
	before := v.text(pageFigures)
	v.press("keep", kb.ArrowRight)
	v.until(`document.getElementById("download").hidden`)
	v.settle()
	v.expect(pageRebuilt, "true")
	v.expect(pageFigures, before)
	v.expect(beginsInWindow(`document.getElementById("rebuild-error")`), "true")
	v.desk.mentions(v.text(`document.getElementById("rebuild-error").textContent`), words)
}
