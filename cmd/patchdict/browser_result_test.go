package main

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"image/png"
	"io"
	"math"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/patchdict/patchdict"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/folder"
	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/testimage"
	"github.com/patchdict/patchdict/jobs/mosaic"
	"github.com/patchdict/patchdict/jobs/stored"
	"github.com/patchdict/patchdict/measure"
	"github.com/patchdict/patchdict/samples"
)

const (
	atomTitle   = `document.getElementById("atom-title").textContent`
	atomCaption = `document.getElementById("atom-caption").textContent`
	// hostileName is a file's name that must stay text, and that has a character which XML forbids.
	hostileName = "<b>&amp;\x01.png"
)

// explorer is the page of a centred basis of 16 atoms from two photos, open in a browser.
type explorer struct {
	browser
	desk       desk
	dictionary *dict.Dictionary
	atlas      []measure.AtlasEntry
	// blocks are those that it was learned from, with their means.
	blocks *mat.Dense
}

func TestResultPageInABrowser(t *testing.T) {
	if testing.Short() || runtime.GOOS == "windows" {
		t.Skip("needs a browser, and file names with < in them")
	}
	d, b := newDesk(t), newBrowser(t)
	photo := testimage.Photo(120, 96, 1)
	d.save("a/corner.png", testimage.Draw(120, 96, func(x, y int) uint16 {
		if x < 8 && y < 8 {
			return 0
		}
		return photo.RGBA64At(x, y).R
	}))
	d.save("b/"+hostileName, testimage.Photo(300, 60, 1))
	d.learn("a/corner.png b/" + hostileName + " --patch 4 --center")
	stored, err := patchdict.Load(t.Context(), d.path("result"))
	if err != nil {
		t.Fatal(err)
	}
	entries, err := mosaic.Basis.Atlas(stored.Dictionary)
	if err != nil {
		t.Fatal(err)
	}
	for name, check := range map[string]func(explorer){
		"choosing":     explorer.checkChoosing,
		"figures":      explorer.checkFigures,
		"atlas":        explorer.checkAtlas,
		"first screen": explorer.checkFirstScreen,
		"colour views": explorer.checkColourViews,
		"overcomplete": explorer.checkOvercomplete,
		"positive":     explorer.checkPositiveCodes,
		"topographic":  explorer.checkTopographic,
		"saving":       explorer.checkSaving,
		"signals":      explorer.checkSignals,
		"comparison":   explorer.checkSavingAComparison,
		"as solved":    explorer.checkAtomsAsSolved,
		"solid tiles":  explorer.checkSolidTiles,
		"cells":        explorer.checkCellsOfMaps,
		"late spikes":  explorer.checkLateSpikes,
		"reloading":    explorer.checkReloading,
		"down":         explorer.checkDownScrolls,
		"links":        explorer.checkLinks,
	} {
		t.Run(name, func(t *testing.T) {
			check(explorer{browser{t, b.ctx}, desk{t, d.dir}, stored.Dictionary, entries, stored.Blocks})
		})
	}
}

func (e explorer) openResult() {
	e.open(e.desk.path("result/report.html"))
	e.do(chromedp.EmulateViewport(1280, 800))
}

func (b browser) click(selector string) {
	b.t.Helper()
	b.do(chromedp.Click(chromedp.CSS(selector)))
}

// reload loads the report again at its present address. The browser hears of a change that the
// page made to that a moment late, and until then would load the old one.
func (b browser) reload() {
	b.t.Helper()
	for address := b.text("location.href"); ; time.Sleep(10 * time.Millisecond) {
		history, err := chromedp.Run(b.ctx, chromedp.NavigationEntries())
		if err != nil {
			b.t.Fatal(err)
		}
		if history.Entries[history.CurrentIndex].URL == address {
			break
		}
	}
	b.do(chromedp.Reload(), chromedp.WaitVisible(chromedp.CSS("#zoom svg")))
}

// choose clicks the tile of an atom, counted from 0, wherever it is in the mosaic.
func (e explorer) choose(atom int) {
	e.text(fmt.Sprintf(`document.querySelector('[aria-label="Atom %d"]').click()`, atom+1))
}

// arrange orders the mosaic, and returns its atoms, counted from 0.
func (e explorer) arrange(order string) (atoms []int) {
	e.text(fmt.Sprintf(`document.querySelector('[data-order=%q]').click()`, order))
	for _, number := range e.numbers("#mosaic canvas", `node.ariaLabel.split(" ")[1]`) {
		atoms = append(atoms, int(number)-1)
	}
	return atoms
}

func (e explorer) checkChoosing() {
	e.openResult()
	e.expect(inSight("#atom"), "true")
	e.arrange("number")
	e.do(chromedp.KeyEvent(kb.ArrowRight))
	e.expect(atomTitle, "Atom 2 of 16")
	e.click(`[data-view="filters"]`)
	e.do(chromedp.KeyEvent(kb.ArrowDown))
	e.expect(atomTitle, "Atom 6 of 16")

	// The keys follow the order on the screen, and a reload keeps all three choices.
	atoms := e.arrange("frequency")
	e.choose(atoms[2])
	e.do(chromedp.KeyEvent(kb.ArrowDown))
	e.expect(atomTitle, fmt.Sprintf("Atom %d of 16", atoms[6]+1))
	e.reload()
	e.expect(atomTitle, fmt.Sprintf("Atom %d of 16", atoms[6]+1))
	e.expect(eachNode(`[aria-pressed="true"]`, "node.textContent", " "), "Filters frequency")

	e.do(chromedp.EmulateViewport(390, 700))
	e.click("#mosaic canvas")
	e.expect(inSight("#atom"), "true")

	e.text(`new Promise((done) => { onhashchange = done; location.hash = "atom=99&view=maps&order=constructor"; })`)
	e.do(chromedp.WaitVisible(chromedp.CSS(`[data-order="topographic"][aria-pressed="true"]`)))
	e.expect(atomTitle, "Atom 1 of 16")
}

func (e explorer) checkFigures() {
	e.openResult()
	x := e.dictionary.Encode(e.blocks) // With the means, only the flat atom's coefficients differ.
	var shown []float64
	for _, atom := range e.arrange("sparsity") {
		var sum, squares float64
		row := x.RawRowView(atom)
		for _, v := range row {
			sum += math.Abs(v)
			squares += v * v
		}
		e.choose(atom)
		caption := e.text(atomCaption)
		var mean, sparsity float64
		figures := caption[strings.Index(caption, "Mean"):]
		if _, err := fmt.Sscanf(strings.Replace(figures, ". ", " ", 1), "Mean |coefficient| %f Sparsity %f",
			&mean, &sparsity); err != nil {
			e.t.Fatal(caption, err)
		}
		n := float64(len(row))
		// The page rounds the mean to three digits, and the sparsity to three decimals.
		if math.Abs(mean*n/sum-1) > 0.005 || math.Abs(sparsity-sum/math.Sqrt(n*squares)) > 0.00051 {
			e.t.Errorf("atom %d: %s; want %v and %v", atom+1, caption, sum/n, sum/math.Sqrt(n*squares))
		}
		if strings.Contains(caption, "each block's mean") != (atom == 15) {
			e.t.Errorf("atom %d: %s", atom+1, caption)
		}
		shown = append(shown, sparsity)
	}
	if !slices.IsSorted(shown) {
		e.t.Errorf("sparsest first, the atoms show %v", shown)
	}

	e.expect(eachNode("#others img", `node.naturalWidth + "×" + node.naturalHeight`, " "), "256×51")
	e.expect(eachNode("#usage-scale, #unscored:not([hidden])", "node.textContent", "|"),
		"nonemost|Flat blocks, and those that were not counted, have no score.")
	e.expect(`document.querySelector("#ratios canvas").getContext("2d").getImageData(0, 0, 1, 1).data`, "0,0,0,255")
}

// reader returns a function that reads a place off an axis of an atlas plot, by its first two labels.
func (e explorer) reader(plot, axis string) func(float64) float64 {
	labels := map[string]string{"x": ` text[text-anchor="middle"]`, "y": ` text[text-anchor="end"]`}[axis]
	values := e.numbers(plot+labels, `parseFloat(node.textContent.replace("−", "-"))`)
	at := e.numbers(plot+labels, fmt.Sprintf("node.getAttribute(%q)", axis))
	return func(place float64) float64 { return values[0] + (place-at[0])*(values[1]-values[0])/(at[1]-at[0]) }
}

func (e explorer) checkAtlas() {
	e.openResult()
	for order, key := range map[string]func(measure.AtlasEntry) float64{
		"frequency": func(a measure.AtlasEntry) float64 { return a.Frequency },
		"extent":    func(a measure.AtlasEntry) float64 { return a.Extent },
		"place":     func(a measure.AtlasEntry) float64 { return 100*math.Round(a.Y) + a.X },
		"orientation": func(a measure.AtlasEntry) float64 {
			if a.Frequency == 0 {
				return math.Inf(1)
			}
			return a.Orientation
		},
	} {
		var keys []float64
		for _, atom := range e.arrange(order) {
			keys = append(keys, key(e.atlas[atom]))
		}
		if len(keys) != 16 || !slices.IsSorted(keys) {
			e.t.Errorf("by %s the mosaic has %v", order, keys)
		}
	}

	across, up := e.reader("#frequencies", "x"), e.reader("#frequencies", "y")
	x, y := e.reader("#places", "x"), e.reader("#places", "y")
	attributes := func(selector, names string) []float64 {
		return e.numbers(selector, fmt.Sprintf(`%q.split(" ").map((name) => node.getAttribute(name)).join(" ")`, names))
	}
	for atom, want := range e.atlas[:15] { // The last is flat.
		e.choose(atom)
		dot := attributes("#frequencies .cursor circle", "cx cy")
		line := attributes("#places .cursor line", "x1 y1 x2 y2")
		sin, cos := math.Sincos(want.Orientation * math.Pi / 180)
		for name, miss := range map[string]float64{
			"frequency":          math.Hypot(across(dot[0]), up(dot[1])) - want.Frequency,
			"wave along stripes": across(dot[0])*cos + up(dot[1])*sin,
			"x":                  x((line[0]+line[2])/2) - want.X,
			"y":                  y((line[1]+line[3])/2) - want.Y,
			"width of the line":  x(line[2]) - x(line[0]) - want.Extent*cos,
			"height of the line": y(line[1]) - y(line[3]) - want.Extent*sin,
		} {
			if !(math.Abs(miss) < 0.003) { // Places are rounded to a tenth, and a pixel of the block takes 50.
				e.t.Errorf("atom %d: the %s is off by %v", atom+1, name, miss)
			}
		}
		e.desk.mentions(e.text(`document.getElementById("atom-shape").textContent`),
			fmt.Sprintf("%.0f°, %.2f cycles", math.Round(want.Orientation), want.Frequency),
			fmt.Sprintf("(%.1f, %.1f), extent %.1f", want.X, want.Y, want.Extent))
	}

	// The marks of the last two atoms are drawn on top, and so cannot be covered.
	e.click("#frequencies svg > g:nth-of-type(15) circle")
	e.expect(atomTitle, "Atom 15 of 16")
	e.click("#places svg > g:nth-of-type(16) circle")
	e.expect(eachNode(`#mosaic [aria-selected="true"]`, "node.ariaLabel", ""), "Atom 16")
}

// checkSignals opens an overcomplete dictionary of a matrix of patches in the millions.
func (e explorer) checkSignals() {
	y := mat.DenseCopyOf(samples.Planted(samples.Orthogonal(9, 1), 400, 0.3, 1))
	y.Scale(1e6, y)
	e.desk.saveArray("signals.npy", y)
	e.desk.run(exitDone, strings.Fields("learn signals.npy --matrix columns --patch 3 --atoms 12 -o signals")...)
	e.open(e.desk.path("signals/report.html"))
	e.desk.mentions(e.text(eachNode("#whole text", "node.textContent", " ")), "M 0 ", "M coefficient")
	e.expect(`document.body.innerText.includes("PSNR")`, "false")

	d, err := stored.OpenDictionary(e.desk.path("signals"))
	if err != nil {
		e.t.Fatal(err)
	}
	var shares []float64
	for _, atom := range slices.Backward(e.arrange("use")) {
		e.choose(atom)
		share, _ := strconv.ParseFloat(e.text(atomCaption+`.match(/([\d.]+)%/)?.[1] ?? 0`), 64)
		bars := e.numbers("#data", fmt.Sprintf(`JSON.parse(node.text).perAtom[%d].counts.reduce((a, b) => a + b)`,
			atom))
		all := e.numbers("#data", `JSON.parse(node.text).perAtom.flatMap((a) => a.counts).reduce((a, b) => a + b)`)
		if want := 100 * bars[0] / all[0]; math.Abs(share-want) > 0.0051 { // The page has two decimals.
			e.t.Errorf("atom %d has %v%% of the uses, and its histogram %v%%", atom+1, share, want)
		}
		shares = append(shares, share)
	}
	if len(shares) != d.Len() || !slices.IsSorted(shares) {
		e.t.Errorf("least used first, the atoms show %v", shares)
	}
}

// save presses the button that saves what by the keyboard, and returns the file that arrives.
func (b browser) save(what, name string) []byte {
	b.t.Helper()
	folder := b.t.TempDir()
	allow := cdpbrowser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: folder}
	if _, err := chromedp.Call(b.ctx, cdpbrowser.SetDownloadBehavior, allow); err != nil {
		b.t.Fatal(err)
	}
	b.do(chromedp.Focus(chromedp.CSS(fmt.Sprintf(`[aria-label="Save %s"]`, what))), chromedp.KeyEvent(kb.Enter))
	for b.ctx.Err() == nil {
		if file, _ := os.ReadFile(folder + "/" + name); len(file) > 0 {
			return file
		}
		time.Sleep(10 * time.Millisecond)
	}
	b.t.Fatalf("%s did not arrive", name)
	return nil
}

// saveSVG checks that the file is well formed and needs no style sheet. It returns it, and its texts.
func (e explorer) saveSVG(what, name string) (file, texts string) {
	e.t.Helper()
	file = string(e.save(what, name))
	for _, foreign := range []string{"class=", "style=", "var(", "<b>", `%"`, "NaN"} {
		if strings.Contains(file, foreign) {
			e.t.Errorf("%s has %s in it", name, foreign)
		}
	}
	decoder := xml.NewDecoder(strings.NewReader(file))
	for {
		token, err := decoder.Token()
		if err == io.EOF {
			return file, texts
		}
		if err != nil {
			e.t.Fatal(name, err)
		}
		if text, ok := token.(xml.CharData); ok {
			texts += "|" + string(text)
		}
	}
}

// emulate sets the medium and the colour scheme, until it is called again.
func (b browser) emulate(media, scheme string) {
	settings := emulation.SetEmulatedMediaParams{
		Media:    media,
		Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}},
	}
	if _, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, settings); err != nil {
		b.t.Fatal(err)
	}
}

// checkButtons checks that each figure has a button on the screen, and none in print.
func (e explorer) checkButtons() {
	const visible = `[...document.querySelectorAll(".save")].some((node) => node.checkVisibility())`
	e.expect(`document.querySelectorAll("figure:not(#minima *, :has(.save))").length`, "0")
	e.expect(visible, "true")
	e.emulate("print", "")
	e.expect(visible, "false")
	e.emulate("", "")
}

func (e explorer) checkSaving() {
	const lightBars, lightAccent = `fill="rgb(166, 200, 224)"`, `fill="rgb(0, 114, 178)"`
	e.openResult()
	e.checkButtons()
	e.emulate("", "dark")
	defer e.emulate("", "")
	file, texts := e.saveSVG("the histogram", "histogram.svg")
	e.desk.mentions(file+texts, lightBars, "|count (log scale)", "|Laplace fit", `stroke-dasharray="5, 3"`)
	file, _ = e.saveSVG("the frequency plane", "basis-frequencies.svg")
	if strings.Count(file, "<circle") != 2*16 || strings.Count(file, lightAccent) != 2*16 {
		e.t.Errorf("want two plain dots for each atom in %s", file)
	}
	e.expect(`getComputedStyle(document.body).backgroundColor`, "rgb(20, 23, 27)")

	// Each sample of the mosaic is a square of one shade, and the tiles are in the order of the screen.
	const sample, step = 96, 4*96 + 24
	atoms := e.arrange("extent")
	mosaic, err := png.Decode(bytes.NewReader(e.save("the mosaic", "basis-by-extent.png")))
	if err != nil {
		e.t.Fatal(err)
	}
	for place, atom := range atoms {
		var shades []float64
		for i := range 16 {
			x, y := place%4*step+i%4*sample, place/4*step+i/4*sample
			if mosaic.At(x, y) != mosaic.At(x+sample-1, y+sample-1) {
				e.t.Fatalf("the square at %d, %d is blurred", x, y)
			}
			red, _, _, _ := mosaic.At(x, y).RGBA()
			shades = append(shades, float64(red))
		}
		// The shades have 8 bits. The last atom is flat, and so has no correlation.
		r := stat.Correlation(shades, mat.Col(nil, atom, e.dictionary.Basis), nil)
		if atom != 15 && !(math.Abs(r) > 0.999) {
			e.t.Errorf("tile %d correlates with atom %d by %v", place+1, atom+1, r)
		}
	}

	// The photo is enlarged 13 times, and its black corner of 8 pixels has no score.
	sheet, err := png.Decode(bytes.NewReader(e.save("the map of sparsity", "sparsity-map.png")))
	if err != nil {
		e.t.Fatal(err)
	}
	inside, _, _, _ := sheet.At(8*13-1, 0).RGBA()
	outside, _, _, _ := sheet.At(8*13, 0).RGBA()
	if sheet.Bounds().Dx() != 120*13 || inside != 0 || outside == 0 {
		e.t.Errorf("the map is %v, with a red of %d in the corner and %d beside it", sheet.Bounds(), inside, outside)
	}
}

func (e explorer) checkSavingAComparison() {
	e.desk.write("a/broken.png", []byte("no image"))
	stdout, _ := e.desk.run(exitFailed, "compare", "a", "b", "--groups", "--patch", "4", "--json", "-o", "out")
	c := decode[folder.Ranking](e.desk, stdout)
	e.open(e.desk.path("out/report.html"))
	e.checkButtons()
	e.desk.mentions(e.text(eachNode("header", "node.innerText", "")), "1 input could not be compared")
	const savedName = "|<b>&amp;"
	_, texts := e.saveSVG("the histograms", "histograms.svg")
	e.desk.mentions(texts, savedName, "|corner.png", "|density")
	_, texts = e.saveSVG("the plot of the groups", "groups.svg")
	e.desk.mentions(texts, savedName, "|a|", "|b|", "|"+c.By.Name())
	_, texts = e.saveSVG("the heat map of the dictionaries", "cross.svg")
	ranked := byRobustScore(c.Images)
	first := c.Cross[ranked[0]]
	e.desk.mentions(texts, savedName, fmt.Sprintf("|%.2f|%.2f|", first[ranked[0]], first[ranked[1]]))
	mosaic, err := png.DecodeConfig(bytes.NewReader(e.save("the atoms of corner.png", "corner.png-atoms.png")))
	if err != nil || mosaic.Width < 1536 {
		e.t.Errorf("the atoms are %d pixels wide: %v", mosaic.Width, err)
	}
}
