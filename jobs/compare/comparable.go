package compare

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/usage"
	"github.com/patchdict/patchdict/jobs"
	"github.com/patchdict/patchdict/jobs/stored"
	"github.com/patchdict/patchdict/learn"
	"github.com/patchdict/patchdict/patches"
	"github.com/patchdict/patchdict/photo"
)

// choice is a setting and its value.
type choice struct {
	setting jobs.Flag
	value   string
}

func (c choice) String() string { return fmt.Sprintf("--%s=%s", c.setting, c.value) }

// decisive returns the settings that change what is measured, or how far ℓ1/ℓ2 overfits. The
// rest, such as the seed and the solver, only move it by chance. The first three alone move the other scores.
func decisive(shape patches.Shape, s dict.Settings) []choice {
	return []choice{
		{jobs.PatchFlag, fmt.Sprint(shape.Side)},
		{jobs.ColorFlag, fmt.Sprint(shape.Color)},
		{jobs.SizeFlag, fmt.Sprint(s.Size)},
		{jobs.CenterFlag, fmt.Sprint(s.Center)},
		{jobs.MaxPatchesFlag, fmt.Sprint(s.MaxPatches)},
		{jobs.MethodFlag, s.Method},
		{jobs.PruneFlag, s.Prune},
		{jobs.AtomsFlag, fmt.Sprint(cmp.Or(s.Atoms, shape.Len()))},
	}
}

// check reports why the inputs cannot be compared under o.
func check(o jobs.Plan, inputs []photo.Source) error {
	n := o.Shape().Len()
	ofLearning := o.Refuse("--scores-only", jobs.MethodFlag, jobs.SolverFlag, jobs.AtomsFlag, jobs.CenterFlag,
		jobs.PruneFlag, jobs.StartsFlag, jobs.IterationsFlag, jobs.StrideFlag, jobs.OffsetFlag, jobs.MaxPatchesFlag,
		jobs.KeepFlag)
	switch {
	case o.ScoresOnly && ofLearning != nil:
		return usage.Error{Cause: ofLearning}
	case o.ScoresOnly && o.By == jobs.BySparsity:
		return usage.Errorf("--by sparsity needs a basis, and --scores-only learns none")
	case o.Method == learn.Convolutional:
		return usage.Errorf("convolutional atoms have no ℓ1/ℓ2 to compare images by; learn takes that method")
	case o.Atoms > n || o.Method == learn.Overcomplete:
		return usage.Errorf("--atoms %d is more than a basis has; patchdict evaluate tests overcomplete dictionaries",
			cmp.Or(o.Atoms, learn.DefaultAtoms))
	case o.Matrix != "" || o.Init != nil || o.Lambda != 0:
		return usage.Errorf("--matrix, --init and --lambda do not apply to a comparison")
	case !slices.Contains([]jobs.Criterion{"", jobs.ByRobust, jobs.BySparsity, jobs.ByAtoms}, o.By):
		return usage.Errorf("--by %q names no score", o.By)
	case o.Groups != nil && len(o.Groups) != len(inputs):
		return usage.Errorf("there are %d inputs, and the groups of %d", len(inputs), len(o.Groups))
	case o.Names != nil && len(o.Names) != len(inputs):
		return usage.Errorf("there are %d inputs, and the names of %d", len(inputs), len(o.Names))
	}
	settled, err := jobs.Settle(o.Options)
	if err != nil {
		return err
	}
	record := settled.Fitting().Record()
	record.Size, record.MaxPatches = o.SizeLimit(), o.MostPatches()
	return checkStored(o, inputs, decisive(o.Shape(), record))
}

// checkStored holds each stored result against the first, and against the choices that were
// asked for: all of them if there are images to learn, else those that o states.
func checkStored(o jobs.Plan, inputs []photo.Source, asked []choice) error {
	learns := slices.ContainsFunc(inputs, func(s photo.Source) bool { return !s.IsFolder() })
	var first []choice
	var firstPaths []string // This names the result that each of those choices is from.
	for _, source := range inputs {
		path := source.Name()
		if !source.IsFolder() {
			continue
		}
		if o.States(jobs.RegionFlag) {
			return usage.Errorf("--region does not apply to %s, which is a result; compare its image instead", path)
		}
		for i, c := range storedChoices(path, o.ScoresOnly) {
			if i == len(first) {
				first, firstPaths = append(first, c), append(firstPaths, path)
			}
			if c != asked[i] && (learns || o.States(c.setting)) {
				return fmt.Errorf("%s cannot be compared: it was learned with %v, and this run has %v", path, c,
					asked[i])
			}
			if c != first[i] {
				return fmt.Errorf("%s cannot be compared: it was learned with %v, and %s with %v", path, c,
					firstPaths[i], first[i])
			}
		}
	}
	return nil
}

// storedChoices returns the decisive settings of the result in dir, as far as they count and are known.
// It returns none for a result that cannot be ranked, which Compare will name.
func storedChoices(dir string, scoresOnly bool) []choice {
	const ofShape, ofScores = 2, 3 // These count the first of the decisive settings.
	d, err := stored.OpenDictionary(dir)
	if !scoresOnly {
		if err != nil || d.Kind() != dict.KindBasis {
			return nil
		}
		shape, _ := d.Shape()
		return decisive(shape, d.Settings)
	}
	summary := stored.Glance(dir)
	shape, arePatches := patches.ShapeOf(summary.Dimension)
	switch {
	case summary.IsConvolutional():
		return nil
	case !arePatches || summary.Version != stored.BasisVersion && summary.Pixels == nil:
		return nil
	case err == nil:
		return decisive(shape, d.Settings)[:ofScores]
	case summary.Command == "":
		return decisive(shape, dict.Settings{})[:ofShape]
	}
	size := photo.DefaultSize
	if stated := sizeFlag.FindStringSubmatch(summary.Command); stated != nil {
		size, _ = strconv.Atoi(stated[1])
	}
	return decisive(shape, dict.Settings{Size: size})[:ofScores]
}

// sizeFlag finds the size in a summary's command, which alone records it where there is no dictionary.
var sizeFlag = regexp.MustCompile(` --size[= ](\d+)`)
