package main

import (
	"context"
	"net/url"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	cdpruntime "github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/patchdict/patchdict/internal/testimage"
	"github.com/patchdict/patchdict/samples"
)

// browser is a tab of a headless Chromium.
type browser struct {
	t   *testing.T
	ctx context.Context
}

// startBrowser returns a browser that ends with the test.
func startBrowser(t *testing.T) browser {
	path, err := exec.LookPath("chromium")
	if err != nil && os.Getenv("PATCHDICT_NEED_BROWSER") != "" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip("the pages are not tested: there is no chromium on PATH")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox)
	}
	ctx, stopClock := context.WithTimeout(context.Background(), 8*time.Minute)
	t.Cleanup(stopClock)
	ctx, stopBrowser := chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(stopBrowser)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(closeTab)
	return browser{t, ctx}
}

// newBrowser returns a browser for reports, which fails the test at any console message or request.
func newBrowser(t *testing.T) browser {
	b := startBrowser(t)
	var mu sync.Mutex
	var complaints []string
	pages := 0
	err := chromedp.Listen(b.ctx, func(event any) {
		mu.Lock()
		defer mu.Unlock()
		switch event := event.(type) {
		case *network.EventRequestWillBeSent:
			if address := event.Request.URL; strings.HasPrefix(address, "file:") &&
				strings.HasSuffix(address, "/report.html") {
				pages++
			} else if !strings.HasPrefix(address, "data:") {
				complaints = append(complaints, "request for "+address)
			}
		case *cdpruntime.EventExceptionThrown:
			complaints = append(complaints, event.ExceptionDetails.Text)
		case *cdpruntime.EventConsoleAPICalled:
			complaints = append(complaints, "console."+string(event.Type))
		case *log.EventEntryAdded:
			complaints = append(complaints, event.Entry.Text)
		}
	})
	t.Cleanup(func() {
		mu.Lock()
		defer mu.Unlock()
		if len(complaints) > 0 || pages == 0 {
			t.Errorf("saw %d pages load, and %q", pages, complaints)
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func (b browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	if err := chromedp.Do(b.ctx, steps...); err != nil {
		b.t.Fatal(err)
	}
}

func (b browser) text(expression string) string {
	b.t.Helper()
	text, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("String("+expression+")"))
	if err != nil {
		b.t.Fatal(err)
	}
	return text
}

func (b browser) expect(expression, want string) {
	b.t.Helper()
	if got := b.text(expression); got != want {
		b.t.Errorf("%s is %q, want %q", expression, got, want)
	}
}

// open loads a page at a phone's width, where nothing may stick out.
func (b browser) open(path string) {
	b.t.Helper()
	b.do(chromedp.EmulateViewport(375, 700), chromedp.Navigate((&url.URL{Scheme: "file", Path: path}).String()),
		chromedp.WaitVisible(chromedp.CSS("#zoom svg")))
	b.expect(`document.documentElement.scrollWidth <= 375`, "true")
	b.expect(`document.querySelectorAll("b").length`, "0")
}

func TestPagesInABrowser(t *testing.T) {
	if testing.Short() || runtime.GOOS == "windows" {
		t.Skip("needs a browser, and file names with < in them")
	}
	d, b := newDesk(t), newBrowser(t)
	const name = `<b>bold&amp;"it's"<!--<script>.png`
	d.save(name, testimage.Photo(120, 90, 1))
	d.save("noise.png", testimage.Noise(80, 80, 1, 1<<16, 1))
	d.learn(name + " --patch 4")
	d.run(exitDone, "compare", "result", "noise.png", "--patch", "4", "-o", "out")

	b.open(d.path("result/report.html"))
	b.expect(`document.querySelector("h1").textContent`, name)
	b.expect(`document.querySelectorAll("#minima canvas").length > 0`, "true")
	pictures := func() []string {
		return []string{b.text(`document.getElementById("atom").toDataURL()`),
			b.text(`document.querySelector("#usage canvas").toDataURL()`),
			b.text(`document.getElementById("atom-histogram").innerHTML`)}
	}
	const title = `document.getElementById("atom-title").textContent`
	first := pictures()
	b.click(`[data-order="number"]`)
	b.do(chromedp.Click(chromedp.CSS("#mosaic canvas:nth-child(6)")))
	b.expect(title, "Atom 6 of 16")
	b.do(chromedp.KeyEvent(kb.ArrowDown + kb.ArrowLeft))
	b.expect(title, "Atom 9 of 16")
	chosen := pictures()
	for i := range chosen {
		if chosen[i] == first[i] {
			t.Errorf("picture %d of the atom did not change", i)
		}
	}
	b.do(chromedp.Click(chromedp.CSS(`[data-view="filters"]`)))
	if switched := pictures(); switched[0] == chosen[0] || !slices.Equal(switched[1:], chosen[1:]) {
		t.Error("the view must change the enlarged atom, and only that")
	}

	d.saveArray("signals.npy", samples.Planted(samples.Orthogonal(9, 1), 400, 0.3, 1))
	for _, args := range []string{"noise.png --patch 4 --atoms 20", "signals.npy --matrix columns --patch 3 --atoms 20"} {
		d.run(exitDone, strings.Fields("learn -o wide "+args)...)
		b.open(d.path("wide/report.html"))
		b.do(chromedp.Click(chromedp.CSS(`[aria-label="Atom 7"]`)))
		b.expect(title, "Atom 7 of 20")
	}

	b.open(d.path("out/report.html"))
	const names = `[...document.querySelectorAll("#ranking tbody th")].map((cell) => cell.textContent)`
	b.expect(names, name+",noise.png")
	for _, want := range []string{name + ",noise.png", "noise.png," + name} {
		b.do(chromedp.Click(chromedp.CSS("#ranking thead th:nth-child(3) button")))
		b.expect(names, want)
	}
	b.expect(`document.querySelectorAll(".heat tbody td").length`, "8")
}
