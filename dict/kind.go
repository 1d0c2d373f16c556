package dict

import (
	"slices"

	"gonum.org/v1/gonum/mat"
)

// Kind says what sort of dictionary one is, and so how it codes.
type Kind int

// The kinds. Later releases may add more.
const (
	// KindBasis has a Basis. Every atom takes part in every block.
	KindBasis Kind = iota
	// KindOvercomplete has atoms that are no basis, of which a block takes a few.
	KindOvercomplete
	// KindConvolutional has unit atoms that may stand at any pixel, and a Convolution. They are not
	// made for blocks, though the coders of this package take them for any other atoms.
	KindConvolutional
)

// Kind returns the kind of d.
func (d *Dictionary) Kind() Kind {
	switch d = d.orZero(); {
	case d.Convolution != nil:
		return KindConvolutional
	case d.Basis != nil:
		return KindBasis
	}
	return KindOvercomplete
}

// HasFlatAtom reports whether the last atom is a constant one that was set aside for
// the blocks' means, so that the others code only their detail.
func (d *Dictionary) HasFlatAtom() bool {
	if d.Len() == 0 || d.Kind() == KindConvolutional {
		return false
	}
	if d.Kind() == KindBasis {
		return d.Centered
	}
	last := mat.Col(nil, d.Len()-1, d.Atoms)
	return slices.Min(last) == slices.Max(last)
}
