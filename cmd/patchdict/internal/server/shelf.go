package server

import (
	"archive/zip"
	"cmp"
	"crypto/rand"
	"io"
	"maps"
	"mime"
	"net/http"
	"path"
	"slices"
	"sync"
	"time"

	"github.com/patchdict/patchdict/internal/sys/safefile"
	"github.com/patchdict/patchdict/jobs/stored"
)

// outcome is the result of a run, as the page needs it.
type outcome struct {
	// id names it in routes, and cannot be guessed.
	id string
	// folder is the name of the folder that files make.
	folder string
	files  map[string]safefile.Content
	// report is the folder's report in the page's words.
	report safefile.Content
	// rebuilder is nil for a comparison, and for convolutional atoms.
	rebuilder *rebuilder
	// failures has a message for each photo that a comparison left out.
	failures []string
	// last is the final step of the run.
	last *step
}

// maxKeep returns the most atoms from which a block can be rebuilt, or 0 without a rebuilder.
func (o *outcome) maxKeep() int {
	if o.rebuilder == nil {
		return 0
	}
	return min(o.rebuilder.Dictionary.Len(), o.rebuilder.Shape.Len())
}

// finished returns what the page is told of o.
func (o *outcome) finished() *finished {
	f := &finished{Address: "/runs/" + o.id, Folder: o.folder, MaxKeep: o.maxKeep(), Last: o.last, Failures: o.failures}
	if b := o.rebuilder; b != nil {
		f.Side, f.Copy = b.Shape.Side, b.copyNote
	}
	return f
}

// tabHeader is the header in which a page names its tab of the browser.
const tabHeader = "Patchdict-Tab"

// tab holds the outcomes that one tab of a browser needs. Either may be nil.
type tab struct {
	name  string
	shown *outcome
	// offered is that of its last run. It does not replace shown yet, as the page may have stopped listening.
	offered *outcome
}

// shelf holds the outcomes of the tabs that were active last. Its zero value is empty.
type shelf struct {
	mu sync.Mutex
	// tabs has the one that was active last at its end.
	tabs []*tab
}

// activate returns the named tab, which may displace the one that has been idle longest.
// A client without a name is a new tab each time. The caller holds the lock.
func (s *shelf) activate(name string) *tab {
	active := &tab{name: name}
	if i := slices.IndexFunc(s.tabs, func(t *tab) bool { return t.name == name }); i >= 0 && name != "" {
		active = s.tabs[i]
		s.tabs = slices.Delete(s.tabs, i, i+1)
	}
	if len(s.tabs) == maxTabs {
		s.tabs = slices.Delete(s.tabs, 0, 1)
	}
	s.tabs = append(s.tabs, active)
	return active
}

// offer gives o its id, and keeps it for the tab that ran it.
func (s *shelf) offer(tabName string, o *outcome) {
	s.mu.Lock()
	defer s.mu.Unlock()
	o.id = rand.Text()
	s.activate(tabName).offered = o
}

// noteShown keeps o in place of what the request's tab showed before.
func (s *shelf) noteShown(_ http.ResponseWriter, r *http.Request, o *outcome) {
	s.mu.Lock()
	defer s.mu.Unlock()
	t := s.activate(r.Header.Get(tabHeader))
	t.shown = o
	if t.offered == o {
		t.offered = nil
	}
}

// find returns nil if no outcome has that id.
func (s *shelf) find(id string) *outcome {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, t := range s.tabs {
		for _, o := range []*outcome{t.shown, t.offered} {
			if o != nil && o.id == id {
				return o
			}
		}
	}
	return nil
}

// handler gives handle the outcome that a route names.
func (s *shelf) handler(handle func(http.ResponseWriter, *http.Request, *outcome)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		o := s.find(r.PathValue("id"))
		if o == nil {
			http.Error(w, "This result is gone from patchdict. Learn it again.", http.StatusNotFound)
			return
		}
		handle(w, r, o)
	}
}

// serveResult sends the event with which the run ended.
func serveResult(w http.ResponseWriter, _ *http.Request, o *outcome) {
	respond(w, "application/json", func(w io.Writer) error { return stored.WriteJSON(w, o.finished()) })
}

// serveFile sends one file of the folder, and the report as the page shows it.
func serveFile(w http.ResponseWriter, r *http.Request, o *outcome) {
	name := r.PathValue("name")
	content, exists := o.files[name]
	if !exists {
		http.NotFound(w, r)
		return
	}
	if name == stored.ReportFile {
		content = o.report
	}
	respond(w, cmp.Or(mime.TypeByExtension(path.Ext(name)), "application/octet-stream"), content)
}

// serveZip sends the whole folder.
func serveZip(w http.ResponseWriter, _ *http.Request, o *outcome) {
	respond(w, "application/zip", func(w io.Writer) error {
		archive := zip.NewWriter(w)
		for _, name := range slices.Sorted(maps.Keys(o.files)) {
			header := &zip.FileHeader{Name: o.folder + "/" + name, Method: zip.Deflate, Modified: time.Now()}
			header.SetMode(0o644)
			file, err := archive.CreateHeader(header)
			if err != nil {
				return err
			}
			if err := o.files[name](file); err != nil {
				return err
			}
		}
		return archive.Close()
	})
}
