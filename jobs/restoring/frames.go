package restoring

import (
	"cmp"
	"context"
	"io"
	"iter"

	"github.com/patchdict/patchdict/internal/format/imagefile"
	"github.com/patchdict/patchdict/internal/sys/parallel"
	"github.com/patchdict/patchdict/internal/sys/safefile"
	"github.com/patchdict/patchdict/internal/warning"
)

// frameWork makes one frame of an output from that of the input.
type frameWork func(original *imagefile.Picture, progress parallel.Progress) (*imagefile.Picture, error)

// rework writes what work makes of each frame of source, which is carried to out.Kind. It holds one
// frame of the output at a time, and returns what the user should know of reading and writing them.
func rework(ctx context.Context, source *imagefile.File, out Output, progress parallel.Progress,
	work frameWork) (warning.List, error) {
	read, stop := iter.Pull2(source.Each(imagefile.StoredChannels, 0))
	defer stop()
	var warnings warning.List
	makeFrame := func(frame int) (*imagefile.Picture, error) {
		original, err, _ := read()
		if err != nil {
			return nil, err
		}
		if err := out.Holds(original, source.Frames); err != nil {
			return nil, err
		}
		warnings.Add(out.warnings(original)...)
		// Laying it over white may have left fractions of an 8-bit step.
		return work(storedAs(original, original.Image), progress.Nth(frame, source.Frames))
	}

	// The first frame comes before the file, so that a bad input leaves no folder behind.
	current, failure := makeFrame(0)
	if failure != nil {
		return warning.List{}, failure
	}
	frames := func(yield func(*imagefile.Picture, error) bool) {
		for next := 1; yield(current, failure) && next < source.Frames; next++ {
			current, failure = makeFrame(next)
		}
	}
	encode := func(w io.Writer) error { return out.Kind.EncodeFrames(w, source.Frames, frames) }
	err := safefile.Write(ctx, out.Path, encode)
	return warnings, cmp.Or(failure, err)
}
