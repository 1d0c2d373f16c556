package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"path"
	"strings"

	"github.com/patchdict/patchdict/cmd/patchdict/internal/compare"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/input"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/job"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/report"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/result"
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

	events := newStream(w)
	done, err := s.learn(r.Context(), f, events)
	if err != nil {
		events.send(event{Error: err.Error()})
		return
	}
	events.send(event{Result: &finished{
		Address:  "/runs/" + s.shelf.put(done),
		Folder:   done.folder,
		MaxKeep:  done.maxKeep(),
		Side:     done.side(),
		Failures: done.failures,
	}})
}

// learn does what the command learn does with one photo, and compare with several.
func (s *Server) learn(ctx context.Context, f *form, events *stream) (*outcome, error) {
	comparing := len(f.names) > 1
	j, line, err := s.parse(comparing, f.flags)
	if err != nil {
		return nil, err
	}
	j.Uploads = f.uploads
	j.Observe = events.observer(j)
	if comparing {
		return compareAll(ctx, j, f.names, line, events)
	}

	events.begin(f.names[0])
	r, err := result.Learn(ctx, j, f.names, line("learn", f.names...), events.progress)
	if err != nil {
		return nil, err
	}
	files := r.Files()
	files[result.ReportFile] = func(w io.Writer) error { return report.Result(w, r) }
	return &outcome{folder: folderName(f.names[0]), files: files, rebuilder: newRebuilder(r)}, nil
}

func compareAll(ctx context.Context, j job.Job, names []string, line CommandLine, events *stream) (*outcome, error) {
	plan, err := compare.NewPlan(names, compare.Request{
		Job:     j,
		Command: func(image string) string { return line("learn", image) },
		Begin:   events.begin,
		By:      compare.ByRobust,
	})
	if err != nil {
		return nil, err
	}
	c, err := plan.Run(ctx, events.progress)
	if err != nil {
		return nil, err
	}
	if len(c.Images) == 0 {
		return nil, errors.New(strings.Join(c.Failed, "\n"))
	}
	c.Command = line("compare", names...)
	files := c.Files()
	files[result.ReportFile] = func(w io.Writer) error { return report.Comparison(w, c) }
	return &outcome{folder: "compare", files: files, failures: c.Failed}, nil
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
