package jobs

import (
	"github.com/patchdict/patchdict/measure"
)

// Summary holds the figures of a result, as summary.json does. docs/summary.md
// defines each under its name in JSON. A figure that does not apply is nil.
type Summary struct {
	Version int    `json:"version"`
	Image   string `json:"image"`
	Images  int    `json:"images"`
	Method  string `json:"method"`
	Figures
	// AtomsNeeded and SparsityRobustSE are figures too. compare.csv has them after its older columns.
	AtomsNeeded      *float64 `json:"atoms_needed"`
	SparsityRobustSE *float64 `json:"sparsity_robust_se"`
	AtomsNeededSE    *float64 `json:"atoms_needed_se"`
	Pixels           *int     `json:"pixels"`
	JPEGFile         bool     `json:"jpeg_file"`
	// Scale is the factor by which the first picture was scaled: 0.5 if its sides were halved.
	Scale *float64 `json:"scale"`
	// RegionShare is the share of the pictures' pixels that were counted.
	RegionShare *float64 `json:"region_share"`
	// BeatsNoise says whether the verdict claims anything that noise lacks.
	BeatsNoise *bool `json:"beats_noise"`
	// BlocksArray says that Y is in blocks.npy, since no picture holds it.
	BlocksArray bool `json:"blocks_npy"`
	// Keep and the two PSNRs are those of an overcomplete dictionary.
	Keep           *int              `json:"keep"`
	PSNRHeldOut    *measure.Decibels `json:"psnr_heldout"`
	PSNRHeldOutDCT *measure.Decibels `json:"psnr_heldout_dct"`
	// ExplainedHeldOut is the share of a data matrix's energy that Keep such atoms hold, and
	// ExplainedHeldOutNoise that of Gaussian noise of the same covariance.
	ExplainedHeldOut      *float64 `json:"explained_heldout"`
	ExplainedHeldOutNoise *float64 `json:"explained_heldout_noise"`
	// Lambda and the costs are those of atoms that were learned by the lasso: the lasso's on parts that were
	// held out, the same with as many DCT atoms, and that of as much Gaussian noise of the same spectrum.
	Lambda           *float64 `json:"lambda"`
	CostHeldOut      *float64 `json:"cost_heldout"`
	CostHeldOutDCT   *float64 `json:"cost_heldout_dct"`
	CostHeldOutNoise *float64 `json:"cost_heldout_noise"`
	// Motifs lists the shapes that convolutional atoms found to recur, the most common first.
	Motifs []MotifCount `json:"motifs"`
	// Costs holds the mean cost of some signals while the lasso learned.
	Costs []float64 `json:"costs"`
	// Steps counts those of ICA and of an overcomplete dictionary.
	Steps        *int     `json:"steps"`
	Fingerprints []string `json:"fingerprints"`
	Stops        *Stops   `json:"stops"`
	// Warnings is the two lists warnings and warning_codes in the file.
	Warnings []Warning `json:"-"`
	// Command is empty unless the command stored the result.
	Command string `json:"command"`
}

// Figures are the numbers of a Summary, and in this order the first columns of compare.csv.
type Figures struct {
	Sparsity            *float64 `json:"sparsity"`
	SparsitySE          *float64 `json:"sparsity_se"`
	SparsityDCT         *float64 `json:"sparsity_dct"`
	SparsityWhitened    *float64 `json:"sparsity_whitened"`
	SparsityNoise       *float64 `json:"sparsity_noise"`
	SparsityHeldOut     *float64 `json:"sparsity_heldout"`
	SparsityHeldOutDCT  *float64 `json:"sparsity_heldout_dct"`
	HeldOutGapSE        *float64 `json:"heldout_gap_se"`
	L1                  *float64 `json:"l1"`
	Condition           *float64 `json:"condition"`
	Coherence           float64  `json:"coherence"`
	Dimension           int      `json:"dimension"`
	Rank                int      `json:"rank"`
	Patches             int      `json:"patches"`
	ZeroPatches         int      `json:"zero_patches"`
	Starts              *int     `json:"starts"`
	Distinct            *int     `json:"distinct"`
	MeanObjective       *float64 `json:"mean_objective"`
	BestObjective       *float64 `json:"best_objective"`
	Seconds             float64  `json:"seconds"`
	SparsityRobust      *float64 `json:"sparsity_robust"`
	SparsityRobustNoise *float64 `json:"sparsity_robust_noise"`
	FlatShare           float64  `json:"flat_share"`
	JPEGGrid            bool     `json:"jpeg_grid"`
	Refined             bool     `json:"refined"`
}

// MotifCount says which atoms show one shape, counted from 1, and how often that occurs in the first picture.
type MotifCount struct {
	Atoms []int `json:"atoms"`
	Count int   `json:"count"`
}

// Stops counts the solves of all rounds by why they ended.
type Stops struct {
	Converged      int `json:"converged"`
	Merged         int `json:"merged"`
	Stalled        int `json:"stalled"`
	IterationLimit int `json:"iteration_limit"`
}
