package result

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/kernel"
	"github.com/patchdict/patchdict/learn"
	"github.com/patchdict/patchdict/learn/sphere"
)

// Summary is summary.json. docs/formats.md defines its fields; nil stands for a
// figure that does not apply.
type Summary struct {
	Version int    `json:"version"`
	Image   string `json:"image"`
	Images  int    `json:"images"`
	Method  string `json:"method"`
	Figures
	Stops    *Stops   `json:"stops"`
	Warnings []string `json:"warnings"`
	Command  string   `json:"command"`
}

// Figures are the numbers of a Summary, and the columns of compare.csv.
type Figures struct {
	Sparsity           float64  `json:"sparsity"`
	SparsitySE         float64  `json:"sparsity_se"`
	SparsityDCT        float64  `json:"sparsity_dct"`
	SparsityWhitened   *float64 `json:"sparsity_whitened"`
	SparsityNoise      float64  `json:"sparsity_noise"`
	SparsityHeldOut    *float64 `json:"sparsity_heldout"`
	SparsityHeldOutDCT *float64 `json:"sparsity_heldout_dct"`
	HeldOutGapSE       *float64 `json:"heldout_gap_se"`
	L1                 float64  `json:"l1"`
	Condition          float64  `json:"condition"`
	Coherence          float64  `json:"coherence"`
	Dimension          int      `json:"dimension"`
	Rank               int      `json:"rank"`
	Patches            int      `json:"patches"`
	ZeroPatches        int      `json:"zero_patches"`
	Starts             *int     `json:"starts"`
	Distinct           *int     `json:"distinct"`
	MeanObjective      *float64 `json:"mean_objective"`
	BestObjective      *float64 `json:"best_objective"`
	Seconds            float64  `json:"seconds"`
}

// Stops counts the solves of all rounds by why they ended.
type Stops struct {
	Converged      int `json:"converged"`
	Merged         int `json:"merged"`
	Stalled        int `json:"stalled"`
	IterationLimit int `json:"iteration_limit"`
}

// describeSolves fills in what only Fit knows.
func (s *Summary) describeSolves(fit *learn.Result) {
	if round := fit.FirstRound; round != nil {
		s.Starts, s.Distinct = &round.Starts, new(len(round.Minima))
		s.MeanObjective, s.BestObjective = &round.MeanObjective, &round.BestObjective
		s.Stops = &Stops{fit.Stops[sphere.Converged], fit.Stops[sphere.Merged], fit.Stops[sphere.Stalled], fit.Stops[sphere.IterationLimit]}
	}
}

// measure fills in the figures of d on its own blocks y, whose coefficients are
// x, and on heldOut, which may be nil. Both are centred if d is.
func (f *Figures) measure(d *dict.Dictionary, y, x, heldOut *mat.Dense) {
	shape, _ := d.Shape()
	dct := kernel.Product(dict.DCT(shape).Filters, d.Whitening)
	white := kernel.Product(d.Whitening, y)
	own := dict.Measure(x)
	f.Sparsity, f.SparsitySE, f.ZeroPatches = own.Mean, own.StandardError, own.Zero
	if d.Settings.Method != learn.Orthonormal.String() {
		f.SparsityWhitened = new(dict.Measure(white).Mean)
	}
	f.Dimension = shape.Len()
	f.Rank, f.Patches = x.Dims()
	f.L1 = floats.Norm(kernel.Product(d.Basis.T(), white).RawMatrix().Data, 1) / float64(f.Rank*f.Patches)
	f.SparsityDCT = dict.Measure(kernel.Product(dct, y)).Mean
	f.SparsityNoise = dict.NoiseSparsity(codingAtoms(d))
	f.Condition, f.Coherence = d.Condition(), d.Coherence()
	if heldOut == nil {
		return
	}
	var learned, fixed, gaps []float64
	dctRatios := dict.Ratios(kernel.Product(dct, heldOut))
	for j, ratio := range dict.Ratios(d.Encode(heldOut)) {
		if ratio > 0 && dctRatios[j] > 0 {
			learned, fixed, gaps = append(learned, ratio), append(fixed, dctRatios[j]), append(gaps, ratio-dctRatios[j])
		}
	}
	if len(gaps) > 1 {
		f.SparsityHeldOut, f.SparsityHeldOutDCT = new(stat.Mean(learned, nil)), new(stat.Mean(fixed, nil))
		f.HeldOutGapSE = new(math.Sqrt(max(stat.Variance(gaps, nil), 0) / float64(len(gaps))))
	}
}

// codingAtoms leaves out the flat atom of a centred dictionary, which no
// centred block uses.
func codingAtoms(d *dict.Dictionary) int {
	if d.Settings.Center {
		return max(d.Len()-1, 1)
	}
	return d.Len()
}

// illConditioned is far above the 1.5 to 2 that pruning against the span gives.
const illConditioned = 30

// Verdict says in a sentence how the basis stands to noise and the DCT. It goes
// by the held-out blocks, and calls no gap that is within two standard errors or
// that its own two decimals would not show.
func (f *Figures) Verdict() string {
	if f.SparsityHeldOut == nil || f.SparsityHeldOutDCT == nil || f.HeldOutGapSE == nil {
		return fmt.Sprintf("The learned basis scores %.2f, the DCT %.2f and Gaussian noise %.2f. No blocks could be held out, so this does not show which basis is sparser.",
			f.Sparsity, f.SparsityDCT, f.SparsityNoise)
	}
	learned, dct, doubt := *f.SparsityHeldOut, *f.SparsityHeldOutDCT, max(2**f.HeldOutGapSE, 0.01)
	relation := "about as sparse as"
	switch {
	case f.Condition > illConditioned:
		return fmt.Sprintf("On held-out blocks the learned basis scores %.2f, the DCT %.2f and Gaussian noise %.2f. But the basis is nearly singular, and a few huge coefficients can lower its score.",
			learned, dct, f.SparsityNoise)
	case f.Rank < f.Dimension:
		return fmt.Sprintf("On held-out blocks the learned basis scores %.2f, and Gaussian noise %.2f. The DCT's %.2f is of %d coefficients instead of %d, and cannot be compared.",
			learned, f.SparsityNoise, dct, f.Dimension, f.Rank)
	case learned > f.SparsityNoise-max(doubt, 2*f.SparsitySE): // the DCT may score worse still, which is no merit
		return fmt.Sprintf("On held-out blocks the learned basis is no sparser than Gaussian noise: %.2f against %.2f, where the DCT scores %.2f.", learned, f.SparsityNoise, dct)
	case learned < dct-doubt:
		relation = "sparser than"
	case learned > dct+doubt:
		relation = "less sparse than"
	}
	return fmt.Sprintf("On held-out blocks the learned basis is %s the DCT: %.2f against %.2f, where Gaussian noise scores %.2f.", relation, learned, dct, f.SparsityNoise)
}
