package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict"
	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/format/npyfile"
	"github.com/patchdict/patchdict/internal/testimage"
)

// says runs a command that must succeed, and returns its warnings.
func (d desk) says(args string) string {
	d.t.Helper()
	_, stderr := d.run(exitDone, strings.Fields(args)...)
	return stderr
}

func TestATableKeepsItsNamesAndItsMeans(t *testing.T) {
	d, source := newDesk(t), rand.New(rand.NewPCG(1, 2))
	pandas, swapped := ",Fz,=Cz\n", "=CZ;fz\n"
	var signals [][2]float64
	for i := range 500 {
		s, u := source.ExpFloat64(), source.ExpFloat64()
		signals = append(signals, [2]float64{50 + s + u, s - 2*u - 30})
		pandas += fmt.Sprintf("%d,%v,%v\n", i, signals[i][0], signals[i][1])
		swapped += strings.ReplaceAll(fmt.Sprintf("%v;%v\n", signals[i][1], signals[i][0]), ".", ",")
	}
	d.write("x.csv", []byte(pandas))
	d.write("swapped.csv", []byte(swapped))
	d.refuses(exitFailed, "learn x.csv -o out", "--matrix rows")
	d.mentions(d.says("learn x.csv --matrix rows --method ica --report=false -o out"), "column 1")
	d.says("encode x.csv --matrix rows --dict out -o a.csv")
	d.says("encode swapped.csv --matrix rows --dict out -o b.csv")
	if codes := d.read("a.csv"); !slices.Equal(codes, d.read("b.csv")) ||
		!strings.HasPrefix(string(codes), "atom 1,atom 2\n") {
		t.Errorf("the codes differ, or have no header: %.60s", codes)
	}
	d.mentions(d.says("export out --matrix rows -o atoms.tsv"), "means")
	d.mentions(string(d.read("atoms.tsv")), "Fz\t'=Cz\n")
	if _, imported := d.importAtoms("atoms.tsv --matrix rows"); !slices.Equal(imported.Channels, []string{"Fz", "=Cz"}) {
		t.Errorf("imported the names %q", imported.Channels)
	}

	// One atom leaves the distance of a signal, less the means, from the nearer atom's line.
	learned, err := dict.Open(d.path("out/dictionary.npz"))
	if err != nil {
		t.Fatal(err)
	}
	left := 0.0
	for _, signal := range signals {
		distance := func(k int) float64 {
			x, y := learned.Atoms.At(0, k), learned.Atoms.At(1, k)
			return math.Abs((signal[0]-learned.Means.AtVec(0))*y-(signal[1]-learned.Means.AtVec(1))*x) / math.Hypot(x, y)
		}
		left += math.Pow(min(distance(0), distance(1)), 2) / float64(2*len(signals))
	}
	stdout, _ := d.run(exitDone, strings.Fields("evaluate swapped.csv --matrix rows --dict out --keep 1 --json")...)
	if got := decode[[]patchdict.EvaluationRow](d, stdout)[0].PSNR; math.Abs(float64(got)+10*math.Log10(left)) > 1e-6 {
		t.Errorf("got %v dB for a mean square of %v", got, left)
	}
}

func TestEveryReaderOfTablesTakesTheirFlags(t *testing.T) {
	d, source := newDesk(t), rand.New(rand.NewPCG(3, 4))
	text := "1,2,3\n"
	for range 200 {
		text += fmt.Sprintf("%v,%v,%v\n", source.ExpFloat64(), source.ExpFloat64(), source.ExpFloat64())
	}
	d.write("x.csv", []byte(text))
	for _, command := range []string{"learn --method ica --report=false -o out", "encode --dict out -o codes.csv",
		"evaluate --dict out --keep 1", "import -o atoms.npz"} {
		d.refuses(exitFailed, command+" x.csv --matrix rows", "--header=false")
		d.says(command + " x.csv --matrix rows --header=false --use-columns 3,1")
	}
	if codes := string(d.read("codes.csv")); !strings.HasPrefix(codes, "atom 1,atom 2\n") ||
		strings.Count(codes, "\n") != 202 {
		t.Errorf("want 201 codes of two atoms, got %.60s", codes)
	}
	d.mentions(string(d.read("out/summary.json")), "--header=false")
	d.refuses(exitUsage, "learn sample:camera --header", "only to a --matrix")
	d.saveAtoms("x.npy", gaussianAtoms(4, 20, true))
	d.refuses(exitFailed, "learn x.npy --matrix columns --use-columns 1-9", "only to a table")
}

func TestAStackOfColourFiltersIsImported(t *testing.T) {
	d, atoms := newDesk(t), gaussianAtoms(48, 5, false)
	var file strings.Builder
	if err := npyfile.Write(&file, []int{4, 4, 3, 5}, slices.Chunk(atoms.RawMatrix().Data, 5)); err != nil {
		t.Fatal(err)
	}
	d.write("tiles.npy", []byte(file.String()))
	if done, got := d.importAtoms("tiles.npy --matrix columns"); !done.Color || !mat.Equal(got.Atoms, atoms) {
		t.Errorf("got %+v", done)
	}
}

func TestAtomsAndSignalsInTwoOrdersAreSaidToBe(t *testing.T) {
	d, files := newDesk(t), []string{"a.npy", "a.mat"}
	for _, name := range files {
		d.saveAtoms(name, gaussianAtoms(16, 20, true))
	}
	for _, atoms := range files {
		d.importAtoms(atoms + " --matrix columns")
		for _, signals := range files {
			said := d.says("encode --matrix columns --dict d.npz --keep 1 -o x.npy " + signals)
			if strings.Contains(said, "--signals") != (atoms != signals) {
				t.Errorf("%s for %s: got %q", atoms, signals, said)
			}
		}
	}
}

func TestEvaluateNamesSizeWhereTheScalesDiffer(t *testing.T) {
	d := newDesk(t)
	d.save("a.png", testimage.Photo(128, 128, 1))
	d.says("learn a.png --size 64 --patch 4 --method joint --report=false -o out")
	d.mentions(d.says("evaluate a.png --dict out"), "--size 64")
	d.mentions(d.says("evaluate a.png --dict out/dictionary.npz"), "--size 64")
	full, _ := d.run(exitDone, strings.Fields("evaluate a.png --dict out")...)
	scaled, said := d.run(exitDone, strings.Fields("evaluate a.png --dict out --size 64")...)
	if scaled == full || strings.Contains(said, "--size") {
		t.Errorf("got %q and %q", scaled, said)
	}
}
