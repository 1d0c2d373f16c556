package learn

import (
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/testimage"
	"github.com/patchdict/patchdict/learn/sphere"
	"github.com/patchdict/patchdict/patches"
	"github.com/patchdict/patchdict/samples"
)

var methods = []BlockMethod{Sphere, Deflate, Joint, Orthonormal}

func mustFit(t testing.TB, y mat.Matrix, settings Settings) *Result {
	t.Helper()
	result, err := Fit(t.Context(), y, settings)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// smallBlocks returns 625 blocks of 25 pixels: two groups of lanes, one part empty.
func smallBlocks() *mat.Dense {
	y, _ := patches.Cut(testimage.Photo(125, 125, 1), patches.Grid{Shape: patches.Shape{Side: 5}})
	return y
}

func TestPlantedAtomsComeBack(t *testing.T) {
	const n = 30
	truth := samples.Orthogonal(n, 7)
	y := samples.Planted(truth, 9000, 0.3, 7)
	for _, method := range methods[:3] {
		cosines := kernel.Product(truth.T(), mustFit(t, y, Settings{Method: method}).Dictionary.Basis)
		for k := range n {
			if best := floats.Norm(cosines.RawRowView(k), math.Inf(1)); best < 0.99 {
				t.Errorf("%v: atom %d is found only to |cos| %.4f", method, k, best)
			}
		}
	}
}

func TestDictionaryIsOrderedSignedAndInvertible(t *testing.T) {
	y := smallBlocks()
	untouched := mat.DenseCopyOf(y)
	for _, method := range methods {
		for _, center := range []bool{false, true} {
			var reports []float64
			progress := func(done float64) { reports = append(reports, done) }
			result := mustFit(t, y, Settings{Method: method, Center: center, Progress: progress})
			d, data := result.Dictionary, y
			if center {
				data = patches.Center(y)
			}
			responses := kernel.Product(d.Basis.T(), kernel.Product(d.Whitening, data))
			flatLast, previous := center || method == Orthonormal, 0.0
			for k := range d.Len() {
				atom, norm := mat.Col(nil, k, d.Basis), floats.Norm(responses.RawRowView(k), 1)
				if math.Abs(floats.Norm(atom, 2)-1) > 1e-12 || floats.Max(atom) < -floats.Min(atom) {
					t.Errorf("%v: atom %d is not a unit vector with its largest entry positive", method, k)
				}
				if flatLast && k == d.Len()-1 {
					if floats.Max(atom)-floats.Min(atom) > 1e-15 {
						t.Errorf("%v: the last atom is not flat", method)
					}
				} else if norm < previous*(1-1e-4) { // the order is found in float32
					t.Errorf("%v: atom %d is sparser than the one before", method, k)
				}
				previous = norm
			}
			if d.Len() != 25 || !mat.EqualApprox(d.Decode(d.Encode(y)), y, 1e-9) || len(result.Warnings) > 0 {
				t.Errorf("%v, centred %t: %d atoms do not give the blocks back, or it warns: %q",
					method, center, d.Len(), result.Warnings)
			}
			if method != Sphere && d.Coherence() > 1e-12 {
				t.Errorf("%v is not orthonormal: %g", method, d.Coherence())
			}
			rising := slices.IsSortedFunc(reports, func(a, b float64) int { return int(1e9 * (a - b)) })
			if !rising || reports[len(reports)-1] != 1 {
				t.Errorf("%v: progress does not rise to 1", method)
			}
		}
	}
	if !mat.Equal(y, untouched) {
		t.Error("Fit changed its input")
	}
}

func TestSeedAloneDecidesTheResult(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	y := smallBlocks()
	for _, settings := range []Settings{
		{}, {Method: Deflate}, {Method: Joint}, {Method: Orthonormal},
		{Solver: sphere.BFGS{Evaluations: 20}, Starts: 40},
	} {
		runtime.GOMAXPROCS(1)
		want := mustFit(t, y, settings).Dictionary
		runtime.GOMAXPROCS(5)
		if got := mustFit(t, y, settings).Dictionary; !mat.Equal(got.Filters, want.Filters) {
			t.Errorf("%+v: 1 and 5 cores differ", settings)
		}
	}
	one, two := mustFit(t, y, Settings{Seed: 1}), mustFit(t, y, Settings{Seed: 2})
	if mat.Equal(one.Dictionary.Basis, two.Dictionary.Basis) {
		t.Error("two seeds give one basis")
	}
}

func TestFitRecordsHowItLearned(t *testing.T) {
	for want, settings := range map[dict.Settings]Settings{
		{Method: "sphere", Solver: "momentum", Prune: "paper", Seed: 3}: {Prune: PrunePaper, Seed: 3},
		{Method: "joint", Iterations: 5, Center: true}:                  {Method: Joint, Iterations: 5, Center: true},
		{Method: "deflate", Solver: "logcosh", Starts: 2, Iterations: 4, Mu: 0.1}: {
			Method: Deflate, Starts: 2, Solver: &sphere.LogCosh{Mu: 0.1, Iterations: 4},
		},
	} {
		if got := mustFit(t, smallBlocks(), settings).Dictionary.Settings; got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}

func TestSignalsAreNotTakenForPatches(t *testing.T) {
	y := samples.Planted(samples.Orthogonal(12, 1), 500, 0.3, 1)
	if shape, ok := mustFit(t, y, Settings{Form: dict.SignalForm()}).Dictionary.Shape(); ok {
		t.Errorf("12 dimensions became %+v", shape)
	}
}

func TestFirstRoundAccountsForEveryStart(t *testing.T) {
	round := mustFit(t, smallBlocks(), Settings{Starts: 101}).FirstRound
	total := 0
	for _, minimum := range round.Minima {
		total += minimum.Starts
	}
	if total != 101 || round.Starts != 101 || round.BestObjective > round.MeanObjective {
		t.Errorf("the minima hold %d starts of %+v", total, round)
	}
}

// Naming the usual number of iterations makes Sphere take all its rounds.
func TestSphereEndsSparserJointlyThanByRounds(t *testing.T) {
	y := smallBlocks()
	norm := func(solver sphere.Solver) (l1 float64, solves int) {
		result := mustFit(t, y, Settings{Solver: solver})
		var responses mat.Dense
		responses.Product(result.Dictionary.Basis.T(), result.Dictionary.Whitening, y)
		for _, count := range result.Stops {
			solves += count
		}
		return floats.Norm(responses.RawMatrix().Data, 1), solves
	}
	jointly, fewer := norm(nil)
	byRounds, more := norm(sphere.Momentum{Iterations: 150})
	if jointly >= byRounds || fewer >= more {
		t.Errorf("ℓ1 is %g after %d solves, and by rounds %g after %d", jointly, fewer, byRounds, more)
	}
}

func TestPaperPruningWarns(t *testing.T) {
	result := mustFit(t, smallBlocks(), Settings{Prune: PrunePaper, Starts: 10})
	warnings := fmt.Sprint(result.Warnings)
	warned := strings.Contains(warnings, "fewer than 25") && strings.Contains(warnings, "condition number")
	if result.Dictionary.Len() != 25 || !warned {
		t.Errorf("%d atoms, and the warnings are: %s", result.Dictionary.Len(), warnings)
	}
}

func TestFitRefuses(t *testing.T) {
	y := smallBlocks()
	for _, settings := range []Settings{
		{Method: 9}, {Starts: -1}, {Method: Joint, Starts: 5}, {Method: Deflate, Prune: PrunePaper},
		{Iterations: 5}, {Solver: sphere.BFGS{Evaluations: -1}}, {Form: dict.PatchForm(patches.Shape{Side: 4})},
	} {
		if _, err := Fit(t.Context(), y, settings); err == nil {
			t.Errorf("accepted %+v", settings)
		}
	}
	for _, method := range methods {
		ctx, cancel := context.WithCancel(t.Context())
		_, err := Fit(ctx, y, Settings{Method: method, Progress: func(float64) { cancel() }})
		if !errors.Is(err, context.Canceled) {
			t.Errorf("%v, cancelled: got %v", method, err)
		}
		for _, v := range []float64{0, math.NaN()} {
			unusable := mat.NewDense(4, 2, []float64{v, 7: 0})
			if _, err := Fit(t.Context(), unusable, Settings{Method: method}); err == nil {
				t.Errorf("%v accepted blocks of %v", method, v)
			}
		}
	}
}
