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
	const mostWhitened = 4096 // A whitening decomposes a square matrix whose side is the smaller of n and count.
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
	switch {
	case count < n && tooFew:
		return errors.New("too few for as many atoms; " + remedy)
	case atoms > dict.MaxEntries/n:
		return fmt.Errorf("and a dictionary holds at most %d atoms of that length; %s", dict.MaxEntries/n, remedy)
	case isBasis && min(n, count) > mostWhitened:
		return fmt.Errorf("and for a basis one of the two must be at most %d; --method overcomplete takes more",
			mostWhitened)
	}
	return nil
}
