package safefile

import (
	"context"
	"errors"
	"io"
	"maps"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

var set = Set{
	Seal:     "seal",
	Witness:  "a",
	Others:   []string{"a", "b", "optional", "extra"},
	Optional: []string{"optional", "extra"},
	Implied:  func(string) []string { return []string{"b", "optional"} },
}

func text(content string) Content {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, content)
		return err
	}
}

func fullDisk(w io.Writer) error {
	w.Write(make([]byte, 1<<17))
	return syscall.ENOSPC
}

// folderWithOldSet returns a folder with an old set and a file of the user's.
func folderWithOldSet(t *testing.T) (dir string, contents map[string]string) {
	dir = t.TempDir()
	contents = map[string]string{"seal": "old", "a": "old", "b": "old", "optional": "old", "notes": "mine"}
	for name, content := range contents {
		os.WriteFile(filepath.Join(dir, name), []byte(content), 0o666)
	}
	return dir, contents
}

func expectFiles(t *testing.T, dir string, want map[string]string) {
	t.Helper()
	got := map[string]string{}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		content, _ := os.ReadFile(filepath.Join(dir, entry.Name()))
		got[entry.Name()] = string(content)
	}
	delete(got, set.listFile())
	if !maps.Equal(got, want) {
		t.Errorf("the folder holds %v, want %v", got, want)
	}
}

// renewed is what that folder holds once a new set without the optional file is in place.
var renewed = map[string]string{"seal": "new", "a": "new", "b": "new", "notes": "mine"}

func TestWriteReplacesTheSetAndNothingElse(t *testing.T) {
	dir, _ := folderWithOldSet(t)
	files := map[string]Content{"seal": text("new"), "a": text("new"), "b": text("new")}
	if err := set.Write(t.Context(), dir, files); err != nil {
		t.Fatal(err)
	}
	expectFiles(t, dir, renewed)
}

func TestFailureLeavesWhatWasThere(t *testing.T) {
	dir, old := folderWithOldSet(t)
	files := map[string]Content{"seal": text("new"), "a": text("new"), "b": fullDisk}
	if err := set.Write(t.Context(), dir, files); !errors.Is(err, syscall.ENOSPC) {
		t.Errorf("got %v", err)
	}
	if err := Write(t.Context(), filepath.Join(dir, "a"), fullDisk); !errors.Is(err, syscall.ENOSPC) {
		t.Errorf("got %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	interrupt := func(io.Writer) error {
		cancel()
		return nil
	}
	if err := set.Write(ctx, dir, map[string]Content{"seal": interrupt}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	expectFiles(t, dir, old)
}

func TestCheckRefusesOnlyWhatWouldFailOrLoseAFile(t *testing.T) {
	dir, old := folderWithOldSet(t)
	path := func(name string) string { return filepath.Join(dir, name) }
	err := errors.Join(
		set.Check(dir, []string{path("notes")}),
		set.Check(path("new/deeper"), nil),
		Check(path("new/file"), nil),
	)
	if err != nil {
		t.Error(err)
	}
	expectFiles(t, dir, old)
	refusals := map[string]error{
		"a set over an input":  set.Check(dir, []string{path("a")}),
		"a file over an input": Check(path("a"), []string{dir + "/./a"}),
		"a set in a file":      set.Check(path("notes"), nil),
		"a file in a file":     Check(path("notes/file"), nil),
		"a file over a folder": Check(dir, nil),
	}
	os.Remove(path("seal"))
	refusals["a set over files that are not a set's"] = set.Check(dir, nil)
	for what, err := range refusals {
		if err == nil {
			t.Errorf("allowed %s", what)
		}
	}
}
