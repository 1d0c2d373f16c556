package fit_test

import (
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict"
	"github.com/patchdict/patchdict/internal/warning"
	"github.com/patchdict/patchdict/photo"
)

func TestSilentPartsChangeNothingInAStream(t *testing.T) {
	stream := func(parts ...*mat.Dense) *patchdict.Result {
		var files []photo.Source
		for _, part := range parts {
			files = append(files, matrixFile(part))
		}
		o := patchdict.Options{Matrix: patchdict.Columns, Atoms: 4, Lambda: 0.1, Stream: true}
		r, err := patchdict.Learn(t.Context(), o, files...)
		if err != nil {
			t.Fatal(err)
		}
		return r
	}
	sound, silence := sumsOfParts(600), mat.NewDense(6, 50, nil)
	plain, padded := stream(sound), stream(silence, sound, silence)
	if !mat.EqualApprox(plain.Dictionary.Atoms, padded.Dictionary.Atoms, 1e-6) { // The learner works in float32.
		t.Error("silence moves the atoms")
	}
	if !mat.Equal(plain.Blocks, padded.Blocks) || !slices.Equal(plain.Summary.Warnings, padded.Summary.Warnings) {
		t.Errorf("the result shows the silence, and warns %v", padded.Summary.Warnings)
	}
	if said := stream(silence, silence).Summary.Warnings; len(said) != 1 || said[0].Code != warning.NoCode {
		t.Errorf("nothing but silence warns %v", said)
	}
}
