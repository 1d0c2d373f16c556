package main

import (
	"archive/zip"
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/png"
	"io"
	"maps"
	"net/http"
	"os"
	"path"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/patchdict/patchdict/cmd/patchdict/internal/folder"
	"github.com/patchdict/patchdict/internal/testimage"
	"github.com/patchdict/patchdict/jobs"
	"github.com/patchdict/patchdict/jobs/restoring"
)

// openServed opens the page of a running server at a phone's width. It differs from
// newBrowser in letting the page make requests.
func openServed(t *testing.T, address string) browser {
	b := startBrowser(t)
	b.do(chromedp.EmulateViewport(390, 800), chromedp.Navigate(address))
	b.text(`(window.faults = [], ["error", "unhandledrejection", "securitypolicyviolation"].forEach((kind) =>
		addEventListener(kind, (event) => faults.push(event.message ?? event.reason ?? event.blockedURI))))`)
	return b
}

// until waits for an expression to become true.
func (b browser) until(expression string) {
	b.t.Helper()
	_, err := chromedp.Run(b.ctx, chromedp.Poll[bool]("Boolean("+expression+")",
		chromedp.WithPollingInterval(20*time.Millisecond), chromedp.WithPollingTimeout(time.Minute)))
	if err != nil {
		b.t.Fatalf("%s: %v; the page says %q", expression, err, b.text("document.body.innerText"))
	}
}

// press focuses the element with that id, and presses keys.
func (b browser) press(id, keys string) {
	b.t.Helper()
	b.do(chromedp.Focus(chromedp.CSS("#"+id)), chromedp.KeyEvent(keys))
}

// hand gives the page a file of d by an event: "drop" or "paste".
func (b browser) hand(d desk, how, name string) {
	b.t.Helper()
	b.text(fmt.Sprintf(`(() => {
		const data = new DataTransfer();
		data.items.add(new File([Uint8Array.from(atob(%q), (c) => c.charCodeAt(0))], %q));
		const init = { dataTransfer: data, clipboardData: data, bubbles: true };
		document.body.dispatchEvent(new { drop: DragEvent, paste: ClipboardEvent }[%q](%[3]q, init));
	})()`, base64.StdEncoding.EncodeToString(d.read(name)), name, how))
}

// download follows the page's link, and returns the files of the named folder in the archive.
func (b browser) download(folder string) map[string][]byte {
	b.t.Helper()
	b.expect(`document.getElementById("download").download`, folder+".zip")
	response, err := http.Get(b.text(`document.getElementById("download").href`))
	if err != nil {
		b.t.Fatal(err)
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body)
	archive, err := zip.NewReader(bytes.NewReader(body), int64(len(body)))
	if err != nil {
		b.t.Fatal(err)
	}
	files := map[string][]byte{}
	for _, entry := range archive.File {
		file, err := archive.Open(path.Join(folder, path.Base(entry.Name)))
		if err != nil {
			b.t.Fatal(err)
		}
		files[path.Base(entry.Name)], _ = io.ReadAll(file)
	}
	return files
}

// savedPicture is save for a PNG, which must be wide enough for print.
func (b browser) savedPicture(what, name string) image.Image {
	b.t.Helper()
	picture, err := png.Decode(bytes.NewReader(b.save(what, name)))
	if err != nil || picture.Bounds().Dx() < 1536 {
		b.t.Fatalf("%s is too narrow, or no PNG: %v", name, err)
	}
	return picture
}

// sameFolder checks files against the folder dir. Those that hold a time may differ.
func (d desk) sameFolder(files map[string][]byte, dir string, timed ...string) {
	d.t.Helper()
	entries, _ := os.ReadDir(d.path(dir))
	var names []string
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), ".") {
			names = append(names, entry.Name())
		}
	}
	if got := slices.Sorted(maps.Keys(files)); !slices.Equal(got, names) {
		d.t.Fatalf("the archive holds %q, and the command wrote %q", got, names)
	}
	for _, name := range names {
		if !slices.Contains(timed, name) && !bytes.Equal(files[name], d.read(path.Join(dir, name))) {
			d.t.Errorf("%s differs from the command's", name)
		}
	}
}

// Expressions for parts of the page.
const (
	pageStatus = `document.getElementById("status").textContent`
	pageError  = `document.getElementById("error").textContent`
	pageFrame  = `document.querySelector("iframe")`
	pageReport = pageFrame + `?.contentDocument`
	pageSteps  = `document.getElementById("step")`
)

func TestServedPageInABrowser(t *testing.T) {
	if testing.Short() {
		t.Skip("needs a browser")
	}
	d := newDesk(t)
	d.save("photo.png", testimage.Photo(122, 90, 1))
	d.save("noise.png", testimage.Noise(80, 80, 1, 1<<16, 1))
	d.write("bad.png", d.read("photo.png")[:200])
	b := openServed(t, d.serve())

	// The parts share one page, so each also shows that it works after the one before.
	stopsARun(b)
	showsTheMessageOfABadFile(d, b)
	learnsAsTheCommandDoes(d, b)
	rebuildsAsTheCommandDoes(d, b)
	comparesAsTheCommandDoes(d, b)
	b.expect("faults", "")
}

func stopsARun(b browser) {
	b.text(`document.forms[0].patch.value = 22`) // That takes many seconds.
	b.do(chromedp.Click(chromedp.CSS(`[data-sample="camera"]`)))
	b.until(`!document.getElementById("steps").hidden`)
	b.expect(pageStatus, "Learning…")
	b.press("stop", kb.Enter)
	b.until(pageStatus + ` === "Stopped."`)
	b.expect(pageFrame, "null")
	b.text(`document.forms[0].patch.value = 4`)
}

func showsTheMessageOfABadFile(d desk, b browser) {
	_, message := d.run(exitFailed, "learn", "bad.png", "--patch", "4")
	b.hand(d, "paste", "bad.png")
	b.until(pageError)
	b.expect(`"patchdict: " + `+pageError+` + "\n"`, message)
}

func learnsAsTheCommandDoes(d desk, b browser) {
	b.hand(d, "drop", "photo.png")
	want := d.learn("photo.png --patch 4")
	b.until(pageReport + `?.querySelector("#mosaic canvas")`)
	b.expect(pageError, "")
	d.mentions(b.text(pageReport+".body.textContent"), fmt.Sprintf("%.3f", *want.Sparsity), want.Command)
	b.until(pageFrame + ".parentElement.clientHeight >= " + pageReport + ".documentElement.scrollHeight")

	files := b.download("photo")
	d.sameFolder(files, "result", "summary.json", "report.html")
	got := decode[jobs.SummaryDocument](d, string(files["summary.json"]))
	got.Seconds = want.Seconds
	if !reflect.DeepEqual(got, want) {
		d.t.Errorf("the page's summary is %+v, and the command's %+v", got, want)
	}

	const picture = `document.getElementById("steps").toDataURL()`
	b.text("window.lastStep = " + picture)
	b.press("step", kb.Home)
	b.until(picture + " !== lastStep")
	b.savedPicture("this step", "photo-atoms-step-1.png")
	b.press("step", kb.End)
	b.until(picture + " === lastStep")
	b.press("play", kb.Enter)
	b.until(pageSteps + ".valueAsNumber < " + pageSteps + ".max")
}

func rebuildsAsTheCommandDoes(d desk, b browser) {
	const title = `document.getElementById("block-title").textContent`
	b.until(`!document.getElementById("rebuild").hidden`)
	b.do(chromedp.Click(chromedp.CSS("#dct"))) // A click lands in the middle.
	b.until(title + ` === "The block in column 16, row 12, from 4 atoms"`)
	b.press("keep", kb.ArrowLeft)
	b.do(chromedp.KeyEvent(kb.Tab + kb.ArrowRight + kb.ArrowUp))
	b.until(title + ` === "The block in column 17, row 11, from 3 atoms"`)
	b.expect(`document.querySelectorAll("#terms canvas").length`, "3")

	stdout, _ := d.run(exitDone, strings.Fields("approx photo.png --dict result --keep 3 -o 3.png --json")...)
	want := decode[restoring.Approximated](d, stdout)
	b.expect(`document.getElementById("learned-psnr").textContent`, want.PSNR.String())
	b.expect(`document.getElementById("dct-psnr").textContent`, want.DCT.String())
	b.expect(`document.documentElement.scrollWidth <= 390`, "true")

	const enlarged = 13 // That takes the photo's 122 pixels past 1536.
	saved := b.savedPicture("the photo from the learned atoms", "photo-learned-keep-3.png")
	written, err := png.Decode(bytes.NewReader(d.read("3.png")))
	if err != nil || saved.Bounds().Size() != written.Bounds().Size().Mul(enlarged) {
		d.t.Fatalf("the saved picture has the bounds %v (%v)", saved.Bounds(), err)
	}
	for x := range written.Bounds().Dx() {
		got, _, _, _ := saved.At(x*enlarged, 40*enlarged).RGBA()
		want, _, _, _ := written.At(x, 40).RGBA()
		if max(got, want)-min(got, want) > 257 { // The page rounds to 8 bits.
			d.t.Fatalf("pixel %d of the saved picture is %d, and the command's %d", x, got, want)
		}
	}
}

func comparesAsTheCommandDoes(d desk, b browser) {
	b.do(chromedp.SetUploadFiles(chromedp.CSS("#files"),
		[]string{d.path("noise.png"), d.path("bad.png"), d.path("photo.png")}))
	stdout, _ := d.run(exitFailed, strings.Fields("compare noise.png bad.png photo.png --patch 4 -o out --json")...)
	want := decode[folder.Ranking](d, stdout)
	b.until(pageReport + `?.querySelectorAll("#ranking tbody tr").length === 2`)
	b.expect(pageError, want.Failed[0])
	b.until(pageReport + `.querySelector("a[href='compare.png']").hasAttribute("download")`)
	b.expect(`document.getElementById("rebuild").hidden`, "true")

	files := b.download("compare")
	d.sameFolder(files, "out", "compare.json", "compare.csv", "report.html")
	got := decode[folder.Ranking](d, string(files["compare.json"]))
	for i := range got.Images {
		got.Images[i].Seconds = want.Images[i].Seconds
	}
	if !reflect.DeepEqual(got, want) {
		d.t.Errorf("the page's comparison is %+v, and the command's %+v", got, want)
	}
}
