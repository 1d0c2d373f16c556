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

// reworking goes through the frames of a source, and holds one of the output at a time.
type reworking struct {
	out      Output
	work     frameWork
	progress parallel.Progress
	// read returns the next of the source's frames, of which there are total.
	read  func() (*imagefile.Picture, error, bool)
	total int

	// made counts the frames of the output so far. The last is current, unless it met a failure.
	made     int
	current  *imagefile.Picture
	failure  error
	warnings warning.List
}

// rework writes what work makes of each frame of source, which is carried to out.Kind.
// It returns what the user should know of reading and writing them.
func rework(ctx context.Context, source *imagefile.File, out Output, progress parallel.Progress,
	work frameWork) (warning.List, error) {
	read, stop := iter.Pull2(source.Each(imagefile.StoredChannels, 0))
	defer stop()
	r := &reworking{out: out, work: work, progress: progress, read: read, total: source.Frames}

	// The first frame comes before the file, so that a bad input leaves no folder behind.
	r.current, r.failure = r.makeNext()
	if r.failure != nil {
		return warning.List{}, r.failure
	}
	err := safefile.Write(ctx, out.Path, func(w io.Writer) error { return out.Kind.EncodeFrames(w, r.total, r.frames) })
	return r.warnings, cmp.Or(r.failure, err)
}

// frames yields the current frame, and then makes and yields each of the rest.
func (r *reworking) frames(yield func(*imagefile.Picture, error) bool) {
	for yield(r.current, r.failure) && r.made < r.total {
		r.current, r.failure = r.makeNext()
	}
}

func (r *reworking) makeNext() (*imagefile.Picture, error) {
	original, err, _ := r.read()
	if err != nil {
		return nil, err
	}
	if err := r.out.Holds(original, r.total); err != nil {
		return nil, err
	}
	r.warnings.Add(r.out.warnings(original)...)
	progress := r.progress.Nth(r.made, r.total)
	r.made++
	// Laying it over white may have left fractions of an 8-bit step.
	return r.work(storedAs(original, original.Image), progress)
}
