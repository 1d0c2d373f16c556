//go:build unix

package safefile

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/sync/errgroup"
)

// setOf returns the files that every set has and the named ones, all with one content.
func setOf(content string, names ...string) map[string]Content {
	files := map[string]Content{}
	for _, name := range append(names, "seal", "a", "b") {
		files[name] = text(content)
	}
	return files
}

func TestOnlyWrittenFilesAreReplacedOrRemoved(t *testing.T) {
	dir, _ := folderWithOldSet(t) // It has no list.
	extra := filepath.Join(dir, "extra")
	for _, earlier := range []string{"without a list", "with a list", "that had a file of that name"} {
		must(t, os.WriteFile(extra, []byte("mine"), 0o666), set.Check(dir, []string{extra}))
		if set.Check(dir, nil, "extra") == nil || set.Write(t.Context(), dir, setOf("new", "extra")) == nil {
			t.Errorf("the user's file may be replaced in a set %s", earlier)
		}
		must(t, set.Write(t.Context(), dir, setOf("new")))
		expectFiles(t, dir, map[string]string{"seal": "new", "a": "new", "b": "new", "notes": "mine", "extra": "mine"})
		if earlier == "with a list" {
			must(t, os.Remove(extra), set.Write(t.Context(), dir, setOf("old", "extra")))
		}
	}
	must(t, os.Remove(extra), set.Write(t.Context(), dir, setOf("old", "extra")),
		set.Write(t.Context(), dir, setOf("new")))
	expectFiles(t, dir, renewed)
}

func TestModesAreKeptAndOnlyALoneFileIsWrittenThroughItsLink(t *testing.T) {
	dir, _ := folderWithOldSet(t)
	away := t.TempDir()
	t.Chdir(dir)
	must(t, os.Rename("seal", away+"/seal"), os.Symlink(away+"/seal", "seal"),
		os.Rename("notes", away+"/notes"), os.Symlink(away+"/notes", "notes"))
	for _, mode := range []fs.FileMode{0o600, 0o664, 0o666} {
		must(t, os.Chmod("a", mode), os.Chmod("seal", mode), os.Chmod("notes", mode))
		must(t, set.Write(t.Context(), ".", setOf("new")), Write(t.Context(), "notes", text("new")))
		for _, name := range []string{"a", "seal", "notes"} {
			info, err := os.Stat(name)
			must(t, err)
			if info.Mode() != mode {
				t.Errorf("%s: mode %v became %v", name, mode, info.Mode())
			}
		}
	}
	expectFiles(t, away, map[string]string{"seal": "old", "notes": "new"})
}

func TestAPathThatLeadsToNothingIsRefused(t *testing.T) {
	dir, old := folderWithOldSet(t)
	t.Chdir(dir)
	must(t, os.Symlink("later", "dangling"))
	for _, path := range []string{"dangling", "dangling/x", "missing/../notes"} {
		if Check(path, nil) == nil || Write(t.Context(), path, text("new")) == nil ||
			set.Check(path, nil) == nil || set.Write(t.Context(), path, setOf("new")) == nil {
			t.Errorf("allowed %s", path)
		}
	}
	must(t, os.Remove("dangling"))
	expectFiles(t, dir, old)
}

func TestASetIsCheckedWhereItIsWritten(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.MkdirAll("far/inner", 0o777), os.Symlink("far/inner", "link"), os.WriteFile("far/a", nil, 0o666))
	if set.Check("link/..", nil) == nil || set.Write(t.Context(), "link/..", setOf("new")) == nil {
		t.Error("the user's far/a may be replaced")
	}
}

func TestWritersTakeTurns(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new")
	var writers errgroup.Group
	for i := range 20 {
		writers.Go(func() error {
			if err := set.Check(dir, nil); err != nil {
				return err
			}
			return set.Write(t.Context(), dir, setOf(fmt.Sprint(i)))
		})
	}
	must(t, writers.Wait())
	last, err := os.ReadFile(filepath.Join(dir, "seal"))
	must(t, err)
	expectFiles(t, dir, map[string]string{"seal": string(last), "a": string(last), "b": string(last)})
}
