package main

import (
	"archive/zip"
	"bytes"
	"encoding/csv"
	"encoding/json"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/testimage"
)

// repository holds the manual and the source that it describes.
var repository = os.DirFS("../..")

// commandRuns has a run of every command, in an order in which each finds its inputs, and the section of
// the manual that defines the JSON of that run.
var commandRuns = []struct{ args, section string }{
	{"learn a.png --patch 4 --method joint --refine=false -o basis", "docs/summary.md"},
	{"compare a.png --patch 4 --scores-only --report=false -o ranking", "docs/comparing.md#comparejson"},
	{"approx a.png --dict basis --keep 2 -o out.png", "docs/json.md#approx"},
	{"denoise a.png -o out.png", "docs/json.md#denoise"},
	{"encode a.png --dict basis -o codes.npy", "docs/json.md#encode"},
	{"evaluate a.png --dict basis -o psnr.csv", "docs/json.md#evaluate"},
	{"export basis --matrix rows -o atoms.npy", "docs/json.md#export"},
	{"import atoms.npy --matrix rows -o imported.npz", "docs/json.md#import"},
	{"inpaint a.png -o out.png", "docs/json.md#inpaint"},
	{"map a.png --patch 4 -o map.npy", "docs/json.md#map"},
	{"recover --n 4 --theta 0.3 --power 1 --instances 1 -o recovery", "docs/json.md#recover"},
	{"samples", "docs/json.md#samples"},
	{"serve --open=false", "docs/json.md#serve"},
	{"show basis -o out.png", "docs/json.md#show"},
}

func TestManualDefinesEveryFieldAndColumn(t *testing.T) {
	d := newDesk(t)
	d.save("a.png", testimage.Photo(64, 64, 1))
	source := parseSource(t)

	ran := []string{"help", "completion"} // These two print no JSON.
	for _, run := range commandRuns {
		args := strings.Fields(run.args)
		ran = append(ran, args[0])
		fields := source.fieldsOf(t, d.printedJSON(args))
		if args[0] == "compare" { // Its section refers to the summary for most fields of an image.
			ofSummary := entriesIn(t, "docs/summary.md")
			fields = slices.DeleteFunc(fields, func(field string) bool {
				name, isOfImage := strings.CutPrefix(field, "images.")
				return isOfImage && slices.Contains(ofSummary, name)
			})
		}
		checkEntries(t, run.section, fields)
	}
	for _, cmd := range newRoot(&terminal{}).Commands() {
		if !cmd.Hidden && !slices.Contains(ran, cmd.Name()) {
			t.Errorf("commandRuns lacks the command %s", cmd.Name())
		}
	}
	checkEntries(t, "docs/dictionary.md#metajson", source.fieldsOf(t, d.member("basis/dictionary.npz", "meta.json")))

	// Convolutional atoms add columns to atoms.csv, and a stack adds one to the places.
	d.run(exitDone, strings.Fields("learn a.png --method convolutional --patch 4 --iterations 2 -o motifs")...)
	frame := mat.NewDense(16, 16, nil)
	frame.Set(8, 8, 1)
	d.saveStack("stack.npy", frame, frame)
	d.run(exitDone, strings.Fields("encode stack.npy --dict motifs -o places.csv")...)
	d.run(exitDone, strings.Fields("encode stack.npy --dict motifs --motifs -o found.csv")...)
	for table, section := range map[string]string{
		"motifs/atoms.csv":      "docs/result-folder.md#atomscsv",
		"places.csv":            "docs/convolutional.md#a-table-of-places",
		"found.csv":             "docs/convolutional.md#a-table-of-occurrences",
		"ranking/compare.csv":   "docs/comparing.md#comparecsv",
		"psnr.csv":              "docs/json.md#evaluate",
		"recovery/recovery.csv": "docs/json.md#recover",
	} {
		header, err := csv.NewReader(bytes.NewReader(d.read(table))).Read()
		if err != nil {
			t.Fatal(err)
		}
		checkEntries(t, section, header)
	}
}

func TestManualDefinesEveryWarningCode(t *testing.T) {
	t.Parallel()
	codes := parseSource(t).warningCodes
	ofPython := regexp.MustCompile(`(?m)\bwarn\(.*, "(\w+)"\)$`)
	for _, name := range filesEndingIn(t, ".py") {
		for _, match := range ofPython.FindAllStringSubmatch(readText(t, name), -1) {
			codes = append(codes, match[1])
		}
	}
	checkEntries(t, "docs/warnings.md", codes)
}

func TestManualLinks(t *testing.T) {
	t.Parallel()
	link := regexp.MustCompile(`(?:\]\(|src=")([^)":]+)[)"]`) // An address with a colon leads out of the repository.
	listed := map[string]bool{}
	for _, page := range filesEndingIn(t, ".md") {
		for _, match := range link.FindAllStringSubmatch(readText(t, page), -1) {
			target := path.Join(path.Dir(page), match[1])
			if strings.HasPrefix(match[1], "#") {
				target = page + match[1]
			}
			if _, found := sectionAt(target); !found {
				t.Errorf("%s links to %s, which does not exist", page, match[1])
			}
			listed[target] = listed[target] || page == "README.md"
		}
	}
	for _, page := range filesEndingIn(t, ".md") {
		if path.Dir(page) == "docs" && !listed[page] {
			t.Errorf("README.md does not list %s", page)
		}
	}

	mention := regexp.MustCompile(`\bdocs/[\w-]+\.md(#[\w-]+)?`)
	for _, name := range filesEndingIn(t, ".go", ".py", ".html", ".js") {
		for _, target := range mention.FindAllString(readText(t, name), -1) {
			if _, found := sectionAt(target); !found {
				t.Errorf("%s mentions %s, which does not exist", name, target)
			}
		}
	}
}

// checkEntries fails unless the section defines exactly the given names.
func checkEntries(t *testing.T, section string, names []string) {
	t.Helper()
	entries := entriesIn(t, section)
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		if !slices.Contains(entries, name) {
			t.Errorf("%s has no entry for `%s`", section, name)
		}
	}
	for _, entry := range entries {
		if !slices.Contains(names, entry) {
			t.Errorf("%s has an entry for `%s`, which does not exist", section, entry)
		}
	}
}

// entriesIn returns the names that a section defines. They stand in backquotes in the first cell of a
// table's row, and no other cell of that row is empty.
func entriesIn(t *testing.T, section string) (names []string) {
	t.Helper()
	text, found := sectionAt(section)
	if !found {
		t.Fatalf("%s does not exist", section)
	}
	row, name := regexp.MustCompile("(?m)^\\| (`[^|]+)(\\|.*)$"), regexp.MustCompile("`([^`]+)`")
	emptyCell := regexp.MustCompile(`\|\s*\|`)
	for _, cells := range row.FindAllStringSubmatch(text, -1) {
		if emptyCell.MatchString(cells[2]) {
			continue
		}
		for _, match := range name.FindAllStringSubmatch(cells[1], -1) {
			names = append(names, match[1])
		}
	}
	return names
}

// sectionAt returns the text at an address such as docs/json.md#map, up to the next heading. An address
// without an anchor gives the whole file, and that of a folder gives no text.
func sectionAt(address string) (text string, found bool) {
	file, anchor, hasAnchor := strings.Cut(address, "#")
	content, _ := fs.ReadFile(repository, file)
	if !hasAnchor {
		_, err := fs.Stat(repository, file)
		return string(content), err == nil
	}
	dropped := regexp.MustCompile(`[^\pL\pN_ -]`) // GitHub leaves these out of a heading's anchor.
	for _, section := range regexp.MustCompile(`(?m)^#+ `).Split(string(content), -1)[1:] {
		heading, body, _ := strings.Cut(section, "\n")
		if strings.ReplaceAll(dropped.ReplaceAllString(strings.ToLower(heading), ""), " ", "-") == anchor {
			return body, true
		}
	}
	return "", false
}

// filesEndingIn returns the repository's files of those kinds, outside of hidden folders, test data and builds.
func filesEndingIn(t *testing.T, extensions ...string) (names []string) {
	t.Helper()
	err := fs.WalkDir(repository, ".", func(name string, entry fs.DirEntry, err error) error {
		base := path.Base(name)
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && (base[0] == '.' || base == "testdata" || base == "dist"):
			return fs.SkipDir
		case slices.Contains(extensions, path.Ext(name)):
			names = append(names, name)
		}
		return nil
	})
	if err != nil || len(names) == 0 {
		t.Fatalf("found no files that end in %v: %v", extensions, err)
	}
	return names
}

func readText(t *testing.T, name string) string {
	t.Helper()
	content, err := fs.ReadFile(repository, name)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// printedJSON returns the document that a command prints. It stops serve, which would go on running.
func (d desk) printedJSON(args []string) (document json.RawMessage) {
	d.t.Helper()
	var stderr strings.Builder
	cmd := d.command(append(args, "--json")...)
	cmd.Stderr = &stderr
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		d.t.Fatal(err)
	}
	if err := cmd.Start(); err != nil {
		d.t.Fatal(err)
	}
	err = json.NewDecoder(stdout).Decode(&document)
	if args[0] == "serve" {
		_ = cmd.Process.Kill()
	}
	_ = cmd.Wait() // A command that fails prints no document.
	if err != nil {
		d.t.Fatalf("%q: %v: %s", args, err, &stderr)
	}
	return document
}

// member returns a file of a zip archive.
func (d desk) member(archive, name string) []byte {
	d.t.Helper()
	files, err := zip.OpenReader(d.path(archive))
	if err != nil {
		d.t.Fatal(err)
	}
	defer files.Close()
	content, err := fs.ReadFile(files, name)
	if err != nil {
		d.t.Fatal(err)
	}
	return content
}
