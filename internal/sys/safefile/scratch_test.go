package safefile

import (
	"io"
	"os"
	"path/filepath"
	"testing"
)

func TestOnlyTheScratchFolderGoesUnguarded(t *testing.T) {
	dir := t.TempDir()
	SetScratch(filepath.Join(dir, "scratch"))
	defer scratch.Store(nil)
	for folder, guarded := range map[string]bool{"scratch": false, "scratch2": true, "scratch/../other": true} {
		path := dir + "/" + folder + "/file"
		os.MkdirAll(filepath.Dir(path), 0o777)
		os.MkdirAll(filepath.Join(dir, "scratch"), 0o777)
		err := Write(t.Context(), path, func(w io.Writer) error {
			if isMissing(path) != guarded {
				t.Errorf("%s: the unfinished file is hidden: %t", folder, !guarded)
			}
			_, err := io.WriteString(w, "text")
			return err
		})
		got, _ := os.ReadFile(path)
		if err != nil || string(got) != "text" || (Check(path, []string{path}) != nil) != guarded {
			t.Errorf("%s: got %q, %v", folder, got, err)
		}
	}
}
