package server

import (
	"encoding/json"
	"net/http"
	"sync"
	"time"

	"github.com/patchdict/patchdict/cmd/patchdict/internal/report"
	"github.com/patchdict/patchdict/jobs/mosaic"
	"github.com/patchdict/patchdict/learn"
	"github.com/patchdict/patchdict/render"
)

// event is one line of the answer to a run. It tells of one thing. The last
// line has the result or the error.
type event struct {
	// Photo is the name of the photo whose steps follow. The page goes by the steps, but other clients may not.
	Photo string `json:"photo,omitempty"`
	// Advice is for the time that the run takes.
	Advice  string    `json:"advice,omitempty"`
	Percent int       `json:"percent,omitempty"`
	Step    *step     `json:"step,omitempty"`
	Result  *finished `json:"result,omitempty"`
	Error   string    `json:"error,omitempty"`
	// Unusable, beside an error, says that no setting would help, since none of the photos can be read.
	Unusable bool `json:"unusable,omitempty"`
}

// step shows the atoms at one moment of a run.
type step struct {
	Photo string `json:"photo"`
	// Stem begins the name under which the step is saved.
	Stem  string         `json:"stem"`
	Stage string         `json:"stage"`
	Atoms *report.Sprite `json:"atoms"`
}

// finished tells the page of a result.
type finished struct {
	// Address is that of the result's page, and begins its other routes.
	Address string `json:"address"`
	Folder  string `json:"folder"`
	// MaxKeep is the most atoms from which a block can be rebuilt. It is 0 if there are no blocks.
	MaxKeep int `json:"maxKeep"`
	// Side is that of a block, in pixels.
	Side int `json:"side"`
	// Copy says which picture is rebuilt.
	Copy string `json:"copy,omitempty"`
	// Last is the final step, for a page that did not see the run.
	Last *step `json:"last,omitempty"`
	// Failures has a message for each photo that a comparison left out.
	Failures []string `json:"failures,omitempty"`
}

// stream sends events as they happen, each as a line of JSON.
type stream struct {
	// sending guards w, since steps and progress may come from two goroutines.
	sending sync.Mutex
	w       http.ResponseWriter
	// reported is when progress was last sent.
	reported time.Time
	// photo is the one that was named last.
	photo string
	// last is the newest step.
	last *step
}

func newStream(w http.ResponseWriter) *stream {
	w.Header().Set("Content-Type", "application/x-ndjson")
	return &stream{w: w}
}

// send ignores a failure: then the page has hung up, and the run's context ends the run.
func (s *stream) send(e event) {
	s.sending.Lock()
	defer s.sending.Unlock()
	_ = json.NewEncoder(s.w).Encode(e)
	_ = http.NewResponseController(s.w).Flush()
}

// begin names the photo whose steps follow, unless that has been done.
func (s *stream) begin(photo string) {
	if photo != s.photo {
		s.photo = photo
		s.send(event{Photo: photo})
	}
}

func (s *stream) progress(done float64) {
	const interval = 250 * time.Millisecond // Each report makes the browser draw, on the run's cores.
	if time.Since(s.reported) >= interval {
		s.reported = time.Now()
		s.send(event{Percent: int(100 * done)})
	}
}

// observe sends a step, drawn as in atoms.png. The page's runs are all refined.
func (s *stream) observe(photo string, now learn.Step) {
	s.begin(photo)
	atoms, err := report.NewSprite(mosaic.Mosaic{Atoms: now.Atoms, Layout: render.Layout{KeepFlat: true}}, true)
	if err == nil { // A step that cannot be drawn is no reason to end the run.
		s.last = &step{Photo: photo, Stem: folderName(photo), Stage: now.Stage.String(), Atoms: atoms}
		s.send(event{Step: s.last})
	}
}
