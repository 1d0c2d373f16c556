package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/patchdict/patchdict/internal/format/imagefile"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/testimage"
	"github.com/patchdict/patchdict/jobs"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"patchdict": main})
}

// TestScripts runs testdata/script. Each script finds small.png, colour.png and
// the folder v1 of stored results.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{Dir: "testdata/script", Setup: func(env *testscript.Env) error {
		d := desk{t, env.WorkDir}
		d.save("small.png", testimage.Photo(61, 45, 1))
		d.save("colour.png", testimage.Photo(45, 50, 3))
		return os.CopyFS(d.path("v1"), os.DirFS("testdata/v1"))
	}})
}

// TestREADME runs the README's patchdict commands, in order.
func TestREADME(t *testing.T) {
	if testing.Short() {
		t.Skip("full-size photos")
	}
	readme, err := os.ReadFile("../../README.md")
	if err != nil {
		t.Fatal(err)
	}
	var script []string
	for line := range strings.Lines(strings.ReplaceAll(string(readme), "go run ./cmd/patchdict", "patchdict")) {
		if strings.HasPrefix(line, "patchdict ") && strings.Contains(line, "sample:") {
			script = append(script, "exec "+line, "stdout 'Wrote|PSNR'\n")
		}
	}
	if len(script) < 8 {
		t.Fatalf("found only %q", script)
	}
	d := newDesk(t)
	d.write("readme.txtar", []byte(strings.Join(script, "")))
	testscript.Run(t, testscript.Params{Dir: d.dir})
}

// desk is a folder in which a test runs the command, as a user would.
type desk struct {
	t   *testing.T
	dir string
}

func newDesk(t *testing.T) desk {
	t.Parallel()
	return desk{t, t.TempDir()}
}

func (d desk) path(name string) string { return filepath.Join(d.dir, name) }

func (d desk) write(name string, content []byte) {
	d.t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(d.path(name)), 0o777),
		os.WriteFile(d.path(name), content, 0o666)); err != nil {
		d.t.Fatal(err)
	}
}

func (d desk) read(name string) []byte {
	d.t.Helper()
	content, err := os.ReadFile(d.path(name))
	if err != nil {
		d.t.Fatal(err)
	}
	return content
}

// save writes m in the kind of file that name ends in.
func (d desk) save(name string, m *raster.Image) {
	d.t.Helper()
	var file bytes.Buffer
	kind, err := imagefile.OutputOf(name)
	if err = errors.Join(err, kind.Encode(&file, &imagefile.Picture{Image: m, Deep: m.Needs16()})); err != nil {
		d.t.Fatal(err)
	}
	d.write(name, file.Bytes())
}

func (d desk) picture(name string) *imagefile.Picture {
	d.t.Helper()
	p, err := imagefile.Read(d.path(name), imagefile.StoredChannels)
	if err != nil {
		d.t.Fatal(err)
	}
	return p
}

func (d desk) command(args ...string) *exec.Cmd {
	cmd := exec.Command("patchdict", args...)
	cmd.Dir = d.dir
	return cmd
}

// run fails the test unless the command ends with the given status.
func (d desk) run(status int, args ...string) (stdout, stderr string) {
	d.t.Helper()
	var out, warnings strings.Builder
	cmd := d.command(args...)
	cmd.Stdout, cmd.Stderr = &out, &warnings
	if err := cmd.Run(); cmd.ProcessState.ExitCode() != status {
		d.t.Fatalf("%q: want status %d, got %v: %s", args, status, err, &warnings)
	}
	return out.String(), warnings.String()
}

// refuses expects one line of error that has all the words.
func (d desk) refuses(status int, args string, words ...string) {
	d.t.Helper()
	stdout, stderr := d.run(status, strings.Fields(args)...)
	if stdout != "" || strings.Count(stderr, "\n") != 1 {
		d.t.Errorf("%s: want one line, got %q and %q", args, stdout, stderr)
	}
	d.mentions(stderr, words...)
}

func (d desk) mentions(text string, words ...string) {
	d.t.Helper()
	for _, word := range words {
		if !strings.Contains(text, word) {
			d.t.Errorf("want %q in %q", word, text)
		}
	}
}

// jsonObject holds the fields of a document that have yet to be decoded.
type jsonObject map[string]json.RawMessage

func decode[Document any](d desk, text string) (document Document) {
	d.t.Helper()
	if err := json.Unmarshal([]byte(text), &document); err != nil {
		d.t.Fatal(err)
	}
	return document
}

// learn writes the folder "result", and checks that each warning was also a line on stderr.
func (d desk) learn(args string) jobs.SummaryDocument {
	d.t.Helper()
	stdout, stderr := d.run(exitDone, strings.Fields("learn --json -o result "+args)...)
	summary := decode[jobs.SummaryDocument](d, stdout)
	d.mentions(stderr, summary.Texts...)
	if strings.Count(stderr, "\n") != len(summary.Texts) ||
		stdout != string(d.read("result/summary.json")) {
		d.t.Errorf("%s: the terminal and summary.json differ: %s", args, stderr)
	}
	return summary
}
