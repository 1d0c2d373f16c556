package safefile

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
)

// partialPrefix begins the name of anything that is still being written, or that a killed process has left.
const partialPrefix = ".patchdict-partial-"

var (
	// changing is held while hidden names are made, so that Abandon misses none.
	changing sync.Mutex
	// moving is held for reading while a set is committed and moved into place.
	moving sync.RWMutex
	// unfinished holds what this process is writing. It is guarded by changing.
	unfinished = map[*partial]bool{}
)

// Abandon removes whatever is half-written, for a process that is about to end.
// It lets a replacement that has begun finish. All other writes then block for ever.
func Abandon() {
	moving.Lock()
	changing.Lock()
	for p := range unfinished {
		p.remove()
	}
}

// partial is the hidden name under which a file or a set is written.
type partial struct {
	path string
	// made holds the folders that were made for it, the innermost first.
	made []string
}

// newPartial chooses a hidden name in dir, and makes dir if need be.
func newPartial(dir string) (*partial, error) {
	p := &partial{path: filepath.Join(dir, partialPrefix+rand.Text())}
	for folder := dir; isMissing(folder) && folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		p.made = append(p.made, folder)
	}
	return p, uninterrupted(func() error {
		unfinished[p] = true
		return os.MkdirAll(dir, 0o777)
	})
}

// uninterrupted runs change so that Abandon does not cut into it.
func uninterrupted(change func() error) error {
	changing.Lock()
	defer changing.Unlock()
	return change()
}

func isMissing(path string) bool {
	_, err := os.Lstat(path)
	return errors.Is(err, fs.ErrNotExist)
}

// syncFolders writes the names in p's folder, and those of the folders made for it, through to the disk.
func (p *partial) syncFolders() error {
	err := syncFolder(filepath.Dir(p.path))
	for _, folder := range p.made {
		err = errors.Join(err, syncFolder(filepath.Dir(folder)))
	}
	return err
}

// discard removes what is left of p, and forgets it.
func (p *partial) discard() {
	changing.Lock()
	defer changing.Unlock()
	p.remove()
	delete(unfinished, p)
}

// remove removes p, and those of its folders that are then empty.
func (p *partial) remove() {
	os.RemoveAll(p.path)
	for _, folder := range p.made {
		os.Remove(folder)
	}
}
