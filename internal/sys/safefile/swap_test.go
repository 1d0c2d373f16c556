package safefile

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

var newFiles = map[string]Content{"seal": text("new"), "a": text("new"), "b": text("new")}

// beforeRenames calls hook before each rename, and fails the rename with its error.
func beforeRenames(t *testing.T, hook func(from, to string) error) {
	t.Cleanup(func() { rename = os.Rename })
	rename = func(from, to string) error {
		if err := hook(from, to); err != nil {
			return &os.LinkError{Op: "rename", Old: from, New: to, Err: err}
		}
		return os.Rename(from, to)
	}
}

func TestAnOpenFileIsNamedAndTheOldSetStays(t *testing.T) {
	for _, name := range []string{"seal", "a", "b", "optional"} {
		for _, openedAfterTheCheck := range []bool{false, true} {
			dir, old := folderWithOldSet(t)
			beforeRenames(t, func(from, to string) error {
				held := filepath.Join(filepath.Base(dir), name)
				isHeld := func(path string) bool { return strings.HasSuffix(path, held) }
				if (isHeld(from) || isHeld(to)) && !(openedAfterTheCheck && from == to) {
					return fs.ErrPermission
				}
				return nil
			})
			path := filepath.Join(dir, name)
			errs := []error{set.Write(t.Context(), dir, newFiles), Write(t.Context(), path, text("new"))}
			if !openedAfterTheCheck {
				errs = append(errs, set.Check(dir, nil), Check(path, nil))
			}
			for _, err := range errs {
				if err == nil || !strings.Contains(err.Error(), name+": cannot write") ||
					!strings.Contains(err.Error(), "open") {
					t.Errorf("%s is open: got %v", name, err)
				}
			}
			expectFiles(t, dir, old)
		}
	}
}

// A copy of the folder before each rename is what a kill at that moment would leave.
func TestAKillAtAnyMomentLeavesOneWholeSet(t *testing.T) {
	for _, held := range []string{"nothing", "optional"} {
		dir, old := folderWithOldSet(t)
		var copies []string
		beforeRenames(t, func(from, to string) error {
			copies = append(copies, t.TempDir())
			if err := os.CopyFS(copies[len(copies)-1], os.DirFS(dir)); err != nil {
				t.Error(err)
			}
			if from != to && filepath.Base(from) == held {
				return fs.ErrPermission
			}
			return nil
		})
		if err := set.Write(t.Context(), dir, newFiles); (err == nil) != (held == "nothing") || len(copies) < 8 {
			t.Fatalf("%s is open: got %v after %d renames", held, err, len(copies))
		}
		rename = os.Rename
		for _, left := range copies {
			want := old
			if isFolder(filepath.Join(left, incoming)) {
				want = renewed
			}
			partials, _ := filepath.Glob(filepath.Join(left, partialPrefix+"*"))
			for _, path := range partials {
				os.RemoveAll(path)
			}
			if set.whole(left) {
				os.Remove(set.outgoing(left))
				expectFiles(t, left, old)
			}
			if !set.Sealed(left) {
				t.Error("a kill left no set")
			}
			expectFiles(t, left, want)
		}
	}
}
