//go:build unix

package safefile

import (
	"errors"
	"os"
	"testing"
)

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func TestDistinctSeesThroughLinks(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.MkdirAll("a/b", 0o777), os.WriteFile("old", nil, 0o666), os.Link("old", "hard"),
		os.Symlink("old", "soft"),
		os.Symlink("a/b", "folder"), os.Symlink("loop", "loop"))
	for _, pair := range [][2]string{
		{"new", "./new"}, {"old", "hard"}, {"old", "soft"}, {"a/b/c/x", "folder/c/x"},
		{"a/x", "folder/../x"}, {"loop", "x"}, {"é.png", "./É.PNG"}, {"a/x", "A/x"},
	} {
		if Distinct(pair[0], "", "other", pair[1]) == nil {
			t.Errorf("allowed %q", pair)
		}
	}
	must(t, Distinct("", "", "old", "x", "folder/../x", "folder/x"))
}
