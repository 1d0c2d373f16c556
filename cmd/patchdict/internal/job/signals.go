package job

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/cmd/patchdict/internal/matrix"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/wording"
	"github.com/patchdict/patchdict/internal/random"
	"github.com/patchdict/patchdict/internal/warning"
	"github.com/patchdict/patchdict/photo"
)

// MaxSignalLen is the most samples that a signal of a data matrix may have.
const MaxSignalLen = 4096

// readSignals takes the blocks from data matrices. It holds a seeded tenth out,
// and of the rest keeps at most MaxPatches.
func (j *Job) readSignals(names []string) (*photo.Blocks, error) {
	var expect matrix.Expect
	if j.onPatches() {
		expect = matrix.Expect{Samples: j.Grid.Len(), Patch: &j.Grid.Shape}
	} else if j.start != nil {
		expect.Samples, _ = j.start.Atoms.Dims()
	}
	var parts []mat.Matrix
	total := 0
	for _, name := range names {
		part, err := matrix.Read(name, j.Matrix, expect)
		if err != nil {
			return nil, err
		}
		n, count := part.Dims()
		expect.Samples = n
		total += count
		parts = append(parts, part)
	}
	n := expect.Samples
	blocks := &photo.Blocks{Grid: j.Grid}
	if n > MaxSignalLen || total < n {
		facts := fmt.Sprintf("--matrix %s makes it %s of %d samples", j.Matrix, wording.Count(total, "signal"), n)
		switch {
		case n > MaxSignalLen:
			return nil, fmt.Errorf("%s: %s, and the limit is %d; is it the wrong way round?", names[0], facts,
				MaxSignalLen)
		case j.Atoms == 0 || j.Atoms >= total:
			return nil, fmt.Errorf("%s: %s, too few for as many atoms; is it the wrong way round?", names[0], facts)
		}
		blocks.Warnings = append(blocks.Warnings, warning.New(warning.FewSignals,
			"there %s only %s of %s, so the matrix may be the wrong way round",
			warning.Form(total, "is", "are"), warning.Count(total, "signal"), warning.Count(n, "sample")))
	}
	if err := j.settleFor(n); err != nil {
		return nil, fmt.Errorf("%s: %w", names[0], err)
	}

	order := random.New(j.Seed, random.Signals).Perm(total)
	heldOut, learned := order[:total/10], order[total/10:]
	if len(learned) > j.MaxPatches {
		blocks.Warnings = append(blocks.Warnings, warning.OfSampling(j.MaxPatches, len(learned)))
	}
	blocks.Y = columnsOf(parts, learned[:min(len(learned), j.MaxPatches)])
	blocks.HeldOut = columnsOf(parts, heldOut[:min(len(heldOut), j.MaxPatches)])
	return blocks, nil
}

// columnsOf returns the chosen columns of parts, which are numbered right through,
// in their order there. It sorts chosen, and returns nil if that is empty.
func columnsOf(parts []mat.Matrix, chosen []int) *mat.Dense {
	if len(chosen) == 0 {
		return nil
	}
	slices.Sort(chosen)
	n, _ := parts[0].Dims()
	out := mat.NewDense(n, len(chosen), nil)
	data := out.RawMatrix().Data
	first := 0 // This is the number of the first column of parts[0].
	for at, column := range chosen {
		for {
			_, count := parts[0].Dims()
			if column < first+count {
				break
			}
			first += count
			parts = parts[1:]
		}
		for i := range n {
			data[i*len(chosen)+at] = parts[0].At(i, column-first)
		}
	}
	return out
}
