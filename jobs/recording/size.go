package recording

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/jobs"
	"github.com/patchdict/patchdict/learn"
)

// checkSize reports why no dictionary can be learned from count signals of n samples, as the end of a sentence.
func checkSize(o jobs.Plan, n, count int) error {
	const mostWhitened = 4096 // A whitening decomposes a square matrix with this side.
	const remedy = "give fewer --atoms, or is it the wrong way round?"
	isBasis := o.Method != learn.Overcomplete && o.Atoms <= n
	atoms := o.Atoms
	if o.Init != nil {
		atoms = cmp.Or(atoms, o.Init.Dictionary.Len())
	}
	if isBasis {
		atoms = cmp.Or(atoms, n)
	}
	atoms = cmp.Or(atoms, learn.DefaultAtoms)

	// With an atom for each signal there is nothing to learn. AtomsOnly asks for the atoms all the same, and
	// gets them unless they are for a pursuit, which starts each atom from a signal.
	tooFew := count <= atoms
	if o.AtomsOnly {
		tooFew = count < atoms && !isBasis && o.Lambda == 0
	}
	if isBasis {
		atoms = min(atoms, count)
	}
	whitened := n
	if count < n && count <= o.MostPatches() || learn.AreFew(o.Atoms, n) { // Only the strongest directions are needed.
		whitened = atoms
	}
	switch {
	case count < n && tooFew:
		return errors.New("too few for as many atoms; " + remedy)
	case atoms > dict.MaxEntries/n:
		return fmt.Errorf("and a dictionary holds at most %d atoms of that length; %s", dict.MaxEntries/n, remedy)
	case isBasis && whitened > mostWhitened:
		return fmt.Errorf("and a basis takes more than %d samples only for few atoms, or from fewer signals than "+
			"samples; give --atoms %d or fewer, or --method overcomplete", mostWhitened, min(n/8, dict.MaxEntries/n))
	}
	return nil
}
