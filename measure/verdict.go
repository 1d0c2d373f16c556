package measure

import (
	"fmt"

	"github.com/patchdict/patchdict/internal/warning"
)

// NearlySingular is the condition number above which the ℓ1/ℓ2 of a basis means
// little. It is far above the 1 to 2 that the default pruning gives.
const NearlySingular = 30

// leastGap is the smallest difference that two decimals show.
const leastGap = 0.01

// Verdict says in a sentence how the basis stands to noise and the DCT. It goes
// by the held-out blocks, and calls no gap that is within two standard errors or
// that its own two decimals would not show. Of an overcomplete dictionary it gives the PSNR.
func (f Figures) Verdict() string {
	verdict, _ := f.judge()
	return verdict
}

// Finding says in plain words, and without figures, what the verdict comes to.
func (f Figures) Finding() string {
	_, finding := f.judge()
	return finding
}

// BeatsNoise reports whether the verdict claims anything that noise lacks.
func (f Figures) BeatsNoise() bool {
	const rounding = 1e-9 // Atoms that miss less than this of noise can rebuild anything like it.
	return f.HeldOut != nil && f.Condition <= NearlySingular &&
		f.HeldOut.AgainstNoise.Noise > rounding && f.HeldOut.AgainstNoise.Below()
}

// unit is the word for a column of Y.
func (f Figures) unit() string {
	if f.Signals {
		return "signal"
	}
	return "block"
}

func (f Figures) untested() string {
	return "They are untested, as there were too few " + f.unit() + "s to keep some for a test."
}

func (f Figures) judge() (verdict, finding string) {
	if f.Keep > 0 {
		return f.judgeOvercomplete()
	}
	if f.HeldOut == nil {
		return fmt.Sprintf("The learned basis scores %s. "+
			"No %ss could be held out, so this does not show which is sparser.",
			f.scores(f.Sparsity.Mean, f.DCT), f.unit()), f.untested()
	}
	verdict, finding = f.judgeHeldOut()
	return "On held-out " + f.unit() + "s the learned basis " + verdict, finding
}

func (f Figures) judgeOvercomplete() (verdict, finding string) {
	const leastGain = 0.1 // This is in decibels.
	if f.HeldOut == nil {
		return "No " + f.unit() + "s could be held out, so test the dictionary with patchdict evaluate.", f.untested()
	}
	verdict = fmt.Sprintf("With %s each, held-out %ss have a PSNR of %s", warning.Count(f.Keep, "atom"),
		f.unit(), Decibels(f.HeldOut.PSNR))
	if f.HeldOut.PSNRDCT != 0 {
		verdict += fmt.Sprintf(", against %s with the DCT", Decibels(f.HeldOut.PSNRDCT))
	}
	switch {
	case !f.BeatsNoise():
		return verdict + ". Noise of the same spectrum could be rebuilt as closely.",
			"They have found no structure: they rebuild a " + f.unit() + " no more closely than they would noise."
	case f.HeldOut.PSNRDCT == 0:
		return verdict + ".", "They have found structure: they rebuild a " + f.unit() + " more closely than noise."
	case f.HeldOut.PSNR > f.HeldOut.PSNRDCT+leastGain:
		return verdict + ".", "They are a gain: they rebuild a block more closely than JPEG's fixed atoms do."
	}
	return verdict + ".", "They are no gain: they rebuild a block no more closely than JPEG's fixed atoms do."
}

// dctName says which DCT the figures are of.
func (f Figures) dctName() string {
	if f.Whitened == 0 {
		return "the DCT"
	}
	return "the DCT of the whitened blocks"
}

// scores lists the learned basis's figure and its yardsticks.
func (f Figures) scores(learned, dct float64) string {
	if dct == 0 {
		return fmt.Sprintf("%.2f, and Gaussian noise %.2f", learned, f.Noise)
	}
	return fmt.Sprintf("%.2f, %s %.2f and Gaussian noise %.2f", learned, f.dctName(), dct, f.Noise)
}

func (f Figures) judgeHeldOut() (verdict, finding string) {
	learned, dct := f.HeldOut.Sparsity, f.HeldOut.DCT
	doubt := max(2*f.HeldOut.GapError, leastGap)
	relation := "about as sparse as"
	finding = "They are no gain: a block needs about as many of them as of JPEG's fixed atoms."
	switch {
	case f.Condition > NearlySingular:
		return fmt.Sprintf("scores %s. "+
			"But the basis is nearly singular, and a few huge coefficients can lower its score.",
			f.scores(learned, dct)), "Do not trust their score: some of them are nearly mixtures of others."
	case !f.BeatsNoise(): // The DCT may score worse still, which is no merit.
		return fmt.Sprintf("is no sparser than noise of the same size and spectrum could make it: it scores %s.",
				f.scores(learned, dct)),
			"They have found no structure: a " + f.unit() + " needs about as many of them as random noise does."
	case dct == 0:
		return fmt.Sprintf("is sparser than Gaussian noise: %.2f against %.2f.", learned, f.Noise),
			"They have found structure: a " + f.unit() + " needs fewer of them than random noise does."
	case f.Atoms != f.Dimension:
		return fmt.Sprintf("scores %s. The %.2f of %s is of %d coefficients instead of %d, and cannot be compared.",
				f.scores(learned, 0), dct, f.dctName(), f.Dimension, f.Atoms),
			"They cannot be held against JPEG's fixed atoms, which differ in number."
	case learned < dct-doubt:
		relation = "sparser than"
		finding = "They are good: a block needs fewer of them than of JPEG's fixed atoms."
	case learned > dct+doubt:
		relation = "less sparse than"
		finding = "They are poor: a block needs more of them than of JPEG's fixed atoms."
	}
	return fmt.Sprintf("is %s %s: %.2f against %.2f, where Gaussian noise scores %.2f.",
		relation, f.dctName(), learned, dct, f.Noise), finding
}
