package safefile

import (
	"path/filepath"
	"strings"
	"sync/atomic"
)

// scratch is the folder of [SetScratch] with a separator at its end, or nil.
var scratch atomic.Pointer[string]

// SetScratch names the one folder that holds nothing to guard: its owner names only new files there, reads them only
// once they are written, and then removes them. So they are written in place, without a wait for the disk. Those
// guards would take most of the time of a small call from Python.
func SetScratch(dir string) {
	scratch.Store(new(filepath.Clean(dir) + string(filepath.Separator)))
}

// isScratch reports whether path lies in the scratch folder.
func isScratch(path string) bool {
	dir := scratch.Load()
	return dir != nil && strings.HasPrefix(filepath.Clean(path), *dir)
}
