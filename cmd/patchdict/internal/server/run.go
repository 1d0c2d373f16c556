package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"path"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/patchdict/patchdict"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/folder"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/report"
	"github.com/patchdict/patchdict/internal/format/imagefile"
	"github.com/patchdict/patchdict/internal/input"
	"github.com/patchdict/patchdict/internal/usage"
)

// run learns from the photos of a form, and answers with a stream of events. The
// page stops a run by hanging up.
func (s *Server) run(w http.ResponseWriter, r *http.Request) {
	r.Body = http.MaxBytesReader(w, r.Body, s.maxUpload)
	f, err := readForm(r)
	if errors.As(err, new(*http.MaxBytesError)) {
		message := fmt.Sprintf("the page takes at most %d MB at once; the commands have no such limit",
			s.maxUpload/megabyte)
		http.Error(w, message, http.StatusRequestEntityTooLarge)
		return
	}
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	// The context learns of a hang-up only once the body has been read to its end.
	_, _ = io.Copy(io.Discard, r.Body)

	// A run with large blocks leaves gigabytes behind, and an idle server would keep them for minutes.
	defer debug.FreeOSMemory()
	events := newStream(w)
	done, err := s.learn(r.Context(), f, events)
	if err != nil {
		unusable := r.Context().Err() == nil && !slices.ContainsFunc(f.sources, isReadable)
		events.send(event{Error: f.wording().ofError(err), Unusable: unusable})
		return
	}
	done.last = events.last
	s.shelf.offer(r.Header.Get(tabHeader), done)
	events.send(event{Result: done.finished()})
}

// isReadable reports whether the first frame of a photo can be decoded.
func isReadable(source input.Source) bool {
	const smallCopy = 64 // This is a side in pixels. The picture itself is not needed.
	file, err := source.Open(imagefile.Options{Regions: true})
	if err == nil {
		_, err = file.Read(imagefile.StoredChannels, smallCopy)
	}
	return err == nil
}

// learn does what the command learn does with one photo, and compare with several.
func (s *Server) learn(ctx context.Context, f *form, events *stream) (*outcome, error) {
	options, line, err := s.parse(f.flags)
	if err != nil {
		return nil, usage.Error{Cause: err}
	}
	line = f.ofRealFiles(line)
	options.Progress, options.Observe = events.progress, events.observe
	events.begin(f.names[0])
	if advice := adviceOn(options); advice != "" {
		events.send(event{Advice: advice})
	}
	if len(f.names) > 1 {
		return compareAll(ctx, options, f, line)
	}
	r, err := patchdict.Learn(ctx, options, f.sources...)
	if err != nil {
		return nil, err
	}
	r.Summary.Command = line("learn", r.Name)
	done := &outcome{folder: folderName(r.Name), files: wholeFolder.OfResult(r)}
	done.report = report.NewResult(f.wording().ofResult(r)).WritePage
	if r.Blocks != nil {
		done.rebuilder, err = newRebuilder(r, done.files)
	}
	return done, err
}

var wholeFolder = folder.Extent{Report: true}

func compareAll(ctx context.Context, options patchdict.Options, f *form, line CommandLine) (_ *outcome, err error) {
	shown := &report.Comparison{Gallery: report.Gallery{}, Command: line("compare", f.names...)}
	options.Visit = func(r *patchdict.Result) {
		r.Summary.Command = line("learn", r.Name)
		shown.Gallery.Add(r)
	}
	shown.Comparison, err = patchdict.Compare(ctx, options, f.sources...)
	if err != nil {
		return nil, err
	}
	worded := &report.Comparison{Comparison: f.wording().ofComparison(shown.Comparison), Gallery: shown.Gallery,
		Command: shown.Command}
	return &outcome{folder: "compare", files: wholeFolder.OfComparison(shown), report: worded.WritePage,
		failures: worded.Failed}, nil
}

// folderName returns the name of a photo's result folder. It has no character that
// would make it a path, or that some system forbids.
func folderName(photo string) string {
	name := strings.TrimPrefix(photo, input.SamplePrefix)
	name = strings.TrimSuffix(name, path.Ext(name))
	name = strings.Map(func(r rune) rune {
		if r < ' ' || strings.ContainsRune(`/\:*?"<>|`, r) {
			return '_'
		}
		return r
	}, name)
	return cmp.Or(strings.Trim(name, ". "), "image")
}
