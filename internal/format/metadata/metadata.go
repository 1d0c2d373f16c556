// Package metadata holds what an image file says beside its pixels. A reader fills it, and
// a writer takes the fields that its format has a place for.
package metadata

// Metadata is zero for a file that says nothing.
type Metadata struct {
	// Axes holds the lengths of the axes along which the frames lie, the slowest first.
	Axes []int
	// Planar says that a frame is stored channel after channel, not pixel after pixel.
	Planar bool
	// Separate says that the file calls none of its channels a colour or alpha.
	Separate bool
	// Black, unless it is 0, is the stored value of black in a file whose white is 0.
	Black int
	// NoData, unless it is nil, is the stored value that marks a missing sample. It may be NaN.
	NoData *float64
	// ColourTable is the field of a grey TIFF that gives the colours in which its values are shown.
	ColourTable Tag

	Resolution Resolution
	// Profile is an ICC colour profile.
	Profile []byte

	// Description holds the axes and units of a TIFF, in the words of ImageJ or tifffile.
	Description string
	// Tags are further fields of a TIFF, and BigEndian is the order of their bytes.
	Tags      []Tag
	BigEndian bool
	// Cards are the lines of a FITS header, but for those that say how its values are stored.
	Cards []string
	// Chunks are those of a PNG that give its gamma and primaries.
	Chunks []Chunk

	// Dropped names what the reader saw and has no field for.
	Dropped []string
}

// Resolution is the number of pixels in a unit of length, across and down. It is zero if unknown.
type Resolution struct {
	X, Y float64
	Unit Unit
}

// Unit is a unit of length, numbered as in TIFF.
type Unit int

const (
	// OtherUnit leaves the unit to the description, or states only the shape of a pixel.
	OtherUnit Unit = 1 + iota
	Inch
	Centimetre
)

// PerInch returns the dots an inch, or zeros if the unit is unknown.
func (r Resolution) PerInch() (x, y float64) {
	units := map[Unit]float64{Inch: 1, Centimetre: 2.54}[r.Unit]
	return r.X * units, r.Y * units
}

// Tag is a field of a TIFF directory, with its values as they are stored.
type Tag struct {
	Number, Type uint16
	Count        uint64
	Data         []byte
}

// Chunk is a part of a PNG file.
type Chunk struct {
	Kind string
	Data []byte
}
