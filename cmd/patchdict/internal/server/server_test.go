package server

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"image/png"
	"io"
	"math"
	"mime/multipart"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/patchdict/patchdict"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/testimage"
	"github.com/patchdict/patchdict/learn"
	"github.com/patchdict/patchdict/restore"
)

// own is the address at which the tests' requests claim to arrive. They use no socket.
const own = "http://127.0.0.1:8000"

// newServer returns a server that learns 4×4 atoms, whatever the flags.
func newServer() *Server {
	return New(func([]string) (patchdict.Options, CommandLine, error) {
		return patchdict.Options{Patch: 4, SkipRefinement: true}, func(string, ...string) string { return "" }, nil
	}, nil)
}

// photoFile returns a PNG whose sides are no multiples of a block's.
func photoFile(t *testing.T) []byte {
	var file bytes.Buffer
	if err := png.Encode(&file, testimage.Photo(61, 45, 1).Standard()); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

// upload returns the request for a run on one file under each of the names.
func upload(content []byte, names ...string) *http.Request {
	var body bytes.Buffer
	fields := multipart.NewWriter(&body)
	for _, name := range names {
		file, _ := fields.CreateFormFile("photo", name)
		file.Write(content)
	}
	fields.Close()
	r := httptest.NewRequest("POST", own+"/runs", &body)
	r.Header.Set("Content-Type", fields.FormDataContentType())
	return r
}

func answer(s *Server, r *http.Request) *httptest.ResponseRecorder {
	w := httptest.NewRecorder()
	s.ServeHTTP(w, r)
	return w
}

func get(s *Server, route string) *httptest.ResponseRecorder {
	return answer(s, httptest.NewRequest("GET", own+route, nil))
}

// lastEvent returns the event with which a run ends.
func lastEvent(t *testing.T, s *Server, r *http.Request) (last event) {
	t.Helper()
	lines := slices.Collect(strings.Lines(answer(s, r).Body.String()))
	if err := json.Unmarshal([]byte(lines[len(lines)-1]), &last); err != nil {
		t.Fatal(err, lines)
	}
	return last
}

func TestConvolutionalAtomsFormAndHaveAReport(t *testing.T) {
	s := New(func([]string) (patchdict.Options, CommandLine, error) {
		options := patchdict.Options{Method: learn.Convolutional, Patch: 4, Iterations: 5}
		return options, func(string, ...string) string { return "" }, nil
	}, nil)
	events := answer(s, upload(photoFile(t), "a.png")).Body.String()
	if steps := strings.Count(events, `{"step"`); steps != 6 {
		t.Errorf("%d steps are shown", steps)
	}
	if first, _, _ := strings.Cut(events, "\n"); first != `{"photo":"a.png"}` {
		t.Errorf("the first event is %.80s, and should name the photo", first)
	}
	result := lastEvent(t, s, upload(photoFile(t), "a.png")).Result
	if result.MaxKeep != 0 || get(s, result.Address+"/zip").Code != http.StatusOK {
		t.Errorf("the result is %+v", result)
	}
}

func TestOnlyItsOwnPageIsAnswered(t *testing.T) {
	s := newServer()
	for _, c := range []struct {
		host, origin string
		want         int
	}{
		{"127.0.0.1:8000", "", http.StatusOK},
		{"localhost:9000", "http://localhost:9000", http.StatusOK},
		{"other.test:8000", "", http.StatusForbidden},
		{"localhost.other.test:8000", "http://localhost.other.test:8000", http.StatusForbidden},
		{"127.0.0.1:8000", "http://other.test", http.StatusForbidden},
		{"127.0.0.1:8000", "http://127.0.0.1:8001", http.StatusForbidden},
		{"127.0.0.1:8000", "null", http.StatusForbidden},
	} {
		for _, r := range []*http.Request{httptest.NewRequest("GET", own+"/", nil), upload(nil, "a.png")} {
			r.Host = c.host
			r.Header.Set("Origin", c.origin)
			if got := answer(s, r).Code; got != c.want {
				t.Errorf("%s with Host %q and Origin %q: status %d, want %d", r.Method, c.host, c.origin, got, c.want)
			}
		}
	}
}

func TestUploadsAreLimited(t *testing.T) {
	s := newServer()
	s.maxUpload = megabyte
	half := make([]byte, megabyte/2)
	if w := answer(s, upload(half, "a")); w.Code != http.StatusOK {
		t.Errorf("below the limit: %d %s", w.Code, w.Body)
	}
	w := answer(s, upload(half, "a", "b"))
	if w.Code != http.StatusRequestEntityTooLarge || !strings.Contains(w.Body.String(), "at most 1 MB") {
		t.Errorf("past the limit: %d %s", w.Code, w.Body)
	}
	w = answer(s, upload(nil, slices.Repeat([]string{"a"}, maxPhotos+1)...))
	if w.Code != http.StatusBadRequest || !strings.Contains(w.Body.String(), "at most 50 photos") {
		t.Errorf("too many photos: %d %s", w.Code, w.Body)
	}
}

func TestJobsAreLimited(t *testing.T) {
	s := newServer()
	s.maxWait = time.Millisecond
	var senders []*io.PipeWriter
	for range maxJobs {
		r := upload(nil)
		body, sender := io.Pipe()
		r.Body = body
		go answer(s, r)
		sender.Write([]byte("\r\n")) // This returns once the job has begun to read.
		senders = append(senders, sender)
	}
	if w := answer(s, upload(nil, "a")); w.Code != http.StatusTooManyRequests {
		t.Errorf("one job too many: %d %s", w.Code, w.Body)
	}
	for _, sender := range senders {
		sender.Close()
	}
	s.maxWait = time.Minute
	if w := answer(s, upload(nil, "a")); w.Code != http.StatusOK {
		t.Errorf("after the others ended: %d %s", w.Code, w.Body)
	}
}

func TestHangingUpEndsARun(t *testing.T) {
	s := newServer()
	ctx, hangUp := context.WithCancel(t.Context())
	parse := s.parse
	s.parse = func(flags []string) (patchdict.Options, CommandLine, error) {
		hangUp()
		return parse(flags)
	}
	last := lastEvent(t, s, upload(photoFile(t), "a.png").WithContext(ctx))
	if !strings.Contains(last.Error, context.Canceled.Error()) || len(s.shelf.tabs) > 0 {
		t.Errorf("the run went on to %+v", last)
	}
}

func TestNoNameIsOpenedAsAPath(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.Mkdir("folder", 0o777); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"a.png", filepath.Join("folder", "b.png")} {
		if err := os.WriteFile(name, photoFile(t), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	s := newServer()
	for _, names := range [][]string{{"a.png"}, {"a.png", "folder"}, {"sample:camera"}} {
		if last := lastEvent(t, s, upload(nil, names...)); last.Error == "" {
			t.Errorf("empty uploads named %q gave a result", names)
		}
	}
	if err := new(form).add("init", "", []byte("a.png")); err == nil {
		t.Error("a flag that names a file was taken")
	}
	done := lastEvent(t, s, upload(photoFile(t), "a.png")).Result
	if w := get(s, done.Address+"/files/a.png"); w.Code != http.StatusNotFound {
		t.Errorf("a file outside the result: status %d", w.Code)
	}
}

func TestOnlyTheIdlestTabLosesItsResult(t *testing.T) {
	s := newServer()
	run := func(tab string) string {
		o := new(outcome)
		s.shelf.offer(tab, o)
		r := httptest.NewRequest("POST", own+"/runs/"+o.id+"/shown", nil)
		r.Header.Set(tabHeader, tab)
		answer(s, r)
		return o.id
	}
	first, idle := run("first"), run("idle")
	var last string
	for range 20 {
		last = run("busy")
	}
	s.shelf.offer("first", new(outcome)) // Its page stopped this run, and never showed it.
	for tab := range 5 {
		run(fmt.Sprint(tab))
	}
	if s.shelf.find(idle) == nil {
		t.Error("one of 8 tabs lost its result")
	}
	run("ninth")
	for id, want := range map[string]bool{first: true, idle: false, last: true} {
		if kept := s.shelf.find(id) != nil; kept != want {
			t.Errorf("of %s, %s and %s, the result %s: kept is %t", first, idle, last, id, kept)
		}
	}
}

func TestARecipeAddsUpToTheRebuiltBlock(t *testing.T) {
	const keep, side = 3, 4
	s := newServer()
	address := lastEvent(t, s, upload(photoFile(t), "a.png")).Result.Address
	b := s.shelf.tabs[0].offered.rebuilder
	img, err := restore.Approximate(t.Context(), b.Photo.Image, b.Dictionary, restore.ApproximateSettings{Keep: keep})
	if err != nil {
		t.Fatal(err)
	}
	whole := raster.From(img, 1)
	// The second block lies in the corner, and mostly beyond the border.
	for _, place := range [][2]int{{5, 2}, {15, 11}} {
		var made recipe
		w := get(s, fmt.Sprintf("%s/block?keep=%d&column=%d&row=%d", address, keep, place[0], place[1]))
		if err := json.Unmarshal(w.Body.Bytes(), &made); err != nil || len(made.Terms) != keep {
			t.Fatal(err, w.Body)
		}
		for i := range side * side {
			x, y := place[0]*side+i%side, place[1]*side+i/side
			if x >= whole.Width || y >= whole.Height {
				continue
			}
			sum := 0.0
			for _, term := range made.Terms {
				sum += term.Coefficient * b.Dictionary.Atoms.At(i, term.Atom-1)
			}
			// The picture is rounded to 16 bits.
			if want := whole.Share(whole.Row(y)[x]); math.Abs(sum-want) > 1.0/raster.White {
				t.Errorf("pixel %d, %d: the atoms give %v, and the picture has %v", x, y, sum, want)
			}
		}
	}
	for _, route := range []string{"/block?keep=3&column=16&row=0", "/block?keep=3", "/rebuilt?keep=17"} {
		if w := get(s, address+route); w.Code != http.StatusBadRequest {
			t.Errorf("%s: status %d", route, w.Code)
		}
	}
}

func TestADimPhotoIsShownBrightened(t *testing.T) {
	dim := testimage.Photo(61, 45, 1)
	for i, v := range dim.Pix {
		dim.Pix[i] = float32(int(v) / 16)
	}
	var file bytes.Buffer
	png.Encode(&file, dim)
	s := newServer()
	address := lastEvent(t, s, upload(file.Bytes(), "a.png")).Result.Address
	shown, err := png.Decode(get(s, address+"/photo").Body)
	if err != nil {
		t.Fatal(err)
	}
	if _, high := raster.From(shown, 1).Extremes(); high != raster.White {
		t.Errorf("its brightest is %v", high)
	}
}

func TestMessagesAreInThePagesWords(t *testing.T) {
	words := (&form{names: []string{"a.png", "b; c --size.png", "my --patch.tif"}}).wording()
	for text, want := range map[string]string{
		"it was scaled down; --size 0 keeps every pixel":    "it was scaled down",
		"Scales differ; --size 0.5 helps. Lower is better.": "Scales differ. Lower is better.",
		"too few; give more --iterations; --patch 4 fits":   "too few; “Patch size” 4 fits",
		"a.png is slow; --atoms-only helps":                 "a.png is slow",
		"b; c --size.png: too small; no --patch fits":       "b; c --size.png: too small; no “Patch size” fits",
		"my --patch and up--color are grey under --color":   "my --patch and up--color are grey under “Colour”",
	} {
		if got := words.ofText(text); got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
}
