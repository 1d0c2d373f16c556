package measure

import (
	"fmt"

	"github.com/patchdict/patchdict/internal/warning"
)

// NearlySingular is the condition number above which the ℓ1/ℓ2 of a basis means
// little. It is far above the 1.5 to 2 that pruning against the span gives.
const NearlySingular = 30

// leastGap is the smallest difference that two decimals show.
const leastGap = 0.01

// Verdict says in a sentence how the basis stands to noise and the DCT. It goes
// by the held-out blocks, and calls no gap that is within two standard errors or
// that its own two decimals would not show. Of an overcomplete dictionary it gives the PSNR.
func (f Figures) Verdict() string {
	if f.Keep > 0 {
		return f.overcompleteVerdict()
	}
	if f.HeldOut == nil {
		return fmt.Sprintf("The learned basis scores %s. "+
			"No blocks could be held out, so this does not show which is sparser.",
			f.scores(f.Sparsity.Mean, f.DCT))
	}
	return "On held-out blocks the learned basis " + f.heldOutVerdict()
}

func (f Figures) overcompleteVerdict() string {
	if f.HeldOut == nil {
		return "No blocks could be held out, so test the dictionary with patchdict evaluate."
	}
	text := fmt.Sprintf("With %s each, held-out blocks have a PSNR of %s", warning.Count(f.Keep, "atom"),
		Decibels(f.HeldOut.PSNR))
	if f.HeldOut.PSNRDCT != 0 {
		text += fmt.Sprintf(", against %s with the DCT", Decibels(f.HeldOut.PSNRDCT))
	}
	return text + "."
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

func (f Figures) heldOutVerdict() string {
	learned, dct := f.HeldOut.Sparsity, f.HeldOut.DCT
	doubt := max(2*f.HeldOut.GapError, leastGap)
	beatsNoise := learned <= f.Noise-max(doubt, 2*f.Sparsity.StandardError)
	relation := "about as sparse as"
	switch {
	case f.Condition > NearlySingular:
		return fmt.Sprintf("scores %s. "+
			"But the basis is nearly singular, and a few huge coefficients can lower its score.",
			f.scores(learned, dct))
	case dct == 0 && beatsNoise:
		return fmt.Sprintf("is sparser than Gaussian noise: %.2f against %.2f.", learned, f.Noise)
	case dct == 0:
		return fmt.Sprintf("is no sparser than Gaussian noise: %.2f against %.2f.", learned, f.Noise)
	case f.Atoms != f.Dimension:
		return fmt.Sprintf("scores %s. The %.2f of %s is of %d coefficients instead of %d, and cannot be compared.",
			f.scores(learned, 0), dct, f.dctName(), f.Dimension, f.Atoms)
	case !beatsNoise: // The DCT may score worse still, which is no merit.
		return fmt.Sprintf("is no sparser than Gaussian noise: %.2f against %.2f, where %s scores %.2f.",
			learned, f.Noise, f.dctName(), dct)
	case learned < dct-doubt:
		relation = "sparser than"
	case learned > dct+doubt:
		relation = "less sparse than"
	}
	return fmt.Sprintf("is %s %s: %.2f against %.2f, where Gaussian noise scores %.2f.",
		relation, f.dctName(), learned, dct, f.Noise)
}
