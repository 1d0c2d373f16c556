// Package patchdict learns a basis in which the blocks of a photo are sparse, draws it,
// and compares images by how sparse they are. It does the work of the patchdict command:
// one call is one job, and zero [Options] give the figures that the command gives.
//
//	result, err := patchdict.Learn(ctx, patchdict.Options{}, photo.File("a.jpg"))
//	mosaic, err := result.Mosaic()
//	score, err := patchdict.Score(ctx, patchdict.Options{}, photo.File("a.jpg"))
//
// [Learn] cuts the pictures into blocks Y, whitens them, and finds the atoms q that
// minimise ‖qᵀY‖₁, after Bai, Jiang and Sun, "Subgradient Descent Learns Orthogonal
// Dictionaries". [Score] says how sparse a picture is, and learns nothing. [Compare]
// ranks pictures, or groups of them. [Evaluate] tests dictionaries on pictures that they
// have not seen. [Map] shows where a picture is sparse, or departs from good samples.
// [Load] opens what the command, or the method Save of a [Result], has stored.
//
// [jobs.Options.Method] chooses other ways to learn, among them independent components, an
// overcomplete dictionary, and convolutional atoms, which may stand at any pixel.
//
// # Inputs
//
// An input is a [photo.Source]: a file, a reader or an image.Image. With [jobs.Options.Matrix]
// it is an array file whose rows or columns are any signals.
//
// # Results
//
// A [Result] holds its dictionary, which package dict codes with and stores, and package
// restore applies to whole images. Each [Warning] says what was decided for the caller, or
// what may mislead. Errors and warnings call an option by the command's flag, so
// --max-patches is [jobs.Options.MaxPatches].
//
// The functions print nothing and leave their arguments untouched, and only [jobs.Result.Save] writes
// files. They run on GOMAXPROCS cores, and for one seed give the same result on any number of them.
//
// # Stages
//
// Packages photo, patches, precond, learn, prune, measure and render hold the stages, for
// a program that puts them together in another way. The types of this package are declared under
// jobs/, and each one's comment leads there: go doc jobs.Options lists the options, for instance.
//
// The names of this package keep working from one release to the next, as do those that the
// runnable examples of the stages show. Fields may be added to any struct, so write literals
// with field names.
package patchdict
