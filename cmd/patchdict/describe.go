package main

import (
	"fmt"
	"io"
	"path/filepath"

	"github.com/patchdict/patchdict/cmd/patchdict/internal/result"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/wording"
)

// describe prints a result's figures, and its verdict.
func describe(w io.Writer, r *result.Result, dir string) {
	s := &r.Summary
	data := fmt.Sprintf("%s of %d samples", wording.Count(s.Patches, "signal"), s.Dimension)
	if shape, ok := r.Dictionary.Shape(); ok {
		data = fmt.Sprintf("%s of %d×%[2]d", wording.Count(s.Patches, "block"), shape.Side)
	}
	fmt.Fprintf(w, "%s: %s from %s in %.2f s, ", printable(s.Image), wording.Count(s.Rank, "atom"), data, s.Seconds)
	if r.Dictionary.Basis != nil {
		describeBasis(w, s)
	} else {
		fmt.Fprintf(w, "coherence %.2f\n", s.Coherence)
	}
	fmt.Fprintln(w, r.Verdict)
	if s.SparsityRobust != nil {
		fmt.Fprintf(w, "The robust score, which compares images, is %.2f, where noise scores %.2f.\n",
			*s.SparsityRobust, *s.SparsityRobustNoise)
	}
	fmt.Fprintf(w, "Wrote %s; open %s\n", printable(dir), printable(filepath.Join(dir, result.ReportFile)))
}

// describeBasis ends the first line, and prints ℓ1/ℓ2 beside its yardsticks.
func describeBasis(w io.Writer, s *result.Summary) {
	fmt.Fprintf(w, "condition number %.2f\n", *s.Condition)
	if s.Stops != nil {
		minima := fmt.Sprintf("%d distinct minima", *s.Distinct)
		if *s.Distinct == 1 {
			minima = "1 minimum"
		}
		fmt.Fprintf(w, "%s reached %s; in all rounds %s stalled and %d ran out of iterations\n",
			wording.Count(*s.Starts, "start"), minima, wording.Count(s.Stops.Stalled, "solve"), s.Stops.IterationLimit)
	}
	fmt.Fprintf(w, "\n  ℓ1/ℓ2 (lower is sparser)  own blocks  held out\n")
	fmt.Fprintf(w, "  learned basis             %10.2f  %8s\n", *s.Sparsity, optional(s.SparsityHeldOut))
	if s.SparsityDCT != nil {
		fmt.Fprintf(w, "  %-24s  %10.2f  %8s\n", s.DCTName(), *s.SparsityDCT, optional(s.SparsityHeldOutDCT))
	}
	if s.SparsityWhitened != nil {
		fmt.Fprintf(w, "  whitened pixels           %10.2f\n", *s.SparsityWhitened)
	}
	fmt.Fprintf(w, "  Gaussian noise            %10.2f\n\n", *s.SparsityNoise)
}
