package jobs

// Entry is what a comparison keeps of one image: little, as there may be thousands.
type Entry struct {
	Summary
	// Source is the name of the image or the result folder.
	Source string `json:"source"`
	// Group is nil unless groups were asked for.
	Group *string `json:"group"`
	// NotComparable says why its ℓ1/ℓ2 and its dictionary are not, or is empty.
	NotComparable string `json:"not_comparable"`
	// Place is the one in the ranking, from 1. It is 0 for an image that lacks the score.
	Place int `json:"place"`
	// TiedWith lists, in rising order, the places of the images that this one cannot be told from. It leaves
	// out those that lie over 100 places away. Ties counts them all.
	TiedWith []int `json:"tied_with"`
	Ties     int   `json:"ties"`
	// UnscaledScore is the comparison's score of the image at its full size, and UnscaledSE its standard error.
	// Both are nil if all images were scaled alike, and for a stored result that was scaled.
	UnscaledScore *float64 `json:"unscaled_score"`
	UnscaledSE    *float64 `json:"unscaled_se"`
	// TiedFrom and TiedTo bound the places that are left by the images that are clearly sparser, and
	// clearly less sparse. Both are 0 if it is tied with no other.
	TiedFrom int `json:"-"`
	TiedTo   int `json:"-"`
	// Label is the shortest name that keeps the image apart from the others.
	Label string `json:"-"`
	// Input is its index among the inputs.
	Input int `json:"-"`
}

// Pairing is a way to find the partners of an image in the other groups.
type Pairing string

// The ways.
const (
	// PairByName pairs the inputs whose file names are equal but for their endings.
	PairByName Pairing = "name"
	// PairByPosition pairs the first inputs of all groups, then the second ones, and so on.
	PairByPosition Pairing = "position"
)
