package main

import (
	"bytes"
	"cmp"
	"compress/zlib"
	"encoding/json"
	"fmt"
	"image/jpeg"
	"io"
	"math"
	"os"
	"path"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/patchdict/patchdict/cmd/patchdict/internal/folder"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/report"
	"github.com/patchdict/patchdict/internal/plot"
	"github.com/patchdict/patchdict/internal/testimage"
)

const (
	// studySize is the number of images in the study.
	studySize = 20
	// markupGroup is a folder's name that must stay text.
	markupGroup = `<b>"one"&amp;`
	// lowRankImage has each pixel doubled, and so blocks of low rank.
	lowRankImage = "doubled.png"
)

// study is the page of a comparison of two groups, open in a browser.
type study struct {
	browser
	desk desk
	// comparison is compare.json.
	comparison folder.Ranking
	// ranked has the indices of comparison.Images, by their robust score.
	ranked []int
}

func TestComparisonPageInABrowser(t *testing.T) {
	if testing.Short() || runtime.GOOS == "windows" {
		t.Skip("needs a browser, and file names with < in them")
	}
	d, b := newDesk(t), newBrowser(t)
	saveStudy(d)
	stdout, _ := d.run(exitDone, "compare", markupGroup, "two", "--groups", "--patch", "4", "--json", "-o", "out")
	c := decode[folder.Ranking](d, stdout)
	for name, check := range map[string]func(study){
		"ranking":   study.checkRanking,
		"groups":    study.checkGroups,
		"heat maps": study.checkHeatMaps,
		"overlays":  study.checkOverlays,
		"scrolling": study.checkScrolling,
		"keeping":   study.checkKeepingThePlace,
		"copying":   study.checkCopying,
		"ties":      study.checkTies,
		"print":     study.checkPrint,
	} {
		t.Run(name, func(t *testing.T) {
			s := study{browser{t, b.ctx}, d, c, byRobustScore(c.Images)}
			s.open(d.path("out/report.html"))
			check(s)
		})
	}

	d.run(exitDone, "compare", "two", "--by", "sparsity", "--patch", "4", "-o", "paper")
	b.open(d.path("paper/report.html"))
	figures := b.numbers("#ranking td.ranked", "parseFloat(node.textContent)")
	if len(figures) < 5 || !slices.IsSorted(figures) {
		t.Errorf("under --by sparsity the table has %v", figures)
	}
	b.expect(`document.querySelector("#ranking td.ranked").cellIndex`, "4")
	b.expect(`document.querySelector("#groups, [href='groups.png']")`, "null")

	t.Run("one more image", func(t *testing.T) { checkOneMoreImage(browser{t, b.ctx}, desk{t: t, dir: t.TempDir()}) })
	t.Run("crowd", func(t *testing.T) { checkCrowd(browser{t, b.ctx}, desk{t: t, dir: t.TempDir()}) })
}

// saveStudy writes two folders of images. Most have names as long as a camera's.
func saveStudy(d desk) {
	for i := range studySize - 2 {
		folder := []string{markupGroup, "two"}[i%2]
		photo := testimage.Noisy(testimage.Photo(64+4*i, 136-4*i, 1), 0.002*float64(i))
		d.save(fmt.Sprintf("%s/PXL_20240612_1830451%02d.NIGHT.RAW-01.COVER.png", folder, i), photo)
	}
	photo := testimage.Photo(160, 160, 1)
	doubled := testimage.Draw(96, 96, func(x, y int) uint16 { return photo.RGBA64At(x/2, y/2).R })
	d.save("two/"+lowRankImage, doubled)
	var file bytes.Buffer
	if err := jpeg.Encode(&file, photo.Standard(), &jpeg.Options{Quality: 75}); err != nil {
		d.t.Fatal(err)
	}
	d.write("two/saved.jpg", file.Bytes())
}

// byRobustScore returns the indices of the images, the sparsest first and those without a score last.
func byRobustScore(images []folder.RankedImage) []int {
	scores, order := make([]float64, len(images)), make([]int, len(images))
	for i, e := range images {
		order[i] = i
		scores[i] = math.Inf(1)
		if e.SparsityRobust != nil {
			scores[i] = *e.SparsityRobust
		}
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(scores[i], scores[j]) })
	return order
}

// eachNode returns JavaScript that joins the value of expression for every node that matches selector.
func eachNode(selector, expression, separator string) string {
	return fmt.Sprintf("[...document.querySelectorAll(%q)].map((node) => %s).join(%q)", selector, expression, separator)
}

// distinct returns JavaScript for the number of values that expression takes over the nodes that match selector.
func distinct(selector, expression string) string {
	return fmt.Sprintf("new Set([...document.querySelectorAll(%q)].map((node) => %s)).size", selector, expression)
}

// numbers returns the value of expression for every node that matches selector.
func (b browser) numbers(selector, expression string) (values []float64) {
	b.t.Helper()
	for field := range strings.FieldsSeq(b.text(eachNode(selector, expression, " "))) {
		value, err := strconv.ParseFloat(field, 64)
		if err != nil {
			b.t.Fatal(err)
		}
		values = append(values, value)
	}
	return values
}

// cells returns the first cells of the row of an image, from its place to its JPEG grid.
func (s study) cells(place int) []string {
	e := s.comparison.Images[s.ranked[place]]
	paper := fmt.Sprintf("%.3f ± %.3f", *e.Sparsity, *e.SparsitySE)
	if path.Base(e.Image) == lowRankImage {
		paper += " not comparable: low rank"
	}
	robust := fmt.Sprintf("%.3f ± %.3f", *e.SparsityRobust, *e.SparsityRobustSE)
	tied := report.TiedPlaces(&e.Entry)
	return []string{strconv.Itoa(place + 1), path.Base(e.Image), robust, fmt.Sprintf("%.1f", *e.AtomsNeeded), paper,
		tied, *e.Group, fmt.Sprintf("%.1f%%", 100*e.FlatShare), map[bool]string{true: "yes", false: "no"}[e.JPEGGrid]}
}

func (s study) checkRanking() {
	for place := range studySize {
		cells := fmt.Sprintf("#ranking tbody tr:nth-child(%d) > :nth-child(-n+9)", place+1)
		s.expect(eachNode(cells, `node.textContent.replaceAll("\n", " ")`, "|"), strings.Join(s.cells(place), "|"))
	}
	s.expect(distinct("#ranking td:nth-child(9)", "node.textContent"), "2")
	s.expect(`document.body.innerText.includes("DCT of the whitened blocks")`, "true")

	const files = "compare.csv groups.csv pairs.csv compare.json plane.png compare.png groups.png"
	s.expect(eachNode("#files a", `node.getAttribute("href")`, " "), files)
	for file := range strings.FieldsSeq(files) {
		if _, err := os.Stat(s.desk.path("out/" + file)); err != nil {
			s.t.Error(err)
		}
	}

	// Whichever way ℓ1/ℓ2 is sorted, the figure that is not comparable goes last.
	s.do(chromedp.EmulateViewport(1280, 800))
	for _, sign := range []string{"+", "-"} {
		s.do(chromedp.Click(chromedp.CSS("#ranking thead th:nth-child(5) button")))
		figures := s.numbers("#ranking td:nth-child(5)", sign+"parseFloat(node.textContent)")
		if !slices.IsSorted(figures[:studySize-1]) {
			s.t.Errorf("sorted by ℓ1/ℓ2, the table has %v", figures)
		}
		s.expect(eachNode("#ranking tbody tr:last-child th", "node.textContent", ""), lowRankImage)
	}
}

// checkTies chooses each cell of ties in turn. The rows that are marked and the names must be those of compare.json.
func (s study) checkTies() {
	chosen := 0
	for row, i := range s.ranked {
		var names []string
		for _, place := range s.comparison.Images[i].TiedWith {
			names = append(names, path.Base(s.comparison.Images[s.ranked[place-1]].Image))
		}
		if names == nil {
			continue
		}
		chosen++
		s.text(fmt.Sprintf(`document.querySelector("#ranking tr:nth-child(%d) .ties").click()`, row+1))
		s.expect(eachNode("#ranking .tied th", "node.textContent", "|"), strings.Join(names, "|"))
		s.expect(eachNode("#ties a", "node.textContent", "|"), strings.Join(names, "|"))
	}
	if chosen == 0 {
		s.t.Fatal("the study has no ties")
	}
	s.text(`document.querySelector("[aria-pressed=true]").click()`)
	s.expect(distinct(".tied, #ties a", "node"), "0")
}

func (s study) checkGroups() {
	s.expect(`document.getElementById("groups-p").textContent.split(".\n")[0]`,
		fmt.Sprintf("Kruskal–Wallis p = %.2g", *s.comparison.GroupsP))
	s.expect(eachNode("#group-plot p", "node.textContent", " "), markupGroup+" two")
	pair := s.comparison.Pairs[0]
	s.expect(eachNode("#pairs tbody tr > *", "node.textContent", "|"),
		fmt.Sprintf("%s − two|%.3f|%.3f to %.3f|%.2g", markupGroup, pair.Difference, pair.Low, pair.High, pair.P))
	s.expect(eachNode("h1 + p", "node.textContent", ""), s.comparison.Verdict)
	s.expect(`document.getElementById("cautions").open`, "false")
	var scores, positions []float64
	for k, group := range s.comparison.Groups {
		s.expect(eachNode(fmt.Sprintf("#groups tbody tr:nth-child(%d) > *", k+1), "node.textContent", "|"),
			fmt.Sprintf("%s|%d|%.3f|%.3f to %.3f", group.Name, group.Images, *group.Median, *group.Low, *group.High))

		for _, i := range s.ranked {
			if e := s.comparison.Images[i]; *e.Group == group.Name {
				scores = append(scores, *e.SparsityRobust)
			}
		}
		scores = append(scores, *group.Median, *group.Low, *group.High, *s.comparison.Images[0].SparsityRobustNoise)
		strip := fmt.Sprintf("#group-plot svg:nth-of-type(%d) ", k+1)
		positions = slices.Concat(positions,
			slices.Sorted(slices.Values(s.numbers(strip+"circle", "node.cx.baseVal.value"))),
			s.numbers(strip+".median", "node.x1.baseVal.value"),
			s.numbers(strip+".interval", "node.x1.baseVal.value"),
			s.numbers(strip+".interval", "node.x2.baseVal.value"),
			s.numbers(strip+".noise", "node.x1.baseVal.value"))
	}
	if len(positions) != len(scores) {
		s.t.Fatalf("the plot has %d marks for %d figures", len(positions), len(scores))
	}

	// Each mark is read off the axis, as a reader would.
	ticks := s.numbers(".ticks text", "node.textContent")
	at := s.numbers(".ticks text", "node.x.baseVal[0].value")
	for i, score := range scores {
		want := at[0] + (score-ticks[0])*(at[1]-at[0])/(ticks[1]-ticks[0])
		if math.Abs(positions[i]-want) > 0.5 { // Half a pixel cannot be seen.
			s.t.Errorf("%v is drawn at %v px, want %v", score, positions[i], want)
		}
	}
}

func (s study) checkHeatMaps() {
	images := s.comparison.Images
	var names []string
	for _, i := range s.ranked {
		names = append(names, strings.Replace(path.Base(images[i].Image), lowRankImage, lowRankImage+" †", 1))
	}
	maps := map[string][][]float64{"#cross": s.comparison.Cross, "#cross-basis": s.comparison.CrossBasis}
	for id, scores := range maps {
		s.expect(eachNode(id+" thead th", "node.textContent", "|"), strings.Join(names, "|"))
		s.expect(eachNode(id+" tbody th", "node.textContent", "|"), strings.Join(names, "|"))
		var cells []string
		var onScale []float64
		for _, i := range s.ranked {
			for _, j := range s.ranked {
				coloured := path.Base(images[i].Image) != lowRankImage && path.Base(images[j].Image) != lowRankImage
				cells = append(cells, fmt.Sprintf("%.2f %t", scores[i][j], coloured))
				if coloured {
					onScale = append(onScale, scores[i][j])
				}
			}
		}
		s.expect(eachNode(id+" tbody td", `node.textContent + " " + (node.style.background !== "")`, "|"),
			strings.Join(cells, "|"))
		s.expect(eachNode(id+"-scale", "node.textContent", ""),
			fmt.Sprintf("%.2f sparser%.2f denser", slices.Min(onScale), slices.Max(onScale)))
	}
}

// inFront checks that just the images at these places, counted from 1, stand out in both plots. Each must have
// a colour of its own, which is that of its ticked line in the legend and in the table.
func (s study) inFront(places ...int) {
	s.t.Helper()
	const stroke = "getComputedStyle(node).stroke"
	var want []string
	for _, place := range places {
		key := fmt.Sprintf("#legend label:nth-child(%d):has(:checked) path", place)
		color := s.text(eachNode(key, stroke, ""))
		s.expect(eachNode(fmt.Sprintf("#ranking tr:nth-child(%d):has(:checked) path", place), stroke, ""), color)
		want = append(want, color)
	}
	slices.Sort(want)
	want = slices.Compact(want)
	for _, view := range []string{"#whole", "#zoom"} {
		got := s.text(eachNode(view+" .curve", `getComputedStyle(node).opacity === "1" ? `+stroke+` : ""`, "|"))
		strokes := strings.FieldsFunc(got, func(r rune) bool { return r == '|' })
		slices.Sort(strokes)
		if len(strokes) != len(places) || !slices.Equal(strokes, want) {
			s.t.Errorf("with %v chosen, %s shows %v and the legend %v", places, view, strokes, want)
		}
	}
}

// drawnToScale checks that the curves in front peak as the densities of the images at these places do, on an
// axis that ends 5% above the highest.
func (s study) drawnToScale(places ...int) {
	s.t.Helper()
	const plotBottom, plotHeight = 200, 192
	var page struct {
		Images []struct{ Histograms plot.Histogram }
	}
	if err := json.Unmarshal([]byte(s.text(`document.getElementById("data").textContent`)), &page); err != nil {
		s.t.Fatal(err)
	}
	var peaks []float64
	for _, place := range places {
		views := page.Images[place-1].Histograms
		binWidth := 2 * views.Zoom.Limit / float64(len(views.Zoom.Counts))
		peaks = append(peaks, float64(slices.Max(views.Zoom.Counts))/float64(views.Total)/binWidth)
	}
	for k, top := range s.numbers("#zoom .curve:not(.faded)", "node.getBBox().y") {
		want := plotBottom - plotHeight*peaks[k]/(1.05*slices.Max(peaks))
		if math.Abs(top-want) > 0.1 { // The page rounds its points to a tenth.
			s.t.Errorf("curve %d peaks at %v, want %v", places[k], top, want)
		}
	}
}

func (s study) checkOverlays() {
	const pen = "getComputedStyle(node).stroke + getComputedStyle(node).strokeDasharray"
	s.do(chromedp.EmulateViewport(1280, 800))
	s.expect(distinct("#whole .curve", pen), strconv.Itoa(studySize))
	s.expect(eachNode("#legend path", pen, "|"), s.text(eachNode("#whole .curve", pen, "|")))

	// Places 1, 9 and 17 start out with one colour. They are chosen by mouse and by keyboard, and then left alone.
	leave := chromedp.Click(chromedp.CSS("h1"))
	s.do(chromedp.Click(chromedp.CSS("#ranking tr:nth-child(1) input")),
		chromedp.Click(chromedp.CSS("#legend label:nth-child(9)")),
		chromedp.Focus(chromedp.CSS("#legend label:nth-child(16) input")), chromedp.KeyEvent(kb.Tab+" "), leave)
	s.inFront(1, 9, 17)
	s.drawnToScale(1, 9, 17)

	s.do(chromedp.Focus(chromedp.CSS("#legend label:nth-child(2) input")))
	s.expect(distinct("#whole .curve:not(.faded)", "node"), "4")
	s.do(chromedp.Click(chromedp.CSS("#ranking tr:nth-child(9) input")),
		chromedp.Click(chromedp.CSS("#legend label:nth-child(3)")), leave)
	s.inFront(1, 3, 17)

	s.do(chromedp.Click(chromedp.CSS("#show-all")))
	s.expect(distinct(".faded, :checked", "node"), "0")
	s.expect(distinct("#whole .curve", pen), strconv.Itoa(studySize))
}

// hiddenAtFarCorner scrolls a table to its last cell. It then lists which of that cell, its row's name and its
// column's heading are cut off or covered.
const hiddenAtFarCorner = `((table) => {
	const frame = table.parentNode;
	frame.scrollIntoView({ block: "center" });
	frame.scrollTo(frame.scrollWidth, frame.scrollHeight);
	const [top, bottom] = [table.rows[0], table.rows[table.rows.length - 1]];
	const parts = { cell: bottom.lastElementChild, name: bottom.querySelector("th"), heading: top.lastElementChild };
	return Object.keys(parts).filter((part) => {
		const node = parts[part], box = node.getBoundingClientRect();
		const corners = [[box.left + 2, box.top + 2], [box.right - 2, box.bottom - 2]];
		const covered = corners.some((at) => !node.contains(document.elementFromPoint(...at)));
		return covered || node.scrollWidth > node.clientWidth;
	});
})(document.getElementById(%q))`

func (s study) checkScrolling() {
	for _, width := range []int64{390, 768, 1280} {
		s.do(chromedp.EmulateViewport(width, 600))
		s.expect(`document.documentElement.scrollWidth <= innerWidth`, "true")
		for _, id := range []string{"ranking", "cross-basis", "cross"} {
			if hidden := s.text(fmt.Sprintf(hiddenAtFarCorner, id)); hidden != "" {
				s.t.Errorf("at %d px, scrolling %s hides: %s", width, id, hidden)
			}
		}
		s.expect(`document.getElementById("pairs").getBoundingClientRect().right <= innerWidth`, "true")
		// Both scores can be read without scrolling sideways.
		s.expect(`document.getElementById("ranking").parentNode.scrollLeft = 0`, "0")
		const secondScore = `document.querySelector("#ranking td:nth-child(4)")`
		s.expect(secondScore+".getBoundingClientRect().right <= innerWidth", "true")
	}
}

// checkKeepingThePlace sorts a table that is scrolled, and reloads a page with ticks.
func (s study) checkKeepingThePlace() {
	const frame = `document.getElementById("ranking").parentNode`
	s.expect("("+frame+".scrollTop = 500, "+frame+".scrollTop)", "500")
	s.text(`document.querySelector("#ranking thead th:nth-child(4) button").click()`)
	s.expect(frame+".scrollTop", "0")

	s.text(`[9, 2].forEach((place) => document.querySelector("#legend label:nth-child(" + place + ") input").click())`)
	s.click(`[href="#coefficients"]`)
	for !strings.Contains(s.text("location.hash"), "ticks") {
		time.Sleep(10 * time.Millisecond)
	}
	s.reload()
	s.do(chromedp.Click(chromedp.CSS("h1")))
	s.inFront(2, 9)
	s.click("#show-all")
	s.expect("location.hash", "")
}

// checkCopying copies the row that has the most in it, and pastes it into a text box.
func (s study) checkCopying() {
	command := func(name string) {
		press := input.DispatchKeyEventParams{Type: input.DispatchKeyEventTypeKeyDown, Commands: []string{name}}
		if _, err := chromedp.Call(s.ctx, input.DispatchKeyEvent, press); err != nil {
			s.t.Fatal(err)
		}
	}
	place := int(s.numbers("#ranking tr:has(.mark)", "node.sectionRowIndex")[0])
	s.text(`getSelection().selectAllChildren(document.querySelector("#ranking tr:has(.mark)"))`)
	command("copy")
	s.text(`document.body.appendChild(document.createElement("textarea")).focus()`)
	command("paste")
	pasted := strings.Trim(s.text(`document.querySelector("textarea").value`), "\n")
	if strings.Contains(pasted, "\n") || !strings.HasPrefix(pasted, strings.Join(s.cells(place), "\t")) {
		s.t.Errorf("the row was pasted as %q", pasted)
	}
}

func (s study) checkPrint() {
	pdf, err := chromedp.Run(s.ctx, chromedp.PrintToPDF())
	if err != nil {
		s.t.Fatal(err)
	}
	printed := colorsIn(pdf)
	colors := s.text(eachNode(".heat td[style]", "node.style.backgroundColor", "|")) + "|" +
		s.text(eachNode("#legend path", "getComputedStyle(node).stroke", "|"))
	for color := range strings.SplitSeq(colors, "|") {
		if !printed[color] {
			s.t.Fatalf("the PDF lacks the colour %q", color)
		}
	}

	const paperWidth = 680 // A4 less margins of 15 mm, at 96 px an inch.
	setMedia := func(media string) {
		_, err := chromedp.Call(s.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Media: media})
		if err != nil {
			s.t.Fatal(err)
		}
	}
	setMedia("print")
	defer setMedia("")
	s.do(chromedp.EmulateViewport(paperWidth, 1000))
	const lost = `!node.checkVisibility() || node.getBoundingClientRect().right > innerWidth`
	for _, caution := range s.comparison.Texts {
		s.expect(fmt.Sprintf("document.body.innerText.includes(%q)", caution), "true")
	}
	s.expect(`document.querySelectorAll("#cautions li").length > 0`, "true")
	s.expect(eachNode("th, td, #legend label", lost+` ? node.textContent + "|" : ""`, ""), "")
	s.expect(eachNode(".scroll, #legend", `node.scrollHeight > node.clientHeight + 1 ? "cut off" : ""`, ""), "")
}

// colorsIn returns the colours that a PDF of Chromium's fills or strokes with, as CSS writes them.
func colorsIn(pdf []byte) map[string]bool {
	setColor := regexp.MustCompile(`([\d.]+) ([\d.]+) ([\d.]+) (?:rg|RG)`)
	colors := map[string]bool{}
	for stream := range bytes.SplitSeq(pdf, []byte("stream\n")) {
		inflater, err := zlib.NewReader(bytes.NewReader(stream))
		if err != nil {
			continue // This is a picture, or what lies between two streams.
		}
		content, _ := io.ReadAll(inflater)
		for _, match := range setColor.FindAllStringSubmatch(string(content), -1) {
			var rgb [3]float64
			for c := range rgb {
				rgb[c], _ = strconv.ParseFloat(match[1+c], 64)
			}
			colors[fmt.Sprintf("rgb(%.0f, %.0f, %.0f)", 255*rgb[0], 255*rgb[1], 255*rgb[2])] = true
		}
	}
	return colors
}
