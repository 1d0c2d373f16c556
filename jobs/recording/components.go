package recording

import (
	"fmt"

	"github.com/patchdict/patchdict/internal/num/ica"
	"github.com/patchdict/patchdict/internal/warning"
	"github.com/patchdict/patchdict/jobs"
)

// Character says how a component differs from Gaussian noise.
type Character = ica.Character

// The characters.
const (
	LikeNoise = ica.LikeNoise
	Sparser   = ica.Sparser
	Flatter   = ica.Flatter
)

// Characters judges each component of a basis. The flat atom of centred signals is none: it has
// only rounding errors.
func Characters(r *jobs.Result) (characters []Character) {
	components := r.Coefficients()
	if r.Dictionary.HasFlatAtom() {
		components = components[:len(components)-1]
	}
	for _, x := range components {
		characters = append(characters, ica.CharacterOf(x, len(components)))
	}
	return characters
}

// Verdict counts the components that differ from noise.
func Verdict(characters []Character) string {
	counts := map[Character]int{}
	for _, character := range characters {
		counts[character]++
	}
	sparser := counts[Sparser]
	text := fmt.Sprintf("Of the %s, %d %s sparser than Gaussian noise and %d flatter.",
		warning.Count(len(characters), "component"), sparser, warning.Form(sparser, "is", "are"), counts[Flatter])
	if like := counts[LikeNoise]; like > 1 {
		text += fmt.Sprintf(" The other %d are much like noise, and may be mixed with each other.", like)
	}
	return text
}
