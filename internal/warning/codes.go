package warning

import "image"

// Code is the word by which a program tells a kind of warning. It never changes,
// though the text may.
type Code string

// Unknown is the code of a warning that an early release stored.
const Unknown Code = "unknown"

// The codes of reading and writing files.
const (
	Transparent      Code = "transparent"
	GuessedRange     Code = "guessed_range"
	OutsideRange     Code = "outside_range"
	FirstFrame       Code = "first_frame"
	OtherImages      Code = "other_images"
	Animation        Code = "animation"
	ThreePlanes      Code = "three_planes"
	AlphaChannel     Code = "alpha_channel"
	SeparateChannels Code = "separate_channels"
	LikeMatrix       Code = "like_matrix"
	NotCarried       Code = "not_carried"
	LossyOutput      Code = "lossy_output"
	Rounded          Code = "rounded"
	Unreadable       Code = "unreadable"
	RowsLeftOut      Code = "rows_left_out"
	ColumnsLeftOut   Code = "columns_left_out"
	SampleOrder      Code = "sample_order"
)

// The codes of learning.
const (
	Scaled        Code = "scaled"
	StrideLowered Code = "stride_lowered"
	FewBlocks     Code = "few_blocks"
	FewSignals    Code = "few_signals"
	Sampled       Code = "sampled"
	OnJPEGGrid    Code = "on_jpeg_grid"
	LowRank       Code = "low_rank"
	FewMinima     Code = "few_minima"
	PaperPruning  Code = "paper_pruning"
	Unsettled     Code = "unsettled"
	Outliers      Code = "outliers"
	Silence       Code = "silence"
	UnequalUnits  Code = "unequal_units"
	NotSparse     Code = "not_sparse"
	IdleAtoms     Code = "idle_atoms"
)

// The codes of comparing and evaluating.
const (
	FirstImageOnly    Code = "first_image_only"
	UnequalBlocks     Code = "unequal_blocks"
	UnequalRefinement Code = "unequal_refinement"
	UnequalColour     Code = "unequal_colour"
	UnequalJPEG       Code = "unequal_jpeg"
	NoRobustScore     Code = "no_robust_score"
	NoAtomsNeeded     Code = "no_atoms_needed"
	NotComparable     Code = "not_comparable"
	ScoresDisagree    Code = "scores_disagree"
	SmallGroup        Code = "small_group"
	RepeatedPhoto     Code = "repeated_photo"
	LeftOut           Code = "left_out"
	LearnedFromInput  Code = "learned_from_input"
	ExactInputs       Code = "exact_inputs"
	OtherScale        Code = "other_scale"
	BeyondPeak        Code = "beyond_peak"
	UnlikeSamples     Code = "unlike_samples"
)

// The codes of coding, importing and restoring.
const (
	DefaultKeep    Code = "default_keep"
	LostDetail     Code = "lost_detail"
	NoCode         Code = "no_code"
	DenseCode      Code = "dense_code"
	SmoothPartKept Code = "smooth_part_kept"
	AtomsScaled    Code = "atoms_scaled"
	OtherWayRound  Code = "other_way_round"
	MaybeColour    Code = "maybe_colour"
	NoFlatAtom     Code = "no_flat_atom"
	OtherNoise     Code = "other_noise"
	SigmaFarOff    Code = "sigma_far_off"
	NothingRemoved Code = "nothing_removed"
	LostLight      Code = "lost_light"
	ReferenceScale Code = "reference_scale"
	SoftMask       Code = "soft_mask"
	NothingMissing Code = "nothing_missing"
)

// remedy returns the end of the warning's text, which says what a flag can do about it.
func (c Code) remedy() string {
	switch c {
	case GuessedRange:
		return "; --range states them"
	case FirstFrame:
		return "; --frames all reads the rest"
	case ThreePlanes, AlphaChannel, SeparateChannels:
		return "; --channels states what they are"
	case LikeMatrix:
		return "; learn, encode and evaluate take one with --matrix"
	case Scaled:
		return "; --size 0 keeps every pixel"
	case Sampled:
		return "; --max-patches changes that"
	case Outliers:
		return "; --keep-outliers changes that"
	case NotSparse:
		return "; --method ica also finds sources that are flatter than noise"
	case Unsettled:
		return "; give more --iterations"
	case DenseCode:
		return "; give a larger --lambda"
	case OnJPEGGrid:
		return "; --offset 4 avoids that"
	}
	return ""
}

// OfScaling says that the only image was scaled down.
func OfScaling(from, to image.Point) Warning {
	return New(Scaled, "the %dx%d image was scaled down to %dx%d", from.X, from.Y, to.X, to.Y)
}

// OfScalingAll says how many images were scaled down to the limit, if any were. It takes the sizes before and after.
func OfScalingAll(from, to []image.Point, limit int) []Warning {
	scaled := 0
	for i := range from {
		if from[i] != to[i] {
			scaled++
		}
	}
	switch {
	case scaled == 0:
		return nil
	case len(from) == 1:
		return []Warning{OfScaling(from[0], to[0])}
	}
	return []Warning{New(Scaled, "%d of the %d images %s scaled down to a shorter side of %d",
		scaled, len(from), Form(scaled, "was", "were"), limit)}
}

// OfSampling says that only some of the blocks were learned from.
func OfSampling(drawn, total int) Warning {
	return New(Sampled, "a sample of %d of the %d blocks was drawn", drawn, total)
}
