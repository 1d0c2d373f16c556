package recording

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/patchdict/patchdict/internal/num/null"
	"github.com/patchdict/patchdict/internal/warning"
	"github.com/patchdict/patchdict/jobs"
	"github.com/patchdict/patchdict/learn"
	"github.com/patchdict/patchdict/measure"
)

// Judge holds each component of a basis against noise, and says in r which stand out.
// The flat atom of centred signals is no component: it has only rounding errors.
func Judge(r *jobs.Result) {
	components := r.Coefficients()
	if r.Dictionary.HasFlatAtom() {
		components = components[:len(components)-1]
	}
	r.Characters = null.Characters(components)
	numbers := map[null.Character][]int{}
	var distinct []int
	for k, character := range r.Characters {
		numbers[character] = append(numbers[character], k+1)
		if character != null.LikeNoise {
			distinct = append(distinct, k+1)
		}
	}
	sparser, flatter, like := len(numbers[null.Sparser]), len(numbers[null.Flatter]), numbers[null.LikeNoise]
	r.Summary.BeatsNoise = new(len(distinct) > 0)
	r.Verdict = fmt.Sprintf("Of the %s, %d %s sparser than Gaussian noise and %d flatter.",
		warning.Count(len(components), "component"), sparser, warning.Form(sparser, "is", "are"), flatter)
	switch {
	case len(distinct) == 0:
		r.Finding = "None stands out from noise, so do not take them for sources."
	case len(like) == 0:
		r.Finding = "They all stand out from noise."
	default:
		r.Finding = fmt.Sprintf("Only %s %s out from noise.", named(distinct),
			warning.Form(len(distinct), "stands", "stand"))
		r.Verdict += fmt.Sprintf(" Noise could give %s%s.", named(like),
			warning.Form(len(like), "", ", which may be mixed with each other"))
	}
	if count := flatter + len(like); count > 0 && r.Summary.Method != learn.ICA.String() {
		r.Summary.Warnings = append(r.Summary.Warnings, warning.New(warning.NotSparse,
			"%d of the %s %s no sparser than Gaussian noise, and may be %s", count,
			warning.Count(len(components), "component"), warning.Form(count, "is", "are"),
			warning.Form(count, "a mixture", "mixtures")))
	}
	if *r.Summary.Condition > measure.NearlySingular {
		r.Verdict += " The basis is nearly singular, so some components are nearly mixtures of others."
	}
}

// named writes ascending numbers of components, as in "components 1, 2 and 5 to 9".
func named(numbers []int) string {
	var parts []string
	for first := 0; first < len(numbers); first++ {
		last := first
		for last+1 < len(numbers) && numbers[last+1] == numbers[last]+1 {
			last++
		}
		part := strconv.Itoa(numbers[first])
		if last-first > 1 {
			part, first = fmt.Sprintf("%s to %d", part, numbers[last]), last
		}
		parts = append(parts, part)
	}
	list := parts[len(parts)-1]
	if len(parts) > 1 {
		list = strings.Join(parts[:len(parts)-1], ", ") + " and " + list
	}
	return warning.Form(len(numbers), "component ", "components ") + list
}
