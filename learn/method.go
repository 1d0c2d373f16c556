package learn

// Method is a way to learn: a [BlockMethod], or [Convolutional].
type Method interface {
	// String returns the name that the command's --method gives it.
	String() string
	isMethod()
}

// BlockMethod is a way to learn from blocks, and so one that [Fit] takes.
type BlockMethod int

// The methods for blocks.
const (
	// Sphere solves for one atom from many starts, prunes the solutions, and
	// solves again in the complement of those kept. With the default Solver it
	// finds the less sparse two thirds of the basis at once, as Joint does.
	Sphere BlockMethod = iota
	// Deflate finds one atom at a time, each orthogonal to those before.
	Deflate
	// Joint minimises the ℓ1 norm of all atoms at once, over the orthogonal group.
	Joint
	// Orthonormal finds an orthonormal basis of the pixels, without whitening,
	// for approximation by few terms. The blocks must be square patches.
	Orthonormal
	// Overcomplete finds any number of atoms, usually more than a block has
	// samples, of which a pursuit needs only a few for each block. They are no
	// basis, so the dictionary has no whitening and no filters.
	Overcomplete
	// ICA finds the basis whose coefficients are the most independent, be they sparser
	// than noise or flatter. It removes the offsets of signals that are no patches.
	ICA
)

func (m BlockMethod) String() string {
	return [...]string{"sphere", "deflate", "joint", "orthonormal", "overcomplete", "ica"}[m]
}

// solvesOnSphere reports whether the method finds its atoms one by one, by a solver.
func (m BlockMethod) solvesOnSphere() bool { return m == Sphere || m == Deflate }

func (BlockMethod) isMethod() {}

// PictureMethod is a way to learn from whole pictures, which patchdict.Learn takes.
type PictureMethod string

// Convolutional finds atoms that may stand at any pixel.
const Convolutional PictureMethod = "convolutional"

func (m PictureMethod) String() string { return string(m) }
func (PictureMethod) isMethod()        {}
