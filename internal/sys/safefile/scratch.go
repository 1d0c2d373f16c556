package safefile

import (
	"path/filepath"
	"strings"
	"sync/atomic"
)

// scratch is the folder of [SetScratch] with a separator at its end, or nil.
var scratch atomic.Pointer[string]

// SetScratch names the one folder whose files need not outlast a loss of power. Writing there does not wait for the
// disk, which would take most of the time of a small call from Python.
func SetScratch(dir string) {
	if target, err := resolve(dir); err == nil {
		scratch.Store(new(target + string(filepath.Separator)))
	}
}

// isScratch reports whether a resolved path is the scratch folder, or lies in it.
func isScratch(path string) bool {
	dir := scratch.Load()
	return dir != nil && strings.HasPrefix(path+string(filepath.Separator), *dir)
}
