package dict

import "github.com/patchdict/patchdict/patches"

// Form says what the samples of an atom are: the pixels of a patch, or those of
// any other signal.
//
// The zero Form leaves that unsaid, and atoms then count as patches if their
// length fits one. That is right for blocks from package patches, and wrong for
// other data of 12 or 16 dimensions, which should say [SignalForm].
type Form struct {
	stated bool
	// patch has a Side of 0 for signals that are no patches.
	patch patches.Shape
}

// PatchForm returns the form of atoms that are patches of the given shape.
func PatchForm(shape patches.Shape) Form {
	shape, _ = patches.ShapeOf(shape.Len()) // This fills in a default side.
	return Form{stated: true, patch: shape}
}

// SignalForm returns the form of atoms that are no patches, whatever their length.
func SignalForm() Form { return Form{stated: true} }

// Shape returns the shape of atoms of n samples, if they are patches.
func (f Form) Shape(n int) (shape patches.Shape, ok bool) {
	if !f.stated {
		return patches.ShapeOf(n)
	}
	return f.patch, f.patch.Side > 0 && f.patch.Len() == n
}
