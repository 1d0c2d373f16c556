package learn

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/testimage"
	"github.com/patchdict/patchdict/patches"
	"github.com/patchdict/patchdict/samples"
)

// plantOvercomplete returns r random unit atoms of n samples, and m blocks that are
// each made of three of them and of noise 30 dB weaker.
func plantOvercomplete(n, r, m int, seed uint64) (atoms, y *mat.Dense) {
	const terms, noise = 3, 0.03
	rng := rand.New(rand.NewPCG(seed, 0))
	rows, blocks := mat.NewDense(r, n, nil), mat.NewDense(m, n, nil)
	rows.Apply(func(_, _ int, _ float64) float64 { return rng.NormFloat64() }, rows)
	for k := range r {
		normalize(rows.RawRowView(k))
	}
	spread := noise * math.Sqrt(terms/float64(n))
	blocks.Apply(func(_, _ int, _ float64) float64 { return spread * rng.NormFloat64() }, blocks)
	for i := range m {
		for _, k := range rng.Perm(r)[:terms] {
			floats.AddScaled(blocks.RawRowView(i), rng.NormFloat64(), rows.RawRowView(k))
		}
	}
	return mat.DenseCopyOf(rows.T()), mat.DenseCopyOf(blocks.T())
}

// recovered returns the share of the unit columns of truth that one of found
// matches at |cos| ≥ 0.99.
func recovered(truth, found *mat.Dense) float64 {
	cosines := kernel.Product(truth.T(), found)
	r, _ := cosines.Dims()
	count := 0
	for k := range r {
		if floats.Norm(cosines.RawRowView(k), math.Inf(1)) >= 0.99 {
			count++
		}
	}
	return float64(count) / float64(r)
}

func TestPlantedOvercompleteAtomsComeBack(t *testing.T) {
	if testing.Short() {
		t.Skip("slow")
	}
	truth, y := plantOvercomplete(24, 60, 4000, 1)
	var tiny mat.Dense
	tiny.Scale(1e-200, y)
	outlier := mat.DenseCopyOf(y)
	outlier.Set(0, 0, 1e9)
	baseline := mat.DenseCopyOf(y)
	baseline.Apply(func(i, _ int, v float64) float64 { return v + 50*truth.At(i, 0) }, y)
	for name, c := range map[string]struct {
		y             mat.Matrix
		settings      Settings
		upToFirstAtom bool
	}{
		"by default":       {y: y},
		"tiny":             {y: &tiny, settings: Settings{Keep: 3}},
		"with an outlier":  {y: outlier, settings: Settings{Keep: 3}},
		"from the pool":    {y: y.Slice(0, 24, 0, 5), settings: Settings{Keep: 3, Pool: y}},
		"from the truth":   {y: y, settings: Settings{Iterations: 1, Init: &dict.Dictionary{Atoms: truth}}},
		"above a baseline": {y: baseline, settings: Settings{Keep: 4}, upToFirstAtom: true},
	} {
		c.settings.Method, c.settings.Atoms, c.settings.Form = Overcomplete, 60, dict.SignalForm()
		want, got := truth, mustFit(t, c.y, c.settings).Dictionary.Atoms
		if c.upToFirstAtom { // Every block has that atom, so any amount of it may be part of the others.
			want, got = without(want, truth.ColView(0)), without(got, truth.ColView(0))
		}
		if share := recovered(want, got); share < 0.9 {
			t.Errorf("%s: only %.2f of the atoms come back", name, share)
		}
	}
}

// without returns the directions of what the columns of atoms have beside a unit vector.
func without(atoms *mat.Dense, unit mat.Vector) *mat.Dense {
	var rest mat.Dense
	rest.Sub(atoms, kernel.Product(unit, kernel.Product(unit.T(), atoms)))
	for k := range rest.RawMatrix().Cols {
		column := mat.Col(nil, k, &rest)
		normalize(column)
		rest.SetCol(k, column)
	}
	return &rest
}

func TestOvercompleteDictionaryOfAPhoto(t *testing.T) {
	const atoms, keep = 80, 4
	for _, shape := range []patches.Shape{{Side: 5}, {Side: 3, Color: true}} {
		photo := testimage.Photo(300, 300, shape.Len()/(shape.Side*shape.Side))
		y, _ := patches.Cut(photo, patches.Grid{Shape: shape})
		var reports []float64
		result := mustFit(t, y, Settings{
			Method: Overcomplete, Atoms: atoms, Keep: keep, Iterations: 60, Pool: y,
			Progress: func(done float64) { reports = append(reports, done) },
		})
		d := result.Dictionary
		want := dict.Settings{Method: "overcomplete", Atoms: atoms, Keep: keep, Iterations: 60}
		if d.Settings != want || d.Len() != atoms || d.Basis != nil || d.Filters != nil || len(result.Warnings) > 0 {
			t.Errorf("got %d atoms, %+v and the warnings %q", d.Len(), d.Settings, result.Warnings)
		}
		if !slices.IsSorted(reports) || reports[len(reports)-1] != 1 {
			t.Error("progress does not rise to 1")
		}
		x := dict.NewPursuit(d).Encode(y, keep)
		uses := make([]float64, atoms)
		for k := range atoms {
			atom := mat.Col(nil, k, d.Atoms)
			uses[k] = float64(floats.Count(func(v float64) bool { return v != 0 }, x.RawRowView(k)))
			if math.Abs(floats.Norm(atom, 2)-1) > 1e-12 || floats.Max(atom) < -floats.Min(atom) || uses[k] == 0 {
				t.Errorf("atom %d is unused, or not a unit vector with its largest entry positive", k)
			}
			if flat := floats.Max(atom) == floats.Min(atom); flat != (k == atoms-1) {
				t.Errorf("atom %d: flat is %t", k, flat)
			}
		}
		if floats.Sum(uses[:20]) <= floats.Sum(uses[59:79]) || d.Coherence() >= 0.99 {
			t.Errorf("the atoms are used %v times, and their coherence is %g", uses, d.Coherence())
		}
		learned := dict.NewPursuit(d).ErrorsUpTo(y, keep)[keep]
		if dct := dict.NewPursuit(dict.DCT(shape)).ErrorsUpTo(y, keep)[keep]; learned > dct/2 {
			t.Errorf("%+v: the error %g is not 3 dB below the DCT's %g", shape, learned, dct)
		}
	}
}

func TestOvercompleteSizes(t *testing.T) {
	y, dct := smallBlocks(), dict.DCT(patches.Shape{Side: 5})
	for _, c := range []struct {
		settings    Settings
		atoms, keep int
	}{
		{Settings{}, DefaultAtoms, dict.DefaultKeep},
		{Settings{Atoms: 1}, 1, 1},
		{Settings{Atoms: 2}, 2, 1},
		{Settings{Atoms: 8}, 8, 4},
		{Settings{Atoms: 30, Keep: 1}, 30, 1},
		{Settings{Atoms: 30, Keep: 99}, 30, 25},
		{Settings{Init: dct}, 25, dict.DefaultKeep},
		{Settings{Init: dct, Atoms: 40}, 40, dict.DefaultKeep},
		{Settings{Init: &dict.Dictionary{Atoms: samples.Orthogonal(25, 1)}}, 25, dict.DefaultKeep},
	} {
		c.settings.Method, c.settings.Iterations = Overcomplete, 15
		d := mustFit(t, y, c.settings).Dictionary
		recorded := d.Settings.Atoms == c.atoms && d.Settings.Keep == c.keep
		if d.Len() != c.atoms || !recorded || d.Settings.Init != (c.settings.Init != nil) || !(d.Coherence() < 0.99) {
			t.Errorf("%+v: %d atoms of coherence %g, and %+v", c.settings, d.Len(), d.Coherence(), d.Settings)
		}
	}
}

func TestDuplicateAndUnusedAtomsAreReplaced(t *testing.T) {
	truth, y := plantOvercomplete(12, 20, 1000, 2)
	y.SetRow(0, make([]float64, 1000))
	truth.SetCol(1, mat.Col(nil, 0, truth))
	truth.SetCol(2, []float64{1, 11: 0}) // No block has anything along this atom.
	d := mustFit(t, y, Settings{Method: Overcomplete, Keep: 1, Iterations: 1, Init: &dict.Dictionary{Atoms: truth}})
	if coherence := d.Dictionary.Coherence(); coherence >= 0.99 || floats.Max(d.Dictionary.Atoms.RawRowView(0)) > 0.99 {
		t.Errorf("the unused atom is still there, or the coherence is %g", coherence)
	}
}

func TestOvercompleteWarnsOfBlocksThatAreAllAlike(t *testing.T) {
	y := mat.NewDense(50, 6, slices.Repeat([]float64{1, -2, 0, 0, 3, 0}, 50))
	result := mustFit(t, y.T(), Settings{Method: Overcomplete, Atoms: 5, Iterations: 20})
	left := dict.NewPursuit(result.Dictionary).ErrorsUpTo(y.T(), 1)[1]
	if len(result.Warnings) != 1 || !strings.Contains(result.Warnings[0].Text, "4 of them are random") || !(left < 1e-10) {
		t.Errorf("one atom leaves %g, and the warnings are %q", left, result.Warnings)
	}
}

func TestSeedAloneDecidesTheOvercompleteDictionary(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	learn := func(cores int, seed uint64) *mat.Dense {
		runtime.GOMAXPROCS(cores)
		return mustFit(t, smallBlocks(), Settings{Method: Overcomplete, Iterations: 30, Seed: seed}).Dictionary.Atoms
	}
	if want := learn(1, 1); !mat.Equal(learn(5, 1), want) || mat.Equal(learn(1, 2), want) {
		t.Error("1 and 5 cores differ, or two seeds do not")
	}
}

func TestOvercompleteRefuses(t *testing.T) {
	y := smallBlocks()
	filled := func(v float64) *mat.Dense { return mat.NewDense(25, 300, slices.Repeat([]float64{v}, 25*300)) }
	for _, c := range []struct {
		cause    string
		y        mat.Matrix
		settings Settings
	}{
		{"all blocks are zero", filled(0), Settings{}},
		{"every block is flat", filled(0.3), Settings{}},
		{"blocks are not finite", filled(math.NaN()), Settings{}},
		{"blocks are not finite", y, Settings{Pool: filled(math.Inf(1))}},
		{"not flat, and there are 100", y.Slice(0, 25, 0, 100), Settings{Pool: filled(0.3)}},
		{"limit of 4096", y, Settings{Atoms: MaxAtoms + 1}},
		{"negative", y, Settings{Keep: -1}},
		{"--center does not apply", y, Settings{Center: true}},
		{"has no atoms", y, Settings{Init: &dict.Dictionary{}}},
		{"have 64 samples", y, Settings{Init: dict.DCT(patches.Shape{})}},
		{"start from are not finite", y, Settings{Init: &dict.Dictionary{Atoms: filled(math.NaN())}}},
		{"at most 9", y, Settings{Atoms: 9, Init: dict.DCT(patches.Shape{Side: 5})}},
	} {
		c.settings.Method = Overcomplete
		if _, err := Fit(t.Context(), c.y, c.settings); err == nil || !strings.Contains(err.Error(), c.cause) {
			t.Errorf("got %v, want %q", err, c.cause)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	_, err := Fit(ctx, y, Settings{Method: Overcomplete, Progress: func(float64) { cancel() }})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: got %v", err)
	}
}

func BenchmarkOvercomplete(b *testing.B) {
	y, _ := patches.Cut(testimage.Photo(400, 400, 1), patches.Grid{Stride: 2})
	for b.Loop() {
		mustFit(b, y, Settings{Method: Overcomplete})
	}
}
