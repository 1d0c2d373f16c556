package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/folder"
	"github.com/patchdict/patchdict/internal/plot"
	"github.com/patchdict/patchdict/jobs/stored"
	"github.com/patchdict/patchdict/learn"
	"github.com/patchdict/patchdict/photo"
	"github.com/patchdict/patchdict/samples"
)

func TestARecordingsPageInABrowser(t *testing.T) {
	if testing.Short() {
		t.Skip("needs a browser")
	}
	d, b := newDesk(t), newBrowser(t)
	names, units := []string{"Fp1", "<b>&", "MEG 1", "MEG 2"}, []float64{1, 1, 1e-8, 1e-8}
	y := mat.DenseCopyOf(samples.Planted(samples.Orthogonal(4, 1), 2000, 0.3, 1))
	y.Apply(func(c, _ int, v float64) float64 { return (v + 9) * units[c] }, y)
	d.saveArray("y.npy", y)
	open := func(options patchdict.Options) *patchdict.Result {
		options.Matrix = patchdict.Columns
		r, err := patchdict.Learn(t.Context(), options, photo.File(d.path("y.npy")))
		if err != nil {
			t.Fatal(err)
		}
		r.Dictionary.Channels = names
		files := folder.Extent{Report: true, Vectors: plot.Vectors}.OfResult(r)
		if err := stored.Folder.Write(t.Context(), d.path("out"), files); err != nil {
			t.Fatal(err)
		}
		b.open(d.path("out/report.html"))
		b.expect(`/block|photo|image|PSNR/.exec(document.body.innerText)`, "null")
		b.expect(eachNode("#components figure:first-child svg + svg text", "node.textContent", "|"), strings.Join(names, "|"))
		return r
	}
	// drawn checks the heights of a path above the line at zero, which is at 38. The largest is 34.
	drawn := func(selector string, want []float64, tolerance float64) {
		t.Helper()
		path := b.text(fmt.Sprintf(`document.querySelector(%q).getAttribute("d").match(/[\d.]+(?=[LM]|$)/g)`, selector))
		ends := strings.Split(path, ",")
		for i, v := range want {
			var end float64
			fmt.Sscan(ends[i], &end)
			if height := 34 * v / floats.Norm(want, math.Inf(1)); math.Abs(38-end-height) > tolerance {
				t.Fatalf("%s: point %d is at %.1f for %.1f", selector, i, 38-end, height)
			}
		}
	}

	found := open(patchdict.Options{Method: learn.ICA}).Dictionary
	d.mentions(b.text("document.body.innerText"), "4 channels gave 4 components", "all stand out", "own unit")
	first := b.firstSignal("#components figure:nth-child(2)")
	drawn("#components figure:nth-child(2) .trace", found.Encode(y).RawRowView(1)[first-1:][:500], 0.2) // A level is 0.27.
	atom := mat.Col(nil, 1, found.Atoms)
	floats.Div(atom, units)
	drawn("#components figure:nth-child(2) .weights", atom, 3) // The page has to estimate the units.
	d.mentions(string(d.read("out/atoms-pixel.svg")), "&lt;b&gt;&amp;</text>", "MEG 2</text>", "own unit")
	d.mentions(string(b.save("component 2", "component-2.svg")), "Component 2: sparser", "&lt;b&gt;&amp;</text>", "<path")

	r := open(patchdict.Options{Atoms: 40, Keep: 1, Iterations: 2})
	d.mentions(b.text("document.body.innerText"), fmt.Sprintf("signals\t%.3f", *r.Summary.ExplainedHeldOut),
		fmt.Sprintf("covariance\t%.3f", *r.Summary.ExplainedHeldOutNoise))
	b.do(chromedp.Click(chromedp.CSS("#more")))
	b.expect(`[document.querySelectorAll("#components figure").length, document.getElementById("more").hidden]`, "40,true")
	b.expect(`Math.round([...document.querySelectorAll("#components figcaption")]
		.reduce((sum, caption) => sum + Number(caption.textContent.match(/([\d.]+)%/)[1]), 0))`, "100")
}

// firstSignal reads from a component's caption at which signal its plot begins.
func (b browser) firstSignal(figure string) int {
	return int(b.numbers(figure+" figcaption", `node.innerText.match(/Signals (\d+)/)[1]`)[0])
}

// checkLateSpikes is a part of TestResultPageInABrowser. Each of three sources is faint noise, but for a few spikes at
// a time of its own. A silence comes before them all, and once all channels pop together.
func (e explorer) checkLateSpikes() {
	const total, silence, pop = 24000, 600, 3000
	spikesFrom := []int{9000, 16000, total - 200}
	rng := rand.New(rand.NewPCG(1, 2))
	sources := mat.NewDense(3, total, nil)
	for k, from := range spikesFrom {
		for i := silence; i < total; i++ {
			sources.Set(k, i, 0.02*rng.NormFloat64())
		}
		for i := from; i < from+200; i += 5 {
			sources.Set(k, i, 1+rng.Float64())
		}
		sources.Set(k, pop, 3)
	}
	var y mat.Dense
	y.Mul(samples.Orthogonal(3, 1), sources)
	e.desk.saveArray("late.npy", &y)
	for _, args := range []string{"--method ica", "--method joint", "--atoms 3 --lambda 0.3 --keep-outliers"} {
		e.desk.run(exitDone, strings.Fields("learn late.npy --matrix columns -o late "+args)...)
		e.open(e.desk.path("late/report.html"))
		if args == "--method ica" {
			e.desk.mentions(e.text(eachNode("#pooled", "node.textContent", "")), "16384 of the 23400 signals", "shrunk")
		}
		var shown []int
		for k := range 3 {
			figure := fmt.Sprintf("#components figure:nth-child(%d) ", k+1)
			heights := e.numbers(figure+"svg:first-child .trace",
				`node.getAttribute("d").match(/[\d.]+(?=L|$)/g).map((y) => Math.abs(38 - y)).join(" ")`)
			first := e.firstSignal(figure)
			// The caption counts from 1. The plot's highest points must be the spikes of one source, at their moments.
			source := floats.MaxIdx(mat.Col(nil, first-1+floats.MaxIdx(heights), sources))
			for i, height := range heights {
				if isSpike := sources.At(source, first-1+i) >= 1; isSpike != (height > 10) {
					e.t.Fatalf("%s: component %d is %v high at signal %d", args, k+1, height, first+i)
				}
			}
			shown = append(shown, source)
			at := e.reader(figure+"svg:first-child", "x")(8 + 378*0.5/500) // This is the first point's place.
			if math.Abs(at-float64(first)) > 0.5 {
				e.t.Errorf("%s: the axis begins at %v, and the caption at %d", args, at, first)
			}
		}
		if slices.Sort(shown); !slices.Equal(shown, []int{0, 1, 2}) {
			e.t.Errorf("%s: the plots show the sources %v", args, shown)
		}
	}
}
